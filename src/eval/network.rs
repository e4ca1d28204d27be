//! The learned evaluation, in whole numbers and laid out for speed.
//!
//! The rows of a position's patterns, kings and material are added up, those in the waiting side's view
//! with their halves swapped. The output weighs that sum both directly, as classic pattern tables do, and
//! through one hidden layer. On the way there a second such sum, the gates, multiplies it.

use std::array::from_fn;
use std::hint::black_box;

use super::Score;
use super::chances::Curve;
use super::features::{Features, KING_CASES, PATTERNS, WINDOWS, king_case, phases, sides, stage};
use super::rows::{FeatureRow, Row, Rows, SHORTS};
use super::vector::{Ints, Shorts};
use super::weights::{COMMON_BITS, LARGEST_GATE_BITS, WIDTH, Weights, head};
use crate::rules::{Bits, Position, Variant};
use crate::sys::cpu::Cpu;

const INTS: usize = WIDTH / 8;

fn widened(number: impl Fn(usize) -> i32) -> [Ints; INTS] {
    from_fn(|part| Ints(from_fn(|lane| number(8 * part + lane))))
}

/// The hidden layer of one stage.
struct Layer {
    /// For each two numbers of the sum, their weights side by side.
    weights: [[Shorts; INTS]; WIDTH / 2],
    bias: [Ints; INTS],
}

impl Layer {
    fn new(rows: &[[i16; WIDTH]; head::ROWS]) -> Self {
        let paired = |pair: usize, part: usize| {
            let weights = |input: usize| &rows[head::HIDDEN + input][8 * part..];
            Shorts::for_two_inputs(weights(2 * pair), weights(2 * pair + 1))
        };
        Self {
            weights: from_fn(|pair| from_fn(|part| paired(pair, part))),
            bias: widened(|at| i32::from(rows[head::HIDDEN_BIAS][at]) << COMMON_BITS),
        }
    }
}

/// The output's weights for one count of pieces and one case of kings.
struct Output {
    direct: Row,
    hidden: [Ints; INTS],
    stage: usize,
}

impl Output {
    fn new(weights: &Weights, phase: usize, kings: usize) -> Self {
        let board = &weights.variant.board;
        let stage = stage(board, phase, kings);
        let rows = &weights.heads[stage * head::ROWS..];
        let (phase, full) = (phase as i32, phases(board) as i32 - 1);
        let blend = |first: usize, at: usize| {
            (i32::from(rows[first][at]) * (full - phase) + i32::from(rows[first + 1][at]) * phase)
                / full
        };
        Self {
            direct: Row::new(|at| blend(head::DIRECT, at) as i16),
            hidden: widened(|at| blend(head::OUTPUT, at)),
            stage,
        }
    }
}

