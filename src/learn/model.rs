//! The network in floating point, and one step of gradient descent on it.
//!
//! Heads and common rows are trained by Adam, a batch at a time. Rare rows take an SGD step for each sample, so a
//! pattern that is seldom seen stays close to the sum of its two half patterns.

use std::array::from_fn;

use rand::RngExt;

use super::adam::Adam;
use super::row::{FEATURE_WIDTH, FeatureRow, Row, transposed};
use super::sample::{MARGIN_SPREAD, Sample, sigmoid};
use super::selection::Selection;
use super::visits::Visits;
use super::whitening::Whitening;
use crate::eval::chances::Curve;
use crate::eval::features::{Features, HALF_PATTERNS, STAGES, WINDOWS};
use crate::eval::weights::{
    COMMON_BITS, LARGEST_GATE_BITS, Plane, RARE_BITS, WIDTH, Weights, common, head, row_counts,
};
use crate::rules::Variant;
use crate::sys::cpu::{Cpu, Modern, Portable, prefetch};

pub const BATCH: usize = 1024;
const COMMON_RATE: f32 = 0.003;
/// The learning rate of rare rows: how far a full step in one row moves the log-odds, for each unit of error.
const RARE_RATE: f32 = 0.3;
/// The same for all rare rows of a sample together, at most. The sigmoid's slope is at most a quarter, so this cannot overshoot.
const LARGEST_CORRECTION: f32 = 4.0;
/// One sample in this many adds its gradient to the whitening statistics.
const NOTED: usize = 32;
const MARGIN_WEIGHT: f32 = 0.05;
const LARGEST_GATE: f32 = (1 << LARGEST_GATE_BITS) as f32;
/// The most that a file can hold. Rare rows are clipped to it at each step, so that the other rows learn to make up for
/// that. Clipping them only on saving would spoil a network that has come to rely on larger ones.
const LARGEST_RARE: f32 = i8::MAX as f32 / (1 << RARE_BITS) as f32;

pub struct Model {
    variant: &'static Variant,
    features: Features,
    heads: Adam<WIDTH>,
    common: Adam<FEATURE_WIDTH>,
    rare: Vec<FeatureRow>,
    visits: Visits,
    whitening: Whitening,
    /// How far a unit step of a rare row moves the output, on average. It normalises their learning rate.
    steepness: f32,
}

impl Model {
    fn new(
        variant: &'static Variant,
        heads: Vec<Row>,
        common: Vec<FeatureRow>,
        rare: Vec<FeatureRow>,
    ) -> Self {
        Self {
            variant,
            features: Features::new(&variant.board),
            heads: Adam::new(heads),
            common: Adam::new(common),
            visits: Visits::new(rare.len()),
            rare,
            whitening: Whitening::default(),
            steepness: f32::INFINITY,
        }
    }

    /// Each half pattern starts as a sum over its men, so that similar patterns start alike.
    pub fn random(variant: &'static Variant, random: &mut impl RngExt) -> Self {
        let (common, rare) = row_counts(&variant.board);
        let mut noise = |size: f32| Row(from_fn(|_| random.random_range(-size..size)));
        let mut head: [Row; head::ROWS] = from_fn(|_| noise(0.25));
        for first in [head::DIRECT, head::OUTPUT] {
            head[first + 1] = head[first];
        }
        let mut common = vec![FeatureRow::default(); common];
        for first in (0..WINDOWS).flat_map(|window| common::halves(window, 0)) {
            let men: [[Row; 3]; 4] = from_fn(|_| [Row::default(), noise(0.05), noise(0.05)]);
            for pattern in 0..HALF_PATTERNS {
                for (digit, man) in men.iter().enumerate() {
                    let values = &man[pattern / 3_usize.pow(digit as u32) % 3];
                    common[first + pattern].add(&Row::joined(values, &Row::default()), 1.0);
                }
            }
        }
        let rare = vec![Row::default(); rare];
        Self::new(variant, head.repeat(STAGES), common, rare)
    }

    /// `weights` must be for the same board.
    pub fn from_weights(variant: &'static Variant, weights: &Weights) -> Self {
        fn row<T: Copy + Into<f32>>(row: &[T; WIDTH], bits: u32) -> Row {
            Row(row.map(|it| it.into() / (1 << bits) as f32))
        }
        fn joined<T: Copy + Into<f32>>(planes: [&[[T; WIDTH]]; 2], bits: u32) -> Vec<FeatureRow> {
            (planes[0].iter().zip(planes[1]))
                .map(|(values, gates)| Row::joined(&row(values, bits), &row(gates, bits)))
                .collect()
        }
        let (values, gates) = (&weights.values, &weights.gates);
        Self::new(
            variant,
            weights
                .heads
                .iter()
                .map(|it| row(it, COMMON_BITS))
                .collect(),
            joined([&values.common, &gates.common], COMMON_BITS),
            joined([&values.rare, &gates.rare], RARE_BITS),
        )
    }

