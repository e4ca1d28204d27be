//! Who plays whom, from which opening, in what order.
//!
//! In each round every pairing plays the round's opening twice, once from each side. The order depends on
//! nothing but the match's settings, so a game's number identifies it.

use damka_protocol::Color;

use super::Openings;
use crate::game::Game;

/// A game to be played.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// Its place in the schedule, from 0.
    pub number: u64,
    /// From 0.
    pub round: u64,
    /// An index into [`Schedule::pairings`].
    pub pairing: usize,
    /// The colour of the pairing's first engine.
    pub first_color: Color,
    /// The entrants that play White and Black.
    pub entrants: [usize; 2],
    pub opening: Game,
}

pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    games_each: u64,
    openings: Openings,
}

impl Schedule {
    /// Every entrant plays every later one `games_each` times.
    pub fn round_robin(entrants: usize, games_each: u64, openings: Openings) -> Self {
        let pairings = (0..entrants)
            .flat_map(|first| (first + 1..entrants).map(move |second| [first, second]));
        Self {
            pairings: pairings.collect(),
            games_each,
            openings,
        }
    }

    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    pub fn games(&self) -> u64 {
        self.games_each * self.pairings.len() as u64
    }

    pub fn rounds(&self) -> u64 {
        self.games_each.div_ceil(2)
    }

    /// The games in order. Each opening is made only when its round is reached.
    pub(super) fn fixtures(self) -> impl Iterator<Item = Fixture> + Send {
        let rounds = 0..self.rounds();
        let Self {
            pairings,
            games_each,
            openings,
        } = self;
        let mut number = 0;
        rounds.zip(openings).flat_map(move |(round, opening)| {
            let starter = opening.variant().first;
            let colors = &[starter, starter.opponent()][..(games_each - 2 * round).min(2) as usize];
            let mut fixtures = Vec::new();
            for (pairing, &[first, second]) in pairings.iter().enumerate() {
                for &first_color in colors {
                    let entrants = if first_color == Color::White {
                        [first, second]
                    } else {
                        [second, first]
                    };
                    fixtures.push(Fixture {
                        number,
                        round,
                        pairing,
                        first_color,
                        entrants,
                        opening: opening.clone(),
                    });
                    number += 1;
                }
            }
            fixtures
        })
    }
}
