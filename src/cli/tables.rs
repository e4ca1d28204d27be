//! `damka tables`

use std::env;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use clap::value_parser;
use indicatif::{DecimalBytes, HumanDuration, ProgressBar, ProgressStyle};
use serde_json::json;

use super::output::{note, print, print_if_read, warn};
use super::positions::Positions;
use super::tablebases::Folder;
use super::tables_probe::probe;
use crate::game::{Game, Position};
use crate::rules::Variant;
use crate::sys::files::write_atomically;
use crate::sys::room;
use crate::tablebase::{
    BUILT_IN_PIECES, Census, Inspection, MOST_PIECES, Material, Measure, Order, Plan, Wdl, pack,
};

/// The steps of a progress bar that shows a share.
const STEPS: f64 = 10_000.0;
/// How many missing files `verify` names.
const MOST_MISSING: usize = 20;

/// Build, verify and consult tablebases
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  damka tables build --pieces 4\n  damka tables probe W:WK1,K7,K18:BK35"
)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build the tables that are missing or damaged
    #[command(after_help = "Example:\n  damka tables build --pieces 5 --variant english")]
    Build(Build),
    /// Check every value against the values after its moves, and count wins, draws and losses
    #[command(after_help = "Example:\n  damka tables verify")]
    Verify(Verify),
    /// Show the value of a position and of each move
    #[command(after_help = "Example:\n  damka tables probe W:WK1,K7,K18:BK35")]
    Probe {
        #[command(flatten)]
        positions: Positions,
        #[command(flatten)]
        folder: Folder,
    },
    /// Make the archive of a variant's built-in tables, from whole ones that it builds in the folder
    #[command(hide = true)]
    Pack {
        /// The archive to write
        out: PathBuf,
        #[command(flatten)]
        folder: Folder,
    },
}

#[derive(clap::Args)]
struct Build {
    /// The most pieces, of both sides together
    #[arg(long, value_name = "N", required_unless_present = "material", value_parser = value_parser!(u32).range(2..=i64::from(MOST_PIECES)))]
    pieces: Option<u32>,
    /// A material such as KKm-Km, with all that it can turn into; commas separate several
    #[arg(long, value_delimiter = ',')]
    material: Vec<Material>,
    /// Add the distances that the draw counts need for up to N pieces [default: 6 on boards of 32 squares, else 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_PIECES)))]
    counts: Option<u32>,
    /// Add distances to the end for up to N pieces [default: 5 on boards of 32 squares, else 4; at most --counts]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_PIECES)))]
    distances: Option<u32>,
    /// Know the Frisian limit on king moves for up to N pieces; 5 takes much more time and memory [default: 4; at most --counts]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MOST_PIECES)))]
    king_runs: Option<u32>,
    #[command(flatten)]
    folder: Folder,
    /// Only estimate time, disk and memory
    #[arg(long)]
    estimate: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Verify {
    /// Only this material, with all that it can turn into; commas separate several
    #[arg(long, value_delimiter = ',')]
    material: Vec<Material>,
    /// Check only about N positions of each table [default: a million where there are no distances, else all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    sample: Option<u64>,
    #[command(flatten)]
    folder: Folder,
    /// Print one JSON object for each material
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, variant: &'static Variant) -> anyhow::Result<()> {
    check_thread_count()?;
    match &arguments.command {
        Command::Build(arguments) => build(arguments, variant),
        Command::Verify(arguments) => verify(arguments, variant),
        Command::Probe { positions, folder } => probe(positions, folder, variant),
        Command::Pack { out, folder } => {
            Ok(write_atomically(out, &pack(&folder.path(), variant)?)?)
        }
    }
}

/// Rayon takes every core if it cannot read its variable.
fn check_thread_count() -> anyhow::Result<()> {
    let count = env::var_os("RAYON_NUM_THREADS").unwrap_or_default();
    let count = count.to_string_lossy();
    ensure!(
        count.is_empty() || count.parse::<usize>().is_ok(),
        "RAYON_NUM_THREADS must be a whole number, not '{count}'"
    );
    Ok(())
}

fn progress_bar(length: u64) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {percent}%, {eta} left")?;
    Ok(ProgressBar::new(length).with_style(style))
}

