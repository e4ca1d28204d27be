//! The file of self-play games: a line of JSON, then checksummed batches of episodes.
//!
//! Batches are only ever added, so an unfinished last one is the only damage that a kill can leave.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::episode::Episode;
use super::resuming::{OtherSettings, require_same};
use crate::header::{BadFile, Format, is_intact, reopen};

const FORMAT: Format = Format {
    key: "damka-games",
    noun: "a file of self-play games",
    version: 1,
};
pub const BATCH_GAMES: u64 = 100;

/// The settings that determine which games a file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub variant: String,
    pub seed: u64,
    pub nodes: u64,
    /// The most pieces for which tablebases were used.
    pub tables: u32,
    /// The name of the evaluation that played.
    pub weights: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct DataError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Header(#[from] BadFile),
    #[error("it is damaged at byte {0}")]
    Damaged(usize),
    #[error(transparent)]
    OtherOrigin(#[from] OtherSettings),
}

/// The whole batches of a file, which may still be growing.
pub struct Games {
    pub origin: Origin,
    bytes: Vec<u8>,
    /// Where each episode begins.
    starts: Vec<usize>,
    /// Where the last whole batch ends.
    end: usize,
}

impl Games {
    pub fn read(path: &Path) -> Result<Self, DataError> {
        let bytes = fs::read(path).map_err(Problem::Io);
        bytes.and_then(Self::parse).map_err(named(path))
    }

    fn parse(bytes: Vec<u8>) -> Result<Self, Problem> {
        let (origin, batches) = FORMAT.split(&bytes)?;
        let (mut starts, mut end) = (Vec::new(), bytes.len() - batches.len());
        while let Some((frame, rest)) = bytes[end..].split_first_chunk::<12>() {
            let word = |index: usize| u32::from_le_bytes(frame.as_chunks().0[index]);
            // Without its own check, a damaged length would pass for an unfinished batch.
            if word(0) != !word(1) {
                return Err(Problem::Damaged(end));
            }
            let Some(mut batch) = rest.get(..word(0) as usize) else {
                break;
            };
            if !is_intact(batch, word(2)) {
                return Err(Problem::Damaged(end));
            }
            end += frame.len() + batch.len();
            while let Some((_, later)) = Episode::split(batch) {
                starts.push(end - batch.len());
                batch = later;
            }
        }
        Ok(Self {
            origin,
            bytes,
            starts,
            end,
        })
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn episode(&self, index: usize) -> Episode {
        let (bytes, _) =
            Episode::split(&self.bytes[self.starts[index]..]).expect("it was split when read");
        Episode::read(bytes)
    }
}

/// A file to which batches are added.
pub struct GameLog {
    path: PathBuf,
    file: File,
    pub games: u64,
}

impl GameLog {
    /// Creates the file, or appends to it if it was begun with the same settings.
    pub fn open(path: &Path, origin: &Origin) -> Result<Self, DataError> {
        Self::resume(path, origin).map_err(named(path))
    }

    fn resume(path: &Path, origin: &Origin) -> Result<Self, Problem> {
        let (mut file, bytes) = reopen(path, FORMAT.line(origin))?;
        let found = Games::parse(bytes)?;
        require_same(&found.origin, origin)?;
        file.set_len(found.end as u64)?;
        file.seek(io::SeekFrom::End(0))?;
        Ok(Self {
            path: path.to_owned(),
            file,
            games: found.count() as u64,
        })
    }

    pub fn add(&mut self, episodes: &[Episode]) -> Result<(), DataError> {
        let mut batch = Vec::new();
        for episode in episodes {
            episode.write(&mut batch);
        }
        let length = batch.len() as u32;
        let frame = [length, !length, crc32fast::hash(&batch)].map(u32::to_le_bytes);
        let written = self
            .file
            .write_all(&[frame.as_flattened(), &batch].concat());
        written.map_err(Problem::Io).map_err(named(&self.path))?;
        self.games += episodes.len() as u64;
        Ok(())
    }
}

fn named(path: &Path) -> impl Fn(Problem) -> DataError {
    |problem| DataError {
        path: path.to_owned(),
        problem,
    }
}
