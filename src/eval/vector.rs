//! The few vector operations of the network: in AVX2, NEON or WebAssembly SIMD, or as a loop with the same result.
//! All of them wrap or saturate on overflow, so that no weights can make them panic.

#![allow(unsafe_code)]

use std::array::from_fn;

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
    _mm256_madd_epi16,
    by_halves!(|a, b| vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b))),
    i32x4_dot_i16x8,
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

    /// Adds the products of eight weights with one input. Given the intrinsics, the compiler would load half registers.
    #[inline(always)]
    pub fn add_products([low, high]: &mut [int32x4_t; 2], weights: int16x8_t, input: i16) {
        // SAFETY: every ARM processor of 64 bits has NEON, and these change only the named registers.
        unsafe {
            asm!(
                "smlal {low:v}.4s, {weights:v}.4h, {input:v}.4h",
                "smlal2 {high:v}.4s, {weights:v}.8h, {input:v}.8h",
                low = inout(vreg) *low,
                high = inout(vreg) *high,
                weights = in(vreg) weights,
                input = in(vreg) vdupq_n_s16(input),
                options(pure, nomem, nostack, preserves_flags),
            );
        }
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

    /// The weights of two inputs for eight sums, as [`Ints::plus_products`] takes them. NEON multiplies a whole
    /// register into sums, while the others add neighbouring products.
    pub fn for_two_inputs(first: &[i16], second: &[i16]) -> Self {
        Self(from_fn(|lane| {
            if cfg!(target_arch = "aarch64") {
                [first, second][lane / 8][lane % 8]
            } else {
                [first, second][lane % 2][lane / 2]
            }
        }))
    }
}

impl Ints {
    /// Adds the weighted lanes `2 * pair` and `2 * pair + 1` of `inputs`.
    #[cfg(not(target_arch = "aarch64"))]
    #[inline(always)]
    pub fn plus_products(
        self,
        cpu: impl Cpu,
        weights: Shorts,
        inputs: &Shorts,
        pair: usize,
    ) -> Self {
        // SAFETY: both types are any 256 bits, and each `i32` covers two neighbouring lanes.
        let repeated = unsafe {
            let pairs = std::mem::transmute::<&Shorts, &Self>(inputs);
            std::mem::transmute::<Self, Shorts>(Self([pairs.0[pair]; 8]))
        };
        self.plus(cpu, repeated.madd(cpu, weights))
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    pub fn plus_products(
        mut self,
        cpu: impl Cpu,
        weights: Shorts,
        inputs: &Shorts,
        pair: usize,
    ) -> Self {
        for half in 0..2 {
            let (weights, input) = (
                weights.0.as_chunks::<8>().0[half],
                inputs.0[2 * pair + half],
            );
            if cpu.modern().is_some() {
                let mut sums = bytemuck::cast(self);
                neon::add_products(&mut sums, bytemuck::cast(weights), input);
                self = bytemuck::cast(sums);
            } else {
                for (sum, weight) in self.0.iter_mut().zip(weights) {
                    *sum = sum.wrapping_add(i32::from(weight) * i32::from(input));
                }
            }
        }
        self
    }

    #[inline(always)]
    pub fn sum(self) -> i32 {
        self.0.iter().fold(0, |sum, &lane| sum.wrapping_add(lane))
    }
}