fn build(arguments: &Build, variant: &'static Variant) -> anyhow::Result<()> {
    let (started, folder) = (Instant::now(), arguments.folder.path());
    let order = order(arguments, variant)?;
    let plan = Plan::new(&folder, variant, &order)?;
    for bad in &plan.bad_files {
        warn(&format!("{bad}; it will be built again"));
    }
    let shown = folder.join(variant.name).display().to_string();
    let estimate = plan.estimate();
    let forecast = if plan.is_empty() {
        format!("{shown} lacks no tables.")
    } else {
        format!(
            "The tables that {shown} lacks take about {}, {} on disk and {} of memory.",
            HumanDuration(estimate.time),
            DecimalBytes(estimate.disk_bytes),
            DecimalBytes(estimate.memory_bytes),
        )
    };
    let (text, json) = if arguments.estimate {
        let json = json!({
            "time": estimate.time.as_secs_f64(),
            "bytes": estimate.disk_bytes,
            "memory": estimate.memory_bytes,
        });
        (forecast, json)
    } else {
        // Otherwise the system would end the build, after hours of work.
        require("memory", estimate.memory_bytes, order.memory)?;
        let free = room::disk(&folder.join(variant.name));
        require("disk space", estimate.disk_bytes, free.unwrap_or(u64::MAX))?;
        if !plan.is_empty() {
            note(&forecast);
        }
        let bar = progress_bar(STEPS as u64)?;
        let built = plan.build(&mut |material, share| {
            bar.set_message(material.to_string());
            bar.set_position((share * STEPS) as u64);
        });
        bar.finish_and_clear();
        let ((files, bytes), seconds) = (built?, started.elapsed().as_secs_f64());
        let whole_set = arguments
            .pieces
            .map(|pieces| format!("all tables of up to {pieces} pieces"));
        let chosen = arguments.material.iter().map(Material::to_string);
        let text = format!(
            "Wrote {files} files, {}, in {seconds:.1} s. {shown} has {}.",
            DecimalBytes(bytes as u64),
            whole_set
                .into_iter()
                .chain(chosen)
                .collect::<Vec<_>>()
                .join(", ")
        );
        let json = json!({ "dir": shown, "files": files, "bytes": bytes, "time": seconds });
        (text, json)
    };
    print(arguments.json, &json, &text)
}

fn require_possible(materials: &[Material], variant: &Variant) -> anyhow::Result<()> {
    let possible = Material::up_to(variant, MOST_PIECES);
    for material in materials {
        ensure!(
            possible.contains(material),
            "{material} does not occur in {variant}"
        );
    }
    Ok(())
}

fn order(arguments: &Build, variant: &Variant) -> anyhow::Result<Order> {
    require_possible(&arguments.material, variant)?;
    let whole_set = Material::up_to(variant, arguments.pieces.unwrap_or(0));
    let counts = arguments.counts.unwrap_or(usual_counts(variant));
    ensure!(
        arguments.king_runs.is_none() || variant.king_run_limit.is_some(),
        "--king-runs is for a limit on king moves, and {variant} has none"
    );
    Ok(Order {
        materials: [&whole_set[..], &arguments.material].concat(),
        counts,
        distances: (arguments.distances).unwrap_or(counts.min(usual_counts(variant) - 1)),
        king_runs: (arguments.king_runs).unwrap_or(counts.min(BUILT_IN_PIECES)),
        memory: room::memory(),
    })
}

/// The default of `--counts`. That of `--distances` is one less.
fn usual_counts(variant: &Variant) -> u32 {
    5 + u32::from(variant.board.square_count() <= 32)
}

/// The options without which `build` would not make the bad files again.
fn repair_options(inspection: &Inspection, variant: &Variant) -> String {
    let paths = || inspection.bad_files.iter().map(|bad| &bad.path);
    let is_slice = |path: &PathBuf| {
        let number = path.file_stem().map(Path::new).and_then(Path::extension);
        number.is_some_and(|it| it.to_string_lossy().parse::<usize>().is_ok())
    };
    if paths().next().is_some() && paths().all(is_slice) {
        return " --counts 0".to_owned();
    }
    let most_pieces = |measure: Measure| {
        let is_of_measure =
            |path: &&PathBuf| path.extension() == Some(measure.extension().as_ref());
        let materials = (paths().filter(is_of_measure)).filter_map(|path| Material::of_file(path));
        materials.map(Material::pieces).max().unwrap_or(0)
    };
    let distances = most_pieces(Measure::End);
    let counts = most_pieces(Measure::Restart).max(distances);
    let options = [
        ("counts", counts, usual_counts(variant)),
        ("distances", distances, usual_counts(variant) - 1),
        ("king-runs", inspection.king_runs, BUILT_IN_PIECES),
    ];
    (options.iter().filter(|(_, needed, usual)| needed > usual))
        .map(|(name, needed, _)| format!(" --{name} {needed}"))
        .collect()
}

fn require(what: &str, needed: u64, available: u64) -> anyhow::Result<()> {
    ensure!(
        needed <= available,
        "these tables take about {} of {what} to build, and there is only {}; ask for fewer pieces",
        DecimalBytes(needed),
        DecimalBytes(available)
    );
    Ok(())
}

