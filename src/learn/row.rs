//! A row of the network in floating point, with loops that the compiler turns into vector code.

use std::array::from_fn;

use crate::eval::weights::WIDTH;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<const N: usize = WIDTH>(pub [f32; N]);

/// The values of a feature, and then its gates.
pub type FeatureRow = Row<FEATURE_WIDTH>;
pub const FEATURE_WIDTH: usize = 2 * WIDTH;

impl<const N: usize> Default for Row<N> {
    #[inline(always)]
    fn default() -> Self {
        Self([0.0; N])
    }
}

impl<const N: usize> Row<N> {
    #[inline(always)]
    pub fn add(&mut self, other: &Self, factor: f32) {
        for at in 0..N {
            self.0[at] += other.0[at] * factor;
        }
    }

    #[inline(always)]
    pub fn with(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for at in 0..N {
            self.0[at] = combine(self.0[at], other.0[at]);
        }
        self
    }

    #[inline(always)]
    pub fn times(&self, factor: f32) -> Self {
        self.with(self, |own, _| own * factor)
    }

    /// Sums in eight lanes. The compiler may not reorder floating-point additions to vectorise them itself.
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        let mut lanes = [0.0; 8];
        for part in self
            .with(other, |own, other| own * other)
            .0
            .as_chunks::<8>()
            .0
        {
            for (lane, product) in lanes.iter_mut().zip(part) {
                *lane += product;
            }
        }
        lanes.iter().sum()
    }

    #[inline(always)]
    pub fn where_positive(self, gate: &Self) -> Self {
        self.with(gate, |own, gate| if gate > 0.0 { own } else { 0.0 })
    }

    #[inline(always)]
    pub fn through(&self, matrix: &[Self], mut start: Self) -> Self {
        for (row, &factor) in matrix.iter().zip(&self.0) {
            start.add(row, factor);
        }
        start
    }
}

impl FeatureRow {
    #[inline(always)]
    pub fn joined(values: &Row, gates: &Row) -> Self {
        let mut joined = Self::default();
        joined.0[..WIDTH].copy_from_slice(&values.0);
        joined.0[WIDTH..].copy_from_slice(&gates.0);
        joined
    }

    /// The values and the gates.
    #[inline(always)]
    pub fn parted(&self) -> [Row; 2] {
        let parts = self.0.as_chunks().0;
        [Row(parts[0]), Row(parts[1])]
    }

    /// As the other side sees it.
    #[inline(always)]
    pub fn swapped(&self) -> Self {
        let mut swapped = *self;
        for part in swapped.0.as_chunks_mut::<WIDTH>().0 {
            let (first, second) = part.split_at_mut(WIDTH / 2);
            first.swap_with_slice(second);
        }
        swapped
    }
}

/// The square matrix with rows and columns exchanged.
#[inline(always)]
pub fn transposed(matrix: &[Row]) -> [Row; WIDTH] {
    from_fn(|to| Row(from_fn(|from| matrix[from].0[to])))
}
