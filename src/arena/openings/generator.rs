//! An endless series of openings, made from a seed. Each is new, has equal material, and has no capture due.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::judge::Judge;
use crate::game::{Game, Move};
use crate::rules::{Goal, Variant};

/// Deep enough to see the common shots, at about a millisecond for each candidate.
const JUDGING_DEPTH: u32 = 4;
/// A network would otherwise pass openings that are lost to a shot just beyond its sight.
const LEARNED_JUDGING_DEPTH: u32 = 5;
/// For the many moves on the way to an unbalanced opening.
const STEERING_DEPTH: u32 = 2;
/// After so many attempts in a row have failed, the short openings are taken to be used up.
const PATIENCE: u32 = 50;
/// How far the bounds on the advantage are then widened, in men, for one opening.
const EASING: f64 = 0.15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Balance {
    Level,
    Unbalanced,
}

impl Balance {
    /// The advantage wanted, in men. Where a lone king can hold a draw, winning takes a larger one. With
    /// short kings, the usual advantage would already decide the game.
    fn advantage(self, variant: &Variant) -> RangeInclusive<f64> {
        match self {
            Self::Level => 0.0..=0.3,
            Self::Unbalanced if variant.kings_are_elusive() && variant.goal == Goal::LastMove => {
                0.4..=0.75
            }
            Self::Unbalanced if !variant.kings_fly => 0.15..=0.3,
            Self::Unbalanced => 0.3..=0.6,
        }
    }
}

pub struct Generator {
    variant: &'static Variant,
    balance: Balance,
    /// The advantage wanted, in men.
    advantage: RangeInclusive<f64>,
    random: Xoshiro256PlusPlus,
    judge: Judge,
    judging_depth: u32,
    /// The keys of the positions dealt or rejected.
    seen: HashSet<u64>,
    /// How many random moves an opening starts with.
    plies: usize,
}

impl Generator {
    pub fn new(variant: &'static Variant, balance: Balance, seed: u64) -> Self {
        Self {
            variant,
            balance,
            advantage: balance.advantage(variant),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            judge: Judge::hand_written(variant),
            judging_depth: JUDGING_DEPTH,
            seen: HashSet::new(),
            plies: usize::from(variant.board.size) / 2,
        }
    }

    /// Unbalanced openings in which the better side scores about two thirds, if the variant has a [learned judge](Judge::learned).
    pub fn with_learned_judge(variant: &'static Variant, seed: u64) -> Option<Self> {
        let judge = Judge::learned(variant)?;
        // 0.12 to 0.2 with twelve men a side. With fewer, as in Thai draughts, less decides the game.
        let men = f64::from(Game::start(variant).position().own.count_ones());
        Some(Self {
            advantage: men / 100.0..=men / 60.0,
            judge,
            judging_depth: LEARNED_JUDGING_DEPTH,
            // Another seed, so that the first opening of a match tells which judge it began with.
            ..Self::new(variant, Balance::Unbalanced, !seed)
        })
    }

    pub fn next_opening(&mut self) -> Game {
        let mut wanted = self.advantage.clone();
        loop {
            for _ in 0..PATIENCE {
                // Either side may be the one to move.
                let plies = self.plies + self.random.random_range(0..2);
                let found = self.wander(plies).and_then(|game| match self.balance {
                    Balance::Level => self.accepts(&game, &wanted).then_some(game),
                    Balance::Unbalanced => self.tilt(game, &wanted),
                });
                if let Some(game) = found {
                    return game;
                }
            }
            // Beyond the cap, random play would seldom leave the material equal.
            self.plies = (self.plies + 1).min(2 * usize::from(self.variant.board.size));
            wanted = wanted.start() - EASING..=wanted.end() + EASING;
        }
    }

    /// Random moves, and then the captures that they have made due.
    fn wander(&mut self, plies: usize) -> Option<Game> {
        let mut game = Game::start(self.variant);
        while game.outcome().is_none() {
            let legal = game.sorted_moves();
            if game.moves().len() >= plies && !legal[0].is_capture() {
                return Some(game);
            }
            game.play(*legal.choose(&mut self.random)?);
        }
        None
    }

    /// The side to move plays poor moves and the other good ones, until the gap is as wide as wanted.
    fn tilt(&mut self, mut game: Game, wanted: &RangeInclusive<f64>) -> Option<Game> {
        for _ in 0..2 * self.variant.board.size {
            let (advantage, poor, reply) = self.poor_move(&game, *wanted.end())?;
            // The opening may end after either move.
            let skipped = self.random.random_range(0..2);
            for (index, played) in [poor, reply].into_iter().enumerate() {
                game.play(played);
                if game.outcome().is_some() {
                    return None;
                }
                if index != skipped && advantage >= *wanted.start() && self.accepts(&game, wanted) {
                    return Some(game);
                }
            }
        }
        None
    }

    /// The worst of a few moves that concede at most `most`, with what it concedes and the best reply.
    fn poor_move(&mut self, game: &Game, most: f64) -> Option<(f64, Move, Move)> {
        let mut legal = game.sorted_moves();
        legal.shuffle(&mut self.random);
        let judged = legal.into_iter().filter_map(|candidate| {
            let (reply, score) = self
                .judge
                .assess(&game.after(candidate), STEERING_DEPTH, most)?;
            Some((score, candidate, reply))
        });
        judged
            .take(8)
            .max_by(|one, other| one.0.total_cmp(&other.0))
    }

    fn accepts(&mut self, game: &Game, wanted: &RangeInclusive<f64>) -> bool {
        let position = game.position();
        position.own.count_ones() == position.enemy.count_ones()
            && !game.legal_moves()[0].is_capture()
            && self.seen.insert(position.key(self.variant))
            && (self.judge.assess(game, self.judging_depth, *wanted.end()))
                .is_some_and(|(_, score)| wanted.contains(&score.abs()))
    }
}
