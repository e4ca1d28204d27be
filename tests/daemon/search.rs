//! What a search reports: lines, scores, wins and draws, and that it repeats itself.

use std::collections::HashSet;

use crate::WOLDOUBY;
use crate::support::daemon::{Daemon, Search};
use crate::support::process::{Process, damka};
use crate::support::sorted;

/// White wins in five plies, with 6-1.
const SHOT: &str = "W:W6,11,18,22,28:B17,32,36,37,43";

fn analyse(fen: &str, moves: &str, level: &str) -> Search {
    let mut daemon = Daemon::start();
    daemon.set_position(fen, moves);
    daemon.analyse(level)
}

/// All that a search said, but for what depends on the clock.
fn fingerprint(search: &Search) -> Vec<String> {
    let facts = ["depth", "score", "nodes", "pv"].map(|key| search.info()[key].to_owned());
    [&facts[..], std::slice::from_ref(&search.done.text)].concat()
}

#[test]
fn a_depth_or_node_limit_gives_the_same_answer_every_time() {
    for (variant, fen) in [("normal", WOLDOUBY), ("english", "B:W21-32:B1-12")] {
        for level in ["depth=11", "nodes=60000"] {
            let ask = |daemon: &mut Daemon| {
                daemon.set_position(fen, "");
                fingerprint(&daemon.analyse(level))
            };
            let first = ask(&mut Daemon::playing(variant));

            let mut daemon = Daemon::playing(variant);
            assert_eq!(ask(&mut daemon), first, "{variant} {level}");
            daemon.send("pos start");
            daemon.analyse("move-time=0.05");
            daemon.send("new-game");
            assert_eq!(ask(&mut daemon), first, "{variant} {level}, after new-game");
        }
    }
}

#[test]
fn lines_are_playable_and_begin_with_the_moves_of_done() {
    for (variant, threads) in [("normal", "1"), ("english", "1"), ("normal", "4")] {
        let mut daemon = Daemon::playing(variant);
        daemon.set("threads", threads);
        daemon.send("pos start");
        let search = daemon.analyse("depth=12");
        let expected = format!("{} {}", search.best(), &search.done["ponder"]);
        assert!(search.info()["pv"].starts_with(&expected), "{search:?}");
        for info in &search.infos {
            assert_eq!(info.get("line"), None, "an extension, unasked");
            daemon.send(&format!("pos start moves=\"{}\"", &info["pv"]));
            daemon.status();
        }
    }
}

#[test]
fn scores_are_in_men_for_the_side_to_move() {
    let two_men_up = |side: &str| analyse(&format!("{side}:W31-50:B1-18"), "", "depth=6").score();
    assert!((1.0..4.0).contains(&two_men_up("W")));
    assert!((-4.0..-1.0).contains(&two_men_up("B")));
}

#[test]
fn wins_and_losses_carry_their_distance() {
    assert_eq!(analyse("W:W28:B23", "", "depth=4").score(), 99.99);

    // One daemon, so that the transposition table offers scores stored at other distances.
    let mut daemon = Daemon::start();
    let mut played = String::new();
    for expected in [99.95, -99.96, 99.97, -99.98, 99.99] {
        daemon.set_position(SHOT, &played);
        let search = daemon.analyse("depth=12");
        assert_eq!(search.score(), expected, "after{played}");
        assert_eq!(search.done.get("ponder").is_none(), expected == 99.99);
        played += &format!(" {}", search.best());
    }
    daemon.set_position(SHOT, &played);
    assert_eq!(&daemon.status()["result"], "white");
}

#[test]
fn captures_are_resolved_beyond_the_depth() {
    // Black is a man up until White has taken three.
    let mut daemon = Daemon::start();
    daemon.set("weights", "none");
    daemon.set_position("W:W32,46-50:B28,18,8,4,5,15,16", "");
    let score = daemon.analyse("depth=1").score();
    assert!(score > 1.0, "{score}");
    // Of White's two moves with 33, one loses the man at once.
    let search = analyse("W:W33:B24,20,15", "", "depth=1");
    assert_eq!(search.best(), "33-28");
}

