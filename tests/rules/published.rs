//! The perft counts and move lists in `tests/data`. The oracle must meet them too.

use std::time::Duration;

use crate::oracle::{Board, Variant};
use crate::support::process::{Process, damka, run};
use crate::support::{listed_moves, sorted, table};

const PERFT: &str = include_str!("../data/perft.tsv");
const MOVES: &str = include_str!("../data/moves.tsv");

/// The depths whose counts are within the ceiling.
fn depths(counts: &str, ceiling: u64) -> Vec<(usize, u64)> {
    let counts = counts.split(' ').map(|count| count.parse().unwrap());
    let depths: Vec<_> = (1..).zip(counts).filter(|pair| pair.1 <= ceiling).collect();
    assert!(!depths.is_empty());
    depths
}

fn move_list(cell: &str) -> Vec<String> {
    sorted(cell.split(' ').filter(|&word| word != "none"))
}

/// `DAMKA_PERFT_LEAVES=2000000000 cargo test --release perft_counts` goes deeper.
#[test]
fn perft_counts() {
    let ceiling = std::env::var("DAMKA_PERFT_LEAVES").map_or(1_000_000, |leaves| {
        leaves.parse().expect("DAMKA_PERFT_LEAVES is a number")
    });
    for row in table(PERFT) {
        let (variant, name) = (row["variant"], row["name"]);
        for (depth, expected) in depths(row["counts"], ceiling) {
            let depth = depth.to_string();
            let mut command = damka(&["perft", &depth, row["fen"], "--variant", variant]);
            let process = Process::start(&mut command).allow(Duration::from_micros(expected));
            let count = process.finish().count();
            assert_eq!(count, expected, "{variant} {name}, depth {depth}");
        }
    }
}

#[test]
fn move_lists_and_crowning() {
    for row in table(MOVES) {
        let (variant, name) = (row["variant"], row["name"]);
        let report = |moves: &str| {
            let position = ["moves", row["fen"], "--moves", moves];
            run(&[&position[..], &["--variant", variant, "--json"]].concat()).json()
        };
        let moves = sorted(listed_moves(&report(""), "hub"));
        assert_eq!(moves, move_list(row["moves"]), "{variant}: {name}");

        let movers_king = &row["fen"][..1];
        let kings = |moves: &str| {
            let report = report(moves);
            let (rows, _) = report["fen"].as_str().unwrap().split_once(' ').unwrap();
            rows.matches(movers_king).count()
        };
        let before = kings("");
        let crowning = sorted(moves.iter().filter(|each| kings(each) > before));
        assert_eq!(crowning, move_list(row["crowning"]), "{variant}: {name}");
    }
}

#[test]
fn the_oracle_counts_right() {
    for row in table(PERFT) {
        let board = Board::from_pdn_fen(Variant::named(row["variant"]), row["fen"]);
        for (depth, expected) in depths(row["counts"], 3_000) {
            assert_eq!(board.perft(depth), expected, "{row:?}, depth {depth}");
        }
    }
}

#[test]
fn the_oracle_lists_the_right_moves() {
    for row in table(MOVES) {
        let mut moves = Board::from_pdn_fen(Variant::named(row["variant"]), row["fen"]).moves();
        assert_eq!(sorted(moves.keys()), move_list(row["moves"]), "{row:?}");
        moves.retain(|_, each| each.crowns());
        assert_eq!(sorted(moves.keys()), move_list(row["crowning"]), "{row:?}");
    }
}
