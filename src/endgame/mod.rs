//! Endgame tables: building them, their files, and looking positions up. `docs/tables.md` describes them.

mod army;
mod build;
mod compress;
mod format;
mod group;
mod index;
mod mapping;
mod material;
mod probe;
mod shelf;
mod solve;
mod table;
mod unpacked;
mod value;
mod verify;

pub use build::Plan;
pub use material::{MOST_PIECES, Material};
pub use probe::{Certainty, Verdict};
pub use shelf::{Endgames, Shelf};
pub use table::BadFile;
pub use value::{Measure, Outcome};
pub use verify::{Census, Inspection};
