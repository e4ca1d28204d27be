//! A game in the terminal: one [`Session`], shown on a full screen or at a plain prompt.

mod command;
mod files;
pub mod plain;
mod scoresheet;
pub mod screen;
mod session;
mod thinker;
mod words;

pub use command::Side;
pub use files::load;
pub use scoresheet::Scoresheet;
pub use session::{Session, Settings};
pub use words::printable;
