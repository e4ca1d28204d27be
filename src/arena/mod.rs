//! Matches between engines.
//!
//! A [`Schedule`] deals out games, [`run`] has them played on several threads under a referee, and the
//! [`Standings`] count what comes back. Nothing here prints.

mod clock;
mod entrant;
mod folder;
mod openings;
mod player;
mod process;
mod referee;
mod runner;
mod schedule;
mod standings;
mod statistics;

use std::time::Duration;

pub use clock::{Limit, TimeControl, parse_seconds};
pub use entrant::Entrant;
pub use folder::Folder;
pub use openings::Openings;
pub use process::Interrupt;
pub use referee::{Ending, Fault, PlayedGame};
pub use runner::{Event, introduce, run};
pub use schedule::Schedule;
pub use standings::{Faults, Pairing, Standings};

use crate::rules::Variant;

/// What all the games of a match have in common.
#[derive(Clone, Debug)]
pub struct Conditions {
    pub variant: &'static Variant,
    pub limit: Limit,
    /// How far an engine may overrun its time.
    pub margin: Duration,
    /// The longest wait for an answer that no clock governs.
    pub timeout: Duration,
}
