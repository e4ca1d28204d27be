//! `damka pdn`, on small games and on the files in the folder that `DAMKA_PDN_DIR` names.

mod support;

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};
use support::process::{Output, pipe, run};
use support::table;

fn clean(input: impl AsRef<[u8]>, options: &[&str]) -> Output {
    pipe(input, &[&["pdn", "-"], options].concat())
}

fn reports(input: impl AsRef<[u8]>, options: &[&str]) -> Vec<Value> {
    let lines = clean(input, &[options, &["--json"]].concat()).stdout;
    lines
        .iter()
        .map(|line| serde_json::from_str(line).expect(line))
        .collect()
}

/// The cleaned text of good games, which cleaning again leaves alone, and what was said about them.
#[track_caller]
fn cleaned(input: impl AsRef<[u8]>) -> (String, String) {
    let output = clean(input, &[]);
    assert_eq!(output.code, Some(0), "{output:?}");
    let text = output.stdout.join("\n");
    assert_eq!(clean(&text, &[]).stdout, output.stdout);
    (text, output.stderr)
}

#[test]
fn the_variant_comes_from_the_tag_then_the_option_then_the_moves() {
    let italian = "1. 21-18 10-14 2. 23-19 14x21 1-0";
    for (input, options, expected) in [
        (
            "[GameType \"26\"] 1. c3-d4 1-0",
            &["--variant", "russian"][..],
            ["brazilian", "tag", "white"],
        ),
        (
            "[GameType \"96\"] 1. 32-28 0-2",
            &[],
            ["breakthrough", "tag", "black"],
        ),
        (
            "[GameType \"23,W,8,8,A0,0\"] 1. c3-d4 1-0",
            &[],
            ["pool", "tag", "white"],
        ),
        (
            "1. 11-15 1-0",
            &["--variant", "international"],
            ["international", "option", "white"],
        ),
        ("1. 32-28 1-0", &[], ["international", "detected", "white"]),
        ("1. 11-15 1-0", &[], ["english", "detected", "black"]),
        (
            "[FEN \"W:Wc3:Bh8\"] 1. c3-d4 1-1",
            &[],
            ["russian", "detected", "draw"],
        ),
        (italian, &[], ["italian", "detected", "white"]),
        (
            "[FEN \"W:W21:B12\"] *",
            &[],
            ["international", "default", "playing"],
        ),
        // A later game decides for the first, and a misprint does not.
        (
            "[FEN \"W:W21:B12\"] 0-1 1. 11-15 * 1. 11-19 *",
            &[],
            ["english", "detected", "white"],
        ),
    ] {
        let report = &reports(input, options)[0];
        assert_eq!(
            ["variant", "variant_source", "result"].map(|key| &report[key]),
            expected,
            "{input}"
        );
    }
    assert!(cleaned(italian).1.contains("read as italian"));
    assert!(!cleaned("[FEN \"W:W21:B12\"] 1-0").0.contains("GameType"));
}

#[test]
fn a_guess_that_another_variant_beats_is_not_written_down() {
    // Russian men would have to capture backwards in the last two.
    let input = format!(
        "1. c3-d4 *\n{}",
        "[FEN \"W:Wd4,Kh2:Bc3\"] 1. h2-b8 *\n".repeat(2)
    );
    let guessed = clean(input, &[]);
    let advice = guessed.stderr.lines().nth_back(1).unwrap();
    assert!(
        advice.ends_with("legal with --variant czech"),
        "{guessed:?}"
    );
    let again = reports(guessed.stdout.join("\n"), &["--variant", "czech"]);
    let variants: Vec<_> = again.iter().map(|report| &report["variant"]).collect();
    assert_eq!(variants, ["czech"; 3]);
}

#[test]
fn a_variant_given_by_name_gets_the_standard_tag() {
    for (tags, expected) in [
        (
            "[GameType \"International\"]",
            "[GameType \"20\"]\n[Result \"*\"]",
        ),
        (
            "[Variant \"Frisian\"]",
            "[Variant \"Frisian\"]\n[Result \"*\"]\n[GameType \"40\"]",
        ),
        (
            "[GameType \"Killer\"]",
            "[Result \"*\"]\n[Variant \"killer\"]",
        ),
        ("[GameType \"96\"]", "[GameType \"96\"]\n[Result \"*\"]"),
    ] {
        let (text, _) = cleaned(format!("{tags} 1. 32-28"));
        assert_eq!(text, format!("{expected}\n\n1. 32-28 *"));
    }
}

