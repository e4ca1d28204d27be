//! damka's built-in weights for the boards of 32 squares.
//! They have crates of their own because a crate may hold only 10 MB.

#[cfg(not(npm))]
use std::include_bytes as weights;
// The npm package fetches weights when it needs them, so there the file's name stands for its contents.
#[cfg(npm)]
use {std::concat as weights, str as Contents};

#[cfg(not(npm))]
type Contents = [u8];

/// Each file, with the variants that it serves. The first of them is the one that it was trained on.
pub static WEIGHTS: [(&[&str], &Contents); 7] = [
    (&["english"], weights!("english.weights")),
    (&["russian", "pool"], weights!("russian.weights")),
    (&["brazilian"], weights!("brazilian.weights")),
    (&["italian"], weights!("italian.weights")),
    (&["spanish"], weights!("spanish.weights")),
    (&["czech"], weights!("czech.weights")),
    (&["thai"], weights!("thai.weights")),
];
