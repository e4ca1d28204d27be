//! The journal: a match goes on after any interruption, and only the same match does.

use std::io::Write;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const JOURNAL: &str = "out/journal.jsonl";

pub fn journalled_games(arena: &Arena) -> usize {
    arena.read(JOURNAL).matches("{\"game\":").count()
}

/// Starts a match of so many `games` in the folder `out`, and ends it by a signal, again and again.
pub fn kill_at_random_moments(
    arena: &Arena,
    engines: &[&str],
    options: &str,
    games: usize,
    blows: u32,
) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut cut_short = 0;
    for attempt in 0..blows {
        let before = journalled_games(arena);
        let jobs = random.random_range(1..=3);
        let runner = arena.spawn(engines, &format!("{options} --out out --jobs {jobs}"));
        // Every third blow falls while it starts up, and the others among the games.
        if attempt % 3 != 0 && before < games {
            wait_until("a game to end", || journalled_games(arena) > before);
        }
        sleep(Duration::from_millis(random.random_range(0..60)));
        let signal = if attempt % 4 == 1 {
            Signal::INT
        } else {
            Signal::KILL
        };
        kill_process(Pid::from_child(&runner), signal).unwrap();
        runner.wait_with_output().unwrap();
        cut_short += usize::from((1..games).contains(&journalled_games(arena)));
    }
    assert!(cut_short > 0);
}

#[test]
fn a_match_killed_at_random_moments_ends_with_the_same_games() {
    const MATCH: &str = "--games 40 --nodes 200 --seed 7";
    let engines = [DAMKA, "--engine", &format!("cmd={DAMKA}"), "nodes=100"];
    let arena = Arena::new();
    let unbroken = arena.result(&engines, &format!("{MATCH} --out whole"));
    kill_at_random_moments(&arena, &engines, MATCH, 40, 12);
    let resumed = arena.result(&engines, &format!("{MATCH} --out out"));
    assert_eq!(resumed["pairings"], unbroken["pairings"]);
    assert_eq!(arena.games("out"), arena.games("whole"));
    assert_eq!(journalled_games(&arena), 40);
}

#[test]
fn torn_files_are_mended_and_more_games_extend_the_match() {
    let (arena, engines) = (Arena::new(), [DAMKA; 3]);
    arena.result(&engines, "--depth 1 --games 4 --out whole");
    arena.result(&engines, "--depth 1 --games 3 --out out");
    let journal = arena.read(JOURNAL);
    fs::write(arena.path(JOURNAL), &journal[..journal.len() - 50]).unwrap();
    let pdn = fs::File::options()
        .append(true)
        .open(arena.path("out/games.pdn"));
    pdn.unwrap().write_all(b"[Event \"dam").unwrap();
    assert_eq!(arena.report("out")["games"], 8);

    let output = arena.run(&engines, "--depth 1 --games 4 --out out --events events");
    assert!(stderr(&output).contains("resuming with 8 games"));
    assert_eq!(arena.read("events").matches("game-start").count(), 4);
    assert_eq!(arena.games("out"), arena.games("whole"));

    // Fewer games discard nothing.
    let shorter = arena.result(&engines, "--depth 1 --games 1 --out out");
    assert_eq!(shorter["games"], 12);
    assert_eq!(arena.games("out"), arena.games("whole"));
}