#[test]
fn a_draw_is_known_in_every_spelling() {
    for draw in ["1-1", "1/2-1/2", "½–½", "½", "1/2", "0.5-0.5", "0,5:0,5"] {
        for game in [
            format!("[Result \"{draw}\"] 32-28"),
            format!("32-28 {draw}"),
        ] {
            assert!(cleaned(&game).0.contains("[Result \"1-1\"]"), "{game}");
        }
    }
}

#[test]
fn games_are_rewritten_in_the_notation_of_their_variant() {
    let kings = "[FEN \"W:WK4:B13,20,32,37\"]";
    for (input, expected, warning) in [
        (
            "32-28 19-23 28-19 1-0",
            "[Result \"2-0\"]\n[GameType \"20\"]\n\n1. 32-28 19-23 2. 28x19 *",
            "",
        ),
        (
            "[GameType \"25\"] 22-18 f6e5 d4xf6",
            "1. c3-d4 f6-e5 2. d4:f6 *",
            "",
        ),
        (&format!("{kings} 40. 4x31x15"), "40. 4x31x42x15 *", ""),
        ("[FEN \"W:W32:B28,19\"] 1. 32x23x14", "1. 32x14 *", ""),
        (
            "[FEN \"W:WK4:B13,20,32,37\"] 4x15 37-41",
            "1. 4x27x38x15 37-41 *",
            "the later moves show",
        ),
        ("1. 32x28 *", "1. 32-28 *", "32x28 captures nothing"),
        (
            "[FEN \"W:W4:B49.\"] 1. 4-10",
            "[FEN \"W:WK4:BK49\"]",
            "man on 49 stands on its crowning row",
        ),
        ("[FEN \"?:W31:B20\"] 20-25", "[FEN \"B:W31:B20\"]", ""),
        (
            "[Result \"2-0\"] 32-28 0-2",
            "1. 32-28 {0-2} *",
            "the tag counts",
        ),
        (
            "32-28 (33-29 19-23) (19-23) 18-23",
            "(1. 33-29 19-23) (1... 19-23) 1... 18-23 *",
            "",
        ),
        (
            "32-28 /FEN \"W::\"/ 2. 37-32 /FEN \"B:W31:B1\"/ 1-6",
            "2. 37-32 /FEN \"B:W31:B1\"/ 2... 1-6 *",
            "",
        ),
        (
            "32-28\n(33-22 {?} 1-2) 19-23",
            "(33-22 {?} 1-2) 1... 19-23 *",
            ":2: game 1: in a variation, move 1",
        ),
    ] {
        let (text, said) = cleaned(input);
        assert!(text.contains(expected), "{text}");
        assert!(
            said.contains(warning) && said.contains("warning") != warning.is_empty(),
            "{said}"
        );
    }
}

#[test]
fn a_bad_game_is_reported_and_comes_out_as_it_was() {
    for (bad, reason) in [
        (
            "1. 32-28  19-23\n2. 33-29 {x} 1-0",
            "3: game 2: move 2 of White: 33-29 is illegal in international draughts: a capture is due: 28x19",
        ),
        (
            "[FEN \"W:WK4:B13,20,32,37\"]\n4x15 *",
            "3: game 2: move 1 of White: 4x15 is ambiguous: it fits 4x",
        ),
        (
            "[Event \"\"]\n[FEN \"W:WK4,55:B6\"] *",
            "3: game 2: impossible position in international draughts: there is no square 55",
        ),
        (
            "[GameType \"41\"] 1. c3-d4 *",
            "2: game 2: GameType \"41\" is not a variant",
        ),
        ("1. 32-28 white wins *", "2: game 2: expected a move"),
    ] {
        let input = format!("1. 32-28 *\n{bad}\n[Round \"3\"] 1. 31-27 *");
        let output = clean(&input, &[]);
        assert_eq!(output.code, Some(1));
        assert!(
            output
                .stderr
                .contains(&format!("error: standard input:{reason}")),
            "{output:?}"
        );
        let text = output.stdout.join("\n");
        assert!(
            text.contains(&format!("\n\n{bad}\n\n")) && text.ends_with("1. 31-27 *"),
            "{text}"
        );
        let good: Vec<_> = reports(&input, &[])
            .iter()
            .map(|report| report["error"].is_null())
            .collect();
        assert_eq!(good, [true, false, true]);
    }
}

