//! The static evaluation. The search sees only [`Evaluator`] and [`Score`].

pub mod chances;
mod choice;
pub mod features;
mod network;
mod placement;
mod terms;
mod vector;
pub mod weights;

use damka_protocol::Color;

pub use choice::Evaluation;
pub use network::Network;

use crate::rules::{Bits, Position, Rules, Variant};
use placement::Placement;

/// Hundredths of a man, for the side to move.
pub type Score = i32;

/// Evaluations stay within this, below the bands in which Hub clients read a win.
pub const LARGEST_EVALUATION: Score = 8000;

/// Judges quiet positions of one variant.
pub enum Evaluator<'a, B> {
    Learned(&'a Network),
    /// With the placements by colour.
    HandWritten(Box<[Placement<B>; 2]>),
}

impl<'a, B: Bits> Evaluator<'a, B> {
    pub fn new(variant: &Variant, evaluation: &'a Evaluation) -> Self {
        let placement = |color| Placement::new(variant, color);
        match evaluation.network(variant) {
            Some(network) => Self::Learned(network),
            None => Self::HandWritten(Box::new([Color::White, Color::Black].map(placement))),
        }
    }

    /// `rules` are those of the variant given to `new`.
    #[inline(always)]
    pub fn evaluate(&self, rules: impl Rules<Bits = B>, position: &Position<B>) -> Score {
        let score = match self {
            Self::Learned(network) => network.evaluate(rules, position),
            Self::HandWritten(placements) => hand_written(rules, placements, position),
        };
        score.clamp(-LARGEST_EVALUATION, LARGEST_EVALUATION)
    }

    /// The same, for callers off the hot path.
    #[inline(never)]
    pub fn evaluate_once(&self, rules: impl Rules<Bits = B>, position: &Position<B>) -> Score {
        rules.run(
            #[inline(always)]
            || self.evaluate(rules, position),
        )
    }
}

#[inline(never)]
fn hand_written<R: Rules>(
    rules: R,
    placements: &[Placement<R::Bits>; 2],
    position: &Position<R::Bits>,
) -> Score {
    let score = rules.run(
        #[inline(always)]
        || terms::for_white(rules.variant(), placements, position),
    );
    if position.turn == Color::White {
        score
    } else {
        -score
    }
}
