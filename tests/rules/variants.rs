//! What single variants have of their own, case by case. Their draw rules are in `draws`.

use crate::notation::{assert_refused, fen, moves};
use crate::oracle::{Board, VARIANTS};
use crate::support::daemon::Daemon;
use crate::support::process::{Process, damka};
use crate::support::{listed_moves, sorted};

fn listed(variant: &str, position: &str, played: &str, notation: &str) -> Vec<String> {
    sorted(listed_moves(
        &moves(variant, position, played).json(),
        notation,
    ))
}

#[test]
fn every_variant_starts_from_its_own_position() {
    for variant in VARIANTS {
        let start = Board::from_pdn_fen(variant, variant.start).row_fen();
        assert_eq!(fen(variant.name, "start", ""), start + " 0 1 -");
    }
}

#[test]
fn a_russian_capture_goes_on_after_crowning() {
    let position = "W:Wh6:Bg7,c5,d2";
    assert_eq!(listed("russian", position, "", "pdn"), ["h6:e1"]);
    let crowned = fen("russian", "B:WKe1:B", "");
    assert_eq!(fen("russian", position, "h6:f8:b4:e1"), crowned);
    assert_refused("russian", position, "h6:f8", &["h6:e1"]);
}

#[test]
fn russian_captures_with_the_same_ends_read_back_as_themselves() {
    let position = "W:We3,g3,h4,a5,b2,h2,a3,Kf8:Bc5,e5,g5,g7,h8";
    let expected = ["f8:b4", "f8:h6:f4:d6:b4", "h4:b6"];
    assert_eq!(listed("russian", position, "", "pdn"), expected);
    for (played, after) in [
        ("f8:b4", "B:We3,g3,h4,a5,b2,h2,a3,Kb4:Be5,g5,g7,h8"),
        ("f8:h6:f4:d6:b4", "B:We3,g3,h4,a5,b2,h2,a3,Kb4:Bh8"),
        ("h4:f6:d4:b6", "B:We3,g3,b6,a5,b2,h2,a3,Kf8:Bg7,h8"),
    ] {
        assert_eq!(fen("russian", position, played), fen("russian", after, ""));
    }
}

#[test]
fn a_player_who_expects_other_rules_is_told_which_apply() {
    let position = "W:Wd4:Bc3,h8";
    assert_refused("russian", position, "d4-e5", &["russian", "d4:b2"]);
    assert_refused("brazilian", position, "d4-e5", &["brazilian", "d4xb2"]);
    assert_eq!(listed("czech", position, "", "pdn"), ["d4-c5", "d4-e5"]);
}

#[test]
fn each_board_has_its_own_corner_and_numbers() {
    for (variant, numbered, algebraic) in [
        ("russian", "W:WK29:BK1", "W:WKa1:BKb8"),
        ("italian", "W:WK32:BK1", "W:WKh1:BKa8"),
        ("spanish", "W:WK1:BK32", "W:WKh1:BKa8"),
        ("thai", "W:WK4:BK29", "W:WKa1:BKh8"),
        ("canadian", "W:WK67:BK6", "W:WKa1:BKl12"),
    ] {
        assert_eq!(fen(variant, numbered, ""), fen(variant, algebraic, ""));
    }
    assert_eq!(listed("thai", "B:W18:B22", "", "pdn"), ["22-15"]);
}

#[test]
fn turkish_squares_are_algebraic_everywhere() {
    let position = "W:Wd4,Ka1:Bd5,h7";
    assert_eq!(listed("turkish", position, "", "pdn"), ["d4xd6"]);
    assert_eq!(listed("turkish", position, "", "hub"), ["d4xd6xd5"]);
    let after = moves("turkish", position, "d4xd6").json();
    assert_eq!(after["pdn_fen"], "B:WKa1,d6:Bh7");
    assert_eq!(after["fen"], "8/7b/3w4/8/8/8/8/W7 B 0 1 -");
    assert_refused("turkish", "W:Wi2:Bh7", "", &["i2"]);
    assert_refused("turkish", "W:Wa8:Bh7", "", &["a8"]);
}

const KING_AND_MAN: &str = "W:W36,K46:B15,K4";
const THREE_KING_MOVES: &str = "46-41 4-9 41-47 9-3 47-42 3-9";

