//! Making tables by retrograde analysis, and verifying them.

mod army;
mod build;
pub(super) mod compress;
mod estimate;
mod group;
mod pack;
mod plan;
mod sample;
mod solve;
mod unpacked;
mod verify;
mod wide;

pub use pack::pack;
pub use plan::{Order, Plan};
pub use verify::{Census, Inspection};
