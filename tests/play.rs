//! `damka play` at its plain prompt. `tests/external/check_terminal.sh` tests the full screen.

mod support;

use std::fs;
use std::path::Path;

use support::process::{Process, damka, pipe, run};

/// Two captures from 4 to 15.
const TWO_ROUTES: &str = "W:WK4:B13,20,32,37";

fn play(input: impl AsRef<[u8]>, arguments: &[&str]) -> String {
    play_in(Path::new("."), input, arguments)
}

fn play_in(folder: &Path, input: impl AsRef<[u8]>, arguments: &[&str]) -> String {
    let process = Process::start(damka(&["play"]).args(arguments).current_dir(folder));
    process.write(input);
    process.finish().lines().join("\n")
}

fn two_people(input: impl AsRef<[u8]>, arguments: &[&str]) -> String {
    play(input, &[&["--side", "both"], arguments].concat())
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let found = rest.split_once(part);
        rest = found.unwrap_or_else(|| panic!("no '{part}' in:\n{text}")).1;
    }
}

#[test]
fn the_engine_answers_before_the_next_line_is_read() {
    let text = play("32-28\nundo\nfen\nquit\n31-27\n", &[]);
    let start = run(&["moves", "--json"]).json();
    assert_in_order(
        &text,
        &[
            "International draughts. White: Player. Black: damka.",
            "White plays 32-28.\nBlack plays ",
            "White to move.",
            "Took back 32-28 ",
            start["pdn_fen"].as_str().unwrap(),
        ],
    );
    assert!(!text.contains("31-27") && !text.contains('\x1b'), "{text}");
}

#[test]
fn the_engine_finds_a_shot_as_a_move_and_as_a_hint() {
    let arguments = ["--moves", "32-28 18-23 37-32", "--depth", "8", "--line"];
    assert_in_order(
        &play("", &arguments),
        &["Black +", "depth 8: 23-29 ", "Black plays 23-29."],
    );
    let text = two_people("hint\n", &[&arguments[..], &["--skill", "0"]].concat());
    assert!(text.ends_with("Hint: 23-29."), "{text}");
}

#[test]
fn the_engine_plays_itself_to_the_end_and_the_game_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    for variant in ["english", "turkish", "canadian", "losing", "frisian"] {
        let arguments = [
            "--variant",
            variant,
            "--side",
            "none",
            "--skill",
            "1",
            "--seed",
            "7",
        ];
        let text = play_in(folder.path(), format!("save {variant}.pdn"), &arguments);
        let file = folder.path().join(format!("{variant}.pdn"));
        let read = run(&["pdn", "--json", file.to_str().unwrap()]).json();
        assert_eq!(read["variant"], variant);
        assert_eq!(read["plies"], text.matches(" plays ").count());
        let announced = match read["result"].as_str().unwrap() {
            "white" => "White wins: ",
            "black" => "Black wins: ",
            "draw" => "Draw: ",
            other => panic!("{variant} ends as {other}"),
        };
        assert!(text.contains(announced), "{text}");
    }
}

#[test]
fn an_illegal_move_says_why() {
    let choice = "W:W32,35,50:B28,18,30";
    for (variant, position, typed, reason) in [
        (
            "international",
            "start",
            "32-23",
            "that piece can play 32-27 or 32-28",
        ),
        (
            "international",
            "start",
            "46-41",
            "the piece on 46 is blocked",
        ),
        (
            "international",
            "start",
            "19-23",
            "White is to move, and has no piece on 19",
        ),
        ("international", choice, "50-45", "a capture is due: 32x12"),
        ("international", choice, "35x25", "a capture is due: 32x12"),
        (
            "international",
            choice,
            "35x24",
            "a larger capture is due: 32x12",
        ),
        (
            "international",
            choice,
            "35-24",
            "a larger capture is due: 32x12",
        ),
        (
            "international",
            choice,
            "32x23",
            "a larger capture is due, as that piece must jump on: 32x12",
        ),
        (
            "international",
            "W:WK50:B17,28,44,11",
            "50x33",
            "a larger capture is due, as that piece must jump on: 50x22",
        ),
        (
            "english",
            "W:W18,30:B22,26",
            "18x25",
            "a capture is due: 30x23",
        ),
        (
            "czech",
            "W:Wc3,Kf2:Bb4,g3",
            "c3xa5",
            "a capture by a king is due: f2xh4",
        ),
        (
            "frisian",
            "W:W32,35:B27,K30",
            "32x21",
            "a capture of higher rank is due: 35x24",
        ),
        (
            "turkish",
            "W:Wa3,h3:Ba4,h4,h6",
            "a3xa5",
            "a larger capture is due: h3xh7",
        ),
    ] {
        let text = two_people(typed, &["--variant", variant, position]);
        let last = text.lines().last().unwrap();
        assert_eq!(last, format!("{typed} is illegal: {reason}."));
    }
}

