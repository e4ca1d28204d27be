//! Two sets of squares in one vector register, on x86-64.
//!
//! Only listing moves gains by that. A branch waits for the test for a capture, and in a vector register its answer comes later.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

/// For each set: itself, itself without its lowest square, that without its lowest, and so on. `N` must be even.
#[inline(always)]
pub fn dwindling<const N: usize>(sets: [u64; 2]) -> [[u64; N]; 2] {
    let mut sets: __m128i = cast(sets);
    let mut series = [[0; N]; 2];
    let [first, second] = &mut series;
    let pairs = first
        .as_chunks_mut::<2>()
        .0
        .iter_mut()
        .zip(second.as_chunks_mut::<2>().0);
    for (first, second) in pairs {
        // SAFETY: every x86-64 processor has SSE2.
        unsafe {
            let next = _mm_and_si128(sets, _mm_add_epi64(sets, cast([-1_i64; 2])));
            *first = cast(_mm_unpacklo_epi64(sets, next));
            *second = cast(_mm_unpackhi_epi64(sets, next));
            sets = _mm_and_si128(next, _mm_add_epi64(next, cast([-1_i64; 2])));
        }
    }
    series
}
