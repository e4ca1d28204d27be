//! The numbers that steer the search, each declared once with its range.
//!
//! They are constants, unless the feature `tune` makes them parameters of the daemon for `damka tune`.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicI32;

pub struct Tunable {
    pub name: &'static str,
    pub range: RangeInclusive<u32>,
    pub value: &'static AtomicI32,
}

macro_rules! tunables {
    ($($(#[$about:meta])* $name:ident = $value:literal in $range:expr;)*) => {
        #[allow(non_upper_case_globals)]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($value);)*
        }

        $(
            $(#[$about])*
            #[inline(always)]
            pub fn $name() -> i32 {
                if cfg!(feature = "tune") {
                    values::$name.load(std::sync::atomic::Ordering::Relaxed)
                } else {
                    $value
                }
            }
        )*

        /// Empty without the feature.
        pub static TUNABLES: &[Tunable] = if cfg!(feature = "tune") {
            &[$(Tunable { name: stringify!($name), range: $range, value: &values::$name },)*]
        } else {
            &[]
        };
    };
}

// Margins are in hundredths of a man.
tunables! {
    aspiration_margin = 4 in 4..=24;
    /// How far beyond the iteration's depth a threat still keeps the search going.
    threat_plies = 5 in 0..=12;
    /// From this depth on, a search on one thread uses the shared transposition table.
    shared_depth = 4 in 1..=6;

    reverse_futility_depth = 4 in 1..=8;
    reverse_futility_margin = 11 in 0..=30;
    reverse_futility_margin_per_ply = 22 in 0..=30;

    probcut_depth = 4 in 2..=7;
    probcut_margin = 13 in 0..=40;
    probcut_margin_per_ply = 5 in 0..=12;
    probcut_percent = 52 in 20..=70;
    /// ProbCut is skipped at a node that has a transposition table entry if the static evaluation is more than
    /// this below ProbCut's raised beta.
    probcut_gate = 2 in 0..=60;

    internal_reduction_depth = 6 in 2..=9;
    singular_depth = 7 in 4..=10;
    singular_margin = 7 in 2..=36;

    futility_depth = 4 in 1..=7;
    futility_margin = 15 in 0..=30;
    futility_margin_per_ply = 3 in 0..=26;
    /// These two are in tenths of a move.
    late_moves = 41 in 0..=60;
    late_moves_per_ply = 40 in 0..=50;

    /// Reductions are in hundredths of a ply.
    reduction_base = 64 in 0..=200;
    reduction_growth = 64 in 10..=120;
    reduction_pv = 86 in 0..=250;
    reduction_history = 292 in 0..=600;
    reduction_sacrifice = 12 in 0..=250;
    reduction_threatened = 33 in 0..=200;

    /// From this depth on, the forcing moves of a PV node get a second look.
    shot_depth = 10 in 6..=100;
    /// By how much a shot must beat the main search.
    shot_margin = 25 in 5..=80;
    /// Below the root, a forcing line ends in a search of the node's depth divided by this.
    shot_depth_per_glance = 4 in 2..=6;
    /// The search for shots at the root may use the node count divided by this.
    shot_share = 16 in 4..=64;
    /// A forcing move at the root also gets a search that is so much shallower, with `shot_margin` off alpha.
    rival_reduction = 5 in 2..=8;

    history_bonus_per_ply = 314 in 20..=500;
    largest_history_bonus = 1562 in 400..=4000;
}
