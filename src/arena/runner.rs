//! Plays a schedule on several threads, each with its own copies of the engines.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::thread;

use super::entrant::name_apart;
use super::player::{Player, StartError};
use super::schedule::Fixture;
use super::{Conditions, Ending, Entrant, Interrupt, PlayedGame, Schedule, referee};

/// What [`run`] tells its caller. Every finished game comes once as each.
pub enum Event<'a> {
    /// As soon as a game ends.
    Finished(&'a PlayedGame),
    /// In the order of the schedule, so that what is counted and stored does not depend on the number of jobs.
    Counted(&'a PlayedGame),
}

/// Starts each engine once, to find out that it works and what it is called. Returns warnings.
pub fn introduce(
    entrants: &mut [Entrant],
    conditions: &Conditions,
    interrupt: &Interrupt,
) -> Result<Vec<String>, StartError> {
    let (mut announced, mut warnings) = (Vec::new(), Vec::new());
    for entrant in entrants.iter() {
        let player = Player::start(entrant, conditions, interrupt)?;
        announced.push(player.name());
        // Turning off a book that is not there does no harm.
        let unknown = entrant.options.iter().filter(|(name, value)| {
            player.param(name).is_none() && (name != "book" || value != "false")
        });
        warnings.extend(unknown.map(|(name, _)| {
            format!(
                "the engine {} declares no option '{name}'",
                entrant.description()
            )
        }));
    }
    name_apart(entrants, &announced);
    Ok(warnings)
}

/// Plays until the schedule ends, `interrupt` is raised, an engine cannot be started again or `observe` fails.
/// Games under way are then dropped. No engine is left running.
pub fn run<E: From<StartError>>(
    entrants: &[Entrant],
    conditions: &Conditions,
    schedule: Schedule,
    jobs: usize,
    interrupt: &Interrupt,
    mut observe: impl FnMut(Event) -> Result<(), E>,
) -> Result<(), E> {
    let jobs = schedule.games().min(jobs as u64);
    let fixtures = Mutex::new(schedule.fixtures());
    let next_fixture = || {
        if interrupt.is_raised() {
            None
        } else {
            fixtures.lock().ok()?.next()
        }
    };
    let (sender, reports) = channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, jobs as usize) {
            scope.spawn(move || {
                let mut table = Table {
                    entrants,
                    conditions,
                    interrupt,
                    players: entrants.iter().map(|_| None).collect(),
                };
                while let Some(report) =
                    next_fixture().and_then(|fixture| table.play(fixture).transpose())
                {
                    let _ = sender.send(report);
                }
            });
        }

        let (mut waiting, mut due, mut result) = (BTreeMap::new(), 0, Ok(()));
        let mut note = |step: Result<(), E>| {
            if step.is_err() && result.is_ok() {
                result = step;
                interrupt.raise();
            }
        };
        for report in reports {
            match report {
                Ok(played) => {
                    note(observe(Event::Finished(&played)));
                    waiting.insert(played.fixture.number, played);
                }
                Err(error) => note(Err(error.into())),
            }
            while let Some(played) = waiting.remove(&due) {
                note(observe(Event::Counted(&played)));
                due += 1;
            }
        }
        // After an interruption, these are the games that finished ahead of a dropped one.
        waiting
            .values()
            .for_each(|played| note(observe(Event::Counted(played))));
        result
    })
}

/// Where one game at a time is played. Engines start when first needed and stay for later games.
struct Table<'a> {
    entrants: &'a [Entrant],
    conditions: &'a Conditions,
    interrupt: &'a Interrupt,
    players: Vec<Option<Player>>,
}

impl Table<'_> {
    /// `None` if the game was interrupted.
    fn play(&mut self, fixture: Fixture) -> Result<Option<PlayedGame>, StartError> {
        let seats = fixture.entrants;
        let mut players = match self
            .seat(seats[0])
            .and_then(|white| Ok([white, self.seat(seats[1])?]))
        {
            Err(_) if self.interrupt.is_raised() => return Ok(None),
            players => players?,
        };
        let played = referee::play(fixture, players.each_mut(), self.conditions);
        for (seat, player) in seats.into_iter().zip(players) {
            self.players[seat] = Some(player);
        }
        if let Some(PlayedGame {
            ending: Ending::Forfeit { loser, .. },
            ..
        }) = played
            && let Some(offender) = self.players[seats[loser as usize]].take()
        {
            offender.kill();
        }
        Ok(played)
    }

    fn seat(&mut self, entrant: usize) -> Result<Player, StartError> {
        self.players[entrant].take().map_or_else(
            || Player::start(&self.entrants[entrant], self.conditions, self.interrupt),
            Ok,
        )
    }
}
