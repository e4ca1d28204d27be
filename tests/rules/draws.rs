//! Each draw rule, on the ply before it applies and on the ply when it does.

use crate::oracle::{Board, Game, Move, Variant};
use crate::support::daemon::{Daemon, Line};

/// A game of shuffling, in which nothing is taken and no position comes twice.
struct Shuffle(Game);

impl Shuffle {
    fn new(variant: &str, fen: &str) -> Self {
        Self(Game::new(Board::from_pdn_fen(Variant::named(variant), fen)))
    }

    /// Adds moves by kings.
    fn kings(self, plies: usize) -> Self {
        self.extend(plies, |each| each.piece.king)
    }

    /// Adds a move by a man.
    fn man(self) -> Self {
        self.extend(1, |each| !each.piece.king)
    }

    fn play(mut self, hub: &str) -> Self {
        self.0.played.push(self.0.board().moves()[hub].clone());
        self
    }

    fn extend(mut self, plies: usize, wanted: fn(&Move) -> bool) -> Self {
        assert!(self.try_extend(plies, wanted), "no such shuffle");
        self
    }

    fn try_extend(&mut self, plies: usize, wanted: fn(&Move) -> bool) -> bool {
        if plies == 0 {
            return true;
        }
        for each in self.0.board().moves().into_values() {
            let replies = each.after.moves();
            let calm = replies.values().any(|reply| reply.taken.is_empty());
            if wanted(&each) && calm && self.0.occurrences(&each.after) == 0 {
                self.0.played.push(each);
                if self.try_extend(plies - 1, wanted) {
                    return true;
                }
                self.0.played.pop();
            }
        }
        false
    }

    fn status(&self) -> Line {
        let start = &self.0.start;
        status(start.variant.name, &start.pdn_fen(), &self.0.hub_moves())
    }

    /// Checks that the last ply draws the game, and that it was on until then.
    #[track_caller]
    fn assert_just_drawn(mut self) {
        let drawn = self.status();
        assert_eq!(&drawn["result"], "draw", "{drawn:?}");
        assert!(drawn.get("reason").is_some(), "{drawn:?}");

        let last = self.0.played.pop().unwrap().hub();
        let before = self.status();
        assert_eq!(&before["result"], "playing", "{before:?}");

        // The row FEN alone carries the count.
        let restored = status(self.0.start.variant.name, &before["fen"], &last);
        assert_eq!(restored, drawn);
    }
}

fn status(variant: &str, fen: &str, moves: &str) -> Line {
    let mut daemon = Daemon::playing(variant);
    daemon.set_position(fen, moves);
    daemon.status()
}

fn result(variant: &str, fen: &str, moves: &str) -> String {
    status(variant, fen, moves)["result"].to_owned()
}

const KINGS_AND_MEN: &str = "W:WK47,K48,45:BK2,K3,6";
const ENGLISH_KINGS_AND_MEN: &str = "B:WK30,K31,28:BK2,K3,5";

#[test]
fn the_third_occurrence_draws() {
    for (variant, fen, cycle) in [
        ("international", KINGS_AND_MEN, "47-42 2-7 42-47 7-2"),
        ("english", ENGLISH_KINGS_AND_MEN, "2-7 30-26 7-2 26-30"),
    ] {
        let twice = format!("{cycle} {cycle}");
        let (almost, _) = twice.rsplit_once(' ').unwrap();
        assert_eq!(result(variant, fen, cycle), "playing");
        assert_eq!(result(variant, fen, almost), "playing");
        assert_eq!(result(variant, fen, &twice), "draw");
    }
}

#[test]
fn a_repetition_needs_the_same_side_to_move() {
    // White loses a tempo, so the pieces stand as at first after plies 5 and 9, with Black to move.
    let moves = "47-42 2-7 42-38 7-2 38-47 2-7 47-42 7-2 42-47";
    assert_eq!(result("international", KINGS_AND_MEN, moves), "playing");
    let more = format!("{moves} 2-7 47-42 7-2 42-47");
    assert_eq!(result("international", KINGS_AND_MEN, &more), "draw");
}

#[test]
fn quiet_plies_draw() {
    let international = Shuffle::new("international", KINGS_AND_MEN);
    international.kings(50).assert_just_drawn();
    let english = Shuffle::new("english", ENGLISH_KINGS_AND_MEN);
    english.kings(80).assert_just_drawn();
}

