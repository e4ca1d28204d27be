//! How often each rare row has been trained, which sets the size of its steps.
//!
//! A row that many samples share has learned most of what it can, and full steps would only add noise to it.

/// A row takes full steps if it is in at most this share of the samples.
const SELDOM: f32 = 0.002;

pub struct Visits {
    by_row: Vec<u64>,
    samples: u64,
    /// The latest answer, whose memory is used again.
    shares: Vec<f32>,
}

impl Visits {
    pub fn new(rows: usize) -> Self {
        Self {
            by_row: vec![0; rows],
            samples: 0,
            shares: Vec::new(),
        }
    }

    /// Counts one sample, and gives the share of a full step for each of its rows. That falls with the root
    /// of the share of samples that have the row.
    #[inline(always)]
    pub fn note(&mut self, rows: impl Iterator<Item = usize>) -> &[f32] {
        self.samples += 1;
        self.shares.clear();
        for row in rows {
            self.by_row[row] += 1;
            self.shares.push(self.by_row[row] as f32);
        }
        let seldom = SELDOM * self.samples as f32;
        for share in &mut self.shares {
            *share = (seldom / *share).sqrt().min(1.0);
        }
        &self.shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_in_four_times_the_samples_takes_half_the_step() {
        let (mut visits, mut shares) = (Visits::new(3), Vec::new());
        for sample in 1..=4000 {
            let rows = (0..3).filter(|&row| sample % [1, 4, 4000][row] == 0);
            shares = visits.note(rows).to_vec();
        }
        assert_eq!(shares, [SELDOM.sqrt(), 2.0 * SELDOM.sqrt(), 1.0]);
    }
}
