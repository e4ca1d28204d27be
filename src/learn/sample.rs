//! Training samples: the quiet positions of a game, each with its expected result.

use damka_protocol::Color;

use super::data::Games;
use super::episode::{Episode, Step, leader};
use crate::engine::Evaluation;
use crate::eval::{HandWritten, LARGEST_EVALUATION, Score, is_beyond_evaluation};
use crate::game::Position;
use crate::rules::Variant;

/// How many games of a file are used to fit the mapping from its scores to results.
const CALIBRATION_GAMES: usize = 3000;
/// See [`Target::margin`].
pub const MARGIN_SPREAD: f32 = 4.0;

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

/// What the network should predict. Each value runs from 0 to 1, for the side to move.
#[derive(Clone, Copy)]
pub struct Target {
    /// A mix of this search's score, those of later searches, and the result.
    pub expected: f32,
    /// This search's score on a flatter curve. Results cannot tell a large lead from a huge one, but
    /// the engine has to, if it is to make progress.
    pub margin: f32,
    /// The result of the game, unless a random move was played between this position and the end.
    pub result: Option<f32>,
}

impl Target {
    /// For a position of which nothing is known but a search's score.
    pub fn of_search(log_odds: f32) -> Self {
        Self {
            expected: sigmoid(log_odds),
            margin: sigmoid(log_odds / MARGIN_SPREAD),
            result: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position,
    pub expected: f32,
    pub margin: f32,
}

impl Sample {
    pub fn new(position: &Position, target: Target) -> Self {
        Self {
            position: *position,
            expected: target.expected,
            margin: target.margin,
        }
    }
}

/// Turns the scores and results of one file into targets.
pub struct Labeller {
    variant: &'static Variant,
    /// If a network played the games, the terms that guided it.
    guide: Option<HandWritten<u128>>,
    /// The slope of the sigmoid, in log-odds for each hundredth of a man.
    log_odds: f32,
    /// The share of a target that comes from the next search's target.
    lambda: f32,
}

impl Labeller {
    /// Fits a sigmoid from the file's scores to its results, since each evaluation has a scale of its own.
    pub fn new(variant: &'static Variant, games: &Games, lambda: f32) -> Self {
        let is_learned = games.origin.weights != Evaluation::HandWritten.to_string();
        let guide = is_learned.then(|| HandWritten::new(variant));
        let mut pairs = Vec::new();
        for index in 0..games.count().min(CALIBRATION_GAMES) {
            let (steps, winner) = replay(variant, guide.as_ref(), &games.episode(index));
            for step in steps.iter().rev().take_while(|step| !step.ply.strays) {
                let result = result_for(step.position.turn, winner);
                pairs.extend(step.ply.score.map(|score| (score, result)));
            }
        }
        Self {
            variant,
            guide,
            log_odds: likeliest_slope(pairs),
            lambda,
        }
    }

    /// Calls `teach` for each quiet position that was searched, from the end of the game backwards.
    pub fn label(&self, episode: &Episode, mut teach: impl FnMut(&Position, Target)) {
        let (steps, winner) = replay(self.variant, self.guide.as_ref(), episode);
        let mut for_white = result_for(Color::White, winner);
        let mut has_strayed = false;
        for Step {
            position,
            is_quiet,
            ply,
        } in steps.iter().rev()
        {
            let Some(score) = ply.score else { continue };
            let turned = |value: f32| match position.turn {
                Color::White => value,
                Color::Black => 1.0 - value,
            };
            let searched = Target::of_search(score as f32 * self.log_odds);
            let later = if ply.strays { 0.0 } else { self.lambda };
            let expected = (1.0 - later) * searched.expected + later * turned(for_white);
            for_white = turned(expected);
            has_strayed |= ply.strays;
            if *is_quiet {
                let target = Target {
                    expected,
                    result: (!has_strayed).then(|| result_for(position.turn, winner)),
                    ..searched
                };
                teach(position, target);
            }
        }
    }
}

/// The steps of a game, with the guidance taken out of their scores, and its winner.
///
/// A quick search often fails to finish a win for which the tables have no distance. That draw says nothing about the
/// positions, so the game ends as a win at the last score that proved it.
fn replay(
    variant: &'static Variant,
    guide: Option<&HandWritten<u128>>,
    episode: &Episode,
) -> (Vec<Step>, Option<Color>) {
    let (mut steps, mut winner): (Vec<_>, _) = (episode.steps(variant).collect(), episode.winner);
    let proof = (steps.iter().enumerate().rev())
        .take_while(|(_, step)| winner.is_none() && !step.ply.strays)
        .filter_map(|(index, step)| Some((index, step.ply.score?)))
        .find(|&(_, score)| is_beyond_evaluation(score));
    if let Some((index, score)) = proof {
        winner = Some(leader(steps[index].position.turn, score));
        steps.truncate(index + 1);
    }
    if let Some(terms) = guide {
        for Step { position, ply, .. } in &mut steps {
            ply.score = ply.score.map(|it| terms.unguided(variant, position, it));
        }
    }
    (steps, winner)
}

fn result_for(color: Color, winner: Option<Color>) -> f32 {
    winner.map_or(0.5, |winner| f32::from(winner == color))
}

/// The log-odds for each hundredth of a man that best predict the results from the scores.
fn likeliest_slope(mut pairs: Vec<(Score, f32)>) -> f32 {
    // A proven win is on no such scale, and a few with another result would flatten every label.
    pairs.retain(|&(score, _)| score.abs() < LARGEST_EVALUATION);
    // Bisection: the loss is convex, so its derivative says on which side the best value lies.
    let (mut low, mut high) = (1.0_f32 / 1000.0, 1.0 / 10.0);
    for _ in 0..12 {
        let middle = (low * high).sqrt();
        let slope = |&(score, result): &(Score, f32)| {
            f64::from(score as f32 * (sigmoid(score as f32 * middle) - result))
        };
        if pairs.iter().map(slope).sum::<f64>() > 0.0 {
            high = middle;
        } else {
            low = middle;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::episode::Ply;

    #[test]
    fn a_proven_win_that_was_drawn_is_a_win_unless_a_random_move_lost_it() {
        let replayed = |stray: Option<usize>| {
            let ply = |(index, score)| Ply {
                rank: 0,
                score: Some(score),
                strays: stray == Some(index),
            };
            let scores = [20, 8400, -8400, 0, 0].into_iter().enumerate();
            let episode = Episode {
                plies: scores.map(ply).collect(),
                winner: None,
            };
            let (steps, winner) = replay(Variant::named("russian").unwrap(), None, &episode);
            (steps.len(), winner)
        };
        assert_eq!(replayed(None), (3, Some(Color::Black)));
        assert_eq!(replayed(Some(0)), (3, Some(Color::Black)));
        assert_eq!(replayed(Some(2)), (5, None));
    }

    #[test]
    fn proven_wins_do_not_flatten_the_labels() {
        let mut pairs: Vec<_> = (-300..300)
            .map(|it| (it, sigmoid(it as f32 / 80.0)))
            .collect();
        pairs.extend([(8400, 0.5); 10]);
        pairs.extend([(-LARGEST_EVALUATION, 0.5); 10]);
        assert!((1.0 / likeliest_slope(pairs) - 80.0).abs() < 1.0);
    }
}
