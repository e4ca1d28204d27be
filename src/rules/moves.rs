//! A move.

use super::bits::{Bits, Square};

/// Routes with the same ends and the same captured pieces are one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(unnameable_types, reason = "users know it as `game::Move`")]
pub struct Move<B> {
    pub(crate) captured: B,
    from: Square,
    to: Square,
}

#[allow(private_bounds, reason = "none of these methods is public")]
impl<B: Bits> Move<B> {
    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square, captured: B) -> Self {
        Self { captured, from, to }
    }

    #[inline(always)]
    pub(crate) fn from(self) -> Square {
        self.from
    }

    #[inline(always)]
    pub(crate) fn to(self) -> Square {
        self.to
    }

    #[inline(always)]
    pub(crate) fn is_capture(self) -> bool {
        self.captured.any()
    }

    /// The same move in a word of another width.
    #[inline(always)]
    pub(crate) fn resized<W: Bits>(self) -> Move<W> {
        Move {
            captured: W::narrow(self.captured.widen()),
            from: self.from,
            to: self.to,
        }
    }
}

impl Move<u128> {
    /// How many pieces it takes.
    pub fn pieces_taken(self) -> u32 {
        self.captured.count()
    }
}
