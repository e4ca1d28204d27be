//! `damka match`

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::entrants::Entrants;
use super::match_summary::{Summary, running_score};
use crate::arena::{
    self, Conditions, Ending, Entrant, Event, Folder, Interrupt, Limit, Openings, PlayedGame,
    Schedule, Standings, TimeControl, parse_seconds,
};
use crate::rules::Variant;

/// With the default number of games, about a minute on two cores.
const DEFAULT_LIMIT: Limit = Limit::MoveTime(0.01);

const EXAMPLES: &str = "Examples:
  damka match ./new/damka ./old/damka --games 200 --tc 1+0.01 --out results
  damka match damka --engine \"cmd=./scan_linux hub\" dir=../scan name=Scan --move-time 0.1";

/// Play Hub engines against each other, and give the score with Elo
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    entrants: Entrants,
    /// Games for each pairing. Every opening is played from both sides
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// A clock for each side, such as 10+0.1 or 40/60
    #[arg(long, group = "limit", value_name = "[MOVES/]SECONDS[+INC]")]
    tc: Option<TimeControl>,
    /// Time for each move [default: 0.01, if there is no other limit]
    #[arg(long, group = "limit", value_name = "SECONDS", value_parser = positive_seconds)]
    move_time: Option<f64>,
    /// Nodes for each move
    #[arg(long, group = "limit", value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies for each move
    #[arg(long, group = "limit", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// How far an engine may overrun its time without losing
    #[arg(long, value_name = "SECONDS", default_value_t = 0.1, value_parser = parse_seconds)]
    margin: f64,
    /// The longest wait for start-up, and for a move under --nodes or --depth
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = positive_seconds)]
    timeout: f64,
    /// A position or a list of moves on each line; - reads standard input [default: built-in, level openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Chooses the openings and their order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Games to play at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write the games to games.pdn in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn positive_seconds(text: &str) -> Result<f64, String> {
    Some(parse_seconds(text)?)
        .filter(|&seconds| seconds > 0.0)
        .ok_or_else(|| "it must be more than 0".to_owned())
}

impl Arguments {
    fn conditions(&self, variant: &'static Variant) -> Conditions {
        let limits = [
            self.tc.map(Limit::Clock),
            self.move_time.map(Limit::MoveTime),
            self.nodes.map(Limit::Nodes),
            self.depth.map(Limit::Depth),
        ];
        Conditions {
            variant,
            limit: limits.into_iter().flatten().next().unwrap_or(DEFAULT_LIMIT),
            margin: Duration::from_secs_f64(self.margin),
            timeout: Duration::from_secs_f64(self.timeout),
        }
    }

    fn schedule(&self, variant: &'static Variant) -> anyhow::Result<Schedule> {
        let openings = match &self.openings {
            Some(path) => read_openings(path, variant, self.seed)
                .with_context(|| format!("cannot read openings from {}", path.display()))?,
            None => Openings::generated(variant, self.seed)?,
        };
        let supply = openings.supply();
        let schedule = Schedule::round_robin(self.entrants.0.len(), self.games.into(), openings);
        if let Some(supply) = supply.filter(|&supply| supply < schedule.rounds()) {
            warn(&format!(
                "the match needs {} openings and has {supply}; repeated games make the error bar too small",
                schedule.rounds()
            ));
        }
        Ok(schedule)
    }
}

fn read_openings(path: &Path, variant: &'static Variant, seed: u64) -> anyhow::Result<Openings> {
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)
    } else {
        fs::File::open(path)?.read_to_end(&mut bytes)
    }?;
    Ok(Openings::listed(
        variant,
        &String::from_utf8_lossy(&bytes),
        seed,
    )?)
}

pub fn run(arguments: &Arguments, variant: &'static Variant) -> anyhow::Result<()> {
    let conditions = &arguments.conditions(variant);
    let schedule = arguments.schedule(variant)?;
    let jobs = arguments.jobs.map_or_else(
        || thread::available_parallelism().map_or(1, NonZeroUsize::get),
        usize::from,
    );

    let interrupt = Interrupt::default();
    let on_signal = interrupt.clone();
    ctrlc::set_handler(move || on_signal.raise()).context("cannot handle Ctrl-C")?;

    let mut entrants = arguments.entrants.0.clone();
    arena::introduce(&mut entrants, conditions, &interrupt)?
        .iter()
        .for_each(|warning| warn(warning));
    let mut folder = arguments.out.as_deref().map(Folder::claim).transpose()?;

    let (planned, mut standings) = (
        schedule.games(),
        Standings::new(entrants.len(), schedule.pairings()),
    );
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::new(planned).with_style(style);
    bar.tick();
    let outcome = arena::run(
        &entrants,
        conditions,
        schedule,
        jobs,
        &interrupt,
        |event| -> anyhow::Result<()> {
            match event {
                Event::Finished(played) => {
                    bar.inc(1);
                    if let Some(notice) = forfeit_notice(played, &entrants) {
                        bar.suspend(|| warn(&notice));
                    }
                }
                Event::Counted(played) => {
                    standings.count(played);
                    bar.set_message(running_score(&standings));
                    folder
                        .as_mut()
                        .map(|folder| folder.store(played, &entrants, conditions))
                        .transpose()?;
                }
            }
            Ok(())
        },
    );
    bar.finish_and_clear();

    // A match that was cut short still shows what it has.
    let games_file = folder.as_ref().map(Folder::games_path);
    let summary = Summary {
        entrants: &entrants,
        conditions,
        standings: &standings,
        planned,
        seed: arguments.seed,
        games_file,
    };
    let printed = if arguments.json {
        writeln!(io::stdout(), "{}", summary.json())
    } else {
        write!(io::stdout(), "{summary}")
    };
    outcome?;
    ensure!(
        standings.games == planned,
        "interrupted after {} of {planned} games",
        standings.games
    );
    Ok(printed?)
}

fn forfeit_notice(played: &PlayedGame, entrants: &[Entrant]) -> Option<String> {
    let Ending::Forfeit {
        loser,
        fault,
        detail,
    } = &played.ending
    else {
        return None;
    };
    let name = &entrants[played.fixture.entrants[*loser as usize]].name;
    Some(format!(
        "{name} loses game {} by {fault}: {detail}",
        played.fixture.number + 1
    ))
}

fn warn(message: &str) {
    // A closed standard error is no reason to give up a match.
    let _ = writeln!(io::stderr(), "warning: {message}");
}
