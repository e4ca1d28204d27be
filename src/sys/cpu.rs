//! Run-time choice between portable code and code for x86-64-v3 (POPCNT, BMI, AVX2) or for NEON.
//!
//! A function gets the fast instructions only while it is inlined into [`Cpu::run`]. So every
//! recursive function on the hot path wraps its body in `run`, and whatever it calls is
//! `#[inline(always)]`.

#![allow(unsafe_code)]

use std::sync::LazyLock;

/// What `DAMKA_CPU` and `bench` call the path of [`Modern`].
const MODERN_NAME: &str = if cfg!(target_arch = "aarch64") {
    "neon"
} else {
    "x86-64-v3"
};

/// Proof that the processor has some set of instructions.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `work`, which must be an `#[inline(always)]` closure, compiled for those instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn modern(self) -> Option<Modern>;
}

/// Any processor of the target architecture.
#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // A profiled build would otherwise take the recursive functions for tiny ones, and copy them into each
        // other until they took ten times as long to compile. WebAssembly has no such build.
        #[cfg_attr(not(target_family = "wasm"), inline(never))]
        #[cfg_attr(target_family = "wasm", inline(always))]
        fn as_function<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        as_function(work)
    }

    #[inline(always)]
    fn modern(self) -> Option<Modern> {
        None
    }
}

/// A processor with the x86-64-v3 instructions, or with NEON. Only [`Modern::detect`] makes one.
#[derive(Clone, Copy)]
pub struct Modern(());

impl Modern {
    /// `DAMKA_CPU=portable` turns detection off, so that both paths can be compared on one machine.
    pub fn detect() -> Option<Self> {
        static FOUND: LazyLock<bool> = LazyLock::new(|| uses_modern() == Ok(true));
        FOUND.then_some(Self(()))
    }
}

/// Fails if `DAMKA_CPU` asks for a code path that cannot be had.
pub fn uses_modern() -> Result<bool, String> {
    let name = std::env::var_os("DAMKA_CPU").unwrap_or_default();
    let (is_able, shown) = (has_modern_instructions(), name.display());
    match name.to_string_lossy().trim().to_lowercase().as_str() {
        "" => Ok(is_able),
        "portable" => Ok(false),
        "modern" | MODERN_NAME if is_able => Ok(true),
        "modern" | "x86-64-v3" | "neon" => {
            Err(format!("DAMKA_CPU is {shown}, which this processor is not"))
        }
        _ => Err(format!(
            "DAMKA_CPU must be portable or {MODERN_NAME}, not '{shown}'"
        )),
    }
}

#[cfg(target_arch = "x86_64")]
fn has_modern_instructions() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("avx2")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_modern_instructions() -> bool {
    cfg!(target_arch = "aarch64")
}

impl Cpu for Modern {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg_attr(
            target_arch = "x86_64",
            target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")
        )]
        #[inline]
        unsafe fn with_instructions<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only after `detect` has found each of these features.
        unsafe { with_instructions(work) }
    }

    #[inline(always)]
    fn modern(self) -> Option<Modern> {
        Some(self)
    }
}

/// The code path in use, for people comparing speeds.
pub fn path_name() -> &'static str {
    if Modern::detect().is_some() {
        MODERN_NAME
    } else {
        "portable"
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither reads nor writes. Its intrinsic is not stable yet.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) std::ptr::from_ref(item),
            options(readonly, nostack, preserves_flags),
        );
    }
    // WebAssembly has no prefetch, but the processor runs on past a load that nothing depends on.
    #[cfg(npm)]
    if size_of::<T>() > 0 {
        let first_byte = std::ptr::from_ref(item).cast::<std::mem::MaybeUninit<u8>>();
        // SAFETY: the byte lies within `item`, and there is no other thread to write it.
        unsafe { first_byte.read_volatile() };
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
