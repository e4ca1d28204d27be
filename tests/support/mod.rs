//! What the whole-program tests share: running the binary, talking to the daemon, and the tables
//! under `tests/data`.

#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod daemon;
pub mod process;

use std::collections::HashMap;

/// The rows of a tab-separated table, by column name. Lines that start with `#` are comments.
pub fn table(text: &str) -> Vec<HashMap<&str, &str>> {
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let columns = lines.next().expect("a header").split('\t');
    let rows: Vec<_> = lines
        .map(|line| columns.clone().zip(line.split('\t')).collect())
        .collect();
    assert!(!rows.is_empty());
    rows
}

/// Moves in an order of their own, for comparing lists.
pub fn sorted<T: ToString>(moves: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut moves: Vec<_> = moves.into_iter().map(|item| item.to_string()).collect();
    moves.sort();
    moves
}

/// One notation (`pdn` or `hub`) of each move that `damka moves --json` lists.
pub fn listed_moves<'a>(report: &'a serde_json::Value, notation: &str) -> Vec<&'a str> {
    let moves = report["moves"].as_array().expect("a list of moves");
    moves
        .iter()
        .map(|entry| entry[notation].as_str().expect("a move"))
        .collect()
}
