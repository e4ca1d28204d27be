//! The rows of the network's features, unpacked for adding up.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::features::{PATTERNS, WINDOWS};
use super::vector::Shorts;
use super::weights::{COMMON_BITS, RARE_BITS, WIDTH, Weights, common, rare};
use crate::sys::cpu::{Cpu, Portable};
use crate::sys::memory::Pages;

pub const SHORTS: usize = WIDTH / 16;

/// One cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [Shorts; SHORTS]);

impl Row {
    #[inline(always)]
    pub fn new(number: impl Fn(usize) -> i16) -> Self {
        Self(from_fn(|part| {
            Shorts(from_fn(|lane| number(16 * part + lane)))
        }))
    }

    #[inline(always)]
    pub fn add(&mut self, cpu: impl Cpu, other: &Self) {
        for part in 0..SHORTS {
            self.0[part] = self.0[part].plus(cpu, other.0[part]);
        }
    }

    #[inline(always)]
    fn swapped(&self) -> Self {
        Self([self.0[1], self.0[0]])
    }
}

/// What one feature adds to the sums. A processor fetches the two cache lines together.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(128))]
pub struct FeatureRow {
    pub values: Row,
    pub gates: Row,
}

impl FeatureRow {
    /// `bits` are those of a stored weight of 1.
    fn new<T: Copy + Into<i16>>((values, gates): (&[T; WIDTH], &[T; WIDTH]), bits: u32) -> Self {
        Self {
            values: Row::new(|at| values[at].into() << (COMMON_BITS - bits)),
            gates: Row::new(|at| gates[at].into() << (COMMON_BITS - bits)),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, cpu: impl Cpu, other: &Self) {
        self.values.add(cpu, &other.values);
        self.gates.add(cpu, &other.gates);
    }

    /// As the other side sees it.
    #[inline(always)]
    pub fn swapped(&self) -> Self {
        Self {
            values: self.values.swapped(),
            gates: self.gates.swapped(),
        }
    }
}

pub struct Rows {
    /// With the halves folded in.
    pub patterns: Pages<[FeatureRow; WINDOWS * PATTERNS]>,
    pub material: Vec<FeatureRow>,
    pub kings: Vec<FeatureRow>,
    /// Empty if they are all zero.
    pub pairs: Vec<FeatureRow>,
}

impl Rows {
    pub fn new(weights: &Weights) -> Self {
        let (values, gates) = (&weights.values, &weights.gates);
        let mut halves: Vec<_> = (values.common.iter().zip(&gates.common))
            .map(|rows| FeatureRow::new(rows, COMMON_BITS))
            .collect();
        let kings = halves.split_off(common::KINGS);
        let rare_row =
            |index: usize| FeatureRow::new((&values.rare[index], &gates.rare[index]), RARE_BITS);
        let mut patterns = Pages::<[FeatureRow; WINDOWS * PATTERNS]>::default();
        for (index, pattern) in patterns.iter_mut().enumerate() {
            *pattern = rare_row(index);
            for half in common::halves(index / PATTERNS, index % PATTERNS) {
                pattern.add(Portable, &halves[half]);
            }
        }
        let pairs = rare::pairs(&weights.variant.board)..values.rare.len();
        let is_used = |index: usize| [values.rare[index], gates.rare[index]] != [[0; WIDTH]; 2];
        let has_pairs = pairs.clone().any(is_used);
        Self {
            patterns,
            material: (rare::MATERIAL..pairs.start).map(rare_row).collect(),
            kings,
            pairs: pairs.filter(|_| has_pairs).map(rare_row).collect(),
        }
    }
}
