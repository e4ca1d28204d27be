//! A move, and the stack on which lists of moves are built.

use std::ops::Range;

use super::bits::{Bits, Square, Step};

/// Routes with the same ends and the same captured pieces are one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move<B> {
    pub captured: B,
    /// The destination in the low byte and the origin in the next, so that one store writes both.
    ends: u32,
}

impl<B: Bits> Move<B> {
    #[inline(always)]
    pub fn new(from: Square, to: Square, captured: B) -> Self {
        Self {
            captured,
            ends: u32::from(to.0) | u32::from(from.0) << 8,
        }
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square((self.ends >> 8) as u8)
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square(self.ends as u8)
    }

    #[inline(always)]
    pub fn is_capture(self) -> bool {
        self.captured.any()
    }

    /// The same move in a word of another width.
    #[inline(always)]
    pub fn resized<W: Bits>(self) -> Move<W> {
        Move {
            captured: W::narrow(self.captured.widen()),
            ends: self.ends,
        }
    }
}

/// At most four quiet moves end on each of at most 72 squares. A power of two makes indexing cheap.
const MOST_QUIET_MOVES: usize = 512;
const QUIET_ROOM: usize = MOST_QUIET_MOVES + 8;

/// A move on the stack. Only a capture writes `captured`, which halves the stores for quiet moves.
#[derive(Clone, Copy, Default)]
struct Slot<B> {
    captured: B,
    /// As in [`Move`], with [`CAPTURE`] added if `captured` holds anything.
    ends: u32,
}

const CAPTURE: u32 = 1 << 31;

impl<B: Bits> Slot<B> {
    #[inline(always)]
    fn read(&self) -> Move<B> {
        Move {
            captured: self.captured & B::all_if(self.ends >= CAPTURE),
            ends: self.ends & !CAPTURE,
        }
    }
}

/// The move lists of the nodes on a path, end to end.
///
/// Captures have no useful upper bound, so the stack can grow; no position from a real game makes it.
#[derive(Default)]
pub struct MoveStack<B> {
    slots: Vec<Slot<B>>,
    top: usize,
}

impl<B: Bits> MoveStack<B> {
    pub fn with_capacity(moves: usize) -> Self {
        Self {
            slots: vec![Slot::default(); moves + QUIET_ROOM],
            top: 0,
        }
    }

    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Move<B> {
        self.slots[index].read()
    }

    #[inline(always)]
    pub fn list(&self, list: Range<usize>) -> impl ExactSizeIterator<Item = Move<B>> {
        self.slots[list].iter().map(Slot::read)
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
        self.slots[self.top] = Slot {
            captured: capture.captured,
            ends: capture.ends | CAPTURE,
        };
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
            .resize(2 * self.slots.len() + QUIET_ROOM, Slot::default());
    }
}

pub(super) struct QuietMoves<'a, B> {
    slots: &'a mut [Slot<B>; QUIET_ROOM],
    count: usize,
}

impl<B: Bits> QuietMoves<'_, B> {
    /// Pushes a move by `step` to each of `destinations`.
    #[inline(always)]
    pub(super) fn push_steps(&mut self, step: Step, destinations: B) {
        /// The ends of a move from each square to itself: a load is cheaper than the arithmetic.
        static STANDSTILLS: [u32; 129] = {
            let mut ends = [0; 129];
            let mut square = 0;
            while square < ends.len() {
                ends[square] = square as u32 * 0x101;
                square += 1;
            }
            ends
        };
        self.push_batches::<6>(destinations, |to| {
            STANDSTILLS[to.index()].wrapping_add_signed(-step << 8)
        });
    }

    /// Pushes a move from `from` to each of `destinations`.
    #[inline(always)]
    pub(super) fn push_from(&mut self, from: Square, destinations: B) {
        self.push_batches::<4>(destinations, |to| Move::new(from, to, B::NONE).ends);
    }

    /// Writes whole batches, whose spare moves fall beyond the list: that costs less than
    /// mispredicting the end of a loop.
    #[inline(always)]
    fn push_batches<const BATCH: usize>(
        &mut self,
        mut destinations: B,
        ends: impl Fn(Square) -> u32,
    ) {
        let mut next = self.count;
        self.count += destinations.count() as usize;
        loop {
            for slot in &mut self.slots[next % MOST_QUIET_MOVES..][..BATCH] {
                slot.ends = ends(destinations.lowest());
                destinations = destinations.without_lowest();
            }
            if destinations.is_empty() {
                return;
            }
            next += BATCH;
        }
    }
}
