//! Commands that arrive during a search, their order, and the ways a session ends.

use crate::support::daemon::{Daemon, Line};
use crate::support::process::{Process, damka};
use crate::{WOLDOUBY, answers, words};

/// Limits that no test waits out.
const ENDLESS: [&str; 5] = [
    "infinite",
    "depth=90",
    "nodes=1000000000000",
    "move-time=100000",
    "time=1000000 inc=1000",
];

/// A daemon that has begun to search.
fn searching(level: &str, mode: &str) -> Daemon {
    let mut daemon = Daemon::start();
    daemon.send(&format!("pos fen={WOLDOUBY}\nlevel {level}\ngo {mode}"));
    daemon.expect("info");
    daemon
}

/// Reads up to `done`, and checks that its move is legal and that nothing follows.
#[track_caller]
fn expect_move(daemon: &mut Daemon) {
    let (_, done) = daemon.expect_run("info", "done");
    assert!(daemon.legal().contains(&done["move"].to_owned()));
    daemon.expect_silence();
}

#[test]
fn stop_ends_every_kind_of_search_with_a_move() {
    for level in ENDLESS {
        for mode in ["think", "analyze", "ponder"] {
            let mut daemon = searching(level, mode);
            daemon.send("stop");
            expect_move(&mut daemon);
        }
    }
}

#[test]
fn ping_is_answered_and_the_search_goes_on() {
    let mut daemon = searching("infinite", "analyze");
    for _ in 0..3 {
        daemon.send("ping");
        daemon.expect_run("info", "pong");
    }
    daemon.expect("info");
    daemon.send("stop");
    expect_move(&mut daemon);
}

#[test]
fn the_clock_stands_still_until_ponder_hit() {
    for level in ["move-time=0.01", "time=0.02"] {
        let mut daemon = searching(level, "ponder");
        while daemon.expect("info").number("time") < 0.1 {}
        daemon.send("ponder-hit");
        expect_move(&mut daemon);
    }
}

#[test]
fn a_search_is_still_stoppable_after_ponder_hit() {
    let mut daemon = searching("move-time=100000", "ponder");
    daemon.send("ponder-hit\nping");
    daemon.expect_run("info", "pong");
    daemon.expect("info");
    daemon.send("stop");
    expect_move(&mut daemon);
}

#[test]
fn stop_and_ponder_hit_on_the_heels_of_go_are_not_lost() {
    for threads in ["1", "3"] {
        let mut daemon = Daemon::start();
        daemon.set("threads", threads);
        for _ in 0..25 {
            daemon.send("pos start\nlevel infinite\ngo analyze\nstop");
            daemon.expect_search();
            daemon.send("pos start\nlevel move-time=0.001\ngo ponder\nponder-hit");
            daemon.expect_search();
        }
        daemon.expect_silence();
    }
}

#[test]
fn stop_and_ponder_hit_are_ignored_when_idle() {
    let mut daemon = Daemon::start();
    for _ in 0..2 {
        daemon.send("stop\nponder-hit\nstop\npos start");
        assert_eq!(&daemon.analyse("depth=8").info()["depth"], "8");
    }
    daemon.expect_silence();
}

#[test]
fn other_commands_wait_their_turn() {
    let mut daemon = searching("infinite", "analyze");
    daemon.send("pos fen=W:W28:B23\nlegal\nstatus\nping");
    daemon.expect_run("info", "pong");
    daemon.send("stop");
    let (_, done) = daemon.expect_run("info", "done");
    assert_ne!(&done["move"], "28x19x23");
    assert_eq!(&daemon.expect("legal")["moves"], "28x19x23");
    daemon.expect("status");
}

#[test]
fn each_queued_search_gets_its_own_stop_and_done() {
    let mut daemon = Daemon::start();
    let search = |square| format!("pos fen=W:W{square}:B1-10\nlevel infinite\ngo think\nstop");
    let squares = ["46", "47", "48", "49", "50"];
    daemon.send(&squares.map(search).join("\n"));
    for square in squares {
        assert!(daemon.expect_search().best().starts_with(square));
    }
    daemon.expect_silence();
}

#[test]
fn a_stop_spares_the_searches_asked_for_after_it() {
    let mut daemon = Daemon::start();
    daemon.send("pos start\nlevel infinite\ngo think\nstop\npos start\nlevel depth=9\ngo analyze");
    daemon.expect_search();
    assert_eq!(&daemon.expect_search().info()["depth"], "9");
}

#[test]
fn a_piped_script_is_answered_in_order() {
    let script =
        "legal\npos start\nlevel depth=6\ngo think\nstatus\nlevel depth=2\ngo think\nlegal";
    let expected = ["legal", "done", "status", "done", "legal"];
    assert_eq!(words(&answers(script)), expected);
}

#[test]
fn end_of_input_lets_a_bounded_search_finish() {
    let last_info = |level: &str| {
        let mut daemon = Daemon::start();
        daemon.send(&format!("pos fen={WOLDOUBY}\nlevel {level}\ngo think"));
        let mut lines = Line::parse_all(&daemon.process.finish().lines());
        assert!(lines.pop().unwrap().get("move").is_some());
        lines.pop().unwrap()
    };
    assert_eq!(&last_info("depth=14")["depth"], "14");
    assert!(last_info("nodes=200000").number("nodes") > 20_000.0);
    assert!(last_info("move-time=0.3").number("time") > 0.03);
}

#[test]
fn end_of_input_drops_an_unbounded_search() {
    for (level, mode) in [("infinite", "analyze"), ("move-time=100000", "ponder")] {
        let lines = Line::parse_all(&searching(level, mode).process.finish().lines());
        assert!(!words(&lines).contains(&"error"));
    }
    let queued = "pos start\nlevel depth=9\ngo think\npos start\nlevel infinite\ngo analyze\n";
    assert_eq!(answers(queued)[0].word, "done");
}

#[test]
fn quit_ends_any_search() {
    assert!(Daemon::start().quit().is_empty());
    for level in ENDLESS {
        searching(level, "think").quit();
    }
    searching("move-time=1", "ponder").quit();

    let mut queued = searching("infinite", "analyze");
    queued.send("pos start\nlevel infinite\ngo analyze");
    queued.quit();
}

#[test]
fn a_closed_output_ends_it_quietly() {
    for script in ["hub\n", "ping\n", "pos start\nlevel infinite\ngo analyze\n"] {
        let (_, unread) = std::io::pipe().unwrap();
        let process = Process::start(damka(&[]).stdout(unread));
        // A process that another test is starting can hold the reading end for a moment.
        process.write(script.repeat(5000));
        assert!(process.wait().lines().is_empty());
    }
}

#[test]
fn an_unbounded_search_with_nothing_to_find_holds_its_done() {
    for (go, release) in [
        ("level infinite\ngo analyze", "stop"),
        ("level depth=1\ngo ponder", "ponder-hit"),
    ] {
        let mut daemon = Daemon::start();
        daemon.send(&format!("pos fen=W:W28:B23\n{go}"));
        daemon.expect("info");
        // Time enough for a `done` that is wrongly on its way.
        std::thread::sleep(std::time::Duration::from_millis(100));
        daemon.send("ping");
        daemon.expect_run("info", "pong");
        daemon.send(release);
        expect_move(&mut daemon);
    }
}
