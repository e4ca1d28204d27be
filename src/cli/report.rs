//! `damka report`

use std::path::PathBuf;

use super::match_options::SprtOptions;
use super::match_summary::{Summary, warn};
use crate::arena::Merger;

/// Give the standings of finished or running matches, added up
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka report monday tuesday --sprt 0,10 --out both")]
pub struct Arguments {
    /// A folder that `damka match --out` wrote
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    sprt: SprtOptions,
    /// Write all the games to this one folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let sprt = arguments.sprt.test()?;
    let merger = Merger::read(&arguments.folders)?;
    if merger.repeats() > 0 {
        warn(&format!(
            "games found more than once count once ({} left out); new games need another --seed",
            merger.repeats()
        ));
    }
    let (standings, games_file) = merger.count(sprt.or(merger.sprt()), arguments.out.as_deref())?;
    let summary = Summary {
        setups: &merger.setups().collect::<Vec<_>>(),
        standings: &standings,
        complete: standings.is_decided() || merger.is_played_out(),
        games_file: games_file.as_deref(),
    };
    Ok(summary.print(arguments.json)?)
}
