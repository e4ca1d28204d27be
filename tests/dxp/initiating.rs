//! damka as the initiator, and mistakes on the command line.

use super::*;

#[test]
fn two_copies_agree_on_whole_games() {
    for variant in ["international", "english", "russian", "turkish", "canadian"] {
        let server = Server::start(&format!("{QUICK} --variant {variant}"));
        let address = &server.address;
        let line = format!("dxp --connect {address} --initiate {QUICK} --variant {variant} --json");
        let output = start(&format!("{line} --openings level --games 3")).finish();
        assert_eq!(output.code, Some(0), "{output:?}");
        let parse = |line: &String| serde_json::from_str(line).unwrap();
        let games: Vec<Value> = output.stdout.iter().map(parse).collect();
        assert!(
            games.iter().all(|game| game["result"].is_string()),
            "{games:?}"
        );
        let sides: Vec<_> = games.iter().map(|game| &game["side"]).collect();
        assert_eq!(sides, ["white", "black", "white"]);

        let legacy = server.interrupt();
        let results =
            |games: &[Value]| -> Vec<_> { games.iter().map(|it| it["result"].clone()).collect() };
        assert_eq!(results(&legacy.games), results(&games));
        assert!(!legacy.pdn.contains("illegal"), "{}", legacy.pdn);
        let starts: Vec<_> = legacy
            .pdn
            .lines()
            .filter(|it| it.starts_with("[FEN"))
            .collect();
        assert!(
            starts[0] == starts[1] && starts[1] != starts[2],
            "{starts:?}"
        );
    }
}

#[test]
fn the_terms_are_sent_and_a_lost_peer_is_called_again() {
    let door = Door::new();
    let terms = "--minutes 1,5 --max-moves 40 --color black --position W:W46:BK4,5";
    let initiator = start(&format!(
        "dxp --connect {} --initiate {QUICK} {terms}",
        door.port()
    ));
    let squares = position('W', "w46 Z4 z5");
    assert_eq!(door.accept().answer('0'), format!("W1.5040{squares}"));
    let mut peer = door.accept();
    assert_eq!(peer.answer('0'), format!("Z1.5040{squares}"));
    assert_eq!(peer.read(), "M464100");
    assert_eq!(peer.ask("E10"), "E01");
    let output = initiator.finish();
    assert_eq!(output.code, Some(0), "{output:?}");
    assert!(output.stdout[0].contains("connection lost"), "{output:?}");
    assert!(output.stdout[1].contains("resignation"), "{output:?}");
}

#[test]
fn an_initiator_that_listens_waits_for_a_willing_peer() {
    let server = Server::start(&format!("{QUICK} --initiate --games 1 --color black"));
    server.connect().answer('3');
    let mut peer = server.connect();
    assert_eq!(peer.answer('0'), "W001000A");
    assert_eq!(peer.ask("E30"), "E01");
    assert_eq!(
        endings(&server.wait().games),
        ["white: claimed by the opponent"]
    );
}

#[test]
fn a_peer_that_will_not_follow_is_named() {
    let refusal = format!("A{:32}2", "Peer");
    let request = format!("R01{:32}Z001000A", "Peer");
    let one_game = format!("A{:32}0\0E01", "Peer");
    for (reply, cause) in [
        (&refusal, "refused the game"),
        (&request, "leave out --initiate"),
        (&one_game, "only 1 of 2 games"),
    ] {
        let door = Door::new();
        let initiator = start(&format!("dxp --connect {} --initiate {QUICK}", door.port()));
        let mut peer = door.accept();
        peer.read();
        peer.send(reply);
        let output = initiator.finish();
        assert_eq!(output.code, Some(1), "{output:?}");
        assert!(output.stderr.contains(cause), "{output:?}");
    }
}

#[test]
fn mistakes_are_explained() {
    let door = Door::new();
    let taken = door.port();
    // The calling end of a connection holds a port on which nothing listens.
    let caller = TcpStream::connect(("127.0.0.1", taken)).unwrap();
    let deaf = caller.local_addr().unwrap();
    for (options, status, cause) in [
        ("", 2, "--listen"),
        (
            &*format!("--listen 0 --connect {deaf}"),
            2,
            "cannot be used with",
        ),
        ("--listen 70000", 2, "not a port"),
        ("--listen 0 --minutes 5", 2, "--initiate"),
        ("--listen 0 --openings level", 2, "--initiate"),
        (
            "--listen 0 --initiate --minutes 1.25",
            2,
            "three characters",
        ),
        ("--listen 0 --name Zoë", 2, "ASCII"),
        (
            "--listen 0 --initiate --position W:W1:B20",
            1,
            "crowning row",
        ),
        (
            "--listen 0 --initiate --position W:W:B20",
            1,
            "game is over",
        ),
        ("--listen 0 --pdn no/such/folder.pdn", 1, "cannot write to"),
        (
            &format!("--listen {taken}"),
            1,
            "cannot listen on 127.0.0.1",
        ),
        (&format!("--connect {deaf} --wait 0"), 1, "refused"),
    ] {
        let message = start(&format!("dxp {options}")).finish().failure(status);
        assert!(message.contains(cause), "{options}: {message}");
    }
}
