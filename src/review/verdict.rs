//! The judgement of one move, and the totals of a player's moves.

use std::fmt;

use damka_protocol::Color;

use super::lines::{Prospect, is_shot};
use crate::eval::Score;
use crate::game::{Game, Move};
use crate::plural::counted;

/// Thresholds on the loss of expected score, where a win is 1 and a draw a half.
const MISTAKE: f64 = 0.10;
const BLUNDER: f64 = 0.20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Mistake,
    Blunder,
}

impl Grade {
    pub fn mark(self) -> &'static str {
        match self {
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

pub struct MoveReview {
    /// The position before the move, without its history.
    pub before: Game,
    pub played: Move,
    /// The best line before the move, scored for the mover.
    pub best: Prospect,
    /// The best line after the move, scored for the opponent.
    pub reply: Prospect,
    /// The expected score that the move gives away, from 0 to 1.
    pub loss: f64,
    pub grade: Option<Grade>,
    /// The move starts a shot, by choice, and is no mistake.
    pub plays_shot: bool,
    pub misses_shot: bool,
    pub allows_shot: bool,
}

impl MoveReview {
    pub(super) fn new(
        before: &Game,
        played: Move,
        best: &Prospect,
        reply: &Prospect,
        fall: f64,
    ) -> Self {
        // If the player chose the search's own move, a fall in the score is the search's error, not the player's.
        let differs = best.moves.first().is_some_and(|&best| best != played);
        let loss = if differs { fall } else { 0.0 };
        let grade = match loss {
            BLUNDER.. => Some(Grade::Blunder),
            MISTAKE.. => Some(Grade::Mistake),
            _ => None,
        };
        Self {
            before: before.without_history(),
            played,
            best: best.clone(),
            reply: reply.clone(),
            loss,
            grade,
            plays_shot: grade.is_none()
                && before.legal_moves().len() > 1
                && is_shot(before, &reply.before(played).moves),
            misses_shot: grade.is_some() && is_shot(before, &best.moves),
            allows_shot: grade.is_some() && is_shot(&before.after(played), &reply.moves),
        }
    }

    pub fn mover(&self) -> Color {
        self.before.turn()
    }

    /// The score after the move, for White.
    pub fn score(&self) -> Score {
        for_white(self.mover(), -self.reply.score)
    }

    /// The score before the move, for White.
    pub fn best_score(&self) -> Score {
        for_white(self.mover(), self.best.score)
    }
}

fn for_white(mover: Color, score: Score) -> Score {
    match mover {
        Color::White => score,
        Color::Black => -score,
    }
}

/// The later sacrifices of a shot look like shots themselves. Only the first keeps its mark.
pub(super) fn mark_each_shot_once(verdicts: &mut [MoveReview]) {
    let mut shooter = None;
    for verdict in verdicts {
        if shooter == Some(verdict.mover()) {
            verdict.plays_shot = false;
        } else if !verdict.played.is_capture() {
            shooter = verdict.plays_shot.then_some(verdict.mover());
        }
    }
}

/// The analysis of a game that has a position and no moves.
pub struct PositionReview {
    pub game: Game,
    /// The best line, scored for the side to move.
    pub best: Prospect,
    pub is_shot: bool,
}

impl PositionReview {
    pub(super) fn new(game: &Game, best: Prospect) -> Self {
        Self {
            game: game.without_history(),
            is_shot: is_shot(game, &best.moves),
            best,
        }
    }

    /// For White.
    pub fn score(&self) -> Score {
        for_white(self.game.turn(), self.best.score)
    }
}

/// Totals over a player's moves, without the forced ones.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub moves: u64,
    pub mistakes: u64,
    pub blunders: u64,
    pub missed_shots: u64,
    loss: f64,
}

impl Tally {
    pub fn of(verdicts: &[MoveReview], color: Color) -> Self {
        let mut tally = Self::default();
        tally.add(verdicts, color);
        tally
    }

    pub fn add(&mut self, verdicts: &[MoveReview], color: Color) {
        for verdict in verdicts.iter().filter(|verdict| verdict.mover() == color) {
            self.moves += u64::from(verdict.before.legal_moves().len() > 1);
            self.mistakes += u64::from(verdict.grade == Some(Grade::Mistake));
            self.blunders += u64::from(verdict.grade == Some(Grade::Blunder));
            self.missed_shots += u64::from(verdict.misses_shot);
            self.loss += verdict.loss;
        }
    }

    pub fn mean_loss(&self) -> f64 {
        self.loss / self.moves.max(1) as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, name) in [
            (self.mistakes, "mistake"),
            (self.blunders, "blunder"),
            (self.missed_shots, "missed shot"),
        ] {
            write!(f, "{}, ", counted(count, name))?;
        }
        write!(f, "mean loss {:.1}%", 100.0 * self.mean_loss())
    }
}
