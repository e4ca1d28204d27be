//! A large zeroed array of atomic words, mapped straight from the operating system.
//!
//! Unlike a `Vec`, it costs nothing until it is touched, can use huge pages, and fails without aborting.

#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

pub struct Words(MmapRaw);

impl Words {
    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(bytes)?;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages for the hash table: {error}");
        }
        Ok(Self(map.into()))
    }

    #[inline(always)]
    pub fn get(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is private, page-aligned and lives as long as `self`. Any bits are a
        // valid word, and while it is shared it is reached only through these atomics.
        unsafe {
            std::slice::from_raw_parts(
                self.0.as_mut_ptr().cast(),
                self.0.len() / size_of::<AtomicU64>(),
            )
        }
    }

    pub fn clear(&mut self) {
        // SAFETY: the whole mapping is writable, and `&mut self` rules out every other access.
        unsafe { self.0.as_mut_ptr().write_bytes(0, self.0.len()) }
    }
}
