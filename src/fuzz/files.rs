//! Fuzz targets for the files that damka stores. Checksums are off under the fuzzer, or few inputs would get past them.

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Target, sample};
use crate::arena::Summary;
use crate::arena::store::Merger;
use crate::book::Book;
use crate::eval::Network;
use crate::eval::weights::Weights;
use crate::game::Game;
use crate::learn::{Games, Labeller};
use crate::rules::{Variant, legal_moves};
use crate::sys::cpu::{Modern, Portable};
use crate::tablebase::{Inspection, Tablebases};

pub const TARGETS: [Target; 5] = [
    Target {
        name: "journal",
        check: journal,
        seeds: || vec![sample("journal-1.jsonl")],
    },
    Target {
        name: "weights",
        check: weights,
        seeds: || vec![sample("english-1.weights"), sample("english-2.weights")],
    },
    Target {
        name: "book",
        check: book,
        seeds: || vec![sample("english-1.book"), sample("english-2.book")],
    },
    Target {
        name: "games",
        check: games,
        seeds: || vec![sample("english-1.games")],
    },
    Target {
        name: "table",
        check: table,
        seeds: || table_names().map(|name| table_sample(&name)).collect(),
    },
];

/// The folder lasts as long as its handle.
fn saved(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().expect("a temporary folder");
    let path = folder.path().join(name);
    fs::write(&path, bytes).expect("room for the file");
    (folder, path)
}

fn journal(bytes: &[u8]) -> Option<()> {
    let (folder, path) = saved("journal.jsonl", bytes);
    let (merger, out) = (Merger::read(&[path]).ok()?, folder.path().join("merged"));
    let (standings, _) = merger.count(merger.sprt(), Some(&out)).ok()?;
    let summary = Summary {
        setups: Vec::from_iter(merger.setups()),
        standings: &standings,
        complete: merger.is_played_out(),
        games_file: None,
    };
    black_box((summary.to_string(), summary.json()));
    let again = Merger::read(&[out]).expect("its own journal reads");
    let (recounted, _) = again.count(merger.sprt(), None).expect("and counts");
    assert_eq!(recounted.games, standings.games);
    Some(())
}

fn weights(bytes: &[u8]) -> Option<()> {
    let weights = Weights::read(bytes).ok()?;
    let (network, mut game) = (Network::new(&weights), Game::start(weights.variant));
    while game.moves().len() < 100
        && let Some(played) = game.legal_moves().pop()
    {
        game.play(played);
        let score = network.evaluate(Portable, game.variant(), game.position());
        if let Some(cpu) = Modern::detect() {
            assert_eq!(
                network.evaluate(cpu, game.variant(), game.position()),
                score
            );
        }
        let chances = network.curve.chances(score, 0.5);
        assert!((chances.win + chances.draw + chances.loss - 1.0).abs() < 1e-9);
    }
    Some(())
}

fn book(bytes: &[u8]) -> Option<()> {
    let book = Book::read(bytes).ok()?;
    let start = Game::start(book.variant);
    for entry in book.entries(&start) {
        assert!(start.legal_moves().contains(&entry.played));
        assert!(book.ply(&start.after(entry.played)) <= 1);
    }
    Some(())
}

fn games(bytes: &[u8]) -> Option<()> {
    let (_folder, path) = saved("games", bytes);
    let games = Games::read(&path).ok()?;
    let variant = Variant::named(&games.origin.variant).ok()?;
    let labeller = Labeller::new(variant, &games, 0.7);
    for number in 0..games.count() {
        labeller.label(&games.episode(number), |position, target| {
            assert!((-0.001..=1.001).contains(&target.expected));
            assert!(!legal_moves(variant, position)[0].is_capture());
        });
    }
    Some(())
}

fn table_names() -> impl Iterator<Item = String> {
    let with_extensions = |material| ["wdl", "dtc", "dtm"].map(|it| format!("{material}.{it}"));
    ["K-K", "K-m", "m-K", "m-m"]
        .into_iter()
        .flat_map(with_extensions)
}

fn table_sample(name: &str) -> Vec<u8> {
    sample(format!("tables-1/international/{name}"))
}

/// The input names one of the sample tablebase files, and replaces its contents.
fn table(bytes: &[u8]) -> Option<()> {
    let names_it = |name: &String| bytes.windows(name.len()).any(|it| it == name.as_bytes());
    let replaced = table_names().find(names_it)?;
    let (folder, variant) = (TempDir::new().ok()?, Variant::international());
    let tablebase = folder.path().join(variant.name);
    fs::create_dir(&tablebase).expect("room for the folder");
    for name in table_names() {
        let own = (name == replaced).then(|| bytes.to_vec());
        fs::write(
            tablebase.join(&name),
            own.unwrap_or_else(|| table_sample(&name)),
        )
        .expect("room");
    }
    let tablebases = Tablebases::new(folder.path().to_owned(), |_| ());
    for fen in [
        "W:WK46:BK5",
        "W:WK50:B6",
        "B:WK1:B40",
        "W:W45:B6",
        "B:W28:B17",
    ] {
        let game = Game::set_up(variant, &fen.parse().ok()?).ok()?;
        let judged = (tablebases.of(variant)).probe_moves(game.position(), game.counts());
        assert_eq!(judged.len(), game.legal_moves().len());
    }
    let mut inspection = Inspection::new(folder.path(), variant);
    for name in inspection.ready.clone() {
        inspection.verify(name, u64::MAX).ok()?;
    }
    inspection.bad_files.is_empty().then_some(())
}