#[test]
fn an_oversized_game_is_refused_and_passed_through() {
    let huge = format!(
        "[Event \"huge\"]\n{}*",
        "{a long comment}\n".repeat(250_000)
    );
    let output = clean(format!("{huge}\n[Event \"next\"] 1. 32-28 *"), &[]);
    assert!(output.stderr.contains("at most 1 MiB") && output.stderr.contains("1 of 2 games"));
    let text = output.stdout.join("\n");
    assert!(text.starts_with(&huge) && text.ends_with("1. 32-28 *"));
}

#[test]
fn names_survive_in_the_encodings_that_people_save_in() {
    let game = |name| format!("[White \"{name}\"]\r\n1. 32-28 *\r\n");
    let (latin, russian) = (game("Jérôme Müller"), game("Сергей Фадеев"));
    let wide = format!("\u{feff}{russian}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    // The first name that is not ASCII may come late, and joined files may differ.
    let padding = " ".repeat(3 << 20);
    let mixed = [
        russian.as_bytes(),
        padding.as_bytes(),
        russian.as_bytes(),
        &encoding_rs::WINDOWS_1252.encode(&latin).0,
    ]
    .concat();
    for (bytes, text) in [
        (encoding_rs::WINDOWS_1252.encode(&latin).0.to_vec(), &latin),
        (
            encoding_rs::WINDOWS_1251.encode(&russian).0.to_vec(),
            &russian,
        ),
        (format!("\u{feff}{russian}").into_bytes(), &russian),
        (wide, &russian),
        (mixed, &format!("{russian}{russian}{latin}")),
    ] {
        assert_eq!(cleaned(bytes), cleaned(text));
    }
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let output = pipe("1. 32-28 *", &["pdn", "missing.pdn", "-", "--json"]);
    assert_eq!((output.code, output.stdout.len()), (Some(1), 1));
    assert!(output.stderr.contains("cannot read missing.pdn"));
    run(&["pdn"]).failure(2);
}

#[test]
fn real_files_give_their_counts_before_and_after_cleaning() {
    let Some(folder) = env::var_os("DAMKA_PDN_DIR").map(PathBuf::from) else {
        return eprintln!("skipped: DAMKA_PDN_DIR is not set");
    };
    let expected =
        fs::read_to_string(folder.join("expected.tsv")).expect("DAMKA_PDN_DIR holds expected.tsv");
    for row in table(&expected) {
        let file = row["file"];
        let options = if row["plies"] == "0" {
            &["--variant", row["variant"]][..]
        } else {
            &[]
        };
        let original = fs::read(folder.join(file)).expect(file);
        let before = reports(&original, options);
        assert!(
            before
                .iter()
                .all(|report| report["variant"] == row["variant"]),
            "{file}"
        );
        let counts = [
            before.len() as u64,
            before
                .iter()
                .filter(|report| report["error"].is_null())
                .count() as u64,
            before
                .iter()
                .flat_map(|report| report["plies"].as_u64())
                .sum(),
        ];
        assert_eq!(
            counts.map(|count| count.to_string()),
            ["games", "replay", "plies"].map(|key| row[key]),
            "{file}"
        );

        let once = clean(&original, options).stdout.join("\n");
        let essence = |game: &Value| {
            json!([
                game["variant"],
                game["plies"],
                game["result"],
                game["fen"],
                game["error"].is_null()
            ])
        };
        assert!(
            reports(&once, &[])
                .iter()
                .map(essence)
                .eq(before.iter().map(essence)),
            "{file}"
        );
        assert_eq!(clean(&once, &[]).stdout.join("\n"), once, "{file}");
    }
}
