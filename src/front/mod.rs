//! Front ends translate between the outside world and the engine, and do nothing else.

pub mod hub;
