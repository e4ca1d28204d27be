//! The seeds that engines are given, so that a match repeats even if they play by chance.

use damka_protocol::ParamKind;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

/// The name under which an engine declares its seed.
pub const PARAMETER: &str = "seed";

/// It depends on nothing else, so a game is the same on any job or machine, and after a resume.
pub fn of_game(match_seed: u64, number: u64) -> u64 {
    let mixed = |seed| SplitMix64::seed_from_u64(seed).random::<u64>();
    mixed(mixed(match_seed) ^ number)
}

/// `seed`, wrapped into what the parameter takes. Zero is avoided, since it often asks for a random seed.
pub fn fitted(seed: u64, kind: &ParamKind) -> Option<String> {
    let (least, most) = match *kind {
        ParamKind::Int { min, max } => (min.max(1), max),
        ParamKind::String => (1, i32::MAX.into()),
        _ => return None,
    };
    let (least, most) = (i128::from(least), i128::from(most));
    (least <= most)
        .then(|| (least + (i128::from(seed) - least).rem_euclid(most - least + 1)).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_wrapped_into_the_declared_range() {
        for (seed, min, max, sent) in [
            (7, 0, 99, Some("7")),
            (0, 0, 99, Some("99")),
            (100, -5, 99, Some("1")),
            (7, 10, 19, Some("17")),
            (u64::MAX, i64::MIN, i64::MAX, Some("1")),
            (7, 0, 0, None),
            (7, 9, 3, None),
        ] {
            assert_eq!(fitted(seed, &ParamKind::Int { min, max }).as_deref(), sent);
        }
        assert_eq!(fitted(7, &ParamKind::Bool), None);
    }
}
