//! Everything that can be set on an engine. Every command and front end sets one up through this.

use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::skill::{FULL_SKILL, SKILLS};
use crate::book::Repertoire;
use crate::eval::Evaluation;
use crate::rules::Variant;
use crate::tablebase::{MOST_PIECES, Tablebases};

/// Hub's `tt-size`: the transposition table takes 2^n times 16 bytes.
/// With addresses of 32 bits, as in WebAssembly, no block of memory can reach 2 GB.
pub const TABLE_SIZES: RangeInclusive<u32> = 16..=if usize::BITS > 32 { 30 } else { 26 };
pub const DEFAULT_TABLE_SIZE: u32 = 22;
pub const THREADS: RangeInclusive<u32> = 1..=256;
/// Hub's `bb-size`: the most pieces for which tablebases are used.
pub const TABLEBASE_PIECES: RangeInclusive<u32> = 0..=MOST_PIECES;

/// Who chooses the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Player {
    /// The search.
    Search,
    /// A rule of thumb that likes captures and crownings, and looks only at the reply.
    Greedy,
    /// Chance.
    Random,
}

impl Player {
    pub(crate) const ALL: [Self; 3] = [Self::Search, Self::Greedy, Self::Random];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Greedy => "greedy",
            Self::Random => "random",
        }
    }
}

/// Why options cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// A number is too small or too large.
    #[error("{name} must be from {} to {}, not {value}", range.start(), range.end())]
    OutOfRange {
        /// What the number is for.
        name: &'static str,
        /// What it may be.
        range: RangeInclusive<u32>,
        /// What it was.
        value: u32,
    },
    /// The system did not give the memory.
    #[error("cannot allocate {what}: {cause}")]
    Memory {
        /// What it was needed for.
        what: String,
        /// The system's answer.
        cause: io::Error,
    },
    /// A file is missing, damaged, or for another variant. The text names it and says which.
    #[error("{0}")]
    File(String),
}

/// The settings of an [`Engine`](crate::Engine). The default is full strength on one thread.
///
/// Numbers are checked when an engine is given them.
///
/// ```
/// use damka::{Engine, Options};
///
/// let mut engine = Engine::new(Options::default().with_threads(2).with_skill(5))?;
///
/// let error = engine.set_options(engine.options().clone().with_skill(11)).unwrap_err();
/// assert_eq!(error.to_string(), "the skill must be from 0 to 10, not 11");
/// # Ok::<(), damka::OptionsError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) table_size: u32,
    pub(crate) threads: u32,
    pub(crate) player: Player,
    pub(crate) skill: u32,
    pub(crate) seed: u32,
    pub(crate) evaluation: Evaluation,
    pub(crate) book: Repertoire,
    pub(crate) tablebases: Option<Arc<Tablebases>>,
    pub(crate) tablebase_pieces: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            table_size: DEFAULT_TABLE_SIZE,
            threads: 1,
            player: Player::Search,
            skill: FULL_SKILL,
            seed: 0,
            evaluation: Evaluation::default(),
            book: Repertoire::default(),
            tablebases: None,
            tablebase_pieces: MOST_PIECES,
        }
    }
}

impl Options {
    /// The transposition table takes 2^`size` times 16 bytes: from 16 (1 MiB) to 30. The default is 22 (64 MiB).
    pub fn with_table_size(mut self, size: u32) -> Self {
        self.table_size = size;
        self
    }

    /// How many threads search, from 1 to 256. No more than four are started for each core.
    pub fn with_threads(mut self, threads: u32) -> Self {
        self.threads = threads;
        self
    }

    /// Replaces the search with a much weaker player.
    pub fn with_player(mut self, player: Player) -> Self {
        self.player = player;
        self
    }

    /// From 0, a beginner, to 10, full strength. Analysis is always at full strength.
    pub fn with_skill(mut self, skill: u32) -> Self {
        self.skill = skill;
        self
    }

    /// Makes the choices of the book and of weaker play repeatable. With 0, the default, they differ each time.
    pub fn with_seed(mut self, seed: u32) -> Self {
        self.seed = seed;
        self
    }

    /// What evaluates positions: `built-in`, `none` for hand-written terms, or the path of a file that
    /// `damka train fit` has made. It is read now.
    pub fn with_weights(self, weights: &str) -> Result<Self, OptionsError> {
        Ok(self.with_evaluation(weights.parse().map_err(OptionsError::File)?))
    }

    pub(crate) fn with_evaluation(mut self, evaluation: Evaluation) -> Self {
        self.evaluation = evaluation;
        self
    }

    /// Whether to play from the opening book. By default only a search against time does, since other
    /// limits are expected to give the same move every time.
    pub fn with_book(mut self, is_on: bool) -> Self {
        self.book.is_on = Some(is_on);
        self
    }

    /// Which opening book: `built-in`, or the path of a file that `damka train book` has made. It is read now.
    pub fn with_book_path(mut self, path: &str) -> Result<Self, OptionsError> {
        self.book.set_path(path).map_err(OptionsError::File)?;
        Ok(self)
    }

    /// For the first `plies` of a game, a book move may be worse than the best by [`Options::with_book_margin`].
    /// The default is 6.
    pub fn with_book_plies(mut self, plies: u32) -> Self {
        self.book.varied_plies = plies;
        self
    }

    /// In hundredths of a man. The default is 2.
    pub fn with_book_margin(mut self, margin: u32) -> Self {
        self.book.margin = margin;
        self
    }

    /// The tablebases that the search probes, if not only the built-in ones. Any number of engines can share them in an [`Arc`].
    pub fn with_tablebases(mut self, tablebases: impl Into<Arc<Tablebases>>) -> Self {
        self.tablebases = Some(tablebases.into());
        self
    }

    /// Probes only positions of at most so many pieces, and none with 0. By default all that the tablebases hold.
    pub fn with_tablebase_pieces(mut self, pieces: u32) -> Self {
        self.tablebase_pieces = pieces.min(MOST_PIECES);
        self
    }

    pub(super) fn check_numbers(&self) -> Result<(), OptionsError> {
        for (name, value, range) in [
            ("the table size", self.table_size, TABLE_SIZES),
            ("the number of threads", self.threads, THREADS),
            ("the skill", self.skill, SKILLS),
        ] {
            if !range.contains(&value) {
                return Err(OptionsError::OutOfRange { name, range, value });
            }
        }
        Ok(())
    }

    /// Fails if the user's weights or book would go unused in this variant.
    pub(crate) fn check_files(&self, variant: &Variant) -> Result<(), OptionsError> {
        self.evaluation.check(variant).map_err(OptionsError::File)?;
        if self.book.is_on != Some(false) {
            self.book.check(variant).map_err(OptionsError::File)?;
        }
        Ok(())
    }

    /// Whether scores that were stored under `other` still hold.
    pub(super) fn scores_like(&self, other: &Self) -> bool {
        let tablebases = |options: &Self| options.tablebases.as_ref().map(Arc::as_ptr);
        self.evaluation.is_same(&other.evaluation)
            && tablebases(self) == tablebases(other)
            && self.tablebase_pieces == other.tablebase_pieces
    }
}
