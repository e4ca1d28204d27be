//! The stack on which lists of moves are built.

use std::ops::Range;

use super::bits::{Bits, Square, Step};
use super::moves::Move;
use super::slots::Slots;

/// At most four quiet moves end on each of at most 72 squares. A power of two makes indexing cheap.
const MOST_QUIET_MOVES: usize = 512;
/// Quiet moves are written in batches, whose spare moves fall beyond the list: that costs less than mispredicting
/// the end of a loop. On a 10x10 board a king reaches at most nine squares above it, and nine below.
const LARGEST_BATCH: usize = 10;
const ROOM: usize = MOST_QUIET_MOVES + 2 * LARGEST_BATCH;
/// The tags that one vector store fills.
const WIDE_STORE: usize = 8;

/// How a move's origin follows from its destination. A whole batch of quiet moves has one tag.
///
/// The first byte is the origin, and the second is [`CAPTURE`], [`FROM_SQUARE`] or [`BY_STEP`]. That one is also a mask:
/// what it keeps of the destination is added to the origin.
#[derive(Clone, Copy, Default)]
struct Tag(u16);

const CAPTURE: u8 = 0;
const FROM_SQUARE: u8 = 0x80;
const BY_STEP: u8 = 0xff;

impl Tag {
    #[inline(always)]
    fn new(origin: u8, kind: u8) -> Self {
        Self(u16::from_ne_bytes([origin, kind]))
    }

    #[inline(always)]
    fn by_step(step: Step) -> Self {
        Self::new(-step as u8, BY_STEP)
    }

    /// The move ends on the lowest square of `destination`. So within a batch, each set is the one before less a bit.
    /// Only a capture has written `captured`.
    #[inline(always)]
    fn read<B: Bits>(&self, destination: &B, captured: &B) -> Move<B> {
        // Two loads of a byte cost less than taking the word apart.
        let [origin, kind]: &[u8; 2] = bytemuck::cast_ref(&self.0);
        let to = destination.lowest();
        let captured = if *kind == CAPTURE { *captured } else { B::NONE };
        Move::new(Square(origin.wrapping_add(to.0 & kind)), to, captured)
    }
}

/// The move lists of the nodes on a path, end to end.
///
/// Captures have no useful upper bound, so the stack can grow; no position from a real game makes it.
#[derive(Default)]
pub struct MoveStack<B> {
    slots: Slots<Tag, B>,
    top: u32,
}

impl<B: Bits> MoveStack<B> {
    pub fn with_capacity(moves: usize) -> Self {
        let mut stack = Self::default();
        stack.slots.grow(moves + ROOM);
        stack
    }

    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top as usize
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Move<B> {
        let (tag, destination, captured) = self.slots.get(index);
        tag.read(destination, captured)
    }

    #[inline(always)]
    pub fn list(&self, list: Range<usize>) -> impl ExactSizeIterator<Item = Move<B>> {
        let (tags, destinations, captured) = self.slots.range(list);
        tags.iter().zip(destinations.iter().zip(captured)).map(
            #[inline(always)]
            |(tag, (destination, captured))| tag.read(destination, captured),
        )
    }

    /// Drops the moves from `top` on.
    #[inline(always)]
    pub fn truncate(&mut self, top: usize) {
        self.top = top as u32;
    }

    /// It ends on the lowest square of `to`.
    #[inline(always)]
    pub(super) fn push_capture(&mut self, from: Square, to: B, taken: B) {
        let top = self.top;
        let ([tag], [destination], [captured]) = self.slots.room(top);
        (*tag, *destination, *captured) = (Tag::new(from.0, CAPTURE), to, taken);
        self.top = top + 1;
    }

    /// Pushes all quiet moves of one position, after a single check for room.
    #[inline(always)]
    pub(super) fn push_quiet(&mut self, fill: impl FnOnce(&mut QuietMoves<B>)) {
        let top = self.top;
        let (tags, sets, _) = self.slots.room(top);
        let mut moves = QuietMoves {
            tags,
            sets,
            count: 0,
        };
        fill(&mut moves);
        self.top = top + moves.count as u32;
    }
}

/// The room above the top of the stack, and how many moves have been written there.
pub(super) struct QuietMoves<'a, B> {
    tags: &'a mut [Tag; ROOM],
    sets: &'a mut [B; ROOM],
    count: usize,
}

impl<B: Bits> QuietMoves<'_, B> {
    /// Pushes a move by `step` to each of `destinations`.
    #[inline(always)]
    pub fn push_steps(&mut self, step: Step, destinations: B) {
        self.push_batches::<6>(Tag::by_step(step), destinations);
    }

    /// [`QuietMoves::push_steps`] twice.
    #[inline(always)]
    pub fn push_two_steps(&mut self, steps: [Step; 2], destinations: [B; 2]) {
        let tags = [Tag::by_step(steps[0]), Tag::by_step(steps[1])];
        if !self.push_side_by_side::<8>(tags, destinations) {
            self.push_steps(steps[0], destinations[0]);
            self.push_steps(steps[1], destinations[1]);
        }
    }

    /// Pushes a move from `from` to each of `destinations`, of which there are usually few.
    #[inline(always)]
    pub fn push_from(&mut self, from: Square, destinations: B) {
        self.push_batches::<4>(Tag::new(from.0, FROM_SQUARE), destinations);
    }

    /// The same, where there are usually many.
    #[inline(always)]
    pub fn push_many_from(&mut self, from: Square, destinations: B) {
        let (tag, beyond) = (Tag::new(from.0, FROM_SQUARE), B::ALL << from.0.into());
        let halves = [destinations & !beyond, destinations & beyond];
        if !self.push_side_by_side::<LARGEST_BATCH>([tag; 2], halves) {
            self.push_batches::<8>(tag, destinations);
        }
    }

    #[inline(always)]
    fn push_batches<const MOVES: usize>(&mut self, tag: Tag, mut destinations: B) {
        let mut next = self.count;
        self.count += destinations.count() as usize;
        loop {
            let first = next % MOST_QUIET_MOVES;
            self.tags[first..][..WIDE_STORE.max(MOVES)].fill(tag);
            for set in &mut self.sets[first..][..MOVES] {
                *set = destinations;
                destinations = destinations.without_lowest();
            }
            next += MOVES;
            if next >= self.count {
                return;
            }
        }
    }

    /// Pushes two batches of quiet moves for the cost of one, if they fit a vector register, and says so.
    #[inline(always)]
    fn push_side_by_side<const MOVES: usize>(
        &mut self,
        tags: [Tag; 2],
        destinations: [B; 2],
    ) -> bool {
        #[cfg(target_arch = "x86_64")]
        if B::WIDTH == 64 {
            let counts = [
                destinations[0].count() as usize,
                destinations[1].count() as usize,
            ];
            if counts[0] > MOVES || counts[1] > MOVES {
                super::bits::seldom();
                return false;
            }
            let series = super::lanes::dwindling::<MOVES>(bytemuck::cast(destinations));
            let mut first = self.count % MOST_QUIET_MOVES;
            for lane in 0..2 {
                self.tags[first..][..MOVES].fill(tags[lane]);
                self.sets[first..][..MOVES].copy_from_slice(bytemuck::cast_slice(&series[lane]));
                first += counts[lane];
                self.count += counts[lane];
            }
            return true;
        }
        let _ = (tags, destinations);
        false
    }
}
