//! The parameters that a client can see and set.

use std::error::Error;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use damka_protocol::{Param, ParamKind};

use super::squares::Convention;
use crate::engine::{
    BOOK_MARGINS, BOOK_PLIES, ENDGAME_PIECES, Engine, LINES, Player, SEEDS, SKILLS, TABLE_SIZES,
    THREADS, TUNABLES,
};
use crate::rules::{VARIANTS, Variant};

/// The engine, and the settings that only the daemon has.
pub struct Parameters {
    pub engine: Engine,
    pub variant: &'static Variant,
    /// Changes nothing here, but the Hub GUI ponders only with engines that declare it.
    ponder: bool,
    pub lines: u32,
    pub numbering: Convention,
}

impl Parameters {
    pub fn new(engine: Engine, variant: &'static Variant) -> Self {
        Self {
            engine,
            variant,
            ponder: false,
            lines: 1,
            numbering: Convention::default(),
        }
    }

    pub fn declarations(&self) -> Vec<Param> {
        let declare = |name: &str, value: &dyn ToString, kind| Param {
            name: name.to_owned(),
            value: value.to_string(),
            kind,
        };
        let within = |range: RangeInclusive<u32>| ParamKind::Int {
            min: (*range.start()).into(),
            max: (*range.end()).into(),
        };
        let values = VARIANTS
            .iter()
            .map(|variant| variant.hub_name().to_owned())
            .collect();
        let players = Player::ALL.map(|player| player.name().to_owned()).to_vec();
        let numberings = Convention::ALL.map(|it| it.name().to_owned()).to_vec();
        let folder = self
            .engine
            .endgames()
            .map(|it| it.folder().display().to_string());
        let book = &self.engine.book;
        let tunables = TUNABLES
            .iter()
            .map(|it| declare(it.name, &it.value.load(Relaxed), within(it.range.clone())));
        let own = [
            declare(
                "variant",
                &self.variant.hub_name(),
                ParamKind::Enum { values },
            ),
            declare("book", &book.is_on.unwrap_or(true), ParamKind::Bool),
            declare("book-ply", &book.varied_plies, within(BOOK_PLIES)),
            declare("book-margin", &book.margin, within(BOOK_MARGINS)),
            declare("book-path", &book.path(), ParamKind::String),
            declare("ponder", &self.ponder, ParamKind::Bool),
            declare("threads", &self.engine.threads(), within(THREADS)),
            declare("tt-size", &self.engine.table_size(), within(TABLE_SIZES)),
            declare(
                "bb-size",
                &self.engine.endgame_pieces(),
                within(ENDGAME_PIECES),
            ),
            declare("bb-path", &folder.unwrap_or_default(), ParamKind::String),
            declare("multi-pv", &self.lines, within(LINES)),
            declare(
                "player",
                &self.engine.player.name(),
                ParamKind::Enum { values: players },
            ),
            declare("skill", &self.engine.skill, within(SKILLS)),
            declare("seed", &self.engine.seed(), within(SEEDS)),
            declare("weights", self.engine.evaluation(), ParamKind::String),
            declare(
                "numbering",
                &self.numbering.name(),
                ParamKind::Enum { values: numberings },
            ),
        ];
        own.into_iter().chain(tunables).collect()
    }

    /// A refused value changes nothing. Unknown names are skipped, since clients send Scan's to every engine.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Box<dyn Error>> {
        let number = |range: RangeInclusive<u32>| {
            let found = value
                .trim()
                .parse()
                .ok()
                .filter(|number| range.contains(number));
            found.ok_or_else(|| {
                format!(
                    "{name} must be a whole number from {} to {}, not '{value}'",
                    range.start(),
                    range.end()
                )
            })
        };
        let switch = || {
            value
                .to_lowercase()
                .parse()
                .map_err(|_| format!("{name} must be true or false, not '{value}'"))
        };
        match name.to_lowercase().as_str() {
            "variant" => self.variant = Variant::named(value)?,
            "book" => self.engine.book.is_on = Some(switch()?),
            "book-ply" => {
                self.engine.book.varied_plies = number(0..=u32::MAX)?.min(*BOOK_PLIES.end())
            }
            "book-margin" => {
                self.engine.book.margin = number(0..=u32::MAX)?.min(*BOOK_MARGINS.end())
            }
            "book-path" => self.engine.book.set_path(value)?,
            "ponder" => self.ponder = switch()?,
            "threads" => self.engine.set_threads(number(THREADS)?)?,
            "tt-size" => self.engine.set_table_size(number(TABLE_SIZES)?)?,
            "bb-size" => self.engine.set_endgame_pieces(number(0..=u32::MAX)?),
            "bb-path" => {
                if let Some(moved) = self.engine.endgames().map(|it| it.moved_to(value.into())) {
                    // Clients send the declared folder back, and that need not exist.
                    let declared = self.engine.endgames().map(|it| it.folder());
                    if !value.is_empty()
                        && !Path::new(value).is_dir()
                        && declared != Some(moved.folder())
                    {
                        return Err(format!("bb-path must be a folder, not '{value}'").into());
                    }
                    self.engine.set_endgames(Arc::new(moved));
                }
            }
            "multi-pv" => self.lines = number(LINES)?,
            "player" => {
                let found = Player::ALL
                    .into_iter()
                    .find(|player| player.name().eq_ignore_ascii_case(value.trim()));
                self.engine.player = found.ok_or_else(|| {
                    format!("player must be search, greedy or random, not '{value}'")
                })?;
            }
            "numbering" => {
                let found = Convention::ALL
                    .into_iter()
                    .find(|it| it.name().eq_ignore_ascii_case(value.trim()));
                self.numbering = found.ok_or_else(|| {
                    format!("numbering must be pydraughts-0.6 or pydraughts-0.5, not '{value}'")
                })?;
            }
            "skill" => self.engine.skill = number(SKILLS)?,
            "seed" => self.engine.set_seed(number(SEEDS)?),
            "weights" => self.engine.set_evaluation(value.parse()?),
            _ => match TUNABLES.iter().find(|tunable| tunable.name == name) {
                Some(it) => it.value.store(number(it.range.clone())? as i32, Relaxed),
                None => log::info!("skipping the unknown parameter {name}"),
            },
        }
        Ok(())
    }
}
