//! The folder in which a match keeps its games.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use damka_protocol::Color;

use super::{Conditions, Ending, Entrant, Limit, PlayedGame};
use crate::game::Record;

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("{0} holds the games of another match; choose another folder or remove the file")]
    Taken(PathBuf),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
}

pub struct Folder {
    games: File,
    games_path: PathBuf,
}

impl Folder {
    /// Makes the folder if need be, and claims it for this match.
    pub fn claim(path: &Path) -> Result<Self, FolderError> {
        let games_path = path.join("games.pdn");
        let failure = |error| FolderError::Write(games_path.clone(), error);
        fs::create_dir_all(path).map_err(failure)?;
        let games = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&games_path)
            .map_err(failure)?;
        // The lock stands in for the games of a running match that has yet to finish one.
        if matches!(games.try_lock(), Err(TryLockError::WouldBlock))
            || games.metadata().map_err(failure)?.len() > 0
        {
            return Err(FolderError::Taken(games_path));
        }
        Ok(Self { games, games_path })
    }

    pub fn games_path(&self) -> &Path {
        &self.games_path
    }

    /// Each game is one write, so the file holds whole games however the match ends.
    pub fn store(
        &mut self,
        played: &PlayedGame,
        entrants: &[Entrant],
        conditions: &Conditions,
    ) -> Result<(), FolderError> {
        let text = format!("{}\n", record(played, entrants, conditions));
        self.games
            .write_all(text.as_bytes())
            .map_err(|error| FolderError::Write(self.games_path.clone(), error))
    }
}

fn record<'a>(played: &'a PlayedGame, entrants: &[Entrant], conditions: &Conditions) -> Record<'a> {
    let name = |color: Color| {
        entrants[played.fixture.entrants[color as usize]]
            .name
            .clone()
    };
    let (termination, comment) = match &played.ending {
        Ending::Rules(outcome) => (outcome.reason.name().to_owned(), None),
        Ending::Forfeit {
            loser,
            fault,
            detail,
        } => (
            fault.to_string(),
            Some(format!("{loser} loses by {fault}: {detail}")),
        ),
    };
    let mut tags = vec![
        ("Event", format!("damka match, {}", conditions.limit)),
        ("Round", (played.fixture.number + 1).to_string()),
        ("White", name(Color::White)),
        ("Black", name(Color::Black)),
        ("Termination", termination),
    ];
    if let Limit::Clock(control) = conditions.limit {
        tags.push(("TimeControl", control.to_string()));
    }
    let opening_plies = played.fixture.opening.moves().len();
    let opening_note =
        (opening_plies > 0).then(|| (opening_plies, "end of the opening".to_owned()));
    let comments = opening_note
        .into_iter()
        .chain(comment.map(|text| (played.game.moves().len(), text)))
        .collect();
    Record {
        game: &played.game,
        tags,
        result: played.ending.result(),
        comments,
    }
}
