//! Rows that are trained by Adam, a batch at a time.

use super::row::Row;

const DECAY: f32 = 0.02;
/// Adam's beta 1 and beta 2.
const MEMORY: (f32, f32) = (0.9, 0.995);
/// Adam's epsilon. It is large, so that a row that few samples touch moves little.
const DAMPING: f32 = 0.05;
/// Keeps the moments of unused rows from decaying into subnormal numbers, which are slow.
const FLOOR: f32 = 1e-12;

pub struct Adam<const N: usize> {
    pub rows: Vec<Row<N>>,
    /// Of the present batch.
    pub gradient: Vec<Row<N>>,
    /// The first and second moments of each row.
    means: Vec<(Row<N>, Row<N>)>,
    steps: i32,
}

impl<const N: usize> Adam<N> {
    pub fn new(rows: Vec<Row<N>>) -> Self {
        Self {
            gradient: vec![Row::default(); rows.len()],
            means: vec![Default::default(); rows.len()],
            steps: 0,
            rows,
        }
    }

    /// Moves the rows against the gradient, and clears that.
    #[inline(always)]
    pub fn step(&mut self, rate: f32) {
        self.steps += 1;
        let warmed = |memory: f32| 1.0 - libm::powf(memory, self.steps as f32);
        let step = rate * warmed(MEMORY.1).sqrt() / warmed(MEMORY.0);
        let kept = 1.0 - rate * DECAY;
        let rows = self.rows.iter_mut().zip(&mut self.gradient);
        for ((row, gradient), (mean, square)) in rows.zip(&mut self.means) {
            let gradient = std::mem::take(gradient);
            for at in 0..N {
                let slope = gradient.0[at] + FLOOR;
                mean.0[at] += (slope - mean.0[at]) * (1.0 - MEMORY.0);
                square.0[at] += (slope * slope - square.0[at]) * (1.0 - MEMORY.1);
                row.0[at] = row.0[at] * kept - step * mean.0[at] / (square.0[at].sqrt() + DAMPING);
            }
        }
    }
}
