//! The openings of a match, as `damka openings` shows them.

mod support;

use std::collections::HashSet;

use serde_json::Value;
use support::process::{pipe, run};
use support::sorted;

const VARIANTS: &str = "international english russian brazilian italian pool spanish czech thai turkish canadian frisian frysk killer breakthrough losing";

fn openings(arguments: &str) -> Vec<String> {
    run(&Vec::from_iter(
        ["openings"].into_iter().chain(arguments.split(' ')),
    ))
    .lines()
}

/// The openings in a file, without the heading.
fn read(file: impl AsRef<[u8]>, arguments: &[&str]) -> Vec<String> {
    pipe(
        file,
        &[&["openings", "--openings", "-"], arguments].concat(),
    )
    .lines()
    .split_off(1)
}

#[test]
fn every_variant_has_distinct_openings_that_follow_the_seed_and_read_back() {
    for variant in VARIANTS.split(' ') {
        for set in ["level", "unbalanced"] {
            let deal = |rest| openings(&format!("--variant {variant} --openings {set} {rest}"));
            let list = deal("--count 12");
            assert_eq!(deal("--count 2"), list[..3]);
            assert_ne!(deal("--count 2 --seed 2")[1..], list[1..3]);
            // Reading drops repeated positions, so this also shows that there are none.
            assert_eq!(read(list.join("\r\n"), &["--variant", variant]), list[1..]);
        }
    }
}

#[test]
fn unbalanced_openings_have_equal_material_and_a_side_ahead() {
    let mean_advantage = |set| {
        let lines = openings(&format!("--openings {set} --count 30 --json"));
        let fen = |line: &String| {
            serde_json::from_str::<Value>(line).unwrap()["fen"]
                .as_str()
                .unwrap()
                .to_owned()
        };
        let fens: Vec<_> = lines.iter().map(fen).collect();
        for fen in &fens {
            let rows = fen.split(' ').next().unwrap().to_lowercase();
            assert_eq!(
                rows.matches('w').count(),
                rows.matches('b').count(),
                "{fen}"
            );
        }
        let reports = pipe(
            fens.join("\n"),
            &["analyse", "-", "--depth=8", "--weights=none", "--json"],
        )
        .json_lines();
        reports
            .iter()
            .map(|report| report["score"].as_f64().unwrap().abs())
            .sum::<f64>()
            / 30.0
    };
    assert!(mean_advantage("level") < 0.3);
    assert!((0.35..0.8).contains(&mean_advantage("unbalanced")));
}

#[test]
fn few_unbalanced_openings_on_small_boards_are_simply_lost() {
    for variant in ["english", "russian", "spanish", "thai"] {
        let lines = openings(&format!(
            "--variant {variant} --openings unbalanced --count 30 --json"
        ));
        let fen = |line: &String| serde_json::from_str::<Value>(line).unwrap()["fen"].to_string();
        let fens: Vec<_> = lines.iter().map(fen).collect();
        let command = [
            "analyse",
            "-",
            "--nodes=10000",
            "--json",
            "--variant",
            variant,
        ];
        let reports = pipe(fens.join("\n").replace('"', ""), &command).json_lines();
        let lead = |report: &Value| {
            let chance = |result: &str| report["chances"][result].as_f64().unwrap();
            (chance("win") - chance("loss")).abs()
        };
        let mut leads: Vec<_> = reports.iter().map(lead).collect();
        leads.sort_by(f64::total_cmp);
        assert!(leads[15] > 0.15 && leads[26] < 0.8, "{variant} {leads:?}");
    }
}

