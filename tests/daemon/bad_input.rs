//! A bad line gets one `error` that names the cause, and the daemon lives on.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::daemon::Daemon;
use crate::{START, WOLDOUBY, answers, words};

/// Each with the text that its message must hold.
const BAD_POSITIONS: [(&str, &str); 9] = [
    ("pos fen=W:W4:B19", "4"),
    ("pos fen=W:W31,55:B1", "55"),
    ("pos fen=nonsense", "nonsense"),
    ("pos pos=Wbbeeww", "50"),
    ("pos start moves=\"32-28 19-23 31-26\"", "31-26"),
    ("pos start moves=\"32-28 oops\"", "oops"),
    ("pos fen=W:WK2,25:B14,15,16 moves=\"25-20 25-20\"", "25-20"),
    ("pos fen=W:WK4:B13,20,32,37 moves=4x15", "4x31x42x15"),
    ("pos start moves=\"32-28 19-23", "quote"),
];

#[test]
fn a_refused_position_is_never_replaced_by_an_older_one() {
    let mut daemon = Daemon::start();
    for (line, cause) in BAD_POSITIONS {
        daemon.set_position(WOLDOUBY, "");
        daemon.send(line);
        let message = daemon.expect_error();
        assert!(message.contains(cause), "{line}: {message}");
        daemon.expect_silence();

        for mode in ["think", "analyze", "ponder"] {
            daemon.send(&format!("level depth=2\ngo {mode}"));
            daemon.expect_error();
            assert_eq!(daemon.read().text, "done", "{line}");
        }
        for query in ["legal", "status"] {
            daemon.send(query);
            daemon.expect_error();
        }

        daemon.set_position("W:W28:B23", "");
        assert_eq!(daemon.think("depth=2").best(), "28x19x23");
    }
    assert!(daemon.quit().is_empty());
}

#[test]
fn a_bad_value_is_named() {
    let mut daemon = Daemon::start();
    for (line, cause) in [
        ("level depth=deep", "deep"),
        ("level move-time=soon", "soon"),
        ("level time=NaN", "NaN"),
        ("set-param name=variant value=chess", "chess"),
        ("set-param name=threads value=many", "many"),
        ("set-param name=ponder value=perhaps", "perhaps"),
        ("set-param value=1", "name"),
    ] {
        daemon.send(line);
        let message = daemon.expect_error();
        assert!(message.contains(cause), "{line}: {message}");
        daemon.expect_silence();
    }
}

#[test]
fn a_malformed_go_still_gets_its_done() {
    let lines = answers("pos start\nlevel depth=2\ngo think \"\n");
    assert_eq!(words(&lines).last(), Some(&"done"));
}

#[test]
fn unknown_commands_fields_and_parameters_are_skipped() {
    let script = "uci\nset-param name=colour value=green\npos start shiny=yes flag\nlegal extra=1";
    assert_eq!(words(&answers(script)), ["legal"]);
}

#[test]
fn spacing_quotes_and_line_endings_do_not_matter() {
    let clean = answers(format!("pos pos={START} moves=32-28\nstatus\n"));
    assert_eq!(words(&clean), ["status"]);
    for script in [
        format!("pos pos={START} moves=32-28\r\nstatus\r\n"),
        format!("\t pos  moves = \" 32-28 \"\tpos = \"{START}\" \n\nstatus"),
        "pos moves=32-28\nstatus\n".to_owned(),
        "\u{feff}pos start moves=32-28\nstatus\n".to_owned(),
    ] {
        assert_eq!(answers(&script), clean, "{script:?}");
    }
}

#[test]
fn invalid_utf8_spoils_only_its_own_line() {
    let script = b"pos fen=W:W\xff\xfe:B1\nlevel depth=2\ngo think\npos start\nlegal\n";
    let lines = answers(script);
    assert_eq!(words(&lines), ["error", "error", "done", "legal"]);
    assert_eq!(lines[2].text, "done");
}

#[test]
fn a_game_of_thousands_of_plies_is_read() {
    let mut daemon = Daemon::start();
    daemon.set_position("W:WK47,45:BK2,6", &"47-42 2-7 42-47 7-2 ".repeat(2000));
    assert!(daemon.status()["fen"].contains(" W 8000 4001 "));
    daemon.think("depth=6");
}

#[test]
fn garbled_lines_never_bring_it_down() {
    let models = [
        &format!("pos pos={START} moves=\"32-28 19-23 28x19x23\""),
        "pos fen=\"[FEN W:WK4,31-35:B13,20,K32,37.]\" moves=4x27x38x15",
        "pos fen=\"1B3/5/5/5/5/5/5/5/5/1WW2 W 7 40 e7\" moves=\"47-42 2-7\"",
        "level moves=75 time=12,000 inc=1e-3 nodes=100",
        "set-param name=multi-pv value=2",
    ];
    let scraps = ["", " ", "\"", "=", "x", "-", ":", "/", "K", "0", "é", "\0"];
    let numbers = ["9", "65535", "4294967295", "99999999999999999999"];
    let scraps = [&scraps[..], &numbers].concat();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut script = Vec::new();
    let rounds = 3000;
    for _ in 0..rounds {
        let mut line = models.choose(&mut random).unwrap().as_bytes().to_vec();
        for _ in 0..random.random_range(1..=2) {
            let from = random.random_range(0..line.len());
            let to = line.len().min(from + random.random_range(0..3));
            line.splice(from..to, scraps.choose(&mut random).unwrap().bytes());
        }
        script.extend(line);
        script.extend(b"\nlevel depth=1\ngo think\n");
    }
    let lines = answers(script);
    let count = |word| lines.iter().filter(|line| line.word == word).count();
    assert_eq!(count("done"), rounds);
    assert!(count("error") > 0);
}

#[test]
fn a_position_with_a_slip_is_read_as_meant_or_refused() {
    let meant = answers("pos start moves=\"32-28 19-23\"\nstatus\n");
    for line in [
        "pos start moves=32-28 19-23",
        "pos start moves 32-28 19-23",
        "pos start moves=32-28 moves=19-23",
        "pos fen=W:W28,31,33-50: B1-18,20,23:F2",
        "pos position=W:W28,31,33-50:B1-18,20,23:F2",
    ] {
        let lines = answers(format!("{line}\nstatus\n"));
        let refused = words(&lines) == ["error", "error"];
        assert!(refused || lines == meant, "{line}: {lines:?}");
    }
}

#[test]
fn an_overlong_position_is_refused() {
    let padding = " ".repeat(2 << 20);
    let lines = answers(format!(
        "pos start{padding}moves=32-28\nlevel depth=1\ngo think\n"
    ));
    assert_eq!(words(&lines), ["error", "error", "done"]);
    assert_eq!(lines[2].text, "done");
}
