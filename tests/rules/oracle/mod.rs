//! The rules once more, on a plain grid, written to be obviously right and sharing nothing with the
//! engine. A variant is a row of switches in [`variants`].

mod board;
mod game;
mod moves;
mod variants;

pub use board::{Board, Piece, Side};
pub use game::Game;
pub use moves::Move;
pub use variants::{Names, VARIANTS, Variant};
