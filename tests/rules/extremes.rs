//! Positions that no game reaches, but that anyone can set up.

use crate::oracle::{Board, Variant};
use crate::support::daemon::Daemon;
use crate::support::{sorted, table};

#[test]
fn the_most_moves_and_the_longest_captures_are_listed_and_searched() {
    for row in table(include_str!("../data/extremes.tsv")) {
        let (variant, fen) = (row["variant"], row["fen"]);
        let expected = Board::from_pdn_fen(Variant::named(variant), fen).moves();
        assert_eq!(expected.len().to_string(), row["moves"], "{fen}");
        if let Ok(longest) = row["longest"].parse() {
            let taken = expected.values().map(|it| it.taken.len());
            assert_eq!(taken.max(), Some(longest), "{fen}");
        }

        let mut daemon = Daemon::playing(variant);
        daemon.set("threads", "2");
        daemon.set_position(fen, "");
        assert_eq!(daemon.legal(), sorted(expected.keys()), "{fen}");
        let search = daemon.analyse("nodes=20000");
        assert!(expected.contains_key(search.best()), "{fen}");
    }
}

#[test]
fn boards_full_of_kings_are_searched() {
    for (variant, own, enemy) in [
        ("international", 31..=50, 1..=20),
        ("frisian", 31..=50, 1..=20),
        ("english", 21..=32, 1..=12),
        ("russian", 21..=32, 1..=12),
        ("canadian", 43..=72, 1..=30),
    ] {
        let [own, enemy] = [own, enemy].map(|it| Vec::from_iter(it.map(|it| format!("K{it}"))));
        let mut daemon = Daemon::playing(variant);
        daemon.set_position(&format!("W:W{}:B{}", own.join(","), enemy.join(",")), "");
        let (legal, search) = (daemon.legal(), daemon.analyse("nodes=100000"));
        assert!(legal.iter().any(|it| it == search.best()), "{variant}");
    }
}