#[test]
fn a_mans_move_restarts_the_quiet_plies() {
    let international = Shuffle::new("international", KINGS_AND_MEN);
    international.kings(30).man().kings(50).assert_just_drawn();
    let english = Shuffle::new("english", ENGLISH_KINGS_AND_MEN);
    english.kings(30).man().kings(80).assert_just_drawn();
}

#[test]
fn a_capture_restarts_the_quiet_plies() {
    let fen = "BB3/5/5/5/2B2/2W2/5/5/5/1WW2 W 49 60 -";
    let after = status("international", fen, "28x19");
    assert_eq!(&after["fen"], "BB3/5/5/3W1/5/5/5/5/5/1WW2 B 0 60 -");
    assert_eq!(&after["result"], "playing");
}

#[test]
fn a_lone_king_holds_three_pieces_after_32_plies() {
    for fen in ["W:WK47,K48,K49:BK2", "B:WK47,K48,45:BK2", "W:WK47:BK2,6,15"] {
        let ending = Shuffle::new("international", fen);
        ending.kings(32).assert_just_drawn();
    }
}

#[test]
fn a_lone_king_holds_one_or_two_pieces_after_10_plies() {
    for fen in ["W:WK47,K48:BK2", "B:WK47:BK2,6", "W:WK47:BK2"] {
        let ending = Shuffle::new("international", fen);
        ending.kings(10).assert_just_drawn();
    }
}

#[test]
fn a_mans_move_does_not_restart_an_ending() {
    let three = Shuffle::new("international", "W:WK47,K48,45:BK2");
    three.kings(20).man().kings(11).assert_just_drawn();
    let two = Shuffle::new("international", "W:WK47,45:BK2");
    two.kings(4).man().kings(5).assert_just_drawn();
}

#[test]
fn the_first_crowning_starts_an_ending_and_later_ones_do_not() {
    let first = Shuffle::new("international", "W:W6,45:BK3").play("6-1");
    first.kings(10).assert_just_drawn();
    let later = Shuffle::new("international", "W:W6,K47:BK3");
    let later = later.play("47-42").play("3-8").play("42-38").play("8-2");
    later.play("6-1").kings(5).assert_just_drawn();
}

#[test]
fn a_capture_down_to_three_pieces_starts_a_fresh_10_plies() {
    let ending = Shuffle::new("international", "W:WK47,K48,16:BK2");
    let ending = ending.play("47-42").play("2-7").play("42-47").play("7-2");
    let ending = ending.play("16-11").play("2x16x11");
    ending.kings(10).assert_just_drawn();
}

#[test]
fn a_capture_within_the_10_plies_does_not_restart_them() {
    let ending = Shuffle::new("international", "W:WK4:B3,K50");
    let ending = ending.play("4-18").play("3-9").play("18x4x9");
    ending.kings(7).assert_just_drawn();
}

#[test]
fn other_material_gets_the_full_quiet_plies() {
    for (variant, fen, plies) in [
        ("international", "W:WK47,K48,K49,K50:BK2", 50),
        ("international", "W:WK47,K48:BK2,6", 50),
        ("english", "B:WK30,K31:BK2", 80),
    ] {
        Shuffle::new(variant, fen).kings(plies).assert_just_drawn();
    }
}

#[test]
fn every_variant_has_its_own_quiet_plies() {
    for (variants, fen, plies) in [
        (
            "russian brazilian czech",
            "W:WK30,K31,28,21:BK2,K3,5,12",
            30,
        ),
        ("italian", "W:WK30,K31,25:BK2,K3,8", 80),
        ("pool", ENGLISH_KINGS_AND_MEN, 60),
        ("spanish", "W:WK2,K3,8:BK30,K31,25", 40),
        ("thai", "B:WK2,K3,5:BK30,K31,28", 50),
        ("turkish", "W:WKa1,Kb1:BKg8,Kh8", 50),
        ("canadian", "W:WK68,K69,66:BK2,K3,7", 50),
        ("frisian frysk", "W:WK46,K47:BK4,K5", 50),
        ("killer losing", "W:WK47,K48:BK2", 50),
    ] {
        for variant in variants.split(' ') {
            Shuffle::new(variant, fen).kings(plies).assert_just_drawn();
        }
    }
}

#[test]
fn every_variant_has_its_own_endings() {
    for (variants, fen, plies) in [
        ("russian brazilian", "W:WK30,K31:BK2", 10),
        ("pool", "B:WK30,K31,K32:BK2", 26),
        ("canadian", "W:WK68,K69,66:BK2", 32),
        ("canadian", "W:WK68,66:BK2", 10),
        ("frisian frysk", "W:WK47,K48:BK5", 14),
        ("frisian frysk", "W:WK47:BK5", 4),
    ] {
        for variant in variants.split(' ') {
            Shuffle::new(variant, fen).kings(plies).assert_just_drawn();
        }
    }
}

