//! Solving win, draw and loss alone, for a whole word of positions at a time.
//!
//! One piece of a material is its *rover*, and the others make a *frame*. The positions that share a frame are the
//! bits of one word, each at the square on which the rover stands. So a move in the frame is one look-up for them
//! all, less the bits that lie on its path, and a move of the rover is a shift. Nothing is ranked for each position.

mod captures;
mod frame;
mod group;
mod slice;
mod store;

pub use slice::{memory, row_words, solver};
