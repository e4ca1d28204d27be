//! Gradient whitening for the rare rows of the network.
//!
//! The gradient of the output with respect to the accumulator points much the same way in most positions.
//! Plain SGD would quickly learn a pattern's own value, but hardly how it interacts with other patterns.
//! Whitening damps that common direction.

use std::array::from_fn;

use super::row::{FEATURE_WIDTH as WIDTH, FeatureRow, Row};

/// The damping of a direction in which all gradients lie.
const STRENGTH: f32 = 400.0;
/// The decay of earlier gradients at each update.
const MEMORY: f32 = 0.98;

pub struct Whitening {
    /// The sum of the outer products of the noted gradients.
    spread: [FeatureRow; WIDTH],
    matrix: [FeatureRow; WIDTH],
}

impl Default for Whitening {
    fn default() -> Self {
        Self {
            spread: [Row::default(); WIDTH],
            matrix: identity(),
        }
    }
}

impl Whitening {
    /// Notes a gradient from both perspectives, so that whitening commutes with swapping the accumulator's halves.
    #[inline(always)]
    pub fn note(&mut self, slope: &FeatureRow) {
        for slope in [slope, &slope.swapped()] {
            for (row, &factor) in self.spread.iter_mut().zip(&slope.0) {
                row.add(slope, factor);
            }
        }
    }

    #[inline(always)]
    pub fn apply(&self, slope: &FeatureRow) -> FeatureRow {
        slope.through(&self.matrix, Row::default())
    }

    /// Inverts `spread` plus the identity by Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
    #[inline(always)]
    pub fn update(&mut self) {
        let trace: f32 = (0..WIDTH).map(|at| self.spread[at].0[at]).sum();
        let (mut left, right) = (identity(), &mut self.matrix);
        *right = left;
        for (row, spread) in left.iter_mut().zip(&mut self.spread) {
            row.add(spread, STRENGTH / trace.max(1e-6));
            *spread = spread.times(MEMORY);
        }
        for pivot in 0..WIDTH {
            let factor = 1.0 / left[pivot].0[pivot];
            let pivots = (left[pivot].times(factor), right[pivot].times(factor));
            for row in 0..WIDTH {
                let factor = -left[row].0[pivot];
                left[row].add(&pivots.0, factor);
                right[row].add(&pivots.1, factor);
            }
            (left[pivot], right[pivot]) = pivots;
        }
    }
}

fn identity() -> [FeatureRow; WIDTH] {
    from_fn(|row| Row(from_fn(|column| f32::from(row == column))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_direction_of_the_slopes_is_damped() {
        let (usual, across) = (Row([1.0; WIDTH]), Row(from_fn(|at| [1.0, -1.0][at % 2])));
        let mut whitening = Whitening::default();
        whitening.note(&usual);
        whitening.update();
        let kept = |row: &FeatureRow| whitening.apply(row).dot(row) / row.dot(row);
        assert!((kept(&usual) * (1.0 + STRENGTH) - 1.0).abs() < 1e-3);
        assert!((kept(&across) - 1.0).abs() < 1e-3);
    }
}
