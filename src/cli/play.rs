//! `damka play`

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::value_parser;
use damka_protocol::parse_moves;

use super::tablebases::Folder;
use super::weights::WeightsOption;
use crate::engine::{Engine, FULL_SKILL, GREATEST_DEPTH, Limits, Options, SEEDS};
use crate::front::terminal::{self, Scoresheet, Session, Settings, Side, plain, screen};
use crate::game::clock::{TimeControl, positive_seconds};
use crate::game::{Game, Numbering};
use crate::rules::Variant;

const EXAMPLES: &str = "Examples:
  damka play
  damka play --variant english --side black --skill 3
  damka play --side both --tc 300+3
  damka play --load game.pdn";

/// Play a game in the terminal, with the mouse, the arrow keys or typed moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Row FEN, PDN FEN, a Hub string or `start`
    #[arg(value_name = "POSITION", default_value = "start")]
    words: Vec<String>,
    /// Moves to play first, such as "32-28 19-23 28x19"
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// Go on from a game in this PDN file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "moves"])]
    load: Option<PathBuf>,
    /// Which game of the file [default: 1]
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// What you play; the engine has the rest
    #[arg(long, value_enum, ignore_case = true, default_value_t = Side::White)]
    side: Side,
    /// The engine's strength, from 0 for a beginner
    #[arg(long, value_name = "N", default_value_t = FULL_SKILL,
        value_parser = value_parser!(u32).range(..=i64::from(FULL_SKILL)))]
    skill: u32,
    /// A clock for each side, as in 300+3; whoever runs out loses
    #[arg(long, value_name = "[MOVES/]SECONDS[+INC]")]
    tc: Option<TimeControl>,
    /// The engine's time for a move [default: 0.5, if there is no other limit]
    #[arg(long, alias = "time", value_name = "SECONDS", value_parser = positive_seconds)]
    move_time: Option<f64>,
    /// The most plies that the engine looks ahead
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(GREATEST_DEPTH)))]
    depth: Option<u32>,
    /// Show the engine's score and line
    #[arg(long)]
    line: bool,
    /// Read a move a line and print plain text, as it does without a terminal
    #[arg(long)]
    plain: bool,
    /// Makes the engine's choices below full skill repeatable; 0 varies them
    #[arg(long, value_name = "N", default_value_t = 0,
        value_parser = value_parser!(u32).range(..=i64::from(*SEEDS.end())))]
    seed: u32,
    /// A file from `train book` for the engine to open from. Below full skill it uses no book
    #[arg(long, value_name = "FILE", conflicts_with = "skill")]
    book: Option<String>,
    #[command(flatten)]
    folder: Folder,
    #[command(flatten)]
    weights: WeightsOption,
}

impl Arguments {
    /// With a remark on where it came from, if from a file.
    fn sheet(
        &self,
        variant: Option<&'static Variant>,
    ) -> anyhow::Result<(Scoresheet, Option<String>)> {
        // An unquoted row FEN arrives as several words.
        let position = self.words.join(" ");
        let is_file = position.to_lowercase().ends_with(".pdn") && self.moves.is_none();
        if let Some(path) = (self.load.as_deref()).or(is_file.then_some(Path::new(&position))) {
            let (sheet, remark) = terminal::load(path, self.game.unwrap_or(1), variant)
                .map_err(|cause| anyhow!("cannot load {}: {cause}", path.display()))?;
            return Ok((sheet, Some(remark)));
        }
        anyhow::ensure!(
            self.game.is_none(),
            "--game needs a PDN file; give one with --load"
        );
        let game = Game::replay(
            variant.unwrap_or(Variant::international()),
            &position.parse().context("cannot read the position")?,
            &parse_moves(self.moves.as_deref().unwrap_or_default())
                .context("cannot read --moves")?,
            Numbering::Official,
        )?;
        Ok((Scoresheet::new(&game), None))
    }

    fn engine(&self, variant: &'static Variant) -> anyhow::Result<Engine> {
        let mut options = Options::default()
            .with_seed(self.seed)
            .with_evaluation(self.weights.require(variant)?);
        if let Some(path) = &self.book {
            options = options.with_book(true).with_book_path(path)?;
            options.check_files(variant)?;
        }
        let tablebases = self.folder.require_if_named(variant)?;
        // Any warning about the tables should come before the board covers it.
        tablebases.of(variant);
        Ok(Engine::new(options.with_tablebases(tablebases))?)
    }
}

pub fn run(arguments: &Arguments, variant: Option<&'static Variant>) -> anyhow::Result<()> {
    let (sheet, remark) = arguments.sheet(variant)?;
    let engine = arguments.engine(sheet.game().variant())?;
    let settings = Settings {
        side: arguments.side,
        skill: arguments.skill,
        limits: Limits {
            depth: arguments.depth,
            move_time: arguments.move_time,
            ..Limits::default()
        },
        time_control: arguments.tc,
        shows_line: arguments.line,
        variant,
    };
    let mut session = Session::new(engine, settings, sheet)?;
    if let Some(remark) = remark {
        session.remark(remark);
    }
    let has_screen = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && env::var_os("TERM").is_none_or(|name| name != "dumb");
    if has_screen && !arguments.plain {
        Ok(screen::run(session)?)
    } else {
        Ok(plain::run(session)?)
    }
}
