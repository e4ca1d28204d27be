//! Positions and moves as people write them, and the ones that must be refused.

use crate::support::listed_moves;
use crate::support::process::{Output, run};

const START: &str = "bbbbb/bbbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W 0 1 -";
const TWO_ROUTES: &str = "W:WK4:B13,20,32,37";

pub fn moves(variant: &str, position: &str, played: &str) -> Output {
    let options = ["--variant", variant, "--moves", played, "--json"];
    run(&[&["moves", position], &options[..]].concat())
}

#[track_caller]
pub fn fen(variant: &str, position: &str, played: &str) -> String {
    let report = moves(variant, position, played).json();
    report["fen"].as_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_refused(variant: &str, position: &str, played: &str, causes: &[&str]) {
    let message = moves(variant, position, played).failure(1);
    for cause in causes {
        assert!(message.contains(cause), "no {cause} in: {message}");
    }
}

#[test]
fn the_start_in_every_form() {
    for position in [
        "start",
        START,
        "bbbbb/bbbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W",
        "bbbbb/bbbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W 0",
        "Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww",
        "W:W31-50:B1-20",
        "W:B1-20:W31-50",
        "W:W41-50,31,32,33-40:B01-20",
        " W : W 31-40, 41-50 : B 1-20 ",
        "w:w31-50:b1-20",
        "W:W31-50:B1-20.",
        "[FEN \"W:W31-50:B1-20\"]",
        "[FEN \"W:W31-50:B1-20.\"]",
        "W:W31-50:B1-20:H0:F1",
    ] {
        assert_eq!(fen("international", position, ""), START, "{position}");
    }
}

#[test]
fn black_starts_in_english_and_the_move_number_follows() {
    let after = |played| fen("english", "start", played);
    assert_eq!(after(""), "bbbb/bbbb/bbbb/4/4/wwww/wwww/wwww B 0 1 -");
    assert!(after("11-15").ends_with(" W 0 1 -"));
    assert!(after("11-15 22-18").ends_with(" B 0 2 -"));
}

#[test]
fn algebraic_squares_and_lower_case_kings() {
    let expected = fen("english", "W:W22,K29:B1,K4", "22-18");
    for (position, played) in [
        ("W:Wc3,Ka1:Bb8,Kh8", "c3-d4"),
        ("w:wc3,ka1:bb8,kh8", "c3d4"),
        ("w:w22,k29:b1,k4", "22-18"),
    ] {
        assert_eq!(fen("english", position, played), expected, "{position}");
    }
    let capture = |played| fen("english", "W:Wc3:Bd4,h8", played);
    assert_eq!(capture("c3:e5"), capture("22x15"));
}

#[test]
fn a_capture_in_every_notation() {
    let expected = fen("international", "B:WK15:B37", "");
    for played in [
        "4x27x38x15",
        "4x15x13x20x32",
        "4x15x32x13x20",
        "04x27x38x15",
    ] {
        assert_eq!(fen("international", TWO_ROUTES, played), expected);
    }
}

#[test]
fn a_round_trip_is_one_move_in_either_direction() {
    let position = "W:W32:B17,18,27,28";
    let report = moves("international", position, "").json();
    assert_eq!(listed_moves(&report, "hub"), ["32x32x17x18x27x28"]);
    let expected = fen("international", "B:W32:B", "");
    for played in ["32x32", "32x21x12x23x32", "32x23x12x21x32"] {
        assert_eq!(fen("international", position, played), expected);
    }
}

#[test]
fn a_move_that_fits_two_is_refused_with_both() {
    let both = ["4x27x38x15", "4x31x42x15"];
    assert_refused("international", TWO_ROUTES, "4x15", &both);
    let both = ["10x17x26", "10x19x26"];
    assert_refused("english", "B:W14,15,22,23:B10", "10x26", &both);
}

#[test]
fn illegal_moves_are_refused_by_name() {
    for (position, played, offender) in [
        ("W:WK2,25:B14,15,16", "25-20 25-20", "25-20"),
        ("start", "19-23", "19-23"),
        ("start", "32-23", "32-23"),
        ("start", "32-28 19-23 28x17", "28x17"),
        ("start", "32-99", "99"),
        ("start", "32-28 resign", "resign"),
        ("W:W28:B23", "28x19x24", "28x19x24"),
        ("W:W15:B9,10", "15x4", "15x4"),
        ("B:W50:B", "50-45", "50-45"),
    ] {
        assert_refused("international", position, played, &[offender]);
    }
}

#[test]
fn a_missed_capture_names_the_variant_and_the_captures_due() {
    let causes = ["international", "28x39"];
    assert_refused("international", "W:W28:B33,1", "28-22", &causes);
}

#[test]
fn a_side_without_pieces_or_moves_has_lost() {
    for (variant, position, winner) in [
        ("international", "B:W50:B", "white"),
        ("international", "W:W:B1", "black"),
        ("international", "W:W6:B1", "black"),
        ("english", "B:W32:B28", "white"),
    ] {
        let report = moves(variant, position, "").json();
        assert_eq!(report["result"], winner, "{position}");
        assert!(listed_moves(&report, "hub").is_empty(), "{position}");
    }
}

#[test]
fn impossible_positions_are_refused_by_square() {
    for (variant, position, square) in [
        ("international", "W:WK4,WK5,55:B4", "WK5"),
        ("international", "W:WK4,55:B14", "55"),
        ("international", "W:W0:B14", "0"),
        ("international", "W:W27:B27", "27"),
        ("international", "W:W4:B19", "4"),
        ("international", "W:W34:B49", "49"),
        ("international", "W:W31-5000000000000:B1", "5000000000000"),
        ("english", "B:W33:B1", "33"),
        ("english", "B:W21:B30", "30"),
        ("english", "B:Wa2:Bb8", "a2"),
    ] {
        assert_refused(variant, position, "", &[square]);
    }
}

#[test]
fn malformed_positions_are_refused() {
    for position in [
        "",
        "W",
        "X:W31:B1",
        "W:W31,,é:B1",
        "Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwww",
        "Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwwww",
        "bbbb/bbbb/bbbb/4/4/wwww/wwww/wwww B 0 1 -",
        "bbbbbb/bbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W",
        "bbbbb/bbbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W x 1 -",
        "bbbbb/bbbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W 0 1 ?",
    ] {
        assert_refused("international", position, "", &[]);
    }
}

#[test]
fn move_lists_as_they_are_copied_from_books() {
    let expected = fen("international", "start", "32-28 19-23 28x19");
    for played in ["1. 32-28 19-23 2. 28x19", "32–28!, 19–23?!, 28×19"] {
        assert_eq!(fen("international", "start", played), expected);
    }
}
