//! damka's built-in weights for the boards of more than 50 squares.
//! They have crates of their own because a crate may hold only 10 MB.

#[cfg(not(npm))]
use std::include_bytes as weights;
// The npm package fetches weights when it needs them, so there the file's name stands for its contents.
#[cfg(npm)]
use {std::concat as weights, str as Contents};

#[cfg(not(npm))]
type Contents = [u8];

/// Each variant and its file.
pub static WEIGHTS: [(&str, &Contents); 2] = [
    ("turkish", weights!("turkish.weights")),
    ("canadian", weights!("canadian.weights")),
];
