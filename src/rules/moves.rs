//! A move, and the stack on which lists of moves are built.

use std::ops::{Index, IndexMut, Range};

use super::bits::{Bits, Square};

/// Routes with the same ends and the same captured pieces are one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move<B> {
    pub captured: B,
    pub from: Square,
    pub to: Square,
}

impl<B: Bits> Move<B> {
    #[inline(always)]
    pub fn is_capture(self) -> bool {
        self.captured.any()
    }

    /// The same move in a word of another width.
    #[inline(always)]
    pub fn resized<W: Bits>(self) -> Move<W> {
        Move {
            captured: W::narrow(self.captured.widen()),
            from: self.from,
            to: self.to,
        }
    }
}

/// At most four quiet moves end on each of at most 72 squares. A power of two makes indexing cheap.
const QUIET_ROOM: usize = 512;

/// The move lists of the nodes on a path, end to end.
///
/// Captures have no useful upper bound, so the stack can grow; no position from a real game makes it.
#[derive(Default)]
pub struct MoveStack<B> {
    slots: Vec<Move<B>>,
    top: usize,
}

impl<B: Bits> MoveStack<B> {
    pub fn with_capacity(moves: usize) -> Self {
        Self {
            slots: vec![Move::default(); moves + QUIET_ROOM],
            top: 0,
        }
    }

    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top
    }

    /// Drops the moves from `top` on.
    #[inline(always)]
    pub fn truncate(&mut self, top: usize) {
        self.top = top;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, capture: Move<B>) {
        if self.top >= self.slots.len() {
            self.grow();
        }
        self.slots[self.top] = capture;
        self.top += 1;
    }

    /// Pushes all quiet moves of one position, after a single check for room.
    #[inline(always)]
    pub(super) fn push_quiet(&mut self, fill: impl FnOnce(&mut QuietMoves<B>)) {
        let slots = loop {
            match self
                .slots
                .get_mut(self.top..)
                .and_then(<[_]>::first_chunk_mut)
            {
                Some(slots) => break slots,
                None => self.grow(),
            }
        };
        let mut moves = QuietMoves { slots, count: 0 };
        fill(&mut moves);
        self.top += moves.count;
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.slots
            .resize(2 * self.slots.len() + QUIET_ROOM, Move::default());
    }
}

impl<B> Index<usize> for MoveStack<B> {
    type Output = Move<B>;

    #[inline(always)]
    fn index(&self, index: usize) -> &Move<B> {
        &self.slots[index]
    }
}

impl<B> Index<Range<usize>> for MoveStack<B> {
    type Output = [Move<B>];

    #[inline(always)]
    fn index(&self, list: Range<usize>) -> &[Move<B>] {
        &self.slots[list]
    }
}

impl<B> IndexMut<Range<usize>> for MoveStack<B> {
    #[inline(always)]
    fn index_mut(&mut self, list: Range<usize>) -> &mut [Move<B>] {
        &mut self.slots[list]
    }
}

pub(super) struct QuietMoves<'a, B> {
    slots: &'a mut [Move<B>; QUIET_ROOM],
    count: usize,
}

impl<B: Bits> QuietMoves<'_, B> {
    #[inline(always)]
    pub(super) fn push(&mut self, from: Square, to: Square) {
        self.slots[self.count % QUIET_ROOM] = Move {
            captured: B::NONE,
            from,
            to,
        };
        self.count += 1;
    }
}