/// The count is that of nccheckers.org, "Eleven Man Ballot Deck & System".
#[test]
fn the_eleven_man_ballots_are_the_2500_of_their_rule() {
    for (variant, turn) in [("english", "B"), ("italian", "W")] {
        let options = ["--variant", variant, "--openings", "eleven-man", "--json"];
        let dealt = run(&[&["openings"], &options[..]].concat()).json_lines();
        let fens: HashSet<_> = dealt
            .iter()
            .map(|it| it["pdn_fen"].as_str().unwrap())
            .collect();
        assert_eq!((dealt.len(), fens.len()), (2500, 2500));
        for fen in &fens {
            let [side, white, black] = fen.split(':').collect::<Vec<_>>()[..] else {
                panic!("{fen}");
            };
            assert_eq!((side, fen.matches(',').count()), (turn, 20), "{fen}");
            assert!(
                white.ends_with(",29,30,31,32") && black.starts_with("B1,2,3,4,"),
                "{fen}"
            );
        }
        // Without 5 and 28, after 11-15 23-19. And without 9 and 21, whose moves fall to the men behind them.
        for ballot in [
            "W19,21,22,24,25,26,27,29,30,31,32:B1,2,3,4,6,7,8,9,10,12,15",
            "W21,22,23,24,26,27,28,29,30,31,32:B1,2,3,4,6,7,8,9,10,11,12",
        ] {
            assert!(fens.contains(&*format!("{turn}:{ballot}")), "{ballot}");
        }
    }
    let refusal = run(&["openings", "--openings", "eleven-man"]).failure(1);
    assert!(refusal.contains("english or italian"), "{refusal}");
}

#[test]
fn ballots_are_dealt_once_each() {
    for (set, count, kept, barred) in [
        ("two-move", 43, "11-15 23-19", "9-14 21-17"),
        ("three-move", 157, "9-13 22-17 13x22", "9-13 21-17 10-14"),
    ] {
        let output = run(&[
            "openings",
            "--variant",
            "english",
            "--openings",
            set,
            "--count",
            "500",
        ]);
        assert!(
            output.stderr.contains(&format!("only {count}")),
            "{output:?}"
        );
        let dealt: HashSet<_> = output.stdout[1..].iter().map(String::as_str).collect();
        assert_eq!((dealt.len(), output.stdout.len() - 1), (count, count));
        assert!(dealt.contains(kept) && !dealt.contains(barred));
        assert!(
            run(&["openings", "--openings", set])
                .failure(1)
                .contains("--variant english")
        );
    }
}

#[test]
fn a_printed_list_is_shuffled_by_any_other_seed() {
    let list = openings("--count 12");
    let shuffled = read(list.join("\n"), &["--seed", "2"]);
    assert_ne!(shuffled, list[1..]);
    assert_eq!(sorted(shuffled), sorted(&list[1..]));
}

#[test]
fn a_list_takes_positions_and_moves_and_drops_repeats() {
    let file = "\u{feff}# mine\r\n1. 32-28 # popular\r\n\r\n[FEN \"W:W31-35:B1-5\"]\r\n1. 32-28\rW:B1-5:W31-35";
    assert_eq!(
        sorted(read(file, &[])),
        ["32-28", "bbbbb/5/5/5/5/5/wwwww/5/5/5 W 0 1 -"]
    );
}

#[test]
fn a_list_may_be_in_utf_16() {
    let list = "\u{feff}# Dvořák\r\n32-28\r\nw:w31-35:b1-5\r\n";
    let wide: Vec<_> = list.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(wide, &[]), read(list, &[]));
}

#[test]
fn pdn_gives_its_main_lines() {
    let file = b"[White \"Andr\xe9\"]\n1. 32-28 {usual} 19-23 (1... 18-23)\n2. 28x19 1-1\n\n[FEN \"W:W31:B1\"]\n1. 31-26 *\n";
    assert_eq!(
        sorted(read(file, &[])),
        ["32-28 19-23 28x19", "b4/5/5/5/5/w4/5/5/5/5 B 0 1 -"]
    );
    assert_eq!(
        read(
            "1. 32-28 19-23 *\n1. 32-28\n18-23 *",
            &["--opening-plies", "1"]
        ),
        ["32-28"]
    );
}

