//! Sets of squares, as the bits of a `u64` or a `u128`.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

use bytemuck::Pod;

use super::board::STEPS;

/// The index of a bit. See [`super::board`] for where each lies on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub u8);

impl Square {
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    #[inline(always)]
    pub fn offset(self, step: Step) -> Self {
        Self((i32::from(self.0) + step) as u8)
    }

    /// The square that a short jump from `self` to `landing` passes over.
    #[inline(always)]
    pub fn midway(self, landing: Self) -> Self {
        Self(((u32::from(self.0) + u32::from(landing.0)) / 2) as u8)
    }

    /// The square that a short jump from `self` over `victim` lands on.
    #[inline(always)]
    pub fn over(self, victim: Self) -> Self {
        Self(victim.0.wrapping_mul(2).wrapping_sub(self.0))
    }
}

/// What one step in some direction adds to a square's index.
pub type Step = i32;

const LONGEST_STEP: usize = 13;

/// The place of a step in [`STEPS`].
#[inline(always)]
fn direction(step: Step) -> usize {
    const DIRECTIONS: [u8; 32] = {
        let (mut directions, mut direction) = ([0; 32], 0);
        while direction < STEPS.len() {
            directions[STEPS[direction] as usize % 32] = direction as u8;
            direction += 1;
        }
        directions
    };
    usize::from(DIRECTIONS[step as usize % 32]) % STEPS.len()
}

/// Marks a branch as the rarer one, so that the compiler keeps it a branch and spends no registers on it.
#[cold]
#[inline(always)]
pub fn seldom() {}

/// A set of squares.
pub(crate) trait Bits:
    Pod
    + Eq
    + Debug
    + Default
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WIDTH: u32;
    const NONE: Self;
    const ALL: Self;

    fn narrow(squares: u128) -> Self;
    fn widen(self) -> u128;
    fn of(square: Square) -> Self;
    /// The bit one step from `square`, or none if that falls off the word.
    fn beside(square: Square, step: Step) -> Self;
    fn count(self) -> u32;
    fn lowest(self) -> Square;
    fn without_lowest(self) -> Self;
    /// Like [`Bits::shifted`] but without a branch on the sign; bits wrap round the word.
    fn rotated(self, step: Step) -> Self;
    /// Every bit beyond `from` in one direction, across the whole word.
    fn line(from: Square, step: Step) -> Self;
    /// The first bit of that line that is not in `empty`. A line that falls off the word gives bit 0,
    /// which has nothing behind it.
    fn blocker(from: Square, step: Step, empty: Self) -> Self;
    /// The squares of `empty` that a flying king on `from` reaches in one direction.
    fn ray(from: Square, step: Step, empty: Self) -> Self;
    /// The rays by a positive `step` and by its opposite, for less than the cost of both.
    fn rays(from: Square, step: Step, empty: Self) -> Self;
    /// Whether [`Bits::blocker`] would find one of `pieces`, for less than its cost.
    fn meets(from: Square, step: Step, empty: Self, pieces: Self) -> bool;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    /// Every square or none, for choosing without a branch.
    #[inline(always)]
    fn all_if(condition: bool) -> Self {
        if condition { Self::ALL } else { Self::NONE }
    }

    #[inline(always)]
    fn shifted(self, step: Step) -> Self {
        if step > 0 {
            self << step.unsigned_abs()
        } else {
            self >> step.unsigned_abs()
        }
    }

    /// `self`, and what it reaches by sliding over `empty` as far as a king can before a jump:
    /// seven squares on the boards that fit a `u64`, more on the others.
    #[inline(always)]
    fn slid(mut self, step: Step, empty: Self) -> Self {
        self |= empty & self.shifted(step);
        let two_empty = empty & empty.shifted(step);
        self |= two_empty & self.shifted(2 * step);
        let four_empty = two_empty & two_empty.shifted(2 * step);
        self |= four_empty & self.shifted(4 * step);
        if Self::WIDTH > 64 {
            self |= four_empty & self.shifted(4 * step);
        }
        self
    }

    #[inline(always)]
    fn squares(self) -> Squares<Self> {
        Squares(self)
    }
}

