//! The validation set: positions kept out of training, evaluated by the quantised network that the engine runs.

use super::calibration::{Case, likeliest_curve};
use super::sample::{Target, sigmoid};
use crate::eval::Network;
use crate::eval::chances::{Curve, fullness};
use crate::eval::weights::Weights;
use crate::game::Position;
use crate::rules::Bits;
use crate::sys::cpu::Portable;

const MOST_POSITIONS: usize = 200_000;
const CURVE_POSITIONS: usize = 50_000;
/// Bounds on the scale. The upper one applies where a man is worth little or nothing, as in losing draughts.
const SCALES: (f64, f64) = (20.0, 100.0);

/// Mean cross-entropy, in nats.
#[derive(Clone, Copy)]
pub struct Losses {
    /// Against the training targets, minus their own entropy, so that 0 is perfect.
    pub target: f64,
    /// Against the results of the games. This loss does not depend on lambda.
    pub result: f64,
}

#[derive(Default)]
pub struct ValidationSet(Vec<(Position, Target)>);

impl ValidationSet {
    /// The scale at which weights are validated, fine enough for rounding not to matter.
    pub const SCALE: u16 = 1000;

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_POSITIONS
    }

    pub fn add(&mut self, position: &Position, target: Target) {
        self.0.push((*position, target));
    }

    pub fn losses(&self, weights: &Weights) -> Losses {
        let network = Network::new(weights);
        let (mut target_loss, mut result_loss) = (Mean::default(), Mean::default());
        for (position, target) in &self.0 {
            let (guess, expected) = (
                sigmoid(log_odds(&network, weights, position)),
                target.expected,
            );
            target_loss.add(cross_entropy(guess, expected) - cross_entropy(expected, expected));
            if let Some(result) = target.result {
                result_loss.add(cross_entropy(guess, result));
            }
        }
        Losses {
            target: target_loss.get(),
            result: result_loss.get(),
        }
    }

    /// The scale at which an extra man is worth 100, measured in level positions with at least half the men left.
    pub fn scale(&self, weights: &Weights) -> u16 {
        let network = Network::new(weights);
        let mut gain = Mean::default();
        let start = Position::start(weights.variant);
        for (index, (position, _)) in self.0.iter().enumerate() {
            let (men, before) = (
                position.enemy.count(),
                log_odds(&network, weights, position),
            );
            if position.kings.is_empty() && 2 * men >= start.enemy.count() && before.abs() < 0.5 {
                let mut after = *position;
                for square in position.enemy.squares().skip(index % men as usize).take(1) {
                    after.enemy ^= u128::of(square);
                }
                gain.add(log_odds(&network, weights, &after) - before);
            }
        }
        (100.0 / gain.get().abs()).clamp(SCALES.0, SCALES.1).round() as u16
    }

    pub fn curve(&self, weights: &Weights) -> Curve {
        let network = Network::new(weights);
        let spaced = self.0.iter().step_by(1 + self.0.len() / CURVE_POSITIONS);
        let cases = spaced.filter_map(|(position, target)| {
            Some(Case {
                score: network.evaluate(Portable, weights.variant, position),
                fullness: fullness(weights.variant, position),
                result: target.result?,
            })
        });
        likeliest_curve(&cases.collect::<Vec<_>>(), weights.scale)
    }
}

fn log_odds(network: &Network, weights: &Weights, position: &Position) -> f32 {
    network.evaluate(Portable, weights.variant, position) as f32 / f32::from(ValidationSet::SCALE)
}

fn cross_entropy(guess: f32, truth: f32) -> f32 {
    let surprise = |chance: f32| -libm::logf(chance.max(1e-6));
    truth * surprise(guess) + (1.0 - truth) * surprise(1.0 - guess)
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: f32) {
        self.sum += f64::from(value);
        self.count += 1;
    }

    fn get(&self) -> f64 {
        self.sum / f64::from(self.count.max(1))
    }
}