    pub fn weights(&self, scale: u16) -> Weights {
        let rounded =
            |row: &Row, bits: u32| row.0.map(|it| (it * (1 << bits) as f32).round_ties_even());
        let common = |row: &Row| rounded(row, COMMON_BITS).map(|it| it as i16);
        let rare = |row: &Row| rounded(row, RARE_BITS).map(|it| it as i8);
        let plane = |part: usize| Plane {
            common: (self.common.rows.iter().map(|it| common(&it.parted()[part]))).collect(),
            rare: (self.rare.iter().map(|it| rare(&it.parted()[part]))).collect(),
        };
        Weights {
            variant: self.variant,
            scale,
            curve: Curve::default(),
            heads: self.heads.rows.iter().map(common).collect(),
            values: plane(0),
            gates: plane(1),
        }
    }

    /// Trains on one batch. `pace` multiplies the learning rates.
    pub fn learn(&mut self, batch: &[Sample], pace: f32) {
        match Modern::detect() {
            Some(cpu) => self.learn_on(cpu, batch, pace),
            None => self.learn_on(Portable, batch, pace),
        }
    }

    fn learn_on(&mut self, cpu: impl Cpu, batch: &[Sample], pace: f32) {
        cpu.run(
            #[inline(always)]
            || {
                let transposed: Vec<_> = (self.heads.rows.chunks(head::ROWS))
                    .map(|rows| transposed(&rows[head::HIDDEN..]))
                    .collect();
                let rare_step = RARE_RATE * pace / self.steepness;
                let (mut present, mut next) = (Selection::default(), Selection::default());
                let mut steepness = 0.0;
                next.fill(cpu, &self.features, self.variant, &batch[0].position);
                for (index, sample) in batch.iter().enumerate() {
                    std::mem::swap(&mut present, &mut next);
                    let later = &batch.get(index + 1).unwrap_or(sample).position;
                    next.fill(cpu, &self.features, self.variant, later);
                    for &row in next.views.iter().flat_map(|view| &view.rare) {
                        self.rare[row].0.iter().step_by(16).for_each(prefetch);
                    }
                    let transposed = &transposed[present.stage];
                    let (slope, moved) = self.descend(sample, &present, transposed, rare_step);
                    steepness += moved;
                    if index % NOTED == 0 {
                        self.whitening.note(&slope);
                    }
                }
                self.steepness = (steepness / batch.len() as f32).max(0.2);
                self.whitening.update();
                self.heads.step(COMMON_RATE * pace);
                self.common.step(COMMON_RATE * pace);
            },
        );
    }

    #[inline(always)]
    fn forward(&self, selection: &Selection) -> Pass {
        let mut sum = FeatureRow::default();
        for view in selection.views.iter().rev() {
            sum = sum.swapped();
            for &row in &view.rare {
                sum.add(&self.rare[row], 1.0);
            }
            for &row in &view.common {
                sum.add(&self.common.rows[row], 1.0);
            }
        }
        let rows = &self.heads.rows[selection.stage * head::ROWS..][..head::ROWS];
        let [values, gates] = sum.parted();
        let gates = gates.with(&gates, |gate, _| gate.clamp(-LARGEST_GATE, LARGEST_GATE));
        let active = gated(values.where_positive(&values), &gates);
        let hidden = active.through(&rows[head::HIDDEN..][..WIDTH], rows[head::HIDDEN_BIAS]);
        let hidden = hidden.where_positive(&hidden);
        let blend = |empty: f32, full: f32| empty + (full - empty) * selection.fullness;
        let direct = rows[head::DIRECT].with(&rows[head::DIRECT + 1], blend);
        let output = rows[head::OUTPUT].with(&rows[head::OUTPUT + 1], blend);
        Pass {
            log_odds: values.dot(&direct) + hidden.dot(&output),
            values,
            gates,
            active,
            hidden,
            direct,
            output,
        }
    }

    /// Returns the output's gradient with respect to the accumulator, and how far a unit step of a rare row moves the output.
    #[inline(always)]
    fn descend(
        &mut self,
        sample: &Sample,
        selection: &Selection,
        transposed: &[Row],
        rare_step: f32,
    ) -> (FeatureRow, f32) {
        let pass = self.forward(selection);
        let error = sigmoid(pass.log_odds) - sample.expected
            + MARGIN_WEIGHT * (sigmoid(pass.log_odds / MARGIN_SPREAD) - sample.margin);
        let mut slope = self.descend_head(selection, &pass, error, transposed);
        let mut step = self.whitening.apply(&slope);
        let moved = slope.dot(&step);
        let [own, other] = &selection.views;
        let rare_rows = own.rare.iter().chain(&other.rare).copied();
        let shares = self.visits.note(rare_rows);
        let moved_by_all = moved * shares.iter().sum::<f32>();
        let rare_step = rare_step.min(LARGEST_CORRECTION / moved_by_all.max(1e-6));
        let mut shares = shares.iter();
        for view in &selection.views {
            let (gradient, change) = (slope.times(error), step.times(-error * rare_step));
            for &row in &view.common {
                self.common.gradient[row].add(&gradient, 1.0);
            }
            for (&row, &share) in view.rare.iter().zip(&mut shares) {
                self.rare[row] = self.rare[row].with(&change, |own, change| {
                    (own + change * share).clamp(-LARGEST_RARE, LARGEST_RARE)
                });
            }
            (slope, step) = (slope.swapped(), step.swapped());
        }
        (slope, moved)
    }