pub struct Network {
    features: Features,
    rows: Rows,
    /// Weights of version 1 have none, and save the time of fetching them.
    pub has_gates: bool,
    layers: Vec<Layer>,
    /// By phase.
    outputs: Vec<[Output; KING_CASES]>,
    scale: i64,
    pub curve: Curve,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        let board = &weights.variant.board;
        Self {
            features: Features::new(board),
            rows: Rows::new(weights),
            has_gates: weights.gates.common.iter().any(|row| *row != [0; WIDTH])
                || weights.gates.rare.iter().any(|row| *row != [0; WIDTH]),
            layers: weights.heads.as_chunks().0.iter().map(Layer::new).collect(),
            outputs: (0..phases(board))
                .map(|phase| from_fn(|kings| Output::new(weights, phase, kings)))
                .collect(),
            scale: weights.scale.into(),
            curve: weights.curve,
        }
    }

    /// Hundredths of a man for one unit of log-odds.
    pub fn scale(&self) -> i64 {
        self.scale.max(1)
    }

    /// For the side to move. `variant` must have the board of the weights.
    #[inline(always)]
    pub fn evaluate<B: Bits>(
        &self,
        cpu: impl Cpu,
        variant: &Variant,
        position: &Position<B>,
    ) -> Score {
        let features = &self.features;
        // Read back from memory, the lanes cost half of what extracting them would.
        let patterns = black_box(features.patterns(cpu, position));
        let patterns = patterns.0.as_chunks::<WINDOWS>().0;
        let (material, sides) = (features.material(position), sides(position));
        let [own, enemy] = [
            &patterns[sides[0].0 as usize],
            &patterns[sides[1].0 as usize],
        ];
        let mut sum = if self.has_gates {
            self.men::<true>(cpu, [own, enemy], material)
        } else {
            self.men::<false>(cpu, [own, enemy], material)
        };
        if position.kings.any() {
            sum.add(cpu, &self.kings(cpu, variant, position));
        }
        let (sum, gates) = (sum.values, sum.gates);

        let output = &self.outputs[features.phase(position)][king_case(position)];
        let layer = &self.layers[output.stage];
        let (mut total, mut active) = (Ints::default(), sum);
        for part in 0..SHORTS {
            total = total.plus(cpu, sum.0[part].madd(cpu, output.direct.0[part]));
            let positive = sum.0[part].max(cpu, Shorts::default());
            let fraction =
                gates.0[part].saturating_doubled(cpu, 15 - COMMON_BITS - LARGEST_GATE_BITS);
            let gated =
                (positive.times_fraction(cpu, fraction)).saturating_doubled(cpu, LARGEST_GATE_BITS);
            active.0[part] = positive.saturating_plus(cpu, gated);
        }
        // From memory, each pair is repeated by the load itself.
        let active = black_box(active);
        let mut hidden = layer.bias;
        for (active, weights) in active.0.iter().zip(layer.weights.as_chunks::<8>().0) {
            for (pair, weights) in weights.iter().enumerate() {
                for part in 0..INTS {
                    hidden[part] = hidden[part].plus_products(cpu, weights[part], active, pair);
                }
            }
        }
        for (hidden, &weights) in hidden.iter().zip(&output.hidden) {
            let active = hidden.max(cpu, Ints::default());
            let active = active.shifted_down(cpu, Ints([COMMON_BITS as i32; 8]));
            total = total.plus(cpu, active.mul(cpu, weights));
        }
        (i64::from(total.sum()) * self.scale / (1 << (2 * COMMON_BITS))) as Score
    }

    /// The sum of the patterns and the material, in the view of the side to move and in the other.
    #[inline(always)]
    fn men<const HAS_GATES: bool>(
        &self,
        cpu: impl Cpu,
        patterns: [&[i16; WINDOWS]; 2],
        material: [usize; 2],
    ) -> FeatureRow {
        let tables = self.rows.patterns.as_chunks::<PATTERNS>().0;
        let mut sums = [FeatureRow::default(); 2];
        for (view, sum) in sums.iter_mut().enumerate() {
            *sum = self.rows.material[material[view]];
            for (table, &pattern) in tables.iter().zip(patterns[view]) {
                sum.add(cpu, &table[usize::from(pattern as u16)]);
            }
        }
        let [mut sum, other] = sums;
        sum.add(cpu, &other.swapped());
        if !HAS_GATES {
            // This lets the compiler drop their loads.
            sum.gates = Row::default();
        }
        sum
    }

    #[inline(always)]
    fn kings<B: Bits>(
        &self,
        cpu: impl Cpu,
        variant: &Variant,
        position: &Position<B>,
    ) -> FeatureRow {
        let (rows, mut sum) = (&self.rows, FeatureRow::default());
        for (color, _) in sides(position).into_iter().rev() {
            sum = sum.swapped();
            self.features.each_king(
                variant,
                position,
                color,
                #[inline(always)]
                |row| sum.add(cpu, &rows.kings[row]),
            );
            if !rows.pairs.is_empty() {
                self.features.each_pair(
                    position,
                    color,
                    #[inline(always)]
                    |row| sum.add(cpu, &rows.pairs[row]),
                );
            }
        }
        sum
    }
}