#[test]
fn a_forced_move_has_a_score_and_is_analysed_in_full() {
    let mut daemon = Daemon::start();
    let forced = "pos start moves=\"32-28 19-23\"";
    daemon.send(forced);
    assert_eq!(daemon.think("time=100000").best(), "28x19x23");
    daemon.send(forced);
    assert_eq!(&daemon.analyse("depth=7").info()["depth"], "7");
}

#[test]
fn a_finished_game_gets_a_bare_done() {
    let mut daemon = Daemon::start();
    for fen in ["W:W6:B1", "B:W50:B"] {
        for go in ["think", "analyze"] {
            daemon.set_position(fen, "");
            daemon.send(&format!("level depth=5\ngo {go}"));
            assert_eq!(daemon.expect_run("info", "done").1.text, "done");
        }
    }
}

#[test]
fn a_drawn_game_is_still_searched() {
    let thrice = "47-42 2-7 42-47 7-2 47-42 2-7 42-47 7-2";
    for (fen, moves) in [
        ("W:WK47,45:BK2,6", thrice),
        ("1B3/b4/5/5/5/5/5/5/4w/1W3 W 60 90 -", ""),
        ("1B3/5/5/5/5/5/5/5/5/1W3 W 10 90 e10", ""),
    ] {
        let mut daemon = Daemon::start();
        daemon.set_position(fen, moves);
        assert_eq!(&daemon.status()["result"], "draw");
        let legal = daemon.legal();
        assert!(legal.contains(&daemon.think("depth=6").best().to_owned()));
    }
}

#[test]
fn the_losing_side_heads_for_a_repetition() {
    let fen = "W:WK47,K48,K49,K50:BK2";
    assert!(analyse(fen, "47-42", "depth=6").score() < -2.0);
    let search = analyse(fen, "47-42 2-7 42-47 7-2 47-42 2-7 42-47", "depth=6");
    assert_eq!((search.best(), search.score()), ("7-2", 0.0));
}

#[test]
fn the_search_knows_the_draw_counts() {
    let score = |fen| analyse(fen, "", "depth=6").score();
    assert!(score("1B3/5/5/5/5/5/5/5/5/1WWWW W 0 80 -") > 2.0);
    assert_eq!(score("1B3/5/5/5/5/5/5/5/5/1WWWW W 49 80 -"), 0.0);
    assert_eq!(score("1B3/5/5/5/5/5/5/5/4w/1WW2 W 0 80 e31"), 0.0);
    assert_eq!(score("5/5/5/5/5/5/5/5/3Wb/5 W 49 80 -"), 99.99);
}

#[test]
fn multi_pv_gives_distinct_lines_best_first() {
    let mut daemon = Daemon::start();
    daemon.set_position(WOLDOUBY, "");
    let legal = daemon.legal();
    for (asked, given) in [("3", 3), ("20", legal.len())] {
        daemon.set("multi-pv", asked);
        daemon.set_position(WOLDOUBY, "");
        let search = daemon.analyse("depth=8");
        assert!(search.infos.iter().all(|info| info.get("line").is_some()));

        let latest = |line: usize| {
            let mut infos = search.infos.iter().rev();
            infos.find(|info| info["line"] == line.to_string())
        };
        let lines: Vec<_> = (1..).map_while(latest).collect();
        assert_eq!(lines.len(), given);
        assert!(lines.iter().all(|info| &info["depth"] == "8"));
        assert!(lines.is_sorted_by_key(|info| -info.number("score")));
        assert!(lines[0]["pv"].starts_with(search.best()));
        let firsts = lines
            .iter()
            .map(|info| info["pv"].split(' ').next().unwrap());
        let firsts = sorted(firsts.collect::<HashSet<_>>());
        assert_eq!(firsts.len(), given);
        assert!(firsts.iter().all(|first| legal.contains(first)));
    }
}

