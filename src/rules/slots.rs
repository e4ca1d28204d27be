//! The memory of the move stack: three vectors of one length, so that one check of an index serves for all.

#![allow(unsafe_code)]

use std::ops::Range;

/// A slot is a tag, a set of destinations and a set of captured pieces. Each kind lies apart, so that a single
/// store can fill several slots.
#[derive(Default)]
pub struct Slots<T, B> {
    tags: Vec<T>,
    /// Like `captured`, never shorter than `tags`.
    destinations: Vec<B>,
    captured: Vec<B>,
}

impl<T: Copy + Default, B: Copy + Default> Slots<T, B> {
    /// Adds at least `more` slots.
    #[cold]
    #[inline(never)]
    pub fn grow(&mut self, more: usize) {
        let length = self.tags.len().saturating_mul(2).saturating_add(more);
        self.destinations.resize(length, B::default());
        self.captured.resize(length, B::default());
        self.tags.resize(length, T::default());
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> (&T, &B, &B) {
        let tag = &self.tags[index];
        // SAFETY: the index lies within `tags`, and the others are no shorter.
        unsafe {
            (
                tag,
                self.destinations.get_unchecked(index),
                self.captured.get_unchecked(index),
            )
        }
    }

    #[inline(always)]
    pub fn range(&self, range: Range<usize>) -> (&[T], &[B], &[B]) {
        let tags = &self.tags[range.clone()];
        // SAFETY: the range lies within `tags`, and the others are no shorter.
        unsafe {
            (
                tags,
                self.destinations.get_unchecked(range.clone()),
                self.captured.get_unchecked(range),
            )
        }
    }

    /// `N` slots from `first` on, which are added if need be.
    #[inline(always)]
    pub fn room<const N: usize>(&mut self, first: u32) -> (&mut [T; N], &mut [B; N], &mut [B; N]) {
        // The sum cannot wrap, even where a `usize` has 32 bits.
        let end = u64::from(first) + N as u64;
        if end > self.tags.len() as u64 {
            self.grow((first as usize).saturating_add(N));
        }
        // SAFETY: all three vectors now reach to `end`, and they are borrowed for as long as the result.
        unsafe {
            (
                &mut *self.tags.as_mut_ptr().add(first as usize).cast(),
                &mut *self.destinations.as_mut_ptr().add(first as usize).cast(),
                &mut *self.captured.as_mut_ptr().add(first as usize).cast(),
            )
        }
    }
}