#[test]
fn another_match_is_refused_with_the_difference() {
    let arena = Arena::new();
    let script = format!("#!/bin/sh\nexec {}\n", shlex::try_quote(DAMKA).unwrap());
    fs::write(arena.path("engine"), &script).unwrap();
    fs::write(arena.path("list"), "32-28").unwrap();
    let engines = [DAMKA, "--engine", "cmd=sh engine", "name=B"];
    arena.result(&engines, "--depth 1 --games 1 --openings list --out out");
    let before = [JOURNAL, "out/games.pdn"].map(|file| arena.read(file));

    fs::write(arena.path("other"), "33-28").unwrap();
    fs::create_dir(arena.path("elsewhere")).unwrap();
    fs::write(arena.path("elsewhere/engine"), &script).unwrap();
    for (options, message) in [
        (
            "--depth 2 --openings list",
            "limit of damka: depth 1 then, depth 2 now",
        ),
        ("nodes=5 --depth 1 --openings list", "limit of B"),
        (
            "option.tt-size=16 --depth 1 --openings list",
            "options of B: none then, tt-size=16 now",
        ),
        ("--depth 1 --openings other", "the openings"),
        ("--depth 1", "the openings"),
        (
            "--depth 1 --openings list --seed 2",
            "--seed: 1 then, 2 now",
        ),
        (
            "--depth 1 --openings list --max-moves 9",
            "--max-moves 9 now",
        ),
        ("dir=elsewhere --depth 1 --openings list", "folder of B"),
    ] {
        arena.assert_fails(&engines, &format!("{options} --out out"), 1, message);
    }
    assert_eq!(
        [JOURNAL, "out/games.pdn"].map(|file| arena.read(file)),
        before
    );
}

#[test]
fn a_match_does_not_go_on_with_openings_that_have_changed() {
    let arena = Arena::new();
    // As another evaluation would have made them.
    fs::write(arena.path("list"), "32-28").unwrap();
    let options = "--depth 1 --out out";
    arena.result(
        &[DAMKA; 2],
        &format!("{options} --games 1 --prepared-openings list"),
    );
    arena.assert_fails(&[DAMKA; 2], options, 1, "makes other openings (see game 1)");
    assert_eq!(tags(&arena.read("out/games.pdn"), "Round"), ["1"]);
}

#[test]
fn a_rebuilt_engine_is_another_engine() {
    let arena = Arena::new();
    let install = |build: &str| {
        let script = format!("cp \"$0\" engine && echo '# {build}' >>engine");
        let mut shell = Command::new("sh");
        let status = shell.args(["-c", &script, UNRULY]).current_dir(&arena.0);
        assert!(status.status().unwrap().success());
    };
    let engine = shlex::try_join(["./engine", "none", DAMKA]).unwrap();
    install("first");
    arena.result(&[DAMKA, &engine], "--depth 1 --games 1 --out out");
    install("second");
    arena.assert_fails(
        &[DAMKA, &engine],
        "--depth 1 --out out",
        1,
        "program's checksum",
    );
}

#[test]
fn a_running_match_keeps_its_folder_and_says_how_to_resume() {
    let arena = Arena::new();
    let options = "--depth 1 --jobs 1 --out out";
    let runner = arena.spawn(&[DAMKA, &unruly("stall")], options);
    wait_until("the journal", || arena.path(JOURNAL).exists());
    arena.assert_fails(&[DAMKA, DAMKA], options, 1, "still running");
    assert_eq!(arena.report("out")["complete"], false);

    kill_process(Pid::from_child(&runner), Signal::INT).unwrap();
    let advice = stderr(&runner.wait_with_output().unwrap());
    let mut lines = advice
        .lines()
        .skip_while(|line| !line.starts_with("to resume"));
    let command = shlex::split(lines.nth(1).unwrap()).unwrap();
    assert_eq!(command[..4], [DAMKA, "match", DAMKA, &unruly("stall")]);
    assert_eq!(command[4..].join(" "), options);
}

