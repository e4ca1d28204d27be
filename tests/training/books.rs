//! Making books, and playing from them.

use std::collections::HashSet;

use serde_json::Value;

use crate::Desk;
use crate::support::daemon::Daemon;
use crate::support::process::Process;

const BOOK: &str = "train book --variant english --weights none --nodes 2000";

/// The moves of 40 tries, which must all come from the book.
fn choices(daemon: &mut Daemon, level: &str) -> HashSet<String> {
    let choice = |_| {
        let search = daemon.think(level);
        assert_eq!(search.info().number("nodes"), 1.0);
        search.best().to_owned()
    };
    (0..40).map(choice).collect()
}

/// Writes `book` as if [`BOOK`] had grown these lines.
fn write_book(desk: &Desk, lines: &str) {
    let header = include_str!("../data/english-1.book").lines().next();
    desk.write("book", format!("{}\n{lines}\n", header.unwrap()));
}

/// Each move of a position in a book's file, with its score in hundredths of a man.
fn listed(desk: &Desk, book: &str, line: &[&str]) -> Vec<(String, i64)> {
    let mut command = desk.command(&format!("book --json --book {book}"));
    let report = Process::start(command.args(["--moves", &line.join(" ")])).finish();
    let entry = |entry: &Value| {
        let score = (100.0 * entry["score"].as_f64().unwrap()).round();
        (entry["pdn"].as_str().unwrap().to_owned(), score as i64)
    };
    let report = report.json();
    report["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(entry)
        .collect()
}

#[test]
fn a_book_depends_neither_on_the_jobs_nor_on_where_it_was_stopped() {
    let desk = Desk::new();
    let report = desk.run(&format!(
        "{BOOK} --positions 21 --jobs 1 --out whole --json"
    ));
    assert_eq!(report.json()["positions"], 21);
    let whole = desk.read("whole");
    assert_eq!(String::from_utf8_lossy(&whole).lines().count(), 22);
    for positions in [10, 21, 5] {
        let options = format!("--positions {positions} --jobs 3 --out resumed --json");
        desk.run(&format!("{BOOK} {options}")).json();
    }
    assert!(desk.read("resumed") == whole);

    for (options, cause) in [
        ("--variant russian --out whole", "with --variant english;"),
        ("--variant english --out whole", "with --nodes 2000;"),
        ("--out old.weights", "not a book"),
        ("W:W28:B23 --out new", "no choice of moves"),
    ] {
        let message = desk.run(&format!("train book {options}")).failure(1);
        assert!(message.contains(cause), "{message}");
    }
    assert!(desk.read("whole") == whole);
}

#[test]
fn values_are_backed_up_and_each_position_keeps_an_unexpanded_move() {
    let desk = Desk::new();
    desk.run(&format!("{BOOK} --positions 15 --out book --json"))
        .json();
    let (mut expanded, mut leaves) = (0, 0);
    let first_moves = listed(&desk, "book", &[]);
    for (played, score) in &first_moves {
        if let Some((_, reply)) = listed(&desk, "book", &[played]).first() {
            assert_eq!(*score, -reply, "{played}");
            expanded += 1;
        } else {
            leaves += 1;
        }
    }
    assert!(expanded > 1 && (leaves == 1 || first_moves.len() == 7));
    assert!(first_moves.is_sorted_by_key(|(_, score)| -score));
}

#[test]
fn confirming_gives_the_ends_of_the_best_lines_the_scores_of_longer_searches() {
    let desk = Desk::new();
    for options in [
        "--out whole --jobs 1 --confirm",
        "--out later",
        "--out later --jobs 3 --confirm",
    ] {
        desk.run(&format!("{BOOK} --positions 30 --json {options}"))
            .json();
    }
    assert!(desk.read("whole") == desk.read("later"));
    let report = desk.run("book --book whole --json").json();
    let best = &report["moves"][0];
    let line: Vec<_> = (best["pv"].as_array().unwrap().iter())
        .map(|it| it.as_str().unwrap())
        .collect();
    let mut command = desk.command("analyse --variant english --weights none --nodes 20000 --json");
    let end = Process::start(command.args(["--moves", &line.join(" ")]))
        .finish()
        .json();
    let sign = if line.len() % 2 == 0 { 1.0 } else { -1.0 };
    assert_eq!(
        best["score"].as_f64(),
        end["score"].as_f64().map(|it| sign * it)
    );
    assert!(desk.read("whole").contains(&b'!'));
}

#[test]
fn a_move_that_falls_when_it_is_confirmed_gets_a_rival() {
    for (lines, moves_before) in [
        ("B:W21-32:B1-12 9-13=500", 1),
        (
            "B:W21-32:B1-12 9-13=500 12-16=490\nW:W21-32:B1-8,10-13 22-18=-500",
            2,
        ),
    ] {
        let desk = Desk::new();
        write_book(&desk, lines);
        desk.run(&format!("{BOOK} --positions 1 --out book --json --confirm"))
            .json();
        let moves = listed(&desk, "book", &[]);
        assert!(moves.len() > moves_before && moves[0].1 < 100, "{moves:?}");
    }
}

#[test]
fn a_win_keeps_its_distance_when_it_is_confirmed_or_follows_a_forced_move() {
    let desk = Desk::new();
    let score = |position| {
        let report = desk.run(&format!("book {position} --book book --json"));
        report.json()["moves"][0]["score"].as_f64()
    };
    let won_in_five = "W:W6,11,18,22,28:B17,32,36,37,43";
    for options in ["", "--confirm"] {
        let options = format!("--nodes 10000 --positions 1 --out book --json {options}");
        desk.run(&format!("train book {won_in_five} {options}"))
            .json();
        assert_eq!(score(won_in_five), Some(99.95), "{options}");
    }
    write_book(&desk, "B:W25:B1 1-6=9990");
    assert_eq!(score("W:W29:B1"), Some(-99.89));
}

#[test]
fn other_weights_go_on_with_a_book_only_if_asked() {
    let desk = Desk::new();
    write_book(&desk, "B:W21-32:B1-12 9-13=0");
    let grow = |options| {
        let words = "train book --variant english --nodes 2000 --out book --json";
        desk.run(&format!("{words} {options}"))
    };
    let message = grow("--positions 2").failure(1);
    assert!(message.contains("--weights none;") && message.contains("--mix-weights"));
    assert_eq!(grow("--positions 2 --mix-weights").json()["positions"], 2);
    assert_eq!(grow("--positions 3").json()["positions"], 3);
    assert!(grow("--weights none").failure(1).contains("other weights"));
}

#[test]
fn a_book_holds_the_lines_of_a_file_and_grows_from_their_ends() {
    let desk = Desk::new();
    let game = "[GameType \"21\"]\n1. 9-13 21-17 (1... 24-20 2. 12-16) 2. 5-9 *\n";
    desk.write("lines.pdn", game);
    let command = "train book lines.pdn --weights none --nodes 2000 --out book --json";
    let grown = |positions| {
        desk.run(&format!("{command} --positions {positions}"))
            .json()
    };
    assert_eq!(grown(1)["positions"], 6);
    for line in [["9-13", "21-17", "5-9"], ["9-13", "24-20", "12-16"]] {
        for (ply, played) in line.iter().enumerate() {
            let moves = listed(&desk, "book", &line[..ply]);
            assert!(moves.iter().any(|(it, _)| it == played), "{played}");
        }
    }
    let first_moves = listed(&desk, "book", &[]).len();
    assert_eq!(grown(20)["positions"], 20);
    assert_eq!(listed(&desk, "book", &[]).len(), first_moves);
}

#[test]
fn a_book_of_version_1_grows_on_even_if_its_last_line_was_cut() {
    let desk = Desk::new();
    let sample = include_str!("../data/english-1.book");
    let header: Value = serde_json::from_str(sample.lines().next().unwrap()).unwrap();
    desk.write("book", format!("{sample}B:W21,2"));
    let options = format!("--nodes {} --positions 9 --out book", header["nodes"]);
    let grown = desk.run(&format!(
        "train book --variant english --weights none --json {options}"
    ));
    assert!(grown.stderr.contains("dropping a last line"));
    assert_eq!(grown.stdout, [r#"{"positions":9}"#]);
}

#[test]
fn the_moves_of_a_book_of_version_2_are_shown_with_their_lines() {
    let desk = Desk::new();
    desk.write("book", include_str!("../data/english-2.book"));
    let report = desk.run("book --book book --json").json();
    assert_eq!(report["variant"], "english");
    let line = report["moves"][0]["pv"].as_array().unwrap();
    let line: Vec<_> = line.iter().map(|it| it.as_str().unwrap()).collect();
    assert!(line.len() > 1 && desk.run("book --book book").lines()[0].ends_with(&line.join(" ")));
    let unknown = desk.run("book W:W28,32:B1,2 --book book").lines();
    assert_eq!(unknown, ["The book has no move here"]);
    let message = desk.run("book --book book --variant russian").failure(1);
    assert!(message.contains("is for english"), "{message}");
}

#[test]
fn a_book_of_version_1_is_played_within_its_margin_however_it_was_saved() {
    let desk = Desk::new();
    let sample = include_str!("../data/english-1.book");
    for text in [
        sample,
        &format!("\u{feff}{}\r\n", sample.replace('\n', "\r\n")),
    ] {
        desk.write("book", text);
        let mut daemon = Daemon::playing("english");
        daemon.set("book-path", desk.path("book").to_str().unwrap());
        daemon.set("seed", "1");
        let mut count = |name, value| {
            daemon.set(name, value);
            choices(&mut daemon, "move-time=10").len()
        };
        assert_eq!(count("book-margin", "0"), 1);
        assert_eq!(count("book-margin", "3"), 2);
        assert_eq!(count("book-margin", "100"), 3);
        assert_eq!(count("book-ply", "0"), 1);
        // After 11-15, as a GUI sends it: without the move.
        daemon.set_position("W:W21-32:B1-10,12,15", "");
        for (plies, count) in [("1", 1), ("2", 2)] {
            daemon.set("book-ply", plies);
            assert_eq!(choices(&mut daemon, "move-time=10").len(), count);
        }
    }
}

#[test]
fn of_equally_good_moves_the_one_that_the_book_goes_on_with_is_played() {
    let desk = Desk::new();
    let lines = "B:W21-32:B1-12 9-13=0 11-15=0\nW:W21-32:B1-10,12,15 23-19=0";
    write_book(&desk, lines);
    let mut daemon = Daemon::playing("english");
    daemon.set("book-path", desk.path("book").to_str().unwrap());
    daemon.set("seed", "1");
    assert_eq!(choices(&mut daemon, "move-time=10").len(), 2);
    daemon.set("book-ply", "0");
    assert_eq!(
        choices(&mut daemon, "move-time=10"),
        HashSet::from(["11-15".to_owned()])
    );
}

#[test]
fn the_shipped_books_vary_the_opening() {
    for variant in damka::Variant::all().iter().map(damka::Variant::name) {
        let mut daemon = Daemon::playing(variant);
        daemon.set("seed", "1");
        daemon.set("book", "true");
        let opening = |_| {
            let mut moves = String::new();
            for _ in 0..6 {
                daemon.set_position("start", &moves);
                moves += &format!("{} ", daemon.think("depth=1").best());
            }
            moves
        };
        let openings: HashSet<_> = (0..20).map(opening).collect();
        assert!(openings.len() > 2, "{variant}");
    }
}

#[test]
fn analysis_never_uses_the_book_and_a_fixed_depth_only_when_asked() {
    let mut daemon = Daemon::start();
    assert_eq!(daemon.think("depth=3").info().number("depth"), 3.0);
    daemon.set("book", "true");
    choices(&mut daemon, "depth=3");
    assert_eq!(daemon.analyse("depth=3").info().number("depth"), 3.0);
    daemon.set("book", "false");
    let search = daemon.think("depth=3 move-time=10");
    assert_eq!(search.info().number("depth"), 3.0);
    let desk = Desk::new();
    daemon.set("book-path", desk.path("old.games").to_str().unwrap());
    assert!(daemon.expect_error().contains("not a book"));
}

#[test]
fn no_line_of_an_edited_book_is_passed_over() {
    let desk = Desk::new();
    let mut daemon = Daemon::playing("english");
    let load = |daemon: &mut Daemon, line| {
        write_book(&desk, line);
        daemon.set("book-path", desk.path("book").to_str().unwrap());
    };
    for (line, cause) in [
        ("B:W21-32:B1-12 9-15=0", "not legal"),
        ("B:W21-33:B1-12 9-13=0", "no english position"),
    ] {
        load(&mut daemon, line);
        assert!(daemon.expect_error().contains(cause), "{line}");
    }
    load(&mut daemon, "B:W21-32:B1-12 9-13=0");
    assert_eq!(
        choices(&mut daemon, "move-time=10"),
        HashSet::from(["9-13".to_owned()])
    );
}