    /// Adds to the head's gradient, and returns that of the output with respect to the accumulator.
    #[inline(always)]
    fn descend_head(
        &mut self,
        selection: &Selection,
        pass: &Pass,
        error: f32,
        transposed: &[Row],
    ) -> FeatureRow {
        let gradient = &mut self.heads.gradient[selection.stage * head::ROWS..][..head::ROWS];
        for (first, inputs) in [(head::DIRECT, &pass.values), (head::OUTPUT, &pass.hidden)] {
            gradient[first].add(inputs, error * (1.0 - selection.fullness));
            gradient[first + 1].add(inputs, error * selection.fullness);
        }
        let hidden_slope = pass.output.where_positive(&pass.hidden);
        gradient[head::HIDDEN_BIAS].add(&hidden_slope, error);
        for (row, input) in gradient[head::HIDDEN..].iter_mut().zip(&pass.active.0) {
            row.add(&hidden_slope, error * input);
        }
        let slope = (hidden_slope.through(transposed, Row::default())).where_positive(&pass.values);
        let mut value_slope = gated(slope, &pass.gates);
        value_slope.add(&pass.direct, 1.0);
        let gate_slope = (slope.with(&pass.values, |slope, value| slope * value)).with(
            &pass.gates,
            |slope, gate| {
                if gate.abs() < LARGEST_GATE {
                    slope
                } else {
                    0.0
                }
            },
        );
        Row::joined(&value_slope, &gate_slope)
    }
}

/// What the network has worked out for one position, which its gradient needs again.
struct Pass {
    values: Row,
    gates: Row,
    /// The inputs of the hidden layer.
    active: Row,
    hidden: Row,
    /// The output's weights for the values, and for the hidden layer.
    direct: Row,
    output: Row,
    log_odds: f32,
}

#[inline(always)]
fn gated(row: Row, gates: &Row) -> Row {
    row.with(gates, |own, gate| own * (1.0 + gate))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::eval::Network;
    use crate::game::Game;
    use crate::learn::sample::Target;

    /// Random games pass through every stage, and every row is noise, so a feature that the two number differently would show.
    #[test]
    fn the_engine_evaluates_what_training_learns() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for name in ["english", "international", "turkish"] {
            let variant = Variant::named(name).unwrap();
            let mut model = Model::random(variant, &mut random);
            let mut noise = |size: f32| random.random_range(-size..size);
            for row in model.common.rows.iter_mut().chain(&mut model.rare) {
                row.0.fill_with(|| noise(0.1));
            }
            // Two kings take a gate beyond its limit, as a crowd of them does in trained weights.
            for row in &mut model.common.rows[common::KINGS..] {
                row.0[WIDTH] = 3.0;
            }
            for row in &mut model.heads.rows {
                row.0.fill_with(|| noise(0.25));
            }
            let weights = Weights::read(&model.weights(1000).write()).unwrap();
            let (network, model) = (
                Network::new(&weights),
                Model::from_weights(variant, &weights),
            );
            let (mut selection, mut stages) = (Selection::default(), [false; STAGES]);
            for _ in 0..30 {
                let mut game = Game::start(variant);
                while game.outcome().is_none() && game.moves().len() < 300 {
                    selection.fill(Portable, &model.features, variant, game.position());
                    stages[selection.stage] = true;
                    let learned = model.forward(&selection).log_odds;
                    let played = network.evaluate(Portable, variant, game.position());
                    assert!((played as f32 / 1000.0 - learned).abs() < 0.05, "{name}");
                    game.play(*game.legal_moves().choose(&mut random).unwrap());
                }
            }
            assert_eq!(stages, [true; STAGES], "{name}");
        }
    }

    #[test]
    fn saving_keeps_rare_rows_that_training_has_pushed_to_their_limit() {
        let variant = Variant::named("italian").unwrap();
        let mut model = Model::random(variant, &mut Xoshiro256PlusPlus::seed_from_u64(1));
        for row in &mut model.rare {
            row.0 = from_fn(|at| [LARGEST_RARE, -LARGEST_RARE][at % 2]);
        }
        let position = *Game::start(variant).position();
        for log_odds in [9.0, -9.0, 9.0, -9.0] {
            let sample = Sample::new(&position, Target::of_search(log_odds));
            model.learn(&[sample; 100], 4.0);
        }
        let saved = Model::from_weights(variant, &model.weights(1000));
        let numbers = |model: Model| model.rare.into_iter().flat_map(|row| row.0);
        let (step, mut has_moved) = (1.0 / (1 << RARE_BITS) as f32, false);
        for (learned, saved) in numbers(model).zip(numbers(saved)) {
            assert!((learned - saved).abs() < step, "{learned} became {saved}");
            has_moved |= learned.abs() < LARGEST_RARE - 2.0 * step;
        }
        assert!(has_moved);
    }
}
