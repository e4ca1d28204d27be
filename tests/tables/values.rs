//! What the tables say, against figures computed elsewhere.

use crate::Tables;
use crate::support::daemon::Daemon;
use crate::support::table;

const COUNTS: &str = include_str!("../data/endgame-counts.tsv");
const POSITIONS: &str = include_str!("../data/endgame-positions.tsv");

/// `DAMKA_TABLE_PIECES=5 cargo test --release --test tables` covers every row.
fn pieces() -> u32 {
    std::env::var("DAMKA_TABLE_PIECES").map_or(3, |pieces| pieces.parse().unwrap())
}

#[test]
fn wins_draws_and_losses_are_counted_as_elsewhere() {
    for (variant, pieces) in [
        ("english", 4),
        ("international", pieces().min(4)),
        ("killer", pieces().min(4)),
    ] {
        let census = Tables::built(variant, pieces).verify();
        let mut rows = table(COUNTS);
        rows.retain(|row| row["variant"] == variant);
        rows.retain(|row| row["mover"].len() + row["other"].len() <= pieces as usize);
        assert_eq!(census.len(), rows.len(), "{variant}");
        for row in rows {
            let found = (census.iter())
                .find(|line| line["mover"] == row["mover"] && line["other"] == row["other"])
                .unwrap();
            for key in ["positions", "wins", "draws", "losses", "longest_win"] {
                assert_eq!(found[key].to_string(), row[key], "{key} of {row:?}");
            }
        }
    }
}

#[test]
fn published_positions_have_their_values() {
    for (variant, pieces) in [("international", pieces()), ("killer", pieces().min(4))] {
        let tables = Tables::built(variant, pieces);
        let mut rows = table(POSITIONS);
        rows.retain(|row| {
            row["variant"] == variant && row["pieces"].parse().unwrap_or(9) <= pieces
        });
        assert!(!rows.is_empty());
        for row in rows {
            let found = tables.probe(row["fen"]);
            assert_eq!(found["result"], row["result"], "{row:?}");
            if let Ok(plies) = row["plies"].parse::<u64>() {
                assert_eq!(found["plies"], plies, "{row:?}");
                assert_eq!(found["moves"][0]["plies"], plies, "{row:?}");
            }
        }
    }
}

#[test]
fn every_variant_builds_and_verifies() {
    let (_, parameters) = Daemon::start().handshake();
    let variants = parameters[0]["values"].to_owned().leak();
    assert_eq!(variants.split(' ').count(), 16);
    for variant in variants.split(' ') {
        assert!(!Tables::built(variant, 3).verify().is_empty(), "{variant}");
    }
}

#[test]
fn a_win_that_a_move_count_spoils_is_told_apart() {
    let tables = Tables::built("english", 3);
    let with_quiet_plies = |plies: u32| {
        let process = tables.start("tables probe --json -");
        process.write(format!("WW2/4/4/1B2/4/4/4/4 W {plies} 1 -\n"));
        let found = process.finish().json();
        assert_eq!(
            (&found["result"], &found["plies"]),
            (&"win".into(), &33.into())
        );
        found["result_with_counts"].clone()
    };
    assert_eq!(with_quiet_plies(0), "win");
    assert_eq!(with_quiet_plies(70), "draw");
}

#[test]
fn a_position_beyond_the_tables_is_explained() {
    let tables = Tables::empty("international");
    let message = tables.run("tables probe W:W31,32,33:B4,5").failure(1);
    assert!(message.contains("damka tables build"), "{message}");
    assert!(message.contains("has 5 pieces"), "{message}");
}

#[test]
fn a_first_king_has_won_whoever_is_to_move() {
    let tables = Tables::built("breakthrough", 2);
    assert_eq!(tables.probe("W:WK1:B20")["result"], "win");
    assert_eq!(tables.probe("B:WK1:B20")["result"], "loss");
}
