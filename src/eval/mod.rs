//! The static evaluation. The search sees only [`Evaluator`] and [`Score`].

mod placement;
mod terms;

use damka_protocol::Color;

use crate::rules::{Bits, Position, Variant};
use placement::Placement;

/// Hundredths of a man, for the side to move.
pub type Score = i32;

/// Evaluations stay within this, below the bands in which Hub clients read a win.
pub const LARGEST_EVALUATION: Score = 8000;

/// Judges quiet positions of one variant.
pub struct Evaluator<B> {
    /// By colour.
    placements: [Placement<B>; 2],
}

impl<B: Bits> Evaluator<B> {
    pub fn new(variant: &Variant) -> Self {
        Self {
            placements: [Color::White, Color::Black].map(|color| Placement::new(variant, color)),
        }
    }

    /// `variant` is the one given to `new`, passed again so that constant rules stay constant.
    #[inline(always)]
    pub fn evaluate(&self, variant: &Variant, position: &Position<B>) -> Score {
        let score = terms::for_white(variant, &self.placements, position)
            .clamp(-LARGEST_EVALUATION, LARGEST_EVALUATION);
        if position.turn == Color::White {
            score
        } else {
            -score
        }
    }
}
