//! The positions from which games start: made from a seed, balloted, or read from a file.

mod ballots;
mod generator;
mod judge;
mod list;

use std::collections::{HashSet, VecDeque};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::game::Game;
use crate::rules::Variant;
use generator::{Balance, Generator};
use list::ListError;

/// An endless supply, the same for the same seed.
pub struct Openings {
    source: Source,
    /// Looked at, but not dealt yet.
    ahead: VecDeque<Game>,
    /// What 0.1.0 dealt under this name and seed, if that differs.
    original: Option<Box<Self>>,
}

enum Source {
    Generated(Box<Generator>),
    Listed { games: Vec<Game>, dealt: usize },
}

impl Openings {
    fn new(source: Source) -> Self {
        Self {
            source,
            ahead: VecDeque::new(),
            original: None,
        }
    }

    /// Distinct, roughly level positions, a few random moves from the start.
    pub fn generated(variant: &'static Variant, seed: u64) -> Self {
        Self::endless(variant, Balance::Level, seed)
    }

    /// Distinct positions with equal material in which one side stands clearly better.
    pub fn unbalanced(variant: &'static Variant, seed: u64) -> Self {
        let original = Self::endless(variant, Balance::Unbalanced, seed);
        match Generator::with_learned_judge(variant, seed) {
            Some(generator) => Self {
                original: Some(Box::new(original)),
                ..Self::new(Source::Generated(Box::new(generator)))
            },
            None => original,
        }
    }

    /// Says whether a resumed match played this set's opening in `round`. If the first round that is checked fits only
    /// the set that 0.1.0 dealt, that set takes over, so that the match keeps the openings that it began with.
    pub fn go_on_with(&mut self, round: usize, was_played: impl Fn(&Game) -> bool) -> bool {
        let original = self.original.take();
        if was_played(self.peek(round)) {
            return true;
        }
        original.is_some_and(|original| {
            *self = *original;
            was_played(self.peek(round))
        })
    }

    fn endless(variant: &'static Variant, balance: Balance, seed: u64) -> Self {
        Self::new(Source::Generated(Box::new(Generator::new(
            variant, balance, seed,
        ))))
    }

    /// Only English draughts has ballots of two and three moves.
    pub fn two_move(variant: &'static Variant, seed: u64) -> Option<Self> {
        has_ballots(variant).then(|| Self::dealt(ballots::two_move(variant), Some(seed)))
    }

    pub fn three_move(variant: &'static Variant, seed: u64) -> Option<Self> {
        has_ballots(variant).then(|| Self::dealt(ballots::three_move(variant), Some(seed)))
    }

    /// English and Italian draughts have these.
    pub fn eleven_man(variant: &'static Variant, seed: u64) -> Option<Self> {
        (has_ballots(variant) || variant.name == "italian")
            .then(|| Self::dealt(ballots::eleven_man(variant), Some(seed)))
    }

    /// From a list or a PDN file, shuffled. A position that comes twice is kept once.
    pub fn listed(
        variant: &'static Variant,
        file: &[u8],
        most_plies: Option<usize>,
        seed: u64,
    ) -> Result<Self, ListError> {
        let mut games = list::read(variant, file, most_plies.unwrap_or(usize::MAX))?;
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(game.position().key(variant)));
        if games.is_empty() {
            return Err(ListError::Empty);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        let first_line = text.split(['\n', '\r']).next();
        let is_ordered = first_line.is_some_and(|line| line.trim() == Self::heading(seed));
        Ok(Self::dealt(games, (!is_ordered).then_some(seed)))
    }

    fn dealt(mut games: Vec<Game>, shuffle_seed: Option<u64>) -> Self {
        if let Some(seed) = shuffle_seed {
            games.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        Self::new(Source::Listed { games, dealt: 0 })
    }

    /// The first line of a list that is to keep its order under `seed`.
    pub fn heading(seed: u64) -> String {
        format!("# In order for seed {seed}")
    }

    /// An opening as a line of a list.
    pub fn line(opening: &Game) -> String {
        list::line(opening)
    }

    /// The opening that such a line stands for.
    pub fn from_line(variant: &'static Variant, line: &str) -> Result<Game, String> {
        list::read_line(variant, line)
    }

    /// How many there are before they repeat, if they do.
    pub fn supply(&self) -> Option<u64> {
        match &self.source {
            Source::Generated(_) => None,
            Source::Listed { games, .. } => Some(games.len() as u64),
        }
    }

    /// The opening that will be dealt after `others` more.
    pub fn peek(&mut self, others: usize) -> &Game {
        while self.ahead.len() <= others {
            self.ahead.push_back(self.source.next_opening());
        }
        &self.ahead[others]
    }
}

impl Iterator for Openings {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        (self.ahead.pop_front()).or_else(|| Some(self.source.next_opening()))
    }
}

impl Source {
    fn next_opening(&mut self) -> Game {
        match self {
            Self::Generated(generator) => generator.next_opening(),
            Self::Listed { games, dealt } => {
                *dealt += 1;
                games[(*dealt - 1) % games.len()].clone()
            }
        }
    }
}

fn has_ballots(variant: &Variant) -> bool {
    variant.name == "english"
}
