//! The positions from which games start: made from a seed, or read from a list.

use std::collections::HashSet;

use damka_protocol::{PositionText, parse_moves};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::{AllocationError, Engine, TABLE_SIZES};
use crate::game::{Game, Numbering};
use crate::rules::Variant;

/// Deep enough to see the common shots, at about a millisecond for each candidate.
const JUDGING_DEPTH: u32 = 8;
/// The largest advantage, in men, that counts as level.
const LEVEL: f64 = 0.3;
/// After so many candidates in a row have failed, the short openings are taken to be used up.
const PATIENCE: u32 = 50;

#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("it holds no opening")]
    Empty,
}

/// An endless supply, the same for the same seed.
pub struct Openings(Source);

enum Source {
    Generated(Box<Generator>),
    Listed { games: Vec<Game>, dealt: usize },
}

impl Openings {
    /// Distinct, roughly level positions, a few random moves from the start.
    pub fn generated(variant: &'static Variant, seed: u64) -> Result<Self, AllocationError> {
        Ok(Self(Source::Generated(Box::new(Generator {
            variant,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            judge: Engine::new(*TABLE_SIZES.start())?,
            seen: HashSet::new(),
            plies: u32::from(variant.board.size) / 2,
        }))))
    }

    /// From a position or a list of moves on each line, shuffled. One that comes twice is kept once.
    pub fn listed(variant: &'static Variant, text: &str, seed: u64) -> Result<Self, ListError> {
        let (mut games, mut seen) = (Vec::new(), HashSet::new());
        for (index, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default();
            if line.contains(|character: char| character.is_alphanumeric()) {
                let game =
                    read_line(variant, line).map_err(|cause| ListError::Line(index + 1, cause))?;
                games.extend(seen.insert(game.position().key(variant)).then_some(game));
            }
        }
        games.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        if games.is_empty() {
            Err(ListError::Empty)
        } else {
            Ok(Self(Source::Listed { games, dealt: 0 }))
        }
    }

    /// How many there are before they repeat, if they do.
    pub fn supply(&self) -> Option<u64> {
        match &self.0 {
            Source::Generated(_) => None,
            Source::Listed { games, .. } => Some(games.len() as u64),
        }
    }
}

impl Iterator for Openings {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        Some(match &mut self.0 {
            Source::Generated(generator) => generator.next_opening(),
            Source::Listed { games, dealt } => {
                *dealt += 1;
                games[(*dealt - 1) % games.len()].clone()
            }
        })
    }
}

fn read_line(variant: &'static Variant, line: &str) -> Result<Game, String> {
    let (position, moves) = match (line.parse(), parse_moves(line)) {
        (Ok(position), _) => (position, Vec::new()),
        (_, Ok(moves)) => (PositionText::Start, moves),
        // The reading that got further is the one that was meant.
        (Err(first), Err(second)) => {
            return Err(if second.column() > first.column() {
                second
            } else {
                first
            }
            .to_string());
        }
    };
    let game = Game::replay(variant, &position, &moves, Numbering::Official)
        .map_err(|error| error.to_string())?;
    match game.outcome() {
        Some(outcome) => Err(format!(
            "the game is already over ({})",
            outcome.reason.name()
        )),
        None => Ok(game),
    }
}

struct Generator {
    variant: &'static Variant,
    random: Xoshiro256PlusPlus,
    judge: Engine,
    /// The keys of the positions dealt or rejected.
    seen: HashSet<u64>,
    plies: u32,
}

impl Generator {
    fn next_opening(&mut self) -> Game {
        let mut tolerance = LEVEL;
        loop {
            for _ in 0..PATIENCE {
                // Either side may be the one to move.
                let plies = self.plies + self.random.random_range(0..2);
                if let Some(game) = self
                    .wander(plies)
                    .filter(|game| self.is_new_and_level(game, tolerance))
                {
                    return game;
                }
            }
            self.plies += 1;
            tolerance *= 1.5;
        }
    }

    /// Random moves, and then the captures that they have made due.
    fn wander(&mut self, plies: u32) -> Option<Game> {
        let mut game = Game::start(self.variant);
        while game.outcome().is_none() {
            let legal = game.sorted_moves();
            if game.moves().len() >= plies as usize && !legal[0].is_capture() {
                return Some(game);
            }
            game.play(*legal.choose(&mut self.random)?);
        }
        None
    }

    fn is_new_and_level(&mut self, game: &Game, tolerance: f64) -> bool {
        let position = game.position();
        position.own.count_ones() == position.enemy.count_ones()
            && self.seen.insert(position.key(self.variant))
            && self
                .judge
                .search_to_depth(game, JUDGING_DEPTH)
                .is_some_and(|report| report.lines[0].score_in_men().abs() <= tolerance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::VARIANTS;

    fn dealt(openings: Openings, count: usize) -> Vec<String> {
        openings
            .take(count)
            .map(|game| game.pdn_fen().to_string())
            .collect()
    }

    #[test]
    fn every_variant_has_distinct_openings_that_follow_the_seed() {
        for variant in &VARIANTS {
            let deal = |seed, count| dealt(Openings::generated(variant, seed).unwrap(), count);
            let openings = deal(1, 30);
            assert_eq!(
                HashSet::<&String>::from_iter(&openings).len(),
                30,
                "{}",
                variant.name
            );
            assert_eq!(deal(1, 3), openings[..3]);
            assert_ne!(deal(2, 3), openings[..3]);
        }
    }

    #[test]
    fn a_list_is_used_up_before_it_repeats() {
        let text = "\u{feff}# mine\r\n1. 32-28 # popular\r\n\r\n[FEN \"W:W31-40:B1-10\"]\r\nstart\r\nW:W31-50:B1-20";
        let openings = dealt(
            Openings::listed(Variant::international(), text, 1).unwrap(),
            6,
        );
        assert_eq!(HashSet::<&String>::from_iter(&openings).len(), 3);
        assert_eq!(openings[..3], openings[3..]);
    }
}
