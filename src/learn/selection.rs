//! The rows that a position selects, numbered as training holds them.

use crate::eval::features::{Features, PATTERNS, WINDOWS, king_case, phases, sides, stage};
use crate::eval::weights::{common, rare};
use crate::game::Position;
use crate::rules::Variant;
use crate::sys::cpu::Cpu;

#[derive(Default)]
pub struct View {
    pub common: Vec<usize>,
    pub rare: Vec<usize>,
}

#[derive(Default)]
pub struct Selection {
    /// That of the side to move first.
    pub views: [View; 2],
    pub stage: usize,
    /// From 0 for an empty board to 1 for a full one.
    pub fullness: f32,
}

impl Selection {
    #[inline(always)]
    pub fn fill(
        &mut self,
        cpu: impl Cpu,
        features: &Features,
        variant: &Variant,
        position: &Position,
    ) {
        let (board, phase) = (&variant.board, features.phase(position));
        self.stage = stage(board, phase, king_case(position));
        self.fullness = phase as f32 / (phases(board) - 1) as f32;
        let patterns = features.patterns(cpu, position);
        let (material, pairs) = (features.material(position), rare::pairs(board));
        for (side, view) in self.views.iter_mut().enumerate() {
            let color = sides(position)[side].0;
            view.common.clear();
            view.rare.clear();
            let patterns = patterns.0.as_chunks::<WINDOWS>().0[color as usize];
            for (window, pattern) in patterns.into_iter().enumerate() {
                view.common.extend(common::halves(window, pattern as usize));
                view.rare.push(window * PATTERNS + pattern as usize);
            }
            view.rare.push(rare::MATERIAL + material[side]);
            features.each_king(variant, position, color, |row| {
                view.common.push(common::KINGS + row);
            });
            features.each_pair(position, color, |row| view.rare.push(pairs + row));
        }
    }
}
