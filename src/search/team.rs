//! What the threads of one search have in common, beside the transposition table.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Line;
use crate::eval::Score;

#[derive(Default)]
pub(super) struct Team {
    pub helpers: usize,
    pub finished: AtomicBool,
    /// Those of all threads but the main one.
    pub helper_nodes: AtomicU64,
    deepest: Mutex<Option<Iteration>>,
}

/// The result of a finished iteration that sought one line.
#[derive(Clone)]
pub(super) struct Iteration {
    pub depth: u32,
    pub line: Line,
    pub score_playing_on: Score,
}

impl Team {
    pub fn with_helpers(helpers: usize) -> Self {
        Self {
            helpers,
            ..Self::default()
        }
    }

    /// Takes note of a thread's own result, and gives that of another thread if it is deeper.
    pub fn exchange(&self, own: Iteration) -> Option<Iteration> {
        let mut deepest = self.deepest.lock().ok()?;
        match &*deepest {
            Some(other) if other.depth > own.depth => return Some(other.clone()),
            Some(other) if other.depth == own.depth => {}
            _ => *deepest = Some(own),
        }
        None
    }
}

/// Stops the helpers when it is dropped, so that a panic in the caller's callback does not wait for them for ever.
pub(super) struct StopHelpers<'a>(pub &'a Team);

impl Drop for StopHelpers<'_> {
    fn drop(&mut self) {
        self.0.finished.store(true, Relaxed);
    }
}
