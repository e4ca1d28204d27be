//! What a fresh install knows of endings, with no table on the disk.

use std::fs;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::Value;

use crate::Tables;
use crate::support::daemon::Daemon;
use crate::support::table;

/// Each variant that has endings, with its squares and how many of them make a row.
pub const BOARDS: [(&str, usize, usize); 15] = [
    ("international", 50, 5),
    ("english", 32, 4),
    ("russian", 32, 4),
    ("brazilian", 32, 4),
    ("italian", 32, 4),
    ("pool", 32, 4),
    ("spanish", 32, 4),
    ("czech", 32, 4),
    ("thai", 32, 4),
    ("turkish", 64, 8),
    ("canadian", 72, 6),
    ("frisian", 50, 5),
    ("frysk", 50, 5),
    ("killer", 50, 5),
    ("losing", 50, 5),
];

/// A win is long if it takes so many plies.
const LONG: usize = 15;
/// Each gives 200 random positions. In international draughts fewer than one in a thousand is a long win.
const SEEDS: u64 = 20_000;

/// How many endings of each kind are played in each variant, and at how many nodes. `DAMKA_ENDINGS=1000` is the full check.
fn endings() -> (usize, u32) {
    std::env::var("DAMKA_ENDINGS").map_or((4, 2000), |count| (count.parse().unwrap(), 20_000))
}

