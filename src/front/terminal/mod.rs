//! A board in the terminal.
