//! damka as the follower.

use super::*;

/// White's 32-28 leaves Black one move, 23x32, and then White has 37x28.
const EXCHANGE: &str = "w32 w37 w41 w46 z23 z5";
/// Black's king has only 1-6 and 6-1.
const CAGE: &str = "Z1 w7 w12 w11 w17 W46 w45";
const SHUFFLE: [&str; 2] = ["M0000464100", "M0000414600"];

#[test]
fn games_are_played_to_their_end_and_saved() {
    let server = Server::start(QUICK);
    let mut peer = server.connect();
    // Moby Dam's match maker opens so.
    peer.send("E00");
    assert_eq!(
        peer.request(&format!("Z.50000{}", position('W', "w32 w37 w41 z23"))),
        '0'
    );
    assert_eq!(peer.ask("M0000322800"), "M23320128");
    assert_eq!(peer.ask("M000037280132"), "E10");
    peer.send("E00");

    assert_eq!(
        peer.request(&format!("W001075{}", position('W', "W46 z28"))),
        '0'
    );
    assert!(peer.read().ends_with("0128"));
    assert_eq!(peer.ask("E11"), "E01");
    assert_eq!(peer.read(), "");

    let legacy = server.interrupt();
    assert_eq!(
        endings(&legacy.games),
        ["white: no-piece", "white: no-piece"]
    );
    for text in [
        "[White \"Peer\"]\n[Black \"damka",
        "[FEN \"W:W32,37,41:B23\"]",
        "[TimeControl \"30\"]",
        "[TimeControl \"75/60\"]",
        " 23x32 {",
    ] {
        assert!(legacy.pdn.contains(text), "{text} in {}", legacy.pdn);
    }
}

#[test]
fn messages_may_come_in_pieces_or_together() {
    let server = Server::start(QUICK);
    let mut peer = server.connect();
    let request = format!("R01{:32}Z000000{}\0", "Peer", position('W', EXCHANGE));
    request.bytes().for_each(|byte| peer.write([byte]));
    assert!(peer.read().ends_with('0'));
    peer.write("Chello\0\0M00003");
    peer.write("22800\0Cagain\0");
    assert_eq!(peer.read(), "M23320128");
}

#[test]
fn moves_are_taken_back() {
    let server = Server::start(QUICK);
    let mut peer = server.connect();
    assert_eq!(peer.ask("B001W"), "K2");
    peer.request(&format!("Z010000{}", position('W', EXCHANGE)));
    assert_eq!(peer.ask("M0000322800"), "M23320128");
    for impossible in ["B000Z", "B002Z", "B999W"] {
        assert_eq!(peer.ask(impossible), "K2");
    }
    assert_eq!(peer.ask("B001Z"), "K0");
    assert_eq!(peer.read(), "M23320128");
    assert_eq!(peer.ask("B001W"), "K0");
    assert_eq!(peer.ask("E00"), "E00");

    // Where Black starts, White's first move is number 2.
    peer.request(&format!(
        "W010000{}",
        position('Z', "z19 z14 z10 z5 w28 w46")
    ));
    assert_eq!(peer.ask("M0000192300"), "M28190123");
    assert_eq!(peer.ask("B001W"), "K2");
    assert_eq!(peer.ask("B002W"), "K0");
    assert_eq!(peer.read(), "M28190123");
    assert_eq!(peer.ask("E00"), "E00");
    let plies: Vec<_> = (server.interrupt().games.iter())
        .map(|game| game["plies"].clone())
        .collect();
    assert_eq!(plies, [0, 2]);
}

#[test]
fn a_long_search_gives_way_to_the_peer() {
    let server = Server::start("--tt-size 16 --pause 0 --no-book");
    let mut peer = server.connect();
    peer.request("Z999001A");
    peer.send("M0000322800");
    assert_eq!(peer.ask("B001W"), "K0");
    peer.send("M0000332800");
    assert_eq!(peer.ask("E20"), "E00");
    peer.request("W999001A");
    assert_eq!(peer.request("W999001A"), '0');
    let legacy = server.interrupt();
    assert_eq!(peer.read(), "E00");
    assert_eq!(
        endings(&legacy.games),
        [
            "draw: claimed by the opponent",
            "none: abandoned",
            "none: interrupted"
        ]
    );
    assert!(legacy.pdn.contains("1. 33-28"), "{}", legacy.pdn);
}

#[test]
fn the_clock_or_its_absence_ends_a_search() {
    let server = Server::start("--tt-size 16");
    let mut peer = server.connect();
    for minutes in [".01", "000"] {
        peer.request(&format!("W{minutes}000A"));
        assert!(peer.read().starts_with("M3"));
        assert_eq!(peer.ask("E00"), "E00");
    }
}

#[test]
fn a_game_ends_at_the_move_limit() {
    let server = Server::start(&format!("{QUICK} --games 1"));
    let mut peer = server.connect();
    peer.request(&format!("W001001{}", position('W', "w46 z5")));
    assert_eq!(peer.read(), "M464100");
    assert_eq!(peer.ask("M0000051000"), "E01");
    assert_eq!(endings(&server.wait().games), ["none: move limit"]);
}

