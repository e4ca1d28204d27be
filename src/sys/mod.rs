//! All that differs between systems. `unix.rs` and `windows.rs` give the same names, and only the program needs them.

#![allow(unsafe_code)]

pub mod bounded;
pub mod cpu;
#[cfg_attr(npm, path = "fetched.rs")]
pub mod data;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(npm)]
pub mod host;
pub mod mapping;
#[cfg_attr(target_family = "wasm", path = "heap.rs")]
pub mod memory;
#[cfg(feature = "cli")]
mod presence;
#[cfg(feature = "cli")]
pub mod room;
#[cfg(feature = "cli")]
pub mod standard_output;
#[cfg(feature = "cli")]
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

#[cfg(npm)]
pub use host::{Instant, give_way, random_seed, wait_for_host};
#[cfg(feature = "cli")]
pub use presence::Moment;
#[cfg(feature = "cli")]
pub use system::{
    Group, HANGUP, allow_many_files, end_with_parent, from_c_text, has_exited, has_unread_output,
    library_path, quote_word, split_command, to_c_text, total_memory,
};
/// That of the standard library, which has none in a browser, or else `performance.now()`.
#[cfg(not(npm))]
pub use web_time::Instant;

/// Whether a thread can sleep until another wakes it.
pub const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Only the npm package has a host whose messages come in on the thread that searches.
#[cfg(not(npm))]
pub fn give_way() {}

/// Says whether there was a host to wait for.
#[cfg(not(npm))]
pub fn wait_for_host() -> bool {
    false
}

#[cfg(not(npm))]
pub fn random_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0)
}

/// Whether an environment variable turns something on.
pub fn switch(name: &str) -> Result<bool, String> {
    let value = std::env::var_os(name).unwrap_or_default();
    match value.to_string_lossy().trim().to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(format!("{name} must be 1 or 0, not '{}'", value.display())),
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Whether a program that is given only by name is looked for beside the caller, before the path.
pub const SEEKS_BESIDE_CALLER: bool = cfg!(windows);

/// The file that is run for this name, which on Windows may lack its `.exe`.
pub fn program_file(name: PathBuf) -> Option<PathBuf> {
    let mut suffixed = name.clone().into_os_string();
    suffixed.push(EXE_SUFFIX);
    [suffixed.into(), name]
        .into_iter()
        .find(|file| file.is_file())
}

/// For a path that no shell has seen, or that was inside quotes.
pub fn expand_home(path: &str) -> PathBuf {
    let rest = (path.strip_prefix('~')).and_then(|rest| rest.strip_prefix(std::path::is_separator));
    match (rest, std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// Has `clean_up` called when the library is unloaded, or else when the program ends.
#[cfg(feature = "cli")]
pub fn at_unload(clean_up: extern "C" fn()) {
    unsafe extern "C" {
        fn atexit(callback: extern "C" fn()) -> std::ffi::c_int;
    }
    // SAFETY: every C runtime has this function, and calls back while our code is still loaded.
    unsafe { atexit(clean_up) };
}
