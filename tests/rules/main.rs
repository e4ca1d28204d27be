//! The rules of the game, checked from outside: against published figures, against a slow and
//! obvious implementation, and case by case.

mod draws;
mod extremes;
mod notation;
mod oracle;
mod published;
mod random;
#[path = "../support/mod.rs"]
mod support;
mod variants;