/// The squares of a set, in ascending order.
pub struct Squares<B>(B);

impl<B: Bits> Iterator for Squares<B> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(square)
    }
}

macro_rules! implement_bits {
    ($word:ty) => {
        impl Bits for $word {
            const WIDTH: u32 = <$word>::BITS;
            const NONE: Self = 0;
            const ALL: Self = !0;

            #[inline(always)]
            fn narrow(squares: u128) -> Self {
                squares as Self
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self as u128
            }

            #[inline(always)]
            fn of(square: Square) -> Self {
                // Shifting two words takes several instructions.
                if Self::WIDTH > 64 {
                    Self::beside(square, 0)
                } else {
                    1 << square.0
                }
            }

            /// Looked up, because a load can be part of the instruction that uses it.
            #[inline(always)]
            fn beside(square: Square, step: Step) -> Self {
                static BITS: [$word; 256 + 2 * LONGEST_STEP] = {
                    let mut bits = [0; 256 + 2 * LONGEST_STEP];
                    let mut bit = 0;
                    while bit < <$word>::BITS as usize {
                        bits[LONGEST_STEP + bit] = 1 << bit;
                        bit += 1;
                    }
                    bits
                };
                BITS[square.index() + LONGEST_STEP.wrapping_add_signed(step as isize)]
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> Square {
                Square(self.trailing_zeros() as u8)
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn rotated(self, step: Step) -> Self {
                self.rotate_left(step as u32)
            }

            #[inline(always)]
            fn line(from: Square, step: Step) -> Self {
                /// By direction and square.
                static LINES: [[$word; <$word>::BITS as usize]; STEPS.len()] = {
                    let mut lines = [[0; <$word>::BITS as usize]; STEPS.len()];
                    let mut entry = 0;
                    while entry < lines.len() * lines[0].len() {
                        let (direction, from) = (entry / lines[0].len(), entry % lines[0].len());
                        let mut bit = from as Step + STEPS[direction];
                        while 0 <= bit && bit < <$word>::BITS as Step {
                            lines[direction][from] |= 1 << bit;
                            bit += STEPS[direction];
                        }
                        entry += 1;
                    }
                    lines
                };
                LINES[direction(step)][from.index() % Self::WIDTH as usize]
            }

            #[inline(always)]
            fn blocker(from: Square, step: Step, empty: Self) -> Self {
                let blockers = Self::line(from, step) & !empty;
                if step > 0 {
                    blockers & blockers.wrapping_neg()
                } else {
                    Self::of(Square((blockers | 1).ilog2() as u8))
                }
            }

            /// The first bit off the board ends the ray, as a piece would.
            #[inline(always)]
            fn ray(from: Square, step: Step, empty: Self) -> Self {
                let line = Self::line(from, step);
                let blockers = line & !empty;
                if step > 0 {
                    line & empty & blockers.wrapping_sub(1)
                } else {
                    line & empty & Self::blocker(from, step, empty).wrapping_neg()
                }
            }

            /// Subtracting the lower blocker borrows from the upper one, which sets every bit between them.
            #[inline(always)]
            fn rays(from: Square, step: Step, empty: Self) -> Self {
                let (rising, falling) = (Self::line(from, step), Self::line(from, -step));
                let between = (rising & !empty).wrapping_sub(Self::blocker(from, -step, empty));
                between & (rising | falling) & empty
            }

            #[inline(always)]
            fn meets(from: Square, step: Step, empty: Self, pieces: Self) -> bool {
                let blockers = Self::line(from, step) & !empty;
                if step > 0 {
                    blockers & blockers.wrapping_neg() & pieces != 0
                } else {
                    // The highest bit is more than all the others together.
                    (blockers & pieces) << 1 > blockers
                }
            }
        }
    };
}

implement_bits!(u64);
implement_bits!(u128);