#[test]
fn a_draw_is_claimed_only_if_asked_for() {
    for (option, claims) in [("", false), ("--claim-draws", true)] {
        let server = Server::start(&format!("{QUICK} {option}"));
        let mut peer = server.connect();
        peer.request(&format!("Z010000{}", position('W', CAGE)));
        let mut answers = Vec::new();
        for shuffle in SHUFFLE.repeat(3).into_iter().take(5) {
            answers.push(peer.ask(shuffle));
        }
        let last = if claims { "E20" } else { "M010600" };
        assert_eq!(answers, ["M010600", "M060100", "M010600", "M060100", last]);
    }
}

#[test]
fn a_draw_stands_though_we_moved_before_the_claim() {
    let server = Server::start(&format!("{QUICK} --games 1"));
    let mut peer = server.connect();
    peer.request(&format!("Z010000{}", position('Z', CAGE)));
    peer.read();
    for shuffle in SHUFFLE.repeat(2) {
        assert!(peer.ask(shuffle).starts_with('M'));
    }
    assert_eq!(peer.ask("E20"), "E01");
    let games = server.wait().games;
    assert_eq!(endings(&games), ["draw: repetition"]);
    assert_eq!(games[0]["plies"], 8);
}

#[test]
fn bad_requests_are_refused_with_the_cause() {
    let server = Server::start(QUICK);
    let mut peer = server.connect();
    assert!(peer.ask("R02 anything").ends_with('1'));
    assert_eq!(peer.request("X001000A"), '2');
    assert_eq!(
        peer.request(&format!("Z001000{}", position('W', "w1 z20"))),
        '2'
    );
    assert_eq!(peer.request(&format!("Z001000BW{}", "e".repeat(32))), '2');
    assert_eq!(peer.request("Z001000A"), '0');
    let notes = server.interrupt().notes;
    for cause in ["version 1", "W or Z", "crowning row", "32 squares"] {
        assert!(notes.contains(cause), "{notes}");
    }
}

#[test]
fn a_bad_move_loses_only_that_game() {
    let server = Server::start(QUICK);
    let mut peer = server.connect();
    for (sent, cause) in [
        ("M0000464100", "a capture is due"),
        ("M0000281900", "28x19x23"),
        ("M000028190124", "illegal"),
        ("M0000009900", "no square 0"),
        ("M28x19", "cannot read"),
    ] {
        peer.request(&format!("Z001000{}", position('W', "w28 w46 z23 z5")));
        let chat = peer.ask(sent);
        assert!(chat.starts_with('C') && chat.contains(cause), "{chat}");
        assert_eq!(peer.read(), "E30");
        peer.send("E00");
    }
    assert_eq!(
        endings(&server.interrupt().games),
        ["black: illegal move"; 5]
    );
}

#[test]
fn noise_does_no_harm() {
    let server = Server::start(QUICK);
    let mut peer = server.connect();
    peer.write([0xff; 100_000]);
    peer.write("\0M0000322800\0K0\0A\0C\x1b[2J\0");
    peer.write("Cchatter\0".repeat(5000));
    peer.write(b"R01Andr\xe9 \"\x1b]                       ");
    assert!(
        peer.ask(&format!("Z001000{}", position('W', EXCHANGE)))
            .ends_with('0')
    );
    assert_eq!(peer.ask("M0000322800"), "M23320128");
    let legacy = server.interrupt();
    assert!(
        legacy.pdn.contains("[White \"André \\\" ]\"]"),
        "{}",
        legacy.pdn
    );
    assert!(legacy.notes.contains("chat: ") && !legacy.notes.contains('\x1b'));
    assert!(legacy.notes.lines().count() < 100);
}

#[test]
fn a_peer_that_idles_or_vanishes_keeps_no_other_out() {
    let server = Server::start(&format!("{QUICK} --games 2"));
    let _idle = server.connect();
    for _ in 0..2 {
        let mut peer = server.connect();
        peer.request(&format!("Z001000{}", position('W', EXCHANGE)));
        assert_eq!(peer.ask("M0000322800"), "M23320128");
        peer.write("M00003");
    }
    let legacy = server.wait();
    assert_eq!(endings(&legacy.games), ["none: connection lost"; 2]);
    assert_eq!(legacy.pdn.matches("[Result \"*\"]").count(), 2);
}

#[test]
fn a_silent_peer_is_dropped() {
    let server = Server::start("--timeout 0.05");
    assert_eq!(server.connect().read(), "");
    assert!(server.interrupt().notes.contains("silent"));
}

#[test]
fn a_follower_may_be_the_one_to_connect() {
    let door = Door::new();
    let follower = start(&format!("dxp --connect {} {QUICK}", door.port()));
    let mut peer = door.accept();
    peer.request("Z001000A");
    assert_eq!(peer.ask("E10"), "E00");
    drop(peer);
    let output = follower.finish();
    assert_eq!(output.code, Some(0), "{output:?}");
    assert!(
        output.stdout[0].contains("Black wins (resignation)"),
        "{output:?}"
    );
}
