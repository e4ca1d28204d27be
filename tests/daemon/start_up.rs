//! The handshake, parameters and logging.

use crate::support::daemon::{Daemon, Line};
use crate::support::process::{Process, damka, pipe};
use crate::{answers, words};

fn declared<'a>(parameters: &'a [Line], name: &str) -> &'a Line {
    let found = parameters.iter().find(|line| &line["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not declared"))
}

#[test]
fn speaks_hub_with_or_without_the_argument() {
    let bare = pipe("hub\ninit\n", &[]).lines();
    let lines = Line::parse_all(&bare);
    let mut order = words(&lines);
    order.dedup();
    assert_eq!(order, ["id", "param", "wait", "ready"]);
    assert!(lines[0]["name"].eq_ignore_ascii_case("damka"));
    assert_eq!(&lines[0]["version"], env!("CARGO_PKG_VERSION"));
    let with_argument = pipe("hub\ninit\n", &["hub"]).lines();
    assert_eq!(Line::parse_all(&with_argument), lines);
}

#[test]
fn says_nothing_unasked() {
    assert!(pipe("", &[]).lines().is_empty());
    assert!(answers("new-game\npos start\nlevel depth=3\n\n   \n").is_empty());
}

#[test]
fn needs_no_file_and_leaves_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = damka(&[]);
    command
        .env_remove("DAMKA_TABLES")
        .env_remove("XDG_DATA_HOME");
    let process = Process::start(command.current_dir(&folder).env("HOME", folder.path()));
    process.write("hub\ninit\npos start\nlevel depth=4\ngo think\n");
    let lines = Line::parse_all(&process.finish().lines());
    assert!(lines.last().unwrap().get("move").is_some());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn declares_the_parameters_that_clients_look_for() {
    let (_, parameters) = Daemon::start().handshake();
    for (name, kind) in [
        ("variant", "enum"),
        ("ponder", "bool"),
        ("threads", "int"),
        ("tt-size", "int"),
        ("multi-pv", "int"),
    ] {
        assert_eq!(&declared(&parameters, name)["type"], kind);
    }
    let variant = declared(&parameters, "variant");
    assert_eq!(&variant["value"], "normal");
    let offered: Vec<_> = variant["values"].split(' ').collect();
    assert!(offered.contains(&"normal") && offered.contains(&"english"));
}

#[test]
fn takes_the_values_that_it_declares() {
    let mut daemon = Daemon::start();
    let (_, parameters) = daemon.handshake();
    for parameter in &parameters {
        let values = match &parameter["type"] {
            "bool" => vec!["true", "false"],
            "enum" => parameter["values"].split(' ').collect(),
            "int" | "real" => {
                let range = parameter.number("min")..=parameter.number("max");
                assert!(range.contains(&parameter.number("value")), "{parameter:?}");
                vec![&parameter["min"]]
            }
            _ => continue,
        };
        for value in values.into_iter().chain([&parameter["value"]]) {
            daemon.set(&parameter["name"], value);
            daemon.send("pos start");
            daemon.think("depth=2");
        }
    }
}

#[test]
fn the_handshake_shows_current_values() {
    let mut daemon = Daemon::start();
    daemon.set("tt-size", "17");
    daemon.set("tt-size", "huge");
    daemon.expect_error();
    let (_, parameters) = daemon.handshake();
    assert_eq!(&declared(&parameters, "tt-size")["value"], "17");
}

#[test]
fn variants_answer_to_their_other_names() {
    for (names, moves) in [
        (["international", "normal", "standard"], 9),
        (["english", "american", "checkers"], 7),
    ] {
        for name in names {
            let mut daemon = Daemon::playing(name);
            daemon.send("pos start");
            assert_eq!(daemon.legal().len(), moves, "{name}");
        }
    }
}

#[test]
fn a_change_of_variant_reads_the_position_again() {
    let mut daemon = Daemon::start();
    daemon.set_position("B:W18:B1,14", "");
    daemon.set("variant", "english");
    assert_eq!(daemon.legal(), ["14x23x18"]);
}

const SCRIPT: &str = "pos start moves=32-28\nlevel depth=3\ngo think\n";

#[test]
fn logs_to_standard_error_when_asked() {
    let process = Process::start(damka(&[]).env("RUST_LOG", "debug"));
    process.write(SCRIPT);
    let output = process.finish();
    assert!(output.stderr.contains("go think"), "{output:?}");
    let lines = Line::parse_all(&output.stdout);
    let mut order = words(&lines);
    order.dedup();
    assert_eq!(order, ["info", "done"]);
}

#[test]
fn logs_to_a_file_and_keeps_standard_error_silent() {
    let folder = tempfile::tempdir().unwrap();
    for (name, level) in [("by default.log", None), ("debug.log", Some("debug"))] {
        let path = folder.path().join(name);
        let mut command = damka(&["--log-file", path.to_str().unwrap()]);
        let process = Process::start(command.envs(level.map(|level| ("RUST_LOG", level))));
        process.write(SCRIPT);
        let done = Line::parse_all(&process.finish().lines()).pop().unwrap();
        let log = std::fs::read_to_string(path).unwrap();
        assert!(log.contains("go think"), "{name}: {log}");
        assert!(log.contains(&done.text), "{name}: {log}");
    }
}

#[test]
fn a_log_file_that_cannot_be_opened_is_named() {
    let message = pipe("", &["--log-file", "no such folder/damka.log"]).failure(1);
    assert!(message.contains("no such folder"), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_within_the_hash_size_plus_40_mb() {
    let mut daemon = Daemon::start();
    for (tt_size, table_kb) in [("16", 1 << 10), ("22", 1 << 16)] {
        daemon.set("tt-size", tt_size);
        daemon.send("new-game\npos start");
        daemon.analyse("nodes=500000");
        let path = format!("/proc/{}/status", daemon.process.id());
        let status = std::fs::read_to_string(path).unwrap();
        let (_, peak) = status.split_once("VmHWM:").unwrap();
        let peak_kb: u64 = peak.split_whitespace().next().unwrap().parse().unwrap();
        assert!(peak_kb < table_kb + 40_000, "{peak_kb} kB at {tt_size}");
    }
}