#[test]
fn several_threads_find_the_win_and_obey_limits() {
    let mut daemon = Daemon::start();
    for threads in ["2", "8", "1"] {
        daemon.set("threads", threads);
        daemon.set_position(SHOT, "");
        let search = daemon.analyse("depth=12");
        assert_eq!((search.best(), search.score()), ("6-1", 99.95));
        for level in ["nodes=50000", "move-time=0.05", "time=0"] {
            daemon.set_position(WOLDOUBY, "");
            let legal = daemon.legal();
            assert!(legal.contains(&daemon.think(level).best().to_owned()));
        }
    }
    assert!(daemon.quit().is_empty());
}

#[test]
fn threads_that_take_turns_repeat_their_search_and_share_the_work() {
    let search = |threads, level| {
        let process = Process::start(damka(&[]).env("DAMKA_TURNS", "1"));
        let mut daemon = Daemon { process };
        daemon.set("threads", threads);
        let search = daemon.analyse(level);
        (
            search.info().number("depth"),
            search.info().number("nodes"),
            search.score(),
        )
    };
    let team = search("8", "depth=13");
    assert_eq!(team, search("8", "depth=13"));
    assert_eq!(team.0, 13.0);
    assert!(team.1 / 8.0 < 0.75 * search("1", "depth=13").1);
}

#[test]
fn a_deeper_search_wins_whole_games() {
    for (variant, deeper, shallower, openings) in [
        (
            "normal",
            "white",
            "black",
            ["32-28 18-23", "33-29 19-23", "31-27 17-21"],
        ),
        (
            "english",
            "black",
            "white",
            ["11-15 23-19", "9-14 22-18", "11-16 24-19"],
        ),
    ] {
        let mut daemon = Daemon::playing(variant);
        let results = openings.map(|opening| {
            let mut played = opening.to_owned();
            for level in ["depth=10", "depth=1"].iter().cycle() {
                daemon.send(&format!("pos start moves=\"{played}\""));
                if &daemon.status()["result"] != "playing" {
                    break;
                }
                played += &format!(" {}", daemon.analyse(level).best());
            }
            daemon.status()["result"].to_owned()
        });
        // Any one game may be drawn.
        let wins = |side| results.iter().filter(|&result| result == side).count();
        assert!(
            wins(deeper) > 0 && wins(shallower) == 0,
            "{variant}: {results:?}"
        );
    }
}

#[test]
fn three_short_kings_beat_two_without_tables() {
    for variant in ["english", "italian"] {
        let (mut daemon, mut played) = (Daemon::playing(variant), String::new());
        let result = loop {
            daemon.set_position("W:WK22,K23,K30:BK2,K5", &played);
            match &daemon.status()["result"] {
                "playing" => played += &format!(" {}", daemon.think("nodes=30000").best()),
                result => break result.to_owned(),
            }
        };
        assert_eq!(result, "white", "{variant}:{played}");
    }
}

#[test]
fn a_repetition_is_seen_after_a_count_that_the_client_does_not_apply() {
    for rounds in [1, 8] {
        let moves = "31-27 13-22 27-31 22-13 ".repeat(rounds) + "31-27 13-22 27-31";
        let position = "W:WK31,K32:BK8,K3,K13,K28,K11,K4";
        let options = ["--variant=russian", "--depth=6", "--lines=99", "--json"];
        let arguments = [&["analyse", position, "--moves", &moves], &options[..]].concat();
        let report = crate::support::process::run(&arguments).json();
        let lines = report["lines"].as_array().unwrap();
        let repeating = lines.iter().find(|line| line["pv"][0] == "c3-a5").unwrap();
        assert_eq!(repeating["score"], 0.0, "{rounds}");
    }
}
