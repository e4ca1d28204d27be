//! Takes a match's games as they end, and counts them in the order of the schedule. What is counted, stored
//! and decided then depends neither on the number of jobs nor on interruptions.

use std::collections::{BTreeMap, HashSet};
use std::iter::Peekable;
use std::path::Path;

use super::folder::{Folder, FolderError, Resumed};
use super::journal::JournalEntry;
use crate::arena::openings::Openings;
use crate::arena::pairing::{Scorecard, Stage};
use crate::arena::record::PlayedGame;
use crate::arena::schedule::{Plan, Schedule};
use crate::arena::setup::Setup;
use crate::arena::statistics::Standings;

pub struct Ledger {
    pub setup: Setup,
    folder: Option<Folder>,
    pub standings: Standings,
    /// The plan's games that have yet to be counted.
    due: Peekable<Box<dyn Iterator<Item = u64>>>,
    /// Games that ended before an earlier one.
    waiting: BTreeMap<u64, PlayedGame>,
}

impl Ledger {
    /// Counts the games that the folder at `path` already holds, and returns their numbers as well.
    pub fn open(
        setup: &Setup,
        plan: &Plan,
        openings: &mut Openings,
        path: Option<&Path>,
    ) -> Result<(Self, HashSet<u64>), FolderError> {
        let mut setup = setup.clone();
        let resume = |path| Folder::resume(path, &mut setup, plan);
        let (folder, resumed) = path.map(resume).transpose()?.unzip();
        let mut standings = Standings::new(plan.sprt);
        standings.begin(&setup);
        let schedule = Schedule::new(&setup);
        let due: Box<dyn Iterator<Item = u64>> = Box::new(schedule.numbers(plan));
        let mut ledger = Self {
            setup,
            folder,
            standings,
            due: due.peekable(),
            waiting: BTreeMap::new(),
        };
        let mut finished = HashSet::new();
        let Some((path, Resumed { archive, places })) = path.zip(resumed) else {
            return Ok((ledger, finished));
        };
        for stored in &archive.matches {
            let earlier = Schedule::new(&stored.setup);
            for played in archive.games(stored) {
                let mut played = played?;
                let game = played.number + 1;
                // The setup names the set of openings, but `--prepared-openings` or another release may deal others.
                let round = earlier.seating(played.number).round;
                if !openings.go_on_with(round as usize, |opening| played.began_with(opening)) {
                    return Err(FolderError::Openings(path.to_owned(), game));
                }
                if let Some(places) = &places {
                    played.number = (schedule.renumbered(played.number, &earlier, places))
                        .ok_or_else(|| FolderError::Unplayable(format!("game {game}")))?;
                    ledger.note(&JournalEntry::Game(played.clone()))?;
                }
                finished.insert(played.number);
                ledger.queue(played)?;
            }
        }
        ledger.folder.iter_mut().try_for_each(Folder::publish)?;
        Ok((ledger, finished))
    }

    /// Puts a match file with these settings into the folder.
    pub fn describe(&self, settings: &str) -> Result<(), FolderError> {
        (self.folder.iter()).try_for_each(|folder| folder.describe(settings))
    }

    fn note(&mut self, entry: &JournalEntry) -> Result<(), FolderError> {
        (self.folder.iter_mut()).try_for_each(|folder| folder.note(entry))
    }

    /// Pairs the next stage of a Swiss or a knock-out, if the last one has ended and another follows.
    pub fn pair_next_stage(&mut self) -> Result<Option<Stage>, FolderError> {
        let Some(stage) = self.standings.scorecard().and_then(Scorecard::next_stage) else {
            return Ok(None);
        };
        self.note(&JournalEntry::Stage(stage.clone()))?;
        self.standings.add_stage(&stage);
        self.setup.stages.push(stage.clone());
        let numbers = Schedule::new(&self.setup).last_stage().unwrap_or_default();
        self.due = (Box::new(numbers) as Box<dyn Iterator<Item = u64>>).peekable();
        Ok(Some(stage))
    }

    pub fn games_path(&self) -> Option<&Path> {
        self.folder.as_ref().map(Folder::games_path)
    }

    /// The game is in the journal before anything else is done with it.
    pub fn record(&mut self, played: PlayedGame) -> Result<(), FolderError> {
        self.note(&JournalEntry::Game(played.clone()))?;
        self.queue(played)
    }

    /// Whether the plan has been played, or its test has a verdict.
    pub fn is_complete(&mut self) -> bool {
        match self.standings.scorecard() {
            Some(scorecard) => scorecard.is_played_out(),
            None => self.standings.is_decided() || self.due.peek().is_none(),
        }
    }

    /// At the end of a match, counts the games that are still waiting for an earlier one that never finished.
    pub fn close(&mut self) -> Result<(), FolderError> {
        (std::mem::take(&mut self.waiting).values()).try_for_each(|played| self.count(played))
    }

    fn queue(&mut self, played: PlayedGame) -> Result<(), FolderError> {
        self.waiting.insert(played.number, played);
        while let Some(first) = self.waiting.first_entry()
            && self.due.peek().is_none_or(|due| first.key() <= due)
        {
            let played = first.remove();
            self.due.next_if_eq(&played.number);
            self.count(&played)?;
        }
        Ok(())
    }

    fn count(&mut self, played: &PlayedGame) -> Result<(), FolderError> {
        let counts = self
            .standings
            .count(played)
            .map_err(FolderError::Unplayable)?;
        match &mut self.folder {
            Some(folder) if counts => folder.show(played, &self.setup),
            _ => Ok(()),
        }
    }
}
