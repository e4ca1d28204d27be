//! The few vector operations of the network: in AVX2, NEON or WebAssembly SIMD, or as a loop with the same result.
//! All of them wrap or saturate on overflow, so that no weights can make them panic.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

use crate::sys::cpu::Cpu;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Shorts(pub [i16; 16]);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Ints(pub [i32; 8]);

/// Gives an operation for AVX2, for NEON, for WebAssembly, and lane by lane. The first two take whole vectors, and the third halves.
macro_rules! operation {
    (
        $(#[$about:meta])* $name:ident($input:ident) -> $output:ident,
        $avx2:expr, $neon:expr, $wasm:expr,
        |$left:ident, $right:ident, $lane:ident| $value:expr
    ) => {
        impl $input {
            $(#[$about])*
            #[inline(always)]
            pub fn $name(self, cpu: impl Cpu, other: Self) -> $output {
                if cpu.modern().is_some() || cfg!(target_feature = "simd128") {
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: the token proves AVX2, and all three types are any 256 bits.
                    return unsafe {
                        use std::arch::x86_64::*;
                        let register = std::mem::transmute::<Self, __m256i>;
                        let result = $avx2(register(self), register(other));
                        std::mem::transmute::<__m256i, $output>(result)
                    };
                    #[cfg(target_arch = "aarch64")]
                    return {
                        use neon::*;
                        bytemuck::cast($neon(bytemuck::cast(self), bytemuck::cast(other)))
                    };
                    #[cfg(target_feature = "simd128")]
                    return {
                        use std::arch::wasm32::*;
                        let halves = bytemuck::cast::<Self, [v128; 2]>;
                        let (left, right) = (halves(self), halves(other));
                        bytemuck::cast([$wasm(left[0], right[0]), $wasm(left[1], right[1])])
                    };
                }
                let ($left, $right, mut result) = (&self.0, &other.0, $output::default());
                for $lane in 0..result.0.len() {
                    result.0[$lane] = $value;
                }
                result
            }
        }
    };
}

operation!(
    plus(Shorts) -> Shorts,
    _mm256_add_epi16, by_halves!(vaddq_s16), i16x8_add,
    |a, b, i| a[i].wrapping_add(b[i])
);
operation!(
    saturating_plus(Shorts) -> Shorts,
    _mm256_adds_epi16, by_halves!(vqaddq_s16), i16x8_add_sat,
    |a, b, i| a[i].saturating_add(b[i])
);
operation!(
    max(Shorts) -> Shorts,
    _mm256_max_epi16, by_halves!(vmaxq_s16), i16x8_max,
    |a, b, i| a[i].max(b[i])
);
operation!(
    /// The rounded product with a number in 32,768ths. `self` must not be negative, where processors differ.
    times_fraction(Shorts) -> Shorts,
    _mm256_mulhrs_epi16, by_halves!(vqrdmulhq_s16), i16x8_q15mulr_sat,
    |a, b, i| ((i32::from(a[i]) * i32::from(b[i]) + (1 << 14)) >> 15) as i16
);
operation!(
    /// The products of the lanes, with each two neighbours added.
    madd(Shorts) -> Ints,
    _mm256_madd_epi16, madd, i32x4_dot_i16x8,
    |a, b, i| {
        let product = |i: usize| i32::from(a[i]) * i32::from(b[i]);
        product(2 * i).wrapping_add(product(2 * i + 1))
    }
);
operation!(
    plus(Ints) -> Ints,
    _mm256_add_epi32, by_halves!(vaddq_s32), i32x4_add,
    |a, b, i| a[i].wrapping_add(b[i])
);
operation!(
    max(Ints) -> Ints,
    _mm256_max_epi32, by_halves!(vmaxq_s32), i32x4_max,
    |a, b, i| a[i].max(b[i])
);
operation!(
    mul(Ints) -> Ints,
    _mm256_mullo_epi32, by_halves!(vmulq_s32), i32x4_mul,
    |a, b, i| a[i].wrapping_mul(b[i])
);
operation!(
    /// By 0 to 31 bits, which must be the same in every lane.
    shifted_down(Ints) -> Ints,
    _mm256_srav_epi32,
    by_halves!(|a, b| vshlq_s32(a, vnegq_s32(b))),
    |a, b| i32x4_shr(a, u32x4_extract_lane::<0>(b)),
    |a, b, i| a[i] >> b[i]
);

#[cfg(target_arch = "aarch64")]
mod neon {
    pub use std::arch::aarch64::*;
    use std::arch::asm;

    macro_rules! by_halves {
        ($instruction:expr) => {
            // SAFETY: every ARM processor of 64 bits has NEON.
            |a: [_; 2], b: [_; 2]| unsafe { [$instruction(a[0], b[0]), $instruction(a[1], b[1])] }
        };
    }
    pub(super) use by_halves;

    /// NEON cannot add neighbouring products, but it can multiply into a sum. So even lanes are parted from odd ones first.
    #[inline(always)]
    pub fn madd(a: [int16x8_t; 2], b: [int16x8_t; 2]) -> [int32x4_t; 2] {
        let ((a_even, a_odd), (b_even, b_odd)) = (unzip(a), unzip(b));
        // SAFETY: every ARM processor of 64 bits has NEON.
        unsafe {
            let low = vmull_s16(vget_low_s16(a_even), vget_low_s16(b_even));
            [
                vmlal_s16(low, vget_low_s16(a_odd), vget_low_s16(b_odd)),
                vmlal_high_s16(vmull_high_s16(a_even, b_even), a_odd, b_odd),
            ]
        }
    }

    /// Given the intrinsics, the compiler loads half registers, and the hidden layer takes a fifth more instructions.
    #[inline(always)]
    fn unzip([low, high]: [int16x8_t; 2]) -> (int16x8_t, int16x8_t) {
        let (even, odd);
        // SAFETY: these only move lanes between the named registers.
        unsafe {
            asm!(
                "uzp1 {even:v}.8h, {low:v}.8h, {high:v}.8h",
                "uzp2 {odd:v}.8h, {low:v}.8h, {high:v}.8h",
                even = out(vreg) even,
                odd = lateout(vreg) odd,
                low = in(vreg) low,
                high = in(vreg) high,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        (even, odd)
    }
}

impl Shorts {
    #[inline(always)]
    pub fn saturating_doubled(mut self, cpu: impl Cpu, times: u32) -> Self {
        for _ in 0..times {
            self = self.saturating_plus(cpu, self);
        }
        self
    }

    /// Lanes `2 * pair` and the next, eight times over.
    #[inline(always)]
    pub fn repeated_pair(&self, pair: usize) -> Self {
        // SAFETY: both types are any 256 bits, and each `i32` covers two neighbouring lanes.
        unsafe {
            let pairs = std::mem::transmute::<&Self, &Ints>(self);
            std::mem::transmute::<Ints, Self>(Ints([pairs.0[pair]; 8]))
        }
    }
}

impl Ints {
    #[inline(always)]
    pub fn sum(self) -> i32 {
        self.0.iter().fold(0, |sum, &lane| sum.wrapping_add(lane))
    }
}