#[test]
fn an_ambiguous_capture_asks_which_route() {
    assert_in_order(
        &two_people("4x15\n2\nundo\n4x15\n4x27x38x15\n", &[TWO_ROUTES]),
        &[
            "Which route?\n    1  4x27x38x15, taking 13 20 32\n    2  4x31x42x15, taking 13 20 37",
            "White plays 4x31x42x15.",
            "Which route?",
            "White plays 4x27x38x15.",
        ],
    );
}

#[test]
fn moves_are_read_as_people_type_them() {
    let clean = two_people("32-28\n19-23\n28x19\n", &[]);
    for typed in [
        "\u{feff}32-28\r\n\r\n  19 - 23 \r\n28X19",
        "1. 32–28!\r19 23\r28-19\r",
    ] {
        assert_eq!(two_people(typed, &[]), clean);
    }
    assert_in_order(
        &two_people("C3D4\nf6\n", &["--variant", "russian"]),
        &["White plays c3-d4.", "From f6: f6-e5 f6-g5"],
    );
}

#[test]
fn a_bad_line_costs_only_itself() {
    let mut input =
        b"\xff\xfd\n\x1b[2J\nxyzzy\n32-28 19-23\nskill 11\nside red\nnew chess\n".to_vec();
    input.extend(b"n\nnew W:W99:B1\nundo\nforward\nload\n99\n");
    input.extend("9".repeat(100_000).bytes());
    input.extend(b"\n32-28\n");
    let text = two_people(input, &[]);
    assert_in_order(
        &text,
        &[
            "Cannot read that",
            "Cannot read that",
            "'xyzzy' is neither",
            "one move at a time",
            "from 0 to 10",
            "white, black, both or none",
            "unknown variant 'chess'",
            "no question to answer",
            "no square 99",
            "no move of yours",
            "no later move",
            "Name a file",
            "no square 99",
            "4096 bytes at most",
            "White plays 32-28.",
        ],
    );
    assert!(!text.contains('\x1b'));
}

#[test]
fn draws_are_offered_and_games_resigned() {
    assert_in_order(
        &two_people("draw\nno\ndraw\ny\n32-28\nundo\n32-28\nresign\n", &[]),
        &[
            "White offers a draw. Does Black accept?",
            "declined",
            "Draw: agreed.",
            "The game is over",
            "The game goes on.",
            "White wins: Black resigns.",
        ],
    );
    for (position, answer) in [
        ("W:W31-50:B1-5", "Draw: agreed."),
        ("W:W46-50:B1-20", "damka declines the draw"),
    ] {
        assert_in_order(&play("draw\n", &[position, "--depth", "4"]), &[answer]);
    }
}

#[test]
fn clocks_gain_their_increment_before_the_move_and_a_late_move_loses() {
    let text = two_people("32-28\nundo\n", &["--tc", "36000+7200"]);
    let clocks: Vec<_> = text
        .lines()
        .filter(|line| line.contains(", Black "))
        .collect();
    let minutes = |line: &str| {
        let mut fields = line["White ".len()..]
            .split(':')
            .map(|it| it.parse::<u32>());
        60 * fields.next().unwrap().unwrap() + fields.next().unwrap().unwrap()
    };
    // Rounded up to ten minutes, however slow the machine.
    let shown: Vec<_> = clocks.iter().map(|it| minutes(it).div_ceil(10)).collect();
    assert_eq!(shown, [72, 84, 72]);
    assert_in_order(
        &two_people("32-28\n", &["--tc", "0.000001"]),
        &["Black wins: White is out of time."],
    );
    let text = two_people("32-28\n", &["--tc", "0.000001+3600"]);
    assert!(
        text.contains("32-28") && !text.contains("out of time"),
        "{text}"
    );
}

