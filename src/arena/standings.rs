//! The score of each pairing and the conduct of each engine.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;

use super::statistics::Pentanomial;
use super::{Ending, Fault, PlayedGame};

#[derive(Clone, Debug)]
pub struct Standings {
    pub games: u64,
    pub pairings: Vec<Pairing>,
    /// One for each entrant.
    pub conduct: Vec<Conduct>,
    pub faults: Faults,
}

/// Seen from the first of its two entrants.
#[derive(Clone, Debug, Default)]
pub struct Pairing {
    pub entrants: [usize; 2],
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Complete pairs only.
    pub pentanomial: Pentanomial,
    /// The half points of each game that still waits for the other of its round.
    unpaired: HashMap<u64, usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Conduct {
    pub moves: u64,
    spent: Duration,
    pub faults: Faults,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Faults {
    pub crash: u64,
    pub stall: u64,
    pub illegal: u64,
    pub time: u64,
}

impl Standings {
    pub fn new(entrants: usize, pairings: &[[usize; 2]]) -> Self {
        Self {
            games: 0,
            pairings: pairings
                .iter()
                .map(|&entrants| Pairing {
                    entrants,
                    ..Pairing::default()
                })
                .collect(),
            conduct: vec![Conduct::default(); entrants],
            faults: Faults::default(),
        }
    }

    pub fn count(&mut self, played: &PlayedGame) {
        let fixture = &played.fixture;
        self.games += 1;
        let first_won = played
            .ending
            .winner()
            .map(|winner| winner == fixture.first_color);
        self.pairings[fixture.pairing].count(fixture.round, first_won);
        for (&entrant, clock) in fixture.entrants.iter().zip(&played.clocks) {
            self.conduct[entrant].moves += u64::from(clock.moves);
            self.conduct[entrant].spent += clock.spent;
        }
        if let Ending::Forfeit { loser, fault, .. } = played.ending {
            self.faults.count(fault);
            self.conduct[fixture.entrants[loser as usize]]
                .faults
                .count(fault);
        }
    }
}

impl Pairing {
    fn count(&mut self, round: u64, first_won: Option<bool>) {
        let (tally, half_points) = match first_won {
            Some(true) => (&mut self.wins, 2),
            None => (&mut self.draws, 1),
            Some(false) => (&mut self.losses, 0),
        };
        *tally += 1;
        match self.unpaired.remove(&round) {
            Some(other) => self.pentanomial.0[half_points + other] += 1,
            None => drop(self.unpaired.insert(round, half_points)),
        }
    }

    /// The first entrant's share of the points.
    pub fn score(&self) -> Option<f64> {
        let games = self.wins + self.draws + self.losses;
        (games > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / games as f64)
    }
}

impl Conduct {
    /// In seconds.
    pub fn mean_move_time(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.spent.as_secs_f64() / self.moves as f64)
    }
}

impl Faults {
    fn count(&mut self, fault: Fault) {
        *match fault {
            Fault::Crash => &mut self.crash,
            Fault::Stall => &mut self.stall,
            Fault::Illegal => &mut self.illegal,
            Fault::Time => &mut self.time,
        } += 1;
    }
}
