//! `moves`, `perft` and `analyse`: their output, exit statuses and standard input.

mod support;

use serde_json::{Value, json};
use support::process::{Process, damka, pipe, run};
use support::{listed_moves, sorted, table};

const TWO_ROUTES: &str = "W:WK4:B13,20,32,37";
/// Each command that takes a position, with arguments that make it quick.
const ON_A_POSITION: [&[&str]; 3] = [&["moves"], &["perft", "2"], &["analyse", "--depth", "2"]];

fn analyse(arguments: &[&str]) -> Value {
    run(&[&["analyse", "--json"], arguments].concat()).json()
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[test]
fn help_lists_the_commands_and_version_the_version() {
    let help = run(&["--help"]).lines().join("\n");
    for command in ["hub", "analyse", "moves", "perft", "bench"] {
        assert!(help.contains(command), "{help}");
        let own_help = run(&[command, "--help"]).lines().join("\n");
        assert!(own_help.contains("Usage"), "{own_help}");
    }
    let version = run(&["--version"]).last_line();
    assert!(version.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [
        &["dance"][..],
        &["moves", "--no-such-flag"],
        &["perft"],
        &["perft", "deep"],
        &["analyse", "--depth", "deep"],
        &["analyse", "--time", "NaN"],
        &["analyse", "--time=-1"],
        &["analyse", "--threads", "0"],
        &["analyse", "--lines", "0"],
    ] {
        run(arguments).failure(2);
    }
}

#[test]
fn an_unknown_variant_is_refused_with_the_known_ones() {
    let message = run(&["moves", "--variant", "chess"]).failure(2);
    assert!(message.contains("chess") && message.contains("english"));
}

#[test]
fn bad_input_exits_with_1_and_names_the_cause() {
    for command in ON_A_POSITION {
        for (input, cause) in [
            (&["W:W31,55:B1"][..], "55"),
            (&["start", "--moves", "32-28 28-23"], "28-23"),
        ] {
            let message = run(&[command, input].concat()).failure(1);
            assert!(message.contains(cause), "{command:?}: {message}");
        }
    }
}

#[test]
fn a_dash_reads_a_position_a_line() {
    for command in ON_A_POSITION {
        let arguments = [command, &["-", "--json"]].concat();
        let saved_on_windows = format!("\u{feff}start\r\n\r\n{TWO_ROUTES}\r\nW:W28:B23\u{1a}");
        let reports = pipe(saved_on_windows, &arguments).json_lines();
        assert_eq!(reports.len(), 3, "{command:?}");
        assert_ne!(reports[0], reports[1]);
    }
    let lines = pipe(format!("start\n{TWO_ROUTES}\n"), &["perft", "1", "-"]).lines();
    let counts: Vec<_> = lines.iter().filter_map(|l| l.split(' ').next()).collect();
    assert_eq!(counts, ["9", "2"]);
}

#[test]
fn a_bad_line_on_standard_input_fails_the_run() {
    for command in ON_A_POSITION {
        for input in [&b"start\nW:W55:B1\n"[..], b"start\nW:W\xff:B1\n"] {
            let output = pipe(input, &[command, &["-", "--json"]].concat());
            assert_eq!((output.code, output.stdout.len()), (Some(1), 2));
            assert!(output.stdout[1].starts_with("{\"error\":"), "{output:?}");
            assert!(output.stderr.contains("line 2"), "{output:?}");
        }
    }
}

#[test]
fn a_closed_output_is_no_cause_for_complaint() {
    for command in ON_A_POSITION {
        let (_, unread) = std::io::pipe().unwrap();
        let output = Process::start(damka(command).stdout(unread)).finish();
        assert_eq!(output.stderr, "", "{command:?}");
    }
}

#[test]
fn moves_as_json() {
    let report = run(&["moves", TWO_ROUTES, "--json"]).json();
    assert_eq!(report["variant"], "international");
    assert_eq!(report["fen"], "3W1/5/2b2/4b/5/5/1b3/1b3/5/5 W 0 1 -");
    assert_eq!(report["pdn_fen"], TWO_ROUTES);
    assert_eq!(report["result"], "playing");
    let (pdn, hub) = (listed_moves(&report, "pdn"), listed_moves(&report, "hub"));
    let mut pairs: Vec<_> = pdn.into_iter().zip(hub).collect();
    pairs.sort();
    let expected = [
        ("4x27x38x15", "4x15x13x20x32"),
        ("4x31x42x15", "4x15x13x20x37"),
    ];
    assert_eq!(pairs, expected);

    let english = run(&["moves", "--variant", "checkers", "--json"]).json();
    assert_eq!(english["variant"], "english");
}

#[test]
fn moves_as_text() {
    let text = run(&["moves", "--moves", "32-28 19-23"]).lines().join("\n");
    assert!(text.contains("28x19") && !text.contains("31-26"), "{text}");
}

#[test]
fn perft_starts_from_the_start_or_after_moves() {
    assert_eq!(run(&["perft", "0"]).count(), 1);
    assert_eq!(run(&["perft", "4"]).count(), 4265);
    assert_eq!(run(&["perft", "1", "--moves", "32-28 19-23"]).count(), 1);
    assert_eq!(run(&["perft", "3", "W:W6:B1"]).count(), 0);
}

#[test]
fn perft_divides_among_the_legal_moves() {
    let mut lines = run(&["perft", "4", "--divide"]).lines();
    assert!(lines.pop().unwrap().starts_with("4265"));
    let mut firsts = Vec::new();
    for line in &lines {
        let (first, count) = line.split_once(' ').unwrap();
        let first = first.trim_end_matches(':');
        let below = run(&["perft", "3", "--moves", first]).count();
        assert_eq!(count.trim().parse(), Ok(below), "{line}");
        firsts.push(first);
    }
    let legal = run(&["moves", "--json"]).json();
    assert_eq!(sorted(firsts), sorted(listed_moves(&legal, "pdn")));
}

#[test]
fn analyse_as_json() {
    let report = analyse(&["--depth", "7", "--lines", "3"]);
    assert_eq!(report["depth"], 7);
    assert!(report["nodes"].as_u64().unwrap() > 0);
    assert!(number(&report["time"]) >= 0.0);
    assert!(number(&report["score"]).abs() < 1.0);

    let lines = report["lines"].as_array().unwrap();
    assert_eq!(lines.len(), 3);
    assert!(lines.is_sorted_by_key(|line| -number(&line["score"])));
    assert_eq!(lines[0]["score"], report["score"]);
    assert_eq!(lines[0]["pv"][0], report["move"]);
    for line in lines {
        let pv: Vec<String> = serde_json::from_value(line["pv"].clone()).unwrap();
        run(&["moves", "--moves", &pv.join(" ")]).lines();
    }
}

#[test]
fn analyse_as_text_names_the_same_move() {
    let best = analyse(&["--depth", "6"])["move"].take();
    let text = run(&["analyse", "--depth", "6"]).lines().join("\n");
    assert!(text.contains(best.as_str().unwrap()), "{text}");
}

#[test]
fn analyse_ends_under_every_limit_and_under_none() {
    let legal = run(&["moves", "--json"]).json();
    for limit in [
        &["--nodes", "5000"][..],
        &["--time", "0.05"],
        &["--depth", "8", "--threads", "3"],
        &[],
    ] {
        let report = analyse(limit);
        assert!(listed_moves(&legal, "pdn").contains(&report["move"].as_str().unwrap()));
    }
}

#[test]
fn analyse_of_a_finished_game_has_no_move() {
    let report = analyse(&["W:W6:B1", "--depth", "5"]);
    assert_eq!(report.get("move"), Some(&Value::Null));
    assert_eq!(report["lines"], json!([]));
}

#[test]
fn analyse_finds_the_shots() {
    for row in table(include_str!("data/shots.tsv")) {
        let report = analyse(&[row["fen"], "--variant", row["variant"], "--depth", "18"]);
        let context = format!("{}: {report}", row["name"]);
        assert_eq!(report["move"], row["move"], "{context}");
        let score = number(&report["score"]);
        let (kind, amount) = row["outcome"].split_once(' ').unwrap();
        let amount: f64 = amount.parse().unwrap();
        match kind {
            "win" => assert_eq!(((100.0 - score) * 100.0).round(), amount, "{context}"),
            _ => assert!(score > amount / 2.0, "{context}"),
        }
    }
}

#[test]
fn chances_follow_the_score_and_are_certain_once_the_game_is_decided() {
    let chances = |position| {
        let found = analyse(&[position, "--depth", "6"]);
        ["win", "draw", "loss"].map(|key| number(&found["chances"][key]))
    };
    let (level, ahead) = (chances("start"), chances("W:W31-50:B1-18"));
    assert!((level.iter().sum::<f64>() - 1.0).abs() < 0.001);
    assert!(level[1] > 0.05 && (level[0] - level[2]).abs() < 0.15);
    assert!(ahead[0] > level[0] + 0.2 && ahead[2] < level[2] / 2.0);
    assert_eq!(chances("W:W28:B23"), [1.0, 0.0, 0.0]);
    assert_eq!(chances("B:W19:B"), [0.0, 0.0, 1.0]);
}

#[test]
fn a_variable_that_cannot_be_honoured_is_named() {
    for (name, command) in [
        ("DAMKA_TABLES", "analyse --depth 1"),
        ("DAMKA_TABLES", "play"),
        ("DAMKA_TABLES", "dxp --listen 127.0.0.1:0"),
        #[cfg(feature = "web")]
        ("DAMKA_TABLES", "serve --port 0"),
        ("DAMKA_PACE", "hub"),
        ("RAYON_NUM_THREADS", "tables build --pieces 2 --estimate"),
        ("DAMKA_CPU", "perft 1"),
        ("DAMKA_TURNS", "analyse --depth 1"),
    ] {
        let mut process = damka(&command.split(' ').collect::<Vec<_>>());
        let message = Process::start(process.env(name, "nonsense"))
            .finish()
            .failure(1);
        let is_named = message.contains(name) && message.contains("nonsense");
        assert!(is_named, "{command}: {message}");
    }
}

/// GitHub retires each numbered runner after a few years, and the next release would then wait for ever.
#[test]
fn the_release_takes_its_old_c_library_from_a_container() {
    let workflow = include_str!("../.github/workflows/release.yml");
    let systems: Vec<_> = workflow
        .lines()
        .filter(|it| it.contains("- system:"))
        .collect();
    assert!(!systems.is_empty() && systems.iter().all(|it| it.ends_with("-latest")));
    assert!(workflow.contains("container: ${{ matrix.container }}"));
}