#[test]
fn looking_back_loses_no_move_until_another_is_played() {
    let folder = tempfile::tempdir().unwrap();
    let input = "back\nback\nsave whole.pdn\nforward\nback\n34-29\nsave other.pdn\n";
    play_in(
        folder.path(),
        input,
        &["--side", "both", "--moves", "32-28 19-23 28x19 14x23"],
    );
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("whole.pdn").ends_with("1. 32-28 19-23 2. 28x19 14x23 *\n"));
    // 34-29 is refused, as a capture is due.
    assert_eq!(read("other.pdn"), read("whole.pdn"));
    play_in(
        folder.path(),
        "back\nback\nback\n18-23\nsave new.pdn",
        &["--side", "both", "whole.pdn"],
    );
    assert!(read("new.pdn").ends_with("1. 32-28 18-23 *\n"));
}

#[test]
fn saving_replaces_no_other_file_without_a_yes() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let session = |input| play_in(folder.path(), input, &["--side", "both"]);
    fs::write(folder.path().join("game.pdn"), "precious").unwrap();

    let text = session(
        "32-28\nsave game.pdn\n19-23\nyes\nsave game.pdn\nno\nsave\n28x19\nsave\nsave game.pdn",
    );
    assert_in_order(
        &text,
        &[
            "game.pdn exists",
            "Black plays 19-23",
            "Saved game-2.pdn",
            "Saved game-2.pdn",
        ],
    );
    assert_eq!(read("game.pdn"), "precious");
    assert!(read("game-2.pdn").ends_with("1. 32-28 19-23 2. 28x19 *\n"));

    // Neither a loaded file nor that of the game before is this game's own.
    let text =
        session("load game-2.pdn\nsave game-2.pdn\nsave 'my game.pdn'\nnew\nsave my game.pdn\n");
    assert_eq!(text.matches("Replace it?").count(), 2, "{text}");
    assert!(read("my game.pdn").contains("28x19"));

    let text = session("31-27\nsave .\nsave no/such.pdn\nsave game.pdn\nyes\n");
    assert_in_order(
        &text,
        &[
            "it is not a file",
            "Cannot save no/such.pdn",
            "Saved game.pdn.",
        ],
    );
    assert!(read("game.pdn").ends_with("1. 31-27 *\n"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_saved_file_that_was_edited_since_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let process = Process::start(damka(&["play", "--side", "both"]).current_dir(folder.path()));
    process.write("32-28\nsave\n");
    while process.read().unwrap() != "Saved game.pdn." {}
    let file = folder.path().join("game.pdn");
    fs::write(&file, "my notes").unwrap();
    process.write("save\n");
    assert_in_order(&process.finish().lines().join("\n"), &["Replace it?"]);
    assert_eq!(fs::read_to_string(file).unwrap(), "my notes");
}

#[test]
fn a_file_gives_its_variant_and_result_and_a_bad_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let games = "[GameType \"21\"]\r\n1. 11-15 *\r\n\r\n[GameType \"25\"]\r\n[Result \"0-1\"]\r\n1. c3-d4 0-1\r\n\r\n\
                 [GameType \"20\"]\r\n[FEN \"\x1b[31m\"]\r\n1. 32-28 *\r\n";
    fs::write(folder.path().join("партии.pdn"), games).unwrap();
    let input =
        "23-19\nload партии.pdn 3\nload партии.pdn 4\nload \x1b]0;x\x07\n8-11\nload партии.pdn 2\n";
    let text = play_in(
        folder.path(),
        input,
        &["--side", "both", "--load", "партии.pdn"],
    );
    assert_in_order(
        &text,
        &[
            "English draughts",
            "load партии.pdn 2 is the next",
            "White plays 23-19.",
            "cannot read the FEN",
            "it has no game 4",
            "Black plays 8-11.",
            "Black wins: as the file has it.",
        ],
    );
    assert!(!text.contains(['\x1b', '\x07']), "{text}");
}