#[test]
fn russian_endings_run_on_through_mens_moves() {
    for variant in ["russian", "brazilian"] {
        let three_kings = Shuffle::new(variant, "W:WK30,K31,K32,28:BK2");
        three_kings.kings(10).man().kings(19).assert_just_drawn();
        let four = Shuffle::new(variant, "W:WK30,28:BK2,5");
        four.kings(20)
            .man()
            .kings(20)
            .man()
            .kings(18)
            .assert_just_drawn();
        let six = Shuffle::new(variant, "W:WK30,28,32:BK2,1,5");
        (0..4)
            .fold(six, |game, _| game.kings(24).man())
            .kings(20)
            .assert_just_drawn();
    }
}

#[test]
fn a_lone_king_on_the_long_diagonal_holds_three_pieces_after_10_plies() {
    let held = Shuffle::new("russian", "W:WK30,K31,28:BK4");
    let moves = "30-21 4-8 31-27 8-4 21-30 4-29 27-32 29-4 30-21 4-8";
    moves
        .split(' ')
        .fold(held, Shuffle::play)
        .assert_just_drawn();
}

#[test]
fn italian_waits_for_the_fourth_occurrence() {
    let after = |cycles| {
        let moves = "30-26 2-6 26-30 6-2 ".repeat(cycles);
        result("italian", "W:WK30:BK2", &moves)
    };
    assert_eq!([after(2), after(3)], ["playing", "draw"]);
}

#[test]
fn one_turkish_piece_each_is_drawn_at_once() {
    assert_eq!(result("turkish", "W:Wa2:Bh7", ""), "draw");
    assert_eq!(result("turkish", "W:Wa2:Ba3,h7", ""), "playing");
    assert_eq!(result("turkish", "W:Wa2:Ba3,h7", "a2xa4"), "draw");
}

#[test]
fn a_turkish_mans_sideways_moves_are_quiet_and_repeat() {
    let (fen, cycle) = ("W:Wa2,c2:Bf7,h7", "a2-b2 h7-g7 b2-a2 g7-h7 ");
    assert!(status("turkish", fen, cycle)["fen"].ends_with(" W 4 3 -"));
    assert_eq!(result("turkish", fen, &cycle.repeat(2)), "draw");
}

#[test]
fn row_fen_restores_a_running_ending() {
    let fen = "1B3/5/5/5/5/5/5/5/5/1WW2 W 0 40 e7";
    assert_eq!(&status("international", fen, "")["fen"], fen);
    let almost = status("international", fen, "47-42 2-7");
    assert_eq!(&almost["fen"], "5/1B3/5/5/5/5/5/5/1W3/2W2 W 2 41 e9");
    assert_eq!(&almost["result"], "playing");
    assert_eq!(result("international", fen, "47-42 2-7 42-47"), "draw");
}

#[test]
fn a_win_on_the_last_counted_ply_beats_the_draw() {
    // The king shuts in the last enemy man, or fails to.
    for (variant, fen, win, miss) in [
        (
            "international",
            "5/5/5/5/5/5/5/5/3Wb/5 W 49 80 -",
            "44-50",
            "44-49",
        ),
        ("english", "4/4/4/4/4/4/2Wb/4 W 79 80 -", "27-32", "27-23"),
    ] {
        assert_eq!(result(variant, fen, win), "white");
        assert_eq!(result(variant, fen, miss), "draw");
    }
    let ending = "5/5/5/5/2B2/2W2/5/5/5/1W3 W 9 80 e9";
    assert_eq!(result("international", ending, "28x19"), "white");
}

#[test]
fn a_finished_game_has_a_reason() {
    let thrice = "47-42 2-7 42-47 7-2 47-42 2-7 42-47 7-2";
    for (fen, moves, reason) in [
        (KINGS_AND_MEN, "", None),
        (KINGS_AND_MEN, thrice, Some("repetition")),
        ("W:WK47,45:BK2,6:H50", "", Some("no-progress")),
        (
            "1B3/5/5/5/5/5/5/5/5/1W3 W 3 90 e10",
            "",
            Some("ending-limit"),
        ),
        ("W:W6:B1", "", Some("no-move")),
        ("W:W28:B23", "28x19", Some("no-piece")),
    ] {
        assert_eq!(status("international", fen, moves).get("reason"), reason);
    }
}
