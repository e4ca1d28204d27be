//! A book as text: a header, and then a line for each position with its moves and their scores.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::graph::{BookMove, Graph, key};
use crate::game::{Game, Numbering};
use crate::header::{BadFile, Format};
use crate::rules::Variant;

const FORMAT: Format = Format {
    key: "damka-book",
    noun: "a book",
    version: 2,
};

/// Follows a score that a longer search has checked.
const CONFIRMED: char = '!';

#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub variant: String,
    /// For each search.
    pub nodes: u64,
    /// The name of the evaluation that searched.
    pub weights: String,
}

#[derive(Debug, thiserror::Error)]
pub enum BadBook {
    #[error(transparent)]
    File(#[from] BadFile),
    #[error("{0} is no {1} position")]
    Position(String, &'static str),
    #[error("a move that it gives for {0} is not legal")]
    Move(String),
}

/// A book to play from. Its lines are sorted and looked up where they lie, so a built-in one takes no time to load.
pub struct Book {
    pub variant: &'static Variant,
    lines: Cow<'static, [u8]>,
}

impl Book {
    /// Takes a file however it was edited or saved, but fails on a line that could never be played from.
    pub fn read(bytes: &[u8]) -> Result<Self, BadBook> {
        let (_, graph) = read_graph(bytes)?;
        Ok(Self {
            variant: graph.variant,
            lines: lines(&graph).into_bytes().into(),
        })
    }

    /// For a file exactly as [`write`] made it.
    pub fn as_written(bytes: &'static [u8]) -> Result<Self, BadFile> {
        let (_, variant, lines) = split(bytes)?;
        let lines = lines.into();
        Ok(Self { variant, lines })
    }

    /// How many plies of the game have been played, at the least. Some clients send no history.
    pub fn ply(&self, game: &Game) -> usize {
        let shortest = self.words(game).next().and_then(|word| word.parse().ok());
        shortest.unwrap_or(0).max(game.moves().len())
    }

    /// The best first. Only legal moves, and none for a position that the book lacks.
    pub fn entries(&self, game: &Game) -> Vec<BookMove> {
        let entry = |word| read_move(game, word).ok();
        self.words(game).filter_map(entry).collect()
    }

    /// What follows the position on its line, found by binary search.
    fn words(&self, game: &Game) -> impl Iterator<Item = &str> {
        let (key, mut rest) = (key(game), &*self.lines);
        let is_line_end = |&byte: &u8| byte == b'\n';
        let found = loop {
            if rest.is_empty() {
                break "";
            }
            let start = rest[..rest.len() / 2].iter().rposition(is_line_end);
            let (earlier, later) = rest.split_at(start.map_or(0, |end| end + 1));
            let line = later.split_inclusive(is_line_end).next().unwrap_or(later);
            let (position, words) = line.split_at(key.len().min(line.len()));
            match position.cmp(key.as_bytes()) {
                Ordering::Less => rest = &later[line.len()..],
                Ordering::Greater => rest = earlier,
                Ordering::Equal => break str::from_utf8(words).unwrap_or_default(),
            }
        };
        found.split_whitespace()
    }
}

fn split(bytes: &[u8]) -> Result<(Origin, &'static Variant, &[u8]), BadFile> {
    let (origin, lines) = FORMAT.split::<Origin>(bytes)?;
    let variant = Variant::named(&origin.variant).or(Err(BadFile::Damaged))?;
    Ok((origin, variant, lines))
}

/// Version 1 differs only in that it has no plies, and names positions by PDN FEN.
pub fn read_graph(bytes: &[u8]) -> Result<(Origin, Graph), BadBook> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let (origin, variant, lines) = split(text.as_bytes())?;
    let mut graph = Graph::new(variant);
    for line in String::from_utf8_lossy(lines).lines() {
        let mut words = line.split_whitespace().peekable();
        let Some(position) = words.next() else {
            continue;
        };
        let game = Game::from_fen(variant, position)
            .map_err(|_| BadBook::Position(position.to_owned(), variant.name))?;
        // The plies are counted again, since the lines may have been edited.
        words.next_if(|word| word.parse::<usize>().is_ok());
        for word in words {
            graph.add(&game, read_move(&game, word)?);
        }
    }
    Ok((origin, graph))
}

fn read_move(game: &Game, word: &str) -> Result<BookMove, BadBook> {
    let (text, score) = word.split_once('=').ok_or(BadFile::Damaged)?;
    let (score, is_confirmed) =
        (score.strip_suffix(CONFIRMED)).map_or((score, false), |score| (score, true));
    let score = score.parse::<i16>().or(Err(BadFile::Damaged))?.into();
    let played = (text.parse().ok())
        .and_then(|text| game.find(&text, Numbering::Official).ok())
        .ok_or_else(|| BadBook::Move(game.fen()))?;
    Ok(BookMove {
        played,
        score,
        is_confirmed,
    })
}

pub fn write(origin: &Origin, graph: &Graph) -> Vec<u8> {
    [FORMAT.line(origin), lines(graph).into_bytes()].concat()
}

fn lines(graph: &Graph) -> String {
    let (mut text, plies) = (String::new(), graph.plies());
    for (key, node) in graph.nodes() {
        text += key;
        if let Some(ply) = plies.get(key) {
            let _ = write!(text, " {ply}");
        }
        let legal = node.game.legal_moves();
        for edge in &node.edges {
            let played = node.game.pdn_move_among(edge.played, &legal);
            let _ = write!(text, " {played}={}", edge.score);
            if edge.is_confirmed && !graph.is_expanded(edge) {
                text.push(CONFIRMED);
            }
        }
        text += "\n";
    }
    text
}