#[test]
fn a_bad_file_is_refused_with_the_line_and_the_cause() {
    for (file, causes) in [
        ("32-28\n32-23", ["line 2", "32-23"]),
        ("[Event \"x\"]\n1. 32-28\n32-28 *", ["line 3", "32-28"]),
        ("[GameType \"21\"]\n1. 11-15 *", ["line 1", "english"]),
        (
            "[FEN \"W:W28:B23\"]\n1. 28x19 *",
            ["already over", "--opening-plies"],
        ),
        ("My openings\n32-28", ["line 1", "needs a #"]),
        ("# nothing", ["cannot read", "no opening"]),
    ] {
        let message = pipe(file, &["openings", "--openings", "-"]).failure(1);
        assert!(
            causes.iter().all(|cause| message.contains(cause)),
            "{message}"
        );
    }
    assert!(
        run(&["openings", "--openings", "unbalance"])
            .failure(1)
            .contains("unbalanced")
    );
}

#[test]
fn a_fault_beyond_the_plies_asked_for_does_not_matter() {
    let file = include_str!("data/pdn/late-error-openings.pdn");
    for file in [file, &file.replace("44-40", "oops")] {
        assert_eq!(
            sorted(read(file, &["--opening-plies", "4"])),
            [
                "31-27 19-23 36-31 14-19",
                "32-28 19-23 28x19 14x23",
                "33-29 17-22 39-33 11-17"
            ]
        );
        let message = pipe(file, &["openings", "--openings=-", "--opening-plies=7"]).failure(1);
        assert!(message.contains("line 13"), "{message}");
    }
    assert_eq!(read("32-28 32-27", &["--opening-plies", "1"]), ["32-28"]);
}

#[test]
fn openings_for_a_smaller_board_are_refused() {
    let ballots = include_str!("data/pdn/small-board-openings.pdn");
    for file in [
        ballots,
        &ballots.replace(" *", ""),
        "11-15 23-19",
        "1. 11-15 *",
    ] {
        let message = pipe(file, &["openings", "--openings", "-"]).failure(1);
        assert!(message.contains("--variant"), "{message}");
        assert!(!read(file, &["--variant", "english"]).is_empty());
    }
    let tagged = ballots.replace("[FEN", "[GameType \"20\"] [FEN");
    assert_eq!(read(tagged, &[]).len(), 2);
}

#[test]
fn a_list_of_openings_pipes_into_other_commands() {
    let fens = |lines: Vec<Value>| Vec::from_iter(lines.iter().map(|line| line["fen"].clone()));
    let dealt = fens(run(&["openings", "--count=3", "--json"]).json_lines());
    let list = openings("--count 3").join("\r\n");
    assert_eq!(
        fens(pipe(list, &["moves", "-", "--json"]).json_lines()),
        dealt
    );
    assert_eq!(dealt.len(), 3);
}

/// A match that an earlier release began goes on only if its seed still deals the same.
#[test]
fn a_seed_deals_what_it_always_has() {
    for (options, twentieth) in [
        (
            "--variant international --openings level",
            "31-26 17-21 26x17 12x21 33-28 19-23 28x19 14x23",
        ),
        (
            "--variant international --openings unbalanced",
            "32-27 19-24 27-22 18x27 31x22 17x28 33x22 13-18 22x13 8x19 36-31 2-8 38-32 20-25 31-27 14-20 27-22 12-17 32-28 17-21 37-32",
        ),
        (
            "--variant english --openings unbalanced",
            "9-13 22-17 13x22 25x18 12-16 24-20 11-15 18x11 8x15 20x11 7x16 29-25 6-9",
        ),
        (
            "--variant russian --openings unbalanced",
            "g3-h4 h6-g5 c3-d4 b6-c5 d4:b6 c7:a5 e3-f4 g5:e3 f2:d4 f6-g5 h4:f6 g7:c3 d2:b4 a5:c3 b2:d4 a7-b6 h2-g3 b6-c5 d4:b6 b8-a7 g1-h2 a7:c5 e1-d2 h8-g7",
        ),
    ] {
        assert_eq!(openings(&format!("{options} --count 20"))[20], twentieth);
    }
}
