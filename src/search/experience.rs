//! What one thread keeps from search to search. It holds for one variant and one evaluation.

use bytemuck::{Pod, Zeroable};

use super::history::History;
use super::table::Recent;
use crate::cpu::prefetch;
use crate::eval::Score;
use crate::memory::Pages;

/// A larger table finds more evaluations, but takes longer to ask.
const STANDINGS: usize = 1 << 15;

#[derive(Default)]
pub struct Experience(pub(super) Pages<Tables>);

impl Experience {
    pub fn new() -> std::io::Result<Self> {
        Pages::zeroed().map(Self)
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.0);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tables {
    pub history: History,
    pub recent: Recent,
    pub standings: Standings,
}

/// The latest evaluations. Each is the low 16 bits of a word, whose others are those of the position's key.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Standings([u64; STANDINGS]);

impl Standings {
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % STANDINGS]);
    }

    #[inline(always)]
    pub fn get_or(&mut self, key: u64, evaluate: impl FnOnce() -> Score) -> Score {
        let word = &mut self.0[key as usize % STANDINGS];
        if (*word ^ key) >> 16 != 0 {
            *word = key >> 16 << 16 | u64::from(evaluate() as u16);
        }
        Score::from(*word as i16)
    }
}
