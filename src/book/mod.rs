//! Opening books: the first moves, chosen at random among those that deep searches found about as good.

mod file;
mod graph;

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use rand::RngExt;
use rand::seq::IndexedRandom;

pub use file::Book;
#[cfg(feature = "cli")]
pub use file::{Origin, read_graph, write};
pub use graph::BookMove;
#[cfg(feature = "cli")]
pub use graph::{Edge, Graph, Node, key, next_choice, score_before};

use crate::game::Game;
use crate::rules::Variant;
use crate::sys::bounded::read_file;
use crate::sys::data::{Data, include_data};

pub const BOOK_PLIES: RangeInclusive<u32> = 0..=20;
/// In hundredths of a man.
pub const BOOK_MARGINS: RangeInclusive<u32> = 0..=100;

/// Some clients cannot read a parameter that has no value.
const NO_PATH: &str = "built-in";

macro_rules! built_in {
    ($($variant:literal),*) => {
        [$(($variant, include_data!(concat!("built/", $variant, ".book")), OnceLock::new())),*]
    };
}

static BUILT_IN: [(&str, &Data, OnceLock<Book>); 16] = built_in!(
    "international",
    "english",
    "russian",
    "brazilian",
    "italian",
    "pool",
    "spanish",
    "czech",
    "thai",
    "turkish",
    "canadian",
    "frisian",
    "frysk",
    "killer",
    "breakthrough",
    "losing"
);

pub fn data(variant: &Variant) -> Option<&'static Data> {
    let entry = BUILT_IN.iter().find(|entry| entry.0 == variant.name);
    entry.map(|entry| entry.1)
}

/// Which book is used, and how.
#[derive(Clone)]
pub struct Repertoire {
    /// If `None`, only a timed search uses the book, since depth and node limits should give the same move every time.
    pub is_on: Option<bool>,
    /// For so many plies of a game, a move may be `margin` worse than the best.
    pub varied_plies: u32,
    pub margin: u32,
    /// With its path.
    own: Option<(String, Arc<Book>)>,
}

impl Default for Repertoire {
    fn default() -> Self {
        Self {
            is_on: None,
            varied_plies: 6,
            margin: 2,
            own: None,
        }
    }
}

impl Repertoire {
    pub fn path(&self) -> &str {
        self.own.as_ref().map_or(NO_PATH, |(path, _)| path)
    }

    pub fn set_path(&mut self, path: &str) -> Result<(), String> {
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            let book = Book::read(&read_file(path)?)?;
            Ok((path.to_owned(), Arc::new(book)))
        };
        let is_own = !path.is_empty() && !path.eq_ignore_ascii_case(NO_PATH);
        let own = is_own.then(read).transpose();
        self.own = own.map_err(|cause| format!("cannot use the book {path}: {cause}"))?;
        Ok(())
    }

    pub fn own_variant(&self) -> Option<&'static Variant> {
        self.own.as_ref().map(|(_, book)| book.variant)
    }

    /// Fails if the user's book would go unused.
    pub fn check(&self, variant: &Variant) -> Result<(), String> {
        match &self.own {
            Some((path, book)) if book.variant != variant => Err(format!(
                "the book {path} is for {}, not {}",
                book.variant.name, variant.name
            )),
            _ => Ok(()),
        }
    }

    pub fn book(&self, variant: &Variant) -> Option<&Book> {
        let own = self.own.as_ref().map(|(_, book)| &**book);
        own.filter(|book| book.variant == variant).or_else(|| {
            let (_, bytes, book) = BUILT_IN.iter().find(|entry| entry.0 == variant.name)?;
            Some(book.get_or_init(|| Book::as_written(bytes).expect("a test has read it")))
        })
    }

    /// How much worse than the best a move may be, after so many plies of a game.
    pub fn margin_at(&self, ply: usize) -> u32 {
        if ply < self.varied_plies as usize {
            self.margin
        } else {
            0
        }
    }

    pub fn choose(
        &self,
        game: &Game,
        is_timed: bool,
        random: &mut impl RngExt,
    ) -> Option<BookMove> {
        let book = self
            .is_on
            .unwrap_or(is_timed)
            .then(|| self.book(game.variant()))??;
        let mut entries = book.entries(game);
        let margin = self.margin_at(book.ply(game));
        let best = entries.iter().map(|entry| entry.score).max()?;
        entries.retain(|entry| best.abs_diff(entry.score) <= margin);
        // Of equally good moves, those that the book goes on with have had more study.
        let goes_on = |entry: &BookMove| {
            let next = graph::next_choice(game.without_history().after(entry.played));
            next.is_some_and(|next| !book.entries(&next).is_empty())
        };
        if margin == 0 && entries.iter().any(goes_on) {
            entries.retain(goes_on);
        }
        entries.choose(random).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_books_are_exactly_as_written() {
        for (name, bytes, _) in &BUILT_IN {
            let (origin, graph) = file::read_graph(bytes).unwrap();
            assert_eq!(origin.variant, *name);
            assert!(file::write(&origin, &graph) == *bytes, "{name}");
        }
    }
}
