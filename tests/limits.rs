//! Input beyond the limits of `docs/limits.md` is refused, within a cap on memory.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::process::{Command, Stdio};
use std::thread::available_parallelism;

use support::daemon::Daemon;
use support::process::{Process, damka};

/// With a gigabyte of address space.
fn capped(arguments: &[&str]) -> Process {
    let plain = damka(arguments);
    let mut command = Command::new("sh");
    command
        .args(["-c", "ulimit -v 1000000 && exec \"$@\"", "sh"])
        .arg(plain.get_program())
        .args(plain.get_args())
        .envs((plain.get_envs()).filter_map(|(name, value)| Some((name, value?))))
        .env_remove("RUST_LOG");
    let piped = Stdio::piped;
    Process::start(command.stdin(piped()).stdout(piped()).stderr(piped()))
}

#[test]
fn the_daemon_outlives_settings_that_are_too_large() {
    let process = capped(&[]);
    let mut daemon = Daemon { process };
    for (name, value, cause) in [
        (
            "tt-size",
            "28",
            "cannot allocate a transposition table of 4096 MB",
        ),
        ("tt-size", "31", "from 16 to 30"),
        ("threads", "257", "from 1 to 256"),
        ("weights", "/dev/zero", "larger than 256 MiB"),
        ("book-path", "/dev/zero", "larger than 256 MiB"),
    ] {
        daemon.set(name, value);
        let message = daemon.expect_error();
        assert!(message.contains(cause), "{message}");
    }
    daemon.set("weights", "built-in");
    daemon.set("book-path", "built-in");
    daemon.set_position("W:W28:B23", "");
    assert_eq!(daemon.think("depth=2").best(), "28x19x23");
}

#[test]
fn threads_that_do_not_fit_beside_the_hash_table_are_refused() {
    let process = capped(&[]);
    let mut daemon = Daemon { process };
    daemon.set("tt-size", "25");
    daemon.set("threads", "256");
    let message = daemon.expect_error();
    assert!(message.contains("memory for 256 threads"), "{message}");
    daemon.set_position("W:W28:B23", "");
    assert_eq!(daemon.think("depth=2").best(), "28x19x23");
}

#[test]
fn at_most_four_threads_a_core_search() {
    let mut daemon = Daemon::start();
    daemon.set("threads", "256");
    daemon.send("level infinite\ngo analyze");
    daemon.expect("info");
    let tasks = fs::read_dir(format!("/proc/{}/task", daemon.process.id()));
    let searching = (4 * available_parallelism().unwrap().get()).min(256);
    // A few more threads read the input and wait for signals.
    assert!((searching..searching + 4).contains(&tasks.unwrap().count()));
    daemon.send("stop");
    // The one `info` that is sure to come has been read.
    let (_, done) = daemon.expect_run("info", "done");
    assert!(done.get("move").is_some(), "no move: {done:?}");
}

#[test]
fn the_daemon_goes_on_after_a_long_line() {
    let process = capped(&[]);
    process.write(vec![b'W'; 2 << 20]);
    let mut daemon = Daemon { process };
    assert!(daemon.expect_error().contains("longer than 1048576"));
    daemon.send("WWW\nping");
    daemon.expect("pong");
}

#[test]
fn games_that_are_too_large_or_too_deep_are_refused() {
    for (moves, cause) in [
        (format!("{{{}}}", "word ".repeat(1 << 20)), "1 MiB"),
        ("(1. 31-27 ".repeat(50_000), "at most 200 deep"),
    ] {
        let process = capped(&["pdn", "-"]);
        process.write(format!("[Event \"?\"]\n1. 32-28 {moves} *\n"));
        let output = process.finish();
        assert_eq!(output.code, Some(1));
        assert!(output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn a_journal_that_is_one_huge_line_is_refused() {
    let file = tempfile::NamedTempFile::with_suffix(".jsonl").unwrap();
    file.as_file().set_len(4 << 30).unwrap();
    let process = capped(&["report", file.path().to_str().unwrap()]);
    assert!(process.finish().failure(1).contains("longer than 64 MiB"));
}

#[test]
fn more_than_a_million_openings_are_refused() {
    let process = capped(&["openings", "--openings", "-"]);
    process.write("32-28\n".repeat(1_000_001));
    assert!(process.finish().failure(1).contains("more than 1000000"));
}

#[test]
fn a_long_line_is_refused_before_it_ends() {
    let process = capped(&["moves", "-", "--json"]);
    process.write(vec![b'W'; 2 << 20]);
    assert!(process.read().unwrap().contains("longer than 1048576"));
    process.write("WWW\nstart\n");
    assert!(process.read().unwrap().contains("32-28"));
    assert_eq!(process.finish().code, Some(1));
}

#[test]
fn an_endless_list_of_openings_is_refused() {
    let process = capped(&["openings", "--openings", "/dev/zero"]);
    assert!(process.finish().failure(1).contains("larger than 256 MiB"));
}

#[test]
fn a_history_of_a_hundred_thousand_plies_is_searched() {
    let process = capped(&[]);
    let mut daemon = Daemon { process };
    daemon.set_position("W:WK47,45:BK2,6", &"47-42 2-7 42-47 7-2 ".repeat(25_000));
    assert!(daemon.status()["fen"].contains(" 50001 "));
    assert_eq!(daemon.think("depth=6").info()["depth"], *"6");
}