#[test]
fn a_frisian_king_rests_after_three_moves() {
    for variant in ["frisian", "frysk"] {
        assert_eq!(
            listed(variant, KING_AND_MAN, THREE_KING_MOVES, "hub"),
            ["36-31"]
        );
        let fourth = format!("{THREE_KING_MOVES} 42-47");
        assert_refused(variant, KING_AND_MAN, &fourth, &["42", "in a row"]);
        let rested = format!("{THREE_KING_MOVES} 36-31");
        assert!(fen(variant, KING_AND_MAN, &rested).ends_with(" B9:3"));
    }
}

#[test]
fn the_frisian_king_limit_spares_captures_and_sides_without_men() {
    let captures = listed("frisian", "5/5/5/5/5/5/2b2/w4/1W3/5 W 0 9 W42:3", "", "hub");
    assert!(captures.contains(&"42x29x33".to_owned()), "{captures:?}");
    let free = listed("frisian", "W:WK46:B15,K4", THREE_KING_MOVES, "hub");
    assert!(free.contains(&"42-47".to_owned()), "{free:?}");
}

#[test]
fn row_fen_carries_the_frisian_king_limit() {
    let saved = fen("frisian", KING_AND_MAN, THREE_KING_MOVES);
    assert_eq!(saved, "5/3B1/4b/5/5/5/5/w4/1W3/5 W 6 4 W42:3,B9:3");
    assert_eq!(fen("frisian", &saved, ""), saved);
    assert_eq!(listed("frisian", &saved, "", "hub"), ["36-31"]);
    assert_refused("frisian", &saved.replace("W42:3", "W36:3"), "", &["W36:3"]);
    assert_refused("frisian", &saved.replace("W42:3", "W42:4"), "", &["W42:4"]);
    assert_refused("international", &saved, "", &["W42:3"]);
}

#[test]
fn breakthrough_and_losing_have_their_own_winners() {
    for (variant, position, played, result, reason) in [
        (
            "breakthrough",
            "W:W7:B44",
            "7-1",
            "white",
            Some("first-king"),
        ),
        (
            "breakthrough",
            "B:W7:B44",
            "44-50",
            "black",
            Some("first-king"),
        ),
        ("breakthrough", "W:W15:B9,10,30", "15x13", "playing", None),
        ("breakthrough", "W:W6:B1", "", "black", Some("no-move")),
        ("losing", "W:W6:B1", "", "white", Some("no-move")),
        ("losing", "W:W28:B23", "28x19", "black", Some("no-piece")),
    ] {
        let mut daemon = Daemon::playing(variant);
        daemon.set_position(position, played);
        let status = daemon.status();
        assert_eq!((&status["result"], status.get("reason")), (result, reason));
    }
    assert_refused("breakthrough", "W:W7:B44", "7-1 44-50", &["44-50"]);
}

/// The lines are those that pydraughts 0.6.7 sends.
#[test]
fn a_first_move_from_pydraughts() {
    let small = "Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";
    let turkish = [
        "W",
        "eeeeeeee",
        &"b".repeat(16),
        &"e".repeat(16),
        &"w".repeat(16),
        "eeeeeeee",
    ]
    .concat();
    for (variant, string, sent, meant) in [
        ("russian", small, "10-14", "c3-d4"),
        ("brazilian", small, "10-14", "c3-d4"),
        ("english", small, "11-15", "11-15"),
        ("italian", small, "22-18", "22-18"),
        ("turkish", &turkish, "17-25", "a3-a4"),
    ] {
        let mut daemon = Daemon::playing(variant);
        daemon.send(&format!("pos pos={string} moves=\"{sent}\""));
        assert_eq!(daemon.status()["fen"], fen(variant, "start", meant));
    }
}

/// The portable path reads these rules at run time, and the other has them compiled in. A search counts the same
/// nodes only if both list the same moves in the same order.
#[test]
fn compiled_and_shared_rules_search_alike() {
    for variant in ["english", "russian", "frisian", "turkish", "canadian"] {
        let nodes = ["", "portable"].map(|path| {
            let mut command = damka(&["bench", "--depth", "5", "--json", "--variant", variant]);
            let report = Process::start(command.env("DAMKA_CPU", path))
                .finish()
                .json();
            report["nodes"].as_u64().unwrap()
        });
        assert!(nodes[0] > 1000, "{variant}: {nodes:?}");
        assert_eq!(nodes[0], nodes[1], "{variant}");
    }
}