/// What `tables probe` says of so many random positions of four pieces. Black has no more pieces than White.
fn probed(tables: &Tables, (squares, row): (usize, usize), count: usize, seed: u64) -> Vec<Value> {
    let mut random = Random::seed_from_u64(seed);
    let mut numbers: Vec<_> = (1..=squares).collect();
    let mut position = || {
        numbers.shuffle(&mut random);
        let whites = random.random_range(2..=3);
        let mut piece = |&square: &usize| {
            let is_man = square > row && square <= squares - row && random.random_bool(0.4);
            format!("{}{square}", if is_man { "" } else { "K" })
        };
        let pieces: Vec<_> = numbers[..4].iter().map(&mut piece).collect();
        let (white, black) = pieces.split_at(whites);
        format!("W:W{}:B{}\n", white.join(","), black.join(","))
    };
    let list = tables.folder.path().join(".positions");
    fs::write(&list, (0..count).map(|_| position()).collect::<String>()).unwrap();
    let mut command = crate::damka(&[
        "tables",
        "probe",
        "-",
        "--json",
        "--variant",
        tables.variant,
    ]);
    command.env("DAMKA_TABLES", tables.folder.path());
    let output = command
        .stdin(fs::File::open(list).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let lines = String::from_utf8(output.stdout).unwrap();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Both sides have the tables, so the defence is the best. Returns the result and the moves.
pub fn play_out(daemon: &mut Daemon, fen: &str, nodes: u32) -> (String, String) {
    play_at_odds(daemon, fen, [nodes; 2])
}

/// The same, with the nodes of the side to move and of the other.
fn play_at_odds(daemon: &mut Daemon, fen: &str, mut nodes: [u32; 2]) -> (String, String) {
    let mut moves = String::new();
    loop {
        daemon.set_position(fen, &moves);
        match &daemon.status()["result"] {
            "playing" => {
                moves += &format!(" {}", daemon.think(&format!("nodes={}", nodes[0])).best())
            }
            result => return (result.to_owned(), moves),
        }
        nodes.reverse();
    }
}

/// Random positions with this value under the counts, in which White has a choice of quiet moves.
fn endings_of(tables: &Tables, board: (usize, usize), value: &str) -> impl Iterator<Item = String> {
    let is_wanted = move |report: &Value| {
        let moves = report["moves"].as_array().unwrap();
        report["result_with_counts"] == value
            && moves.len() > 2
            && !moves[0]["hub"].as_str().unwrap().contains('x')
    };
    let reports = (0..SEEDS).flat_map(move |seed| probed(tables, board, 200, seed));
    (reports.filter(is_wanted)).map(|report| report["fen"].as_str().unwrap().to_owned())
}

/// Each has a thread, since a game spends much of its time waiting for the engine. `DAMKA_ENDINGS_IN` names
/// a single variant, so that the full check can be run in parts.
fn in_every_variant(check: impl Fn(&Tables, (usize, usize)) + Sync) {
    let mut boards = BOARDS.to_vec();
    if let Ok(only) = std::env::var("DAMKA_ENDINGS_IN") {
        boards.retain(|board| board.0 == only);
        assert!(!boards.is_empty(), "{only} has no endings");
    }
    std::thread::scope(|scope| {
        for (variant, squares, row) in boards {
            let check = &check;
            scope.spawn(move || check(&Tables::empty(variant), (squares, row)));
        }
    });
}

/// The tables alone choose the defence that holds out longest against the counts, so that side needs no nodes.
#[test]
fn long_wins_that_the_counts_allow_are_won() {
    let (count, nodes) = endings();
    in_every_variant(|tables, board| {
        let (variant, mut daemon) = (tables.variant, tables.daemon());
        let mut is_long = |fen: &str, nodes| {
            let (result, moves) = play_at_odds(&mut daemon, fen, [nodes, 1]);
            assert_eq!(result, "white", "{variant} {fen}{moves}");
            moves.split_whitespace().count() >= LONG
        };
        // Most wins are short, which a game without search shows at little cost.
        let wins = endings_of(tables, board, "win");
        let long = wins.filter(|fen| is_long(fen, 1) && is_long(fen, nodes));
        assert_eq!(long.take(count).count(), count, "{variant}");
        println!("{variant}: {count} long wins won");
    });
}

/// White has the tables too, and so would punish any slip.
#[test]
fn draws_are_held() {
    let (count, nodes) = endings();
    in_every_variant(|tables, board| {
        let (variant, mut daemon) = (tables.variant, tables.daemon());
        let draws: Vec<_> = endings_of(tables, board, "draw").take(count).collect();
        assert_eq!(draws.len(), count, "{variant}");
        for fen in draws {
            let (result, moves) = play_at_odds(&mut daemon, &fen, [1, nodes]);
            assert_eq!(result, "draw", "{variant} {fen}{moves}");
        }
        println!("{variant}: {count} draws held");
    });
}

#[test]
fn they_agree_with_tables_that_are_built() {
    let (built, empty) = (Tables::built("russian", 4), Tables::empty("russian"));
    let [built, empty] = [built, empty].map(|tables| probed(&tables, (32, 4), 2000, 1));
    assert_eq!(empty.len(), 2000);
    for (built, found) in built.iter().zip(&empty) {
        for key in ["result", "result_with_counts"] {
            assert_eq!(found[key], built[key], "{found}");
        }
    }
}

#[test]
fn published_positions_have_their_values() {
    let mut rows = table(include_str!("../data/endgame-positions.tsv"));
    rows.retain(|row| row["pieces"].parse().unwrap_or(9) <= 4);
    assert!(!rows.is_empty());
    for row in rows {
        let found = Tables::empty(row["variant"]).probe(row["fen"]);
        assert_eq!(found["result"], row["result"], "{row:?}");
    }
}

/// The values are those of a separate brute-force solver. Without the limit, it finds the published win in
/// 39 plies for the first position (damforum.nl, "Frisian draughts endgame").
#[test]
fn the_frisian_limit_on_king_moves_is_known() {
    let tables = Tables::empty("frisian");
    assert_eq!(tables.probe("W:WK46,28:BK43")["result"], "draw");
    assert_eq!(tables.probe("W:WK34,27:BK1")["plies"], 39);
}

#[test]
fn three_kings_beat_one_that_is_off_the_long_diagonal() {
    for variant in ["russian", "brazilian"] {
        let mut daemon = Daemon::playing(variant);
        let (result, moves) = play_out(&mut daemon, "W:WKa1,Kc1,Ke1:BKh2", 2000);
        assert_eq!(result, "white", "{variant}{moves}");
    }
}
