//! How another thread steers a search.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::Instant;

/// The signals for one search. They may be given before it starts.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    abandoned: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    lock: Mutex<()>,
    signalled: Condvar,
}

impl Control {
    pub fn stop(&self) {
        self.stopped.store(true, SeqCst);
        self.wake();
    }

    /// No further signal will come, so a search that would wait for one should stop.
    pub fn abandon(&self) {
        self.abandoned.store(true, SeqCst);
        self.wake();
    }

    /// The expected move was played: the clock starts now.
    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.abandoned.load(SeqCst)
    }

    pub(super) fn ponder_hit_at(&self) -> Option<Instant> {
        self.ponder_hit.get().copied()
    }

    /// Sleeps until a signal makes `waiting` false.
    pub(super) fn wait_while(&self, waiting: impl Fn() -> bool) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.signalled.wait_while(guard, |()| waiting()));
    }

    fn wake(&self) {
        let _guard = self.lock.lock();
        self.signalled.notify_all();
    }
}
