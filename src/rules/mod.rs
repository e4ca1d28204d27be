//! The rules of play, for every variant, on bitboards. Nothing here reads or writes text.

mod bits;
mod board;
mod capture;
mod catalogue;
mod chains;
mod dispatch;
mod draw;
mod generate;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod moves;
mod perft;
mod position;
mod route;
mod slots;
mod stack;
mod variant;

pub(crate) use bits::{Bits, Square};
pub use board::Board;
pub use capture::Capturers;
pub use catalogue::{UnknownVariant, VARIANTS};
pub use dispatch::{Job, Rules, dispatch};
pub use draw::{DrawCounts, holds_long_diagonal};
pub use generate::{each_man_step, generate, has_quiet_move, king_reach, legal_moves};
pub use moves::Move;
pub use perft::perft;
pub use position::{KingRun, Position};
pub use route::{Fit, route, route_fit};
pub use stack::MoveStack;
pub use variant::{Compiled, Goal, HubDialect, Landing, Precedence, Removal, Variant};
