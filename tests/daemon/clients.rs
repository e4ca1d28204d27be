//! Sessions in the manner of real Hub clients, each with its own habits.

use crate::support::daemon::Daemon;
use crate::{START, answers, words};

/// After 32-28 19-23, when White must capture.
const CAPTURE_DUE: &str = "Wbbbbbbbbbbbbbbbbbbebeebeeeeweewewwwwwwwwwwwwwwwwww";
const EIGHT_BY_EIGHT: &str = "Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";

fn initialised(parameters: &[(&str, &str)]) -> Daemon {
    let mut daemon = Daemon::start();
    daemon.handshake();
    for (name, value) in parameters {
        daemon.set(name, value);
    }
    daemon.send("init");
    daemon.expect("ready");
    daemon
}

/// The Java GUI writes times in its user's locale, and sends on without waiting for `done`.
#[test]
fn hub_gui() {
    let mut daemon = initialised(&[("ponder", "true")]);
    daemon.send(&format!("new-game\npos pos={START}"));
    daemon.think("moves=75 time=1,200 inc=0,010");

    daemon.send(&format!(
        "pos pos={START}\nlevel moves=74 time=900,000\ngo ponder"
    ));
    daemon.send(&format!(
        "stop\npos pos={CAPTURE_DUE}\nlevel time=-1,500\ngo think"
    ));
    daemon.expect_search();
    assert_eq!(daemon.expect_search().best(), "28x19x23");

    daemon.send(&format!("pos pos={START}\nlevel infinite\ngo analyze"));
    daemon.send("stop\nnew-game\nstop");
    daemon.expect_search();
    daemon.expect_silence();
    assert!(daemon.quit().is_empty());
}

/// It keeps only the king moves as history, and starts a search afresh for each step back through the game.
#[test]
fn hub_gui_taking_back_in_analysis() {
    let mut daemon = initialised(&[("variant", "frisian"), ("tt-size", "20")]);
    let kings = "WBeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeWeeew";
    for moves in [" moves=\"46-41 1-7\"", " moves=46-41", ""] {
        daemon.send(&format!(
            "stop\npos pos={kings}{moves}\nlevel infinite\ngo analyze"
        ));
    }
    daemon.send("stop");
    for origins in [&["41", "50"][..], &["1"], &["46", "50"]] {
        let search = daemon.expect_search();
        let origin = search.best().split(['-', 'x']).next().unwrap();
        assert!(origins.contains(&origin), "{search:?}");
    }
    daemon.expect_silence();
}

/// pydraughts sends every move of the game, may pad squares, and never quotes a parameter.
#[test]
fn pydraughts() {
    let mut daemon = initialised(&[("variant", "normal"), ("book-file", "my own book")]);
    let moves = "32-28 19-23 28x19x23 14x23x19 37-32 10-14 41-37 05-10";
    for level in ["time=-0.9 inc=1", "time=9.999999999996123e-06", "nodes=500"] {
        daemon.send(&format!("pos pos={START} moves=\"{moves}\""));
        let legal = daemon.legal();
        assert!(legal.contains(&daemon.think(level).best().to_owned()));
    }
}

/// For English its positions are turned round with the colours swapped, but its moves are official.
#[test]
fn pydraughts_in_english() {
    let mut daemon = initialised(&[("variant", "english")]);
    daemon.send(&format!("pos pos={EIGHT_BY_EIGHT}"));
    let start = "bbbb/bbbb/bbbb/4/4/wwww/wwww/wwww B 0 1 -";
    assert_eq!(&daemon.status()["fen"], start);

    daemon.send(&format!("pos pos={EIGHT_BY_EIGHT} moves=\"11-15 22-18\""));
    assert_eq!(daemon.think("depth=4").best(), "15x22x18");

    daemon.send("pos pos=BBeeeeeeeeeeeeeeeeeeeeeeeeeeeeewe");
    let ending = "1b2/4/4/4/4/4/4/3W W 0 1 -";
    assert_eq!(&daemon.status()["fen"], ending);
}