#[test]
fn a_match_keeps_the_unbalanced_openings_that_0_1_0_dealt() {
    let arena = Arena::new();
    let first = "11-16 21-17 10-15 17-14 9x18 23x14 15-19 24x15 7-10 14x7 3x19 22-17";
    fs::write(arena.path("list"), first).unwrap();
    let options = "--variant english --openings unbalanced --depth 1 --max-moves 1 --out out";
    arena.result(
        &[DAMKA; 2],
        &format!("{options} --games 1 --prepared-openings list"),
    );
    arena.result(&[DAMKA; 2], &format!("{options} --games 6"));
    let journal = arena.read(JOURNAL);
    for opening in [
        "11-16 21-17 10-15 17-14",
        "9-13 22-17 13x22",
        "9-14 24-20 11-16",
    ] {
        assert_eq!(
            journal.matches(&format!(r#""opening":"{opening}"#)).count(),
            2
        );
    }
}

#[test]
fn a_journal_of_version_1_is_read_and_damage_is_named() {
    let (arena, sample) = (Arena::new(), include_str!("../data/journal-1.jsonl"));
    fs::create_dir(arena.path("out")).unwrap();
    fs::write(arena.path(JOURNAL), sample).unwrap();
    let report = arena.report("out --out copy");
    assert_eq!(report["pairings"][0]["pentanomial"], json!([0, 0, 1, 0, 1]));
    assert_eq!(report["engines"][1]["faults"]["crash"], 2);
    assert!(arena.read("copy/games.pdn").contains("{+0.12/4 0.002s}"));

    for (whole, broken, message) in [
        ("journal\":1", "journal\":2", "version 2"),
        ("{\"plan\"", "{plan", "damaged at line 3"),
        ("32-28", "32-29", "32-29 is illegal"),
    ] {
        fs::write(arena.path(JOURNAL), sample.replace(whole, broken)).unwrap();
        arena.assert_report_fails("out", message);
    }
}

#[test]
fn a_changed_file_that_an_engine_names_is_refused_by_its_name() {
    let weights = include_bytes!("../data/english-1.weights");
    let other_weights = include_bytes!("../../src/eval/trained/small/english.weights");
    let script = format!("exec {}\n", shlex::try_quote(DAMKA).unwrap());
    let command = "cmd=sh bot.sh --net=net.bin --log=bot.log";
    let engines = [DAMKA, "--engine", command, "dir=own", "name=B"];
    let options = "option.weights=w.weights --variant english --depth 1 --games 1 --out out";
    let arena = Arena::new();
    fs::create_dir(arena.path("own")).unwrap();
    let put = |file: &str, bytes: &[u8]| fs::write(arena.path("own").join(file), bytes).unwrap();
    let changed_script = format!("{script}# changed");
    let files: [(&str, &[u8], &[u8]); 3] = [
        ("w.weights", weights, other_weights),
        ("bot.sh", script.as_bytes(), changed_script.as_bytes()),
        ("net.bin", b"1", b"2"),
    ];
    files.iter().for_each(|(file, first, _)| put(file, first));
    put("bot.log", b"earlier runs");
    arena.result(&engines, options);
    put("bot.log", b"earlier runs, and this one");
    for (file, first, second) in files {
        put(file, second);
        arena.assert_fails(&engines, options, 1, &format!("the file {file} of B"));
        put(file, first);
    }
    assert_eq!(arena.result(&engines, options)["games"], 1);
}

#[test]
fn an_engines_own_log_is_no_part_of_it() {
    let arena = Arena::new();
    let logging = shlex::try_join([DAMKA, "--log-file", "engine.log"]).unwrap();
    fs::write(arena.path("engine.log"), "earlier\n").unwrap();
    for games in [1, 2] {
        let options = format!("--depth 1 --games {games} --out out");
        assert_eq!(arena.result(&[DAMKA, &logging], &options)["games"], games);
    }
}

#[test]
fn a_journal_without_checksums_of_files_resumes_and_gains_them() {
    let arena = Arena::new();
    let script = format!("exec {}\n", shlex::try_quote(DAMKA).unwrap());
    fs::write(arena.path("bot.sh"), &script).unwrap();
    let engines = [DAMKA, "sh bot.sh"];
    arena.result(&engines, "--depth 1 --games 1 --out out");
    let without_files = |line: &str| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        let engines = entry
            .pointer_mut("/match/engines")
            .and_then(Value::as_array_mut);
        for engine in engines.into_iter().flatten() {
            engine.as_object_mut().unwrap().remove("files").unwrap();
        }
        format!("{entry}\n")
    };
    let older: String = arena.read(JOURNAL).lines().map(without_files).collect();
    fs::write(arena.path(JOURNAL), older).unwrap();

    let options = "--depth 1 --games 2 --out out";
    assert_eq!(arena.result(&engines, options)["games"], 2);
    assert_eq!(arena.report("out")["complete"], true);
    fs::write(arena.path("bot.sh"), script + "# changed").unwrap();
    arena.assert_fails(&engines, options, 1, "the file bot.sh");
}
