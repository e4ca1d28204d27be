//! A plain alpha-beta search that scores an opening.
//!
//! It is separate from the engine's search because it must never change: a seed would give other openings, and
//! a match could not go on under a later release. The same holds for the hand-written terms, and for the weights
//! in `judges`, which are therefore copies.

use crate::eval::weights::Weights;
use crate::eval::{HandWritten, LARGEST_EVALUATION, Network, Score};
use crate::game::{Game, Move, Position};
use crate::rules::{Goal, Variant, legal_moves};
use crate::sys::cpu::Portable;

pub struct Judge {
    variant: &'static Variant,
    evaluation: Evaluation,
}

enum Evaluation {
    HandWritten(Box<HandWritten<u128>>),
    Learned(Box<Network>),
}

impl Judge {
    pub fn hand_written(variant: &'static Variant) -> Self {
        let evaluation = Evaluation::HandWritten(Box::new(HandWritten::new(variant)));
        Self {
            variant,
            evaluation,
        }
    }

    /// Only for the boards of 32 squares. There a small fault loses the game, and the hand-written terms cannot see it.
    pub fn learned(variant: &'static Variant) -> Option<Self> {
        if variant.board.square_count() != 32 {
            return None;
        }
        let bytes: &[u8] = if variant.men_capture_backwards {
            include_bytes!("judges/russian.weights")
        } else {
            include_bytes!("judges/english.weights")
        };
        let weights = Weights::read(bytes).expect("a test has read them");
        let evaluation = Evaluation::Learned(Box::new(Network::new(&weights)));
        Some(Self {
            variant,
            evaluation,
        })
    }

    /// The best move and its score in men for the side to move, if that is no further from level than `most`.
    pub fn assess(&self, game: &Game, depth: u32, most: f64) -> Option<(Move, f64)> {
        let limit = (100.0 * most).round() as Score + 1;
        let (mut best, mut alpha) = (None, -limit);
        // Sorted, so that the generator's order does not settle ties.
        for played in game.sorted_moves() {
            let after = game.position().play(self.variant, played);
            let score = -self.search(&after, depth - 1, -limit, -alpha);
            if score >= limit {
                return None;
            }
            if score > alpha {
                (best, alpha) = (Some(played), score);
            }
        }
        Some((best?, f64::from(alpha) / 100.0))
    }

    /// Captures cost no depth, and are played out beyond it.
    fn search(&self, position: &Position, depth: u32, mut alpha: Score, beta: Score) -> Score {
        let legal = legal_moves(self.variant, position);
        let Some(first) = legal.first() else {
            return match self.variant.goal {
                Goal::GiveAway => LARGEST_EVALUATION,
                _ => -LARGEST_EVALUATION,
            };
        };
        let Some(depth) = depth.checked_sub(u32::from(!first.is_capture())) else {
            return match &self.evaluation {
                Evaluation::HandWritten(terms) => terms.evaluate(self.variant, position),
                Evaluation::Learned(network) => network.evaluate(Portable, self.variant, position),
            };
        };
        for played in legal {
            let after = position.play(self.variant, played);
            alpha = alpha.max(-self.search(&after, depth, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
}