fn verify(arguments: &Verify, variant: &'static Variant) -> anyhow::Result<()> {
    let &Verify {
        material: ref chosen,
        sample,
        ref folder,
        json,
    } = arguments;
    require_possible(chosen, variant)?;
    let tablebases = folder.require(variant)?;
    let pieces = tablebases.of(variant).pieces_in_folder;
    let names: Vec<_> = chosen.iter().map(Material::to_string).collect();
    let (wanted, scope, mut order) = if chosen.is_empty() {
        (
            Material::up_to(variant, pieces),
            format!("of up to {pieces} pieces"),
            format!("--pieces {pieces}"),
        )
    } else {
        let names = names.join(",");
        (
            Material::descendants(variant, chosen),
            format!("for {names}"),
            format!("--material {names}"),
        )
    };
    let mut inspection = Inspection::new(tablebases.folder(), variant);
    (inspection.ready).retain(|name| wanted.contains(&name.material));
    if !chosen.is_empty() {
        (inspection.bad_files)
            .retain(|bad| Material::of_file(&bad.path).is_some_and(|it| wanted.contains(&it)));
    }
    order += &repair_options(&inspection, variant);
    let repair = folder.command_for(variant, &order);
    // One stray large table lacks a thousand smaller ones, which would bury the files that are damaged.
    let (missing, damaged): (Vec<_>, Vec<_>) =
        (inspection.bad_files.iter()).partition(|bad| !bad.path.exists());
    for bad in damaged.iter().chain(missing.iter().take(MOST_MISSING)) {
        note(&format!("error: {bad}"));
    }
    if let more @ 1.. = missing.len().saturating_sub(MOST_MISSING) {
        note(&format!("error: {more} more files are missing"));
    }
    let steps = inspection.ready.clone();
    let sample = |measure| match measure {
        Measure::Outcome => sample.unwrap_or(1_000_000),
        _ => sample.unwrap_or(u64::MAX),
    };
    let bar = progress_bar(
        steps
            .iter()
            .map(|&step| inspection.entries(step, sample(step.measure)))
            .sum(),
    )?;
    if !json {
        let heads = ["positions", "wins", "draws", "losses"].map(|head| format!("{head:>11}"));
        bar.suspend(|| print_if_read(&format!("material{}  longest win", heads.concat())));
    }
    let (mut wrong, mut is_sample) = (0, false);
    for (place, &step) in steps.iter().enumerate() {
        let (material, measure) = (step.material, step.measure);
        bar.set_message(material.to_string());
        let census = inspection.verify(step, sample(measure))?;
        bar.inc(inspection.entries(step, sample(measure)));
        wrong += census.wrong;
        is_sample |= census.is_sample;
        bar.suspend(|| {
            if let Some(position) = census.first_wrong {
                let (count, distances) = match measure {
                    Measure::Outcome => (census.wrong, String::new()),
                    _ => (census.wrong, format!(" and .{}", measure.extension())),
                };
                note(&format!(
                    "error: {count} values of {}.wdl{distances} do not follow from their moves, such as that of {}",
                    step.stem(),
                    fen(variant, position)
                ));
            }
            // The distances to the end come last, and have the longest win to add.
            if steps[place + 1..].iter().all(|later| later.material != material) {
                show_census(json, variant, material, measure, &census);
            }
        });
    }
    bar.finish_and_clear();
    ensure!(
        wrong == 0,
        "{wrong} values are wrong; delete the tables and build them again"
    );
    ensure!(
        inspection.bad_files.is_empty(),
        "the files above, and the tables that need them, were not verified; {repair} replaces them"
    );
    ensure!(
        wanted
            .iter()
            .all(|&it| tablebases.of(variant).has_files_of(it)),
        "the folder lacks tables {scope}; {repair} makes them"
    );
    let checked = if is_sample {
        "value in the sample"
    } else {
        "value"
    };
    note(&format!(
        "All tables {scope} are there, and every {checked} follows from its moves."
    ));
    Ok(())
}

fn fen(variant: &'static Variant, position: Position) -> String {
    Game::from_position(variant, position).pdn_fen().to_string()
}

fn show_census(
    as_json: bool,
    variant: &'static Variant,
    material: Material,
    measure: Measure,
    census: &Census,
) {
    let [wins, draws, losses] =
        [Wdl::Win, Wdl::Draw, Wdl::Loss].map(|it| census.positions[it as usize]);
    let positions = wins + draws + losses;
    let longest = (census
        .longest_win
        .filter(|_| measure == Measure::End && !census.is_sample))
    .map(|(plies, position)| (plies, fen(variant, position)));
    let json = json!({
        "mover": material.mover.to_string(),
        "other": material.other.to_string(),
        "positions": positions,
        "sample": census.is_sample,
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "longest_win": longest.as_ref().map(|(plies, _)| plies),
        "example": longest.as_ref().map(|(_, fen)| fen),
    });
    let longest = longest.map_or(String::new(), |(plies, fen)| format!("{plies:>5} {fen}"));
    let text = format!("{material:<8}{positions:>11}{wins:>11}{draws:>11}{losses:>11}{longest}");
    print_if_read(&if as_json { json.to_string() } else { text });
}
