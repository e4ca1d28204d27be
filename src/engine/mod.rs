//! What every front end calls. Nothing here is generic: the choice of compiled search is made inside.

mod baseline;
mod bench;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub use crate::eval::Evaluation;
pub use crate::search::{
    Clock, Control, GREATEST_DEPTH, Limits, Line, Purpose, Report, Request, distance, is_decided,
};
pub use bench::{BENCH_DEPTH, bench_games};

use crate::endgame::{Endgames, MOST_PIECES};
use crate::game::Game;
use crate::rules::{Job, Rules, Variant, dispatch};
use crate::search::{Endings, History, Table, answer_with, search};

/// Hub's `tt-size`: the table takes 2^n times 16 bytes.
pub const TABLE_SIZES: RangeInclusive<u32> = 16..=30;
pub const DEFAULT_TABLE_SIZE: u32 = 22;
pub const THREADS: RangeInclusive<u32> = 1..=256;
pub const SEEDS: RangeInclusive<u32> = 0..=i32::MAX as u32;
/// Hub's `bb-size`: the most pieces for which endgame tables are used.
pub const ENDGAME_PIECES: RangeInclusive<u32> = 0..=MOST_PIECES;
pub const LINES: RangeInclusive<u32> = 1..=256;

#[derive(Debug, thiserror::Error)]
#[error("cannot allocate a hash table of {megabytes} MB: {cause}")]
pub struct AllocationError {
    megabytes: u64,
    cause: io::Error,
}

/// Who chooses the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Search,
    Greedy,
    Random,
}

impl Player {
    pub const ALL: [Self; 3] = [Self::Search, Self::Greedy, Self::Random];

    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Greedy => "greedy",
            Self::Random => "random",
        }
    }
}

/// A searcher, with what it has learned from earlier searches.
pub struct Engine {
    pub player: Player,
    /// Zero makes every game different.
    seed: u32,
    random: Xoshiro256PlusPlus,
    evaluation: Evaluation,
    table: Table,
    table_size: u32,
    /// One for each thread.
    histories: Vec<History>,
    /// The rules under which the table was filled.
    variant: Option<&'static Variant>,
    /// None until it is handed some.
    endgames: Option<Arc<Endgames>>,
    endgame_pieces: u32,
}

impl Engine {
    /// `table_size` must be in [`TABLE_SIZES`].
    pub fn new(table_size: u32) -> Result<Self, AllocationError> {
        Ok(Self {
            player: Player::Search,
            seed: 0,
            random: seeded(0),
            evaluation: Evaluation::default(),
            table: allocate(table_size)?,
            table_size,
            histories: vec![History::default()],
            variant: None,
            endgames: None,
            endgame_pieces: MOST_PIECES,
        })
    }

    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }

    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.evaluation = evaluation;
        self.forget_if_used();
    }

    /// Unpacks the variant's weights, which its first search would otherwise do on the clock.
    pub fn prepare(&self, variant: &Variant) {
        self.evaluation.network(variant);
    }

    pub fn table_size(&self) -> u32 {
        self.table_size
    }

    /// On failure the old table stays.
    pub fn set_table_size(&mut self, size: u32) -> Result<(), AllocationError> {
        if size != self.table_size {
            (self.table, self.table_size) = (allocate(size)?, size);
        }
        Ok(())
    }

    pub fn threads(&self) -> u32 {
        self.histories.len() as u32
    }

    pub fn set_threads(&mut self, threads: u32) {
        self.histories
            .resize_with(threads.max(1) as usize, History::default);
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn set_seed(&mut self, seed: u32) {
        (self.seed, self.random) = (seed, seeded(seed));
    }

    pub fn endgames(&self) -> Option<&Endgames> {
        self.endgames.as_deref()
    }

    pub fn set_endgames(&mut self, endgames: Arc<Endgames>) {
        self.endgames = Some(endgames);
        self.forget_if_used();
    }

    pub fn endgame_pieces(&self) -> u32 {
        self.endgame_pieces
    }

    pub fn set_endgame_pieces(&mut self, pieces: u32) {
        let pieces = pieces.min(*ENDGAME_PIECES.end());
        if std::mem::replace(&mut self.endgame_pieces, pieces) != pieces {
            self.forget_if_used();
        }
    }

    /// Clearing a table that no search has touched would only cost time and memory.
    fn forget_if_used(&mut self) {
        if self.variant.take().is_some() {
            self.forget();
        }
    }

    /// Afterwards it searches exactly as a new engine would.
    pub fn forget(&mut self) {
        self.table.clear();
        self.random = seeded(self.seed);
        self.histories.fill_with(History::default);
    }

    /// Calls `report` after each iteration and returns the last report, or nothing if there is no move.
    pub fn search(&mut self, request: &Request, report: &mut dyn FnMut(&Report)) -> Option<Report> {
        struct Search<'a>(&'a mut Engine, &'a Request<'a>, &'a mut dyn FnMut(&Report));

        impl Job for Search<'_> {
            type Output = Option<Report>;

            fn run<R: Rules>(self, rules: R) -> Self::Output {
                let endings = self.0.endgames.as_ref().map(|endgames| {
                    Endings::new(endgames.shelf(self.1.game.variant()), self.0.endgame_pieces)
                });
                search(
                    rules,
                    self.1,
                    &self.0.evaluation,
                    &mut self.0.table,
                    &mut self.0.histories,
                    endings.unwrap_or_default(),
                    self.2,
                )
            }
        }

        let variant = request.game.variant();
        if self
            .variant
            .replace(variant)
            .is_some_and(|earlier| earlier != variant)
        {
            self.forget();
        }
        let chosen = match self.player {
            Player::Search => return dispatch(variant, Search(self, request, report)),
            Player::Greedy => baseline::greedy(request.game)?,
            Player::Random => baseline::random(request.game, &mut self.random)?,
        };
        Some(answer_with(chosen, request, report))
    }

    /// The best line at a fixed depth, for callers that need no progress and no control.
    pub fn search_to_depth(&mut self, game: &Game, depth: u32) -> Option<Report> {
        let limits = Limits {
            depth: Some(depth),
            ..Limits::default()
        };
        self.search(
            &Request {
                game,
                limits,
                purpose: Purpose::Analyse,
                lines: 1,
                control: &Control::default(),
            },
            &mut |_| (),
        )
    }
}

fn seeded(seed: u32) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(if seed == 0 {
        RandomState::new().hash_one(seed)
    } else {
        seed.into()
    })
}

fn allocate(size: u32) -> Result<Table, AllocationError> {
    let bytes = 16_u64 << size;
    let table = usize::try_from(bytes)
        .map_err(io::Error::other)
        .and_then(Table::new);
    table.map_err(|cause| AllocationError {
        megabytes: bytes >> 20,
        cause,
    })
}