#[test]
fn bad_arguments_are_refused_before_the_game() {
    for (arguments, code, cause) in [
        (&["play", "W:W99:B1"][..], 1, "no square 99"),
        (&["play", "--moves", "32-23"], 1, "32-23 is illegal"),
        (
            &["play", "--load", "absent.pdn"],
            1,
            "cannot load absent.pdn",
        ),
        (&["play", "--skill", "11"], 2, "--skill"),
        (&["play", "--tc", "5:00"], 2, "the form is"),
    ] {
        assert_in_order(&pipe("", arguments).failure(code), &[cause]);
    }
}

#[test]
fn names_in_a_journal_send_no_escape_codes() {
    let folder = tempfile::tempdir().unwrap();
    let (out, engine) = (folder.path().to_str().unwrap(), env!("CARGO_BIN_EXE_damka"));
    let (command, name) = (format!("cmd={engine}"), "name=a\x1b[2J\u{9b}0mz");
    let played = run(&[
        "match", engine, "--engine", &command, name, "--games", "2", "--depth", "1", "--out", out,
    ]);
    for output in [played, run(&["report", out])] {
        let text = output.stdout.join("\n") + &output.stderr;
        assert!(text.contains("a [2J 0mz"), "{text}");
        assert!(!text.contains(['\x1b', '\u{9b}']), "{text}");
    }
    let json = run(&["report", out, "--json"]).last_line();
    assert!(json.contains(r"a\u001b[2J\u009b0mz"), "{json}");
}

#[test]
fn an_adjourned_game_keeps_its_players_and_its_later_moves() {
    let folder = tempfile::tempdir().unwrap();
    let adjourned = "[White \"Anna\"]\n1. 32-28 19-23 *";
    fs::write(folder.path().join("old.pdn"), adjourned).unwrap();
    let input = "back\nundo\nforward\n28x19\nsave as new.pdn\n";
    let text = play_in(folder.path(), input, &["--side=both", "--load=old.pdn"]);
    assert!(text.contains("an earlier position; forward"), "{text}");
    let saved = fs::read_to_string(folder.path().join("new.pdn")).unwrap();
    assert_in_order(&saved, &["[White \"Anna\"]", "1. 32-28 19-23 2. 28x19"]);
}

#[test]
fn utf16_is_played_like_utf8() {
    let typed = "32-28\r\nfen\r\n";
    let marked = format!("\u{feff}{typed}");
    let bytes: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(two_people(bytes, &[]), two_people(typed, &[]));
}

#[test]
fn a_game_that_the_weights_do_not_fit_is_refused() {
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/english-1.weights");
    let arguments = [
        "play",
        "--side=both",
        "--variant=english",
        "--weights",
        weights,
    ];
    let output = pipe("new russian\n11-15\n", &arguments);
    let text = output.stdout.join("\n") + &output.stderr;
    assert!(text.contains("are for english, not russian"), "{text}");
    assert!(text.contains("Black plays 11-15."), "{text}");
}

#[test]
fn the_engine_opens_from_the_users_book_if_it_fits() {
    let folder = tempfile::tempdir().unwrap();
    let header = include_str!("data/english-1.book").lines().next().unwrap();
    let path = folder.path().join("mine.book");
    fs::write(&path, format!("{header}\nB:W21-32:B1-12 9-13=0\n")).unwrap();
    let book = ["--book", path.to_str().unwrap()];
    let arguments = [&book[..], &["--variant=english", "--depth=6"]].concat();
    assert_in_order(&play("", &arguments), &["Black plays 9-13."]);
    let output = pipe("", &[&["play"], &book[..]].concat());
    assert!(output.stderr.contains("is for english, not international"));
}
