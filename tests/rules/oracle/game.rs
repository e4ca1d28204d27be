//! A game and its result. Counts are not kept but worked out afresh from the record.

use super::{Board, Move, Side};

#[derive(Clone)]
pub struct Game {
    pub start: Board,
    pub played: Vec<Move>,
}

impl Game {
    pub fn new(start: Board) -> Self {
        Self {
            start,
            played: Vec::new(),
        }
    }

    pub fn board(&self) -> &Board {
        self.played.last().map_or(&self.start, |last| &last.after)
    }

    /// The positions so far, latest first.
    fn history(&self) -> impl Iterator<Item = &Board> {
        let boards = self.played.iter().rev().map(|each| &each.after);
        boards.chain([&self.start])
    }

    pub fn occurrences(&self, board: &Board) -> usize {
        self.history().filter(|&earlier| earlier == board).count()
    }

    fn quiet_plies(&self) -> usize {
        let latest_first = self.played.iter().rev();
        latest_first.take_while(|each| each.is_reversible()).count()
    }

    /// An ending is counted from the capture or the crowning that brought it about.
    fn ending_is_spent(&self) -> bool {
        let ending = |board: &Board| {
            let (white, black) = (board.pieces(Side::White), board.pieces(Side::Black));
            let plies = board.variant.ending_plies;
            plies(&white, &black).or(plies(&black, &white))
        };
        let now = ending(self.board());
        let positions = self.history().take_while(|board| ending(board) == now);
        now.is_some_and(|allowed| positions.count() > allowed)
    }

    fn is_stagnant(&self) -> bool {
        let latest_first = self.played.iter().rev();
        let plies = latest_first.take_while(|each| each.taken.is_empty() && !each.crowns());
        let board = self.board();
        (board.variant.stagnant_plies)(board).is_some_and(|allowed| plies.count() >= allowed)
    }

    /// The plies since the last capture that began and ended with the long diagonal held.
    fn diagonal_plies(&self) -> usize {
        let plies = self.played.iter().rev().zip(self.history().skip(1));
        plies
            .take_while(|(each, _)| each.taken.is_empty())
            .filter(|(each, before)| is_diagonal_held(before) && is_diagonal_held(&each.after))
            .count()
    }

    /// The result in the words of `status`.
    pub fn result(&self) -> &'static str {
        let board = self.board();
        if board.moves().is_empty() {
            let stuck_wins = board.variant.stuck_side_wins;
            let winner = if stuck_wins {
                board.turn
            } else {
                board.turn.other()
            };
            match board.first_king().unwrap_or(winner) {
                Side::White => "white",
                Side::Black => "black",
            }
        } else if self.occurrences(board) >= board.variant.repetitions
            || self.quiet_plies() >= board.variant.quiet_plies
            || self.ending_is_spent()
            || self.is_stagnant()
            || self.diagonal_plies() >= board.variant.diagonal_plies
        {
            "draw"
        } else {
            "playing"
        }
    }

    /// The first four tokens of a row FEN.
    pub fn row_fen(&self) -> String {
        let by_second = |each: &&Move| each.piece.side != self.start.variant.first;
        let number = 1 + self.played.iter().filter(by_second).count();
        format!("{} {} {number}", self.board().row_fen(), self.quiet_plies())
    }

    pub fn hub_moves(&self) -> String {
        let moves: Vec<_> = self.played.iter().map(Move::hub).collect();
        moves.join(" ")
    }
}

/// Whether a lone king is alone on the long diagonal, against three pieces that include a king.
fn is_diagonal_held(board: &Board) -> bool {
    let size = board.variant.size;
    let diagonal: Vec<_> = (0..size)
        .filter_map(|row| board.at((row, size - 1 - row)))
        .collect();
    let [holder] = diagonal[..] else {
        return false;
    };
    let attacker = holder.side.other();
    holder.king
        && board.pieces(holder.side).len() == 1
        && board.pieces(attacker).len() == 3
        && board.kings(attacker) > 0
}
