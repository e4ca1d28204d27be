//! Scores of decided games. They follow Hub's scale: a win in n plies is 100 men less n hundredths.

use crate::eval::{Score, further_away, is_beyond_evaluation};

pub const WIN: Score = 10_000;
pub const DRAW: Score = 0;
pub const INFINITE: Score = WIN + 1;
/// Scores beyond this are wins and losses at a known distance.
const COUNTED: Score = 9000;
/// Between this and `COUNTED` lie the wins that tablebases prove without a distance.
const DECIDED: Score = 8500;

#[inline(always)]
pub fn win_at(ply: usize) -> Score {
    WIN - ply as Score
}

/// Hub's score for a win that tables prove after so many plies.
#[inline(always)]
pub fn table_win_at(ply: usize) -> Score {
    COUNTED - ply as Score
}

/// For a win that tables give with the draw counts left aside. It beats any evaluation, but is not announced as a win.
#[inline(always)]
pub fn uncounted_win_at(ply: usize) -> Score {
    DECIDED - 100 - ply as Score
}

#[inline(always)]
pub fn is_decided(score: Score) -> bool {
    score.abs() > DECIDED
}

/// Plies to the end of a decided game, if they are known.
pub fn distance(score: Score) -> Option<u32> {
    (score.abs() > COUNTED).then(|| WIN.abs_diff(score.abs()))
}

/// The table counts distances from the stored position, the search from its root.
#[inline(always)]
pub fn to_table(score: Score, ply: usize) -> Score {
    if is_beyond_evaluation(score) {
        score + score.signum() * ply as Score
    } else {
        score
    }
}

#[inline(always)]
pub fn from_table(score: Score, ply: usize) -> Score {
    further_away(score, ply)
}
