//! A match that is sent a signal.

use super::*;

/// Sends `signal` to a match whose engine hangs, and so would not notice the end of its input.
fn signal_a_hung_match(arena: &Arena, signal: Signal) -> Output {
    let runner = arena.spawn(&[DAMKA, &unruly("stall")], "--depth 1 --jobs 1 --json");
    wait_until("the engine to hang", || {
        arena.read("started").lines().count() == 3
    });
    kill_process(Pid::from_child(&runner), signal).unwrap();
    runner.wait_with_output().unwrap()
}

#[test]
fn an_interrupted_match_reports_and_takes_its_engines_along() {
    for signal in [Signal::INT, Signal::TERM] {
        let arena = Arena::new();
        let output = signal_a_hung_match(&arena, signal);
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), &result["complete"], &result["faults"]),
            (Some(1), &json!(false), &no_faults())
        );
        arena.assert_no_engine_is_left();
    }
}

#[test]
fn an_engine_and_its_children_die_with_a_killed_runner() {
    let arena = Arena::new();
    signal_a_hung_match(&arena, Signal::KILL);
    arena.assert_no_engine_is_left();
}

#[test]
fn under_nohup_a_match_outlives_its_terminal() {
    let arena = Arena::new();
    let mut runner = Command::new("nohup")
        .args([DAMKA, "match", DAMKA, DAMKA])
        .args("--depth 1 --games 1000000 --jobs 1 --out out".split(' '))
        .current_dir(&arena.0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let games = || tags(&arena.read("out/games.pdn"), "Round").len();
    wait_until("a game", || games() > 0);
    kill_process(Pid::from_child(&runner), Signal::HUP).unwrap();
    let before = games();
    wait_until("more games", || games() > before + 5);
    runner.kill().unwrap();
    runner.wait().unwrap();
}
