//! The rows of the network's features, unpacked for adding up.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::features::{PATTERNS, WINDOWS};
use super::vector::Shorts;
use super::weights::{COMMON_BITS, Plane, RARE_BITS, WIDTH, common, rare};
use crate::rules::Board;
use crate::sys::cpu::{Cpu, Portable};
use crate::sys::memory::Pages;

pub const SHORTS: usize = WIDTH / 16;
/// A gate of 1 is held as 2 to this power. More bits make its product more exact, and leave less room for its sum.
pub const GATE_BITS: u32 = 12;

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
    pub fn swapped(&self) -> Self {
        Self([self.0[1], self.0[0]])
    }
}

pub struct Rows {
    /// With the halves folded in.
    pub patterns: Pages<[Row; WINDOWS * PATTERNS]>,
    pub material: Vec<Row>,
    pub kings: Vec<Row>,
    pub pairs: Vec<Row>,
}

impl Rows {
    /// A weight of 1 becomes 2 to the power of `bits`.
    pub fn new(plane: &Plane, board: &Board, bits: u32) -> Self {
        let of_rare = |row: &[i8; WIDTH]| Row::new(|at| i16::from(row[at]) << (bits - RARE_BITS));
        let of_common = |row: &[i16; WIDTH]| Row::new(|at| row[at] << (bits - COMMON_BITS));
        let halves: Vec<Row> = plane.common[..common::KINGS]
            .iter()
            .map(of_common)
            .collect();
        let mut patterns = Pages::<[Row; WINDOWS * PATTERNS]>::default();
        for (index, (pattern, rest)) in patterns.iter_mut().zip(&plane.rare).enumerate() {
            *pattern = of_rare(rest);
            for half in common::halves(index / PATTERNS, index % PATTERNS) {
                pattern.add(Portable, &halves[half]);
            }
        }
        let (material, pairs) = (rare::MATERIAL, rare::pairs(board));
        Self {
            patterns,
            material: plane.rare[material..pairs].iter().map(of_rare).collect(),
            kings: plane.common[common::KINGS..]
                .iter()
                .map(of_common)
                .collect(),
            pairs: plane.rare[pairs..].iter().map(of_rare).collect(),
        }
    }
}
