//! The static evaluation. The search sees only [`Evaluator`] and [`Score`].

pub mod chances;
mod choice;
pub mod features;
mod finish;
mod network;
mod placement;
mod rows;
mod terms;
mod vector;
pub mod weights;

use damka_protocol::Color;

pub use choice::Evaluation;
pub use network::Network;

use crate::rules::{Bits, Goal, Position, Rules, Variant};
use placement::Placement;

/// Hundredths of a man, for the side to move.
pub type Score = i32;

/// Evaluations stay within this, below the bands in which Hub clients read a win.
pub const LARGEST_EVALUATION: Score = 8000;

/// Whether the score comes from the end of the game or from tables, and so counts plies.
#[inline(always)]
pub fn is_beyond_evaluation(score: Score) -> bool {
    score.abs() > LARGEST_EVALUATION
}

/// The same side's score when the win or loss that it counts down to is so many plies further away.
#[inline(always)]
pub fn further_away(score: Score, plies: usize) -> Score {
    if is_beyond_evaluation(score) {
        score - score.signum() * plies as Score
    } else {
        score
    }
}

/// Judges quiet positions of one variant.
pub enum Evaluator<'a, B> {
    /// With the terms that finish its games, where kings are short.
    Learned(&'a Network, Option<Box<HandWritten<B>>>),
    HandWritten(Box<HandWritten<B>>),
}

impl<'a, B: Bits> Evaluator<'a, B> {
    pub fn new(variant: &Variant, evaluation: &'a Evaluation) -> Self {
        let terms = || Box::new(HandWritten::new(variant));
        match evaluation.network(variant) {
            Some(network) => Self::Learned(network, (!variant.kings_fly).then(terms)),
            None => Self::HandWritten(terms()),
        }
    }

    /// `rules` are those of the variant given to `new`.
    #[inline(always)]
    pub fn evaluate(&self, rules: impl Rules<Bits = B>, position: &Position<B>) -> Score {
        let variant = rules.variant();
        let score = match self {
            Self::Learned(network, terms) => {
                // Asking the variant again lets the compiler drop all this from international draughts.
                let terms = terms.as_deref().filter(|_| !variant.kings_fly);
                let score = match terms.and(finish::lead_in_kings(position)) {
                    Some(lead) => lead,
                    None => network.evaluate(rules, variant, position),
                };
                match terms {
                    Some(terms) if score.abs() > finish::CLEAR_LEAD => {
                        let by_terms = terms.evaluate_under(rules, position);
                        finish::guided(&variant.board, position, score, by_terms)
                    }
                    None if position.kings == position.own | position.enemy
                        && variant.goal == Goal::LastMove =>
                    {
                        finish::keeping_kings(position, score)
                    }
                    _ => score,
                }
            }
            Self::HandWritten(terms) => terms.evaluate_under(rules, position),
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

/// The terms that training starts from, with their placements by colour.
pub struct HandWritten<B>([Placement<B>; 2]);

impl<B: Bits> HandWritten<B> {
    pub fn new(variant: &Variant) -> Self {
        Self([Color::White, Color::Black].map(|color| Placement::new(variant, color)))
    }

    #[inline(always)]
    pub fn evaluate(&self, variant: &Variant, position: &Position<B>) -> Score {
        let score = terms::for_white(variant, &self.0, position);
        if position.turn == Color::White {
            score
        } else {
            -score
        }
    }

    /// A score from a search with a network, less what the terms that finish games have added to it.
    pub fn unguided(&self, variant: &Variant, position: &Position<B>, score: Score) -> Score {
        if variant.kings_fly || !(finish::CLEAR_LEAD..LARGEST_EVALUATION).contains(&score.abs()) {
            return score;
        }
        let by_terms = self.evaluate(variant, position);
        finish::unguided(&variant.board, position, score, by_terms)
    }

    #[inline(never)]
    fn evaluate_under(&self, rules: impl Rules<Bits = B>, position: &Position<B>) -> Score {
        rules.run(
            #[inline(always)]
            || self.evaluate(rules.variant(), position),
        )
    }
}
