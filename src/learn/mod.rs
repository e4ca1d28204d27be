//! Learning the evaluation from the engine's own games, and books from its searches. `docs/training.md` describes the method.

mod adam;
mod book;
mod calibration;
mod data;
mod detour;
mod episode;
mod fit;
mod model;
mod resuming;
mod row;
mod sample;
mod selection;
mod selfplay;
mod validation;
mod visits;
mod whitening;

pub use book::{CONFIRMING_EFFORT, Grower, Trunk};
pub use data::{GameLog, Games, Origin};
pub use fit::{Dataset, Progress, Settings};
pub use resuming::require_same;
#[cfg(any(test, fuzzing))]
pub use sample::Labeller;
pub use selfplay::fill;
