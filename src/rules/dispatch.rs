//! From a variant chosen at run time to code compiled for it and for this processor.

use std::marker::PhantomData;

use super::bits::Bits;
use super::catalogue::{CANADIAN, ENGLISH, FRISIAN, INTERNATIONAL, RUSSIAN, TURKISH};
use super::variant::{Compiled, Variant};
use crate::sys::cpu::{Cpu, Modern, Portable};

/// A variant and a processor, as a type. Where the variant is a constant, questions about it cost nothing.
pub trait Rules: Cpu {
    type Bits: Bits;

    fn variant(self) -> &'static Variant;
}

/// Work that is generic over the rules.
pub trait Job {
    type Output;

    fn run<R: Rules>(self, rules: R) -> Self::Output;
}

/// Each line that runs the job compiles it once more. So the portable path, which few need, has fewer copies.
pub fn dispatch<J: Job>(variant: &'static Variant, job: J) -> J::Output {
    let (narrow, wide) = (
        Shared::<u64>(variant, PhantomData),
        Shared::<u128>(variant, PhantomData),
    );
    // WebAssembly cannot choose its instructions at run time, so a second copy would only be more to download.
    #[cfg(not(target_family = "wasm"))]
    if let Some(cpu) = Modern::detect() {
        match variant.compiled {
            Compiled::International => return job.run(On(International, cpu)),
            Compiled::English => return job.run(On(English, cpu)),
            Compiled::Russian => return job.run(On(Russian, cpu)),
            Compiled::Frisian => return job.run(On(Frisian, cpu)),
            Compiled::Turkish => return job.run(On(Turkish, cpu)),
            Compiled::Canadian => return job.run(On(Canadian, cpu)),
            Compiled::Shared if variant.board.fits_u64() => return job.run(On(narrow, cpu)),
            // Each large board of the catalogue has its own copy.
            Compiled::Shared => {}
        }
    }
    match variant.compiled {
        // In a debug build these would only add to the time to compile.
        #[cfg(not(debug_assertions))]
        Compiled::International => job.run(On(International, Portable)),
        #[cfg(not(debug_assertions))]
        Compiled::English => job.run(On(English, Portable)),
        _ if variant.board.fits_u64() => job.run(On(narrow, Portable)),
        _ => job.run(On(wide, Portable)),
    }
}

#[derive(Clone, Copy)]
struct On<V, C>(V, C);

#[derive(Clone, Copy)]
struct Shared<B>(&'static Variant, PhantomData<B>);

impl<V: Copy + Send + Sync + 'static, C: Cpu> Cpu for On<V, C> {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.1.run(work)
    }

    #[inline(always)]
    fn modern(self) -> Option<Modern> {
        self.1.modern()
    }
}

/// Declares a type whose variant is a constant.
macro_rules! constant_variant {
    ($name:ident, $variant:ident, $bits:ty) => {
        #[derive(Clone, Copy)]
        struct $name;

        impl<C: Cpu> Rules for On<$name, C> {
            type Bits = $bits;

            #[inline(always)]
            fn variant(self) -> &'static Variant {
                &$variant
            }
        }
    };
}

constant_variant!(International, INTERNATIONAL, u64);
constant_variant!(English, ENGLISH, u64);
constant_variant!(Russian, RUSSIAN, u64);
constant_variant!(Frisian, FRISIAN, u64);
constant_variant!(Turkish, TURKISH, u128);
constant_variant!(Canadian, CANADIAN, u128);

impl<B: Bits, C: Cpu> Rules for On<Shared<B>, C> {
    type Bits = B;

    #[inline(always)]
    fn variant(self) -> &'static Variant {
        self.0.0
    }
}