/// lidraughts-bot sets parameters that were never declared, and is late with `ponder-hit`.
#[test]
fn lidraughts_bot() {
    let mut daemon = initialised(&[
        ("book-ply", "20"),
        ("tt-size", "23"),
        ("bb-size", "6"),
        ("variant", "normal"),
        ("initial-time", "60.0"),
    ]);
    daemon.send(&format!("pos pos={START}"));
    let search = daemon.think("time=-0.9 inc=0.9");

    daemon.send(&format!("pos pos={START} moves={}", search.best()));
    daemon.send("level time=0.5 inc=-0.1\ngo ponder\nponder-hit");
    daemon.expect_search();
    daemon.send("ponder-hit\nstop");
    daemon.expect_silence();
    daemon.send("stop");
    assert!(daemon.quit().is_empty());
}

/// draughtsnet mixes `set-param` with private `level` lines, and may answer each `info` with `stop`.
#[test]
fn draughtsnet() {
    let mut daemon = initialised(&[]);
    daemon.send(&format!(
        "pos pos={CAPTURE_DUE}\nlevel handicap=3\nlevel depth=3"
    ));
    daemon.set("eval", "pattern");
    daemon.set("book-margin", "4");
    let search = daemon.analyse("ply=4\nlevel move-time=100000");
    assert_eq!((search.best(), &search.info()["depth"]), ("28x19x23", "3"));

    daemon.send(&format!(
        "pos pos={START}\nlevel move-time=100000\ngo analyze"
    ));
    while daemon.read().word == "info" {
        daemon.send("stop");
    }
    daemon.expect_silence();
}

/// It analyses a game from its last position, where it takes a bare `done` for a loss.
#[test]
fn draughtsnet_at_the_end_of_a_game() {
    let position = "Weeeeeweeeeeeeeeeeeeeeebeeeeweeeeeeeeeeeeeeeeeeeeee";
    for variant in ["normal", "bt", "frisian", "losing"] {
        let mut daemon = initialised(&[("threads", "1"), ("variant", variant), ("bb-size", "4")]);
        daemon.send(&format!("new-game\npos pos={position} moves=\"28x19x23\""));
        daemon.send(
            "set-param name=book-ply value=0\nlevel move-time=4\nlevel nodes=500\ngo analyze",
        );
        assert_eq!(daemon.read().text, "done");
        daemon.send(&format!("stop\npos pos={position}"));
        assert!(daemon.analyse("move-time=4\nlevel nodes=500").score().abs() > 99.0);
    }
}

/// py-draughts sees only the first line of what one read returns.
#[cfg(target_os = "linux")]
#[test]
fn py_draughts_gets_one_line_for_each_read() {
    use std::io::{Read, Write};

    use crate::support::process::damka;

    let mut child = damka(&["hub"]).env("DAMKA_PACE", "1").spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    input
        .write_all(b"hub\ninit\nlevel depth=4\ngo think\n")
        .unwrap();
    drop(input);
    let (mut buffer, mut last) = ([0; 8192], String::new());
    while let length @ 1.. = output.read(&mut buffer).unwrap() {
        last = String::from_utf8_lossy(&buffer[..length]).into_owned();
        assert_eq!(last.lines().count(), 1, "{last}");
        // A slow reader, so that lines would pile up.
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!(last.starts_with("done move="), "{last}");
    assert!(child.wait().unwrap().success());
}

/// py-draughts sends no history and no parameters, and gives up at any `error`.
#[test]
fn py_draughts() {
    let mut daemon = initialised(&[]);
    for level in ["depth=5", "move-time=0.01"] {
        daemon.send(&format!("pos pos={CAPTURE_DUE}"));
        assert_eq!(daemon.think(level).best(), "28x19x23");
    }
}

/// GWD sends an empty history and whole seconds.
#[test]
fn gwd() {
    let mut daemon = initialised(&[]);
    daemon.send(&format!("pos pos={START} moves=\"\""));
    let legal = daemon.legal();
    assert_eq!(legal.len(), 9);
    assert!(legal.contains(&daemon.think("moves=80 time=2").best().to_owned()));
}

#[test]
fn a_shell_pipe_needs_no_handshake() {
    let lines = answers("pos fen=W:W31-50:B1-20\nlevel depth=12\ngo think\n");
    assert_eq!(words(&lines), ["done"]);
    assert!(lines[0].get("move").is_some());
}
