//! Simulates more cores than the machine has: the threads of a search take turns, so that all advance at one pace.

use std::sync::mpsc::{Receiver, Sender, channel};

const NODES_IN_A_TURN: u64 = 128;

pub fn threads_take_turns() -> Result<bool, String> {
    crate::sys::switch("DAMKA_TURNS")
}

/// One thread's place in the ring. Once a thread has dropped its own, the others run freely.
pub(super) struct Turn {
    mine: Receiver<()>,
    next: Sender<()>,
    /// The node count at which the present turn ends.
    pub last_node: u64,
}

impl Turn {
    /// One for each thread, or none unless the user has asked for it. The first begins, and the others must [wait](Turn::wait).
    pub fn ring(threads: usize) -> Vec<Self> {
        if threads == 1 || threads_take_turns() != Ok(true) {
            return Vec::new();
        }
        let (mut senders, receivers): (Vec<_>, Vec<_>) = (0..threads).map(|_| channel()).unzip();
        senders.rotate_left(1);
        let turn = |(mine, next)| Self {
            mine,
            next,
            last_node: 0,
        };
        receivers.into_iter().zip(senders).map(turn).collect()
    }

    /// Gives nothing if the ring is broken.
    pub fn wait(self) -> Option<Self> {
        self.mine.recv().ok().map(|()| self)
    }

    /// For a thread that has nothing left to do, until the ring is broken.
    pub fn keep_passing(self) {
        while self.next.send(()).is_ok() && self.mine.recv().is_ok() {}
    }

    /// If the turn is over after so many `nodes`, lets all other threads have theirs.
    pub fn pass_if_over(mut self, nodes: u64) -> Option<Self> {
        if nodes < self.last_node {
            return Some(self);
        }
        self.last_node = nodes + NODES_IN_A_TURN;
        self.next.send(()).ok()?;
        self.wait()
    }
}
