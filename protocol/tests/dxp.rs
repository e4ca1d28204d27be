//! DXP messages, as text.

use damka_protocol::Color;
use damka_protocol::dxp::{Claim, Decision, Message, Move, Request, TakeBackAnswer};

const NAME: &str = "Scan 3.1                        ";

fn request(minutes: f64) -> Request {
    Request {
        version: 1,
        name: "Scan 3.1".to_owned(),
        follower: Color::Black,
        minutes,
        moves: 75,
        position: None,
    }
}

fn played(seconds: u16, from: u16, to: u16, captured: &[u16]) -> Message {
    Message::Move(Move {
        seconds,
        from,
        to,
        captured: captured.to_vec(),
    })
}

#[test]
fn every_message_is_read_and_written() {
    let empty = "e".repeat(46);
    let set_up = Request {
        position: Some(format!("BbB{empty}Ww").parse().unwrap()),
        ..request(0.02)
    };
    let (name, decision) = ("Scan 3.1".to_owned(), Decision::NotThisGame);
    let (claim, stop) = (Claim::Win, true);
    let (move_number, turn) = (12, Color::Black);
    for (text, message) in [
        (
            &*format!("R01{NAME}Z003075A"),
            Message::Request(request(3.0)),
        ),
        (
            &format!("R01{NAME}Z.02075BZzZ{empty}Ww"),
            Message::Request(set_up),
        ),
        (&format!("A{NAME}2"), Message::Answer { name, decision }),
        ("M0000322800", played(0, 32, 28, &[])),
        ("M001202020407081718", played(12, 2, 2, &[7, 8, 17, 18])),
        ("E31", Message::End { claim, stop }),
        (
            "C'well, \"played\"'",
            Message::Chat("'well, \"played\"'".to_owned()),
        ),
        ("C", Message::Chat(String::new())),
        ("B012Z", Message::TakeBack { move_number, turn }),
        ("K2", Message::TakeBackAnswer(TakeBackAnswer::Declined)),
    ] {
        assert_eq!(text.parse().as_ref(), Ok(&message));
        assert_eq!(message.to_string(), text);
    }
}

#[test]
fn loose_habits_are_read() {
    for text in [
        "M0002322800\0",
        "\nM0002322800\r\n",
        "M1.753228 0",
        "M   2322800",
    ] {
        assert_eq!(text.parse(), Ok(played(2, 32, 28, &[])), "{text:?}");
    }
}

#[test]
fn minutes_are_rounded_down_to_what_fits() {
    for (minutes, field) in [
        (0.0, "000"),
        (0.001, ".01"),
        (0.29, ".29"),
        (0.999, ".99"),
        (1.09, "001"),
        (1.59, "1.5"),
        (10.9, "010"),
        (1e12, "999"),
        (-1.0, "000"),
        (f64::NAN, "000"),
    ] {
        let text = Message::Request(request(minutes)).to_string();
        assert_eq!(text, format!("R01{NAME}Z{field}075A"));
    }
}

#[test]
fn nothing_printed_breaks_its_field() {
    let name = format!(" Zoë\0{}", "x".repeat(40));
    let decision = Decision::Accepted;
    assert_eq!(
        Message::Answer { name, decision }.to_string(),
        format!("AZo??{}0", "x".repeat(28))
    );
    assert_eq!(Message::Chat("é".repeat(200)).to_string().len(), 127);
    assert_eq!(played(60000, 32, 280, &[]).to_string(), "M9999329900");
}

#[test]
fn errors_name_the_field_and_its_column() {
    for (text, cause, column) in [
        ("", "type of message", 1),
        ("hub", "type of message", 1),
        ("R01Scan", "name of 32", 4),
        (&format!("R01{NAME}B003075A"), "W or Z", 36),
        (&format!("R01{NAME}Zinf075A"), "minutes", 37),
        (&format!("R01{NAME}Z003075"), "A, or B", 43),
        (&format!("R01{NAME}Z003075BWeeb"), "e, w, z", 47),
        (&format!("A{NAME}4"), "0 to 3", 34),
        ("M00002819022é", "square", 12),
        ("M000032280023", "end of the message", 12),
        ("E2", "stop code", 3),
        ("B-01W", "move number", 2),
    ] {
        let error = text.parse::<Message>().unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
        assert_eq!(error.column(), column, "{text}");
    }
}

#[test]
fn a_message_that_is_cut_short_is_an_error() {
    for text in [
        &*format!("R01{NAME}Z003075A"),
        "M000028190123",
        "E00",
        "B001W",
        "K0",
    ] {
        for length in 0..text.len() {
            assert!(
                text[..length].parse::<Message>().is_err(),
                "{text} {length}"
            );
        }
    }
}
