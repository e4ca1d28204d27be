//! What the host has set. It is kept apart from the engine, since hosts send commands during a search.

use std::error::Error;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::book::Repertoire;
use crate::endgame::Endgames;
use crate::engine::{
    BOOK_MARGINS, DEFAULT_TABLE_SIZE, ENDGAME_PIECES, Engine, TABLE_SIZES, THREADS,
};
use crate::rules::{VARIANTS, Variant};

/// English, Italian, Spanish, Russian and Brazilian. The first is the default.
const GAME_TYPES: [u8; 5] = [21, 22, 24, 25, 26];
/// The table size of one mebibyte.
const MEBIBYTE: u32 = 16;

#[derive(Clone)]
pub struct Settings {
    pub variant: &'static Variant,
    /// What followed the last `set gamehist`.
    pub history: String,
    pub scores_all_moves: bool,
    table_size: u32,
    threads: u32,
    /// From 0 to 3: off, all moves, good moves, best moves.
    book: u32,
    book_path: String,
    uses_endgames: bool,
    endgame_pieces: u32,
    endgames: Arc<Endgames>,
    /// That of the library.
    folder: PathBuf,
}

fn variants() -> impl Iterator<Item = &'static Variant> {
    let of_type = |number| (VARIANTS.iter()).find(|it| it.notation.game_type == Some(number));
    GAME_TYPES.into_iter().filter_map(of_type)
}

impl Settings {
    /// CheckerBoard asks for the variant and never sets it, so the name of the library says which it is.
    pub fn for_library(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let named = variants().find(|variant| name.contains(variant.name));
        Self {
            variant: named.or(variants().next()).expect("English is a variant"),
            history: String::new(),
            scores_all_moves: false,
            table_size: DEFAULT_TABLE_SIZE,
            threads: 1,
            book: 2,
            book_path: Repertoire::default().path().to_owned(),
            uses_endgames: true,
            endgame_pieces: *ENDGAME_PIECES.end(),
            // A bad file is left out, and there is no screen to say so on.
            endgames: Arc::new(Endgames::new(Endgames::default_folder(), |_| ())),
            folder: path.with_file_name(""),
        }
    }

    /// Uses up the history, which could fit a later board by chance.
    pub fn for_one_move(&mut self) -> Self {
        let history = std::mem::take(&mut self.history);
        Self {
            history,
            ..self.clone()
        }
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let number = match name {
            "gametype" => self.variant.notation.game_type?.into(),
            "hashsize" => 1 << (self.table_size - MEBIBYTE),
            "searchthreads" => self.threads,
            "book" => self.book,
            "bookfile" => return Some(self.book_path.clone()),
            "allscores" => self.scores_all_moves.into(),
            "enable_wld" => self.uses_endgames.into(),
            "max_dbpieces" => self.endgame_pieces,
            "dbpath" => return Some(self.endgames.folder().display().to_string()),
            _ => return None,
        };
        Some(number.to_string())
    }

    /// What a folder would give as `dbpath`.
    pub fn describe_tables(&self, folder: &str) -> String {
        let name = self.variant.name;
        match self
            .endgames
            .moved_to(folder.into())
            .shelf(self.variant)
            .pieces
        {
            0 => format!(
                "No {name} tables here. `damka tables build --variant {name} --pieces 5` makes some."
            ),
            pieces => format!("Found {name} tables of up to {pieces} pieces."),
        }
    }

    /// A number beyond its range counts as the nearest within it. A refused value changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let number = |range: RangeInclusive<u32>| match value.parse::<u32>() {
            Ok(number) => Ok(number.clamp(*range.start(), *range.end())),
            Err(_) => Err(format!("{name} must be a whole number, not '{value}'")),
        };
        match name {
            "gametype" => {
                let found = variants().find(|it| it.notation.game_type == value.parse().ok());
                self.variant = found.ok_or(format!(
                    "gametype must be one of {GAME_TYPES:?}, not '{value}'"
                ))?;
            }
            "gamehist" => value.clone_into(&mut self.history),
            "hashsize" => {
                let most = 1 << (TABLE_SIZES.end() - MEBIBYTE);
                self.table_size = MEBIBYTE + number(1..=most)?.ilog2();
            }
            "searchthreads" => self.threads = number(THREADS)?,
            "book" => self.book = number(0..=3)?,
            "bookfile" => {
                let mut trial = Repertoire::default();
                // CheckerBoard sends the bare name of a file in the engines' folder.
                let beside = self.folder.join(value);
                trial.set_path(
                    beside
                        .to_str()
                        .filter(|_| beside.is_file())
                        .unwrap_or(value),
                )?;
                trial.path().clone_into(&mut self.book_path);
            }
            "allscores" => self.scores_all_moves = number(0..=1)? == 1,
            "enable_wld" => self.uses_endgames = number(0..=1)? == 1,
            "max_dbpieces" => self.endgame_pieces = number(ENDGAME_PIECES)?,
            "dbpath" => self.endgames = Arc::new(self.endgames.moved_to(value.into())),
            _ => return Err(format!("damka has no option '{name}'")),
        }
        Ok(())
    }

    /// After a failure the engine can still play, with its earlier hash table, threads or book.
    pub fn apply(&self, engine: &mut Engine) -> Result<(), Box<dyn Error>> {
        engine.set_endgame_pieces(self.endgame_pieces * u32::from(self.uses_endgames));
        if !(engine.endgames()).is_some_and(|used| std::ptr::eq(used, &*self.endgames)) {
            engine.set_endgames(self.endgames.clone());
        }
        engine.book.is_on = Some(self.book > 0);
        engine.book.margin = match self.book {
            1 => *BOOK_MARGINS.end(),
            2 => Repertoire::default().margin,
            _ => 0,
        };
        let resized = engine.set_table_size(self.table_size);
        let staffed = engine.set_threads(self.threads);
        if engine.book.path() != self.book_path {
            engine.book.set_path(&self.book_path)?;
        }
        Ok(resized.and(staffed)?)
    }
}
