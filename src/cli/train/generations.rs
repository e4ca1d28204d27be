//! `damka train loop`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use clap::value_parser;
use serde_json::{Value, json};

use super::engine_pool::Jobs;
use super::folder::{Folder, Settings};
use crate::cli::limits::within;
use crate::cli::output::{note, print_if_read};
use crate::cli::tablebases;
use crate::engine::{Evaluation, GREATEST_DEPTH, TABLEBASE_PIECES};
use crate::rules::Variant;
use crate::sys::end_with_parent;
use crate::sys::files::write_atomically;

/// A generation's games come in files of this many, so that a cluster can share them out.
const PART: u32 = 5000;
/// Leaves each generation room for seeds of its own.
const SEEDS: u32 = 1000;

/// Play, fit and test, generation after generation, and leave DIR/best.weights. The same command goes on where it stopped
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  damka train loop work --variant russian --generations 5 --games 20000 --nodes 600 --test-games 2000"
)]
pub struct Arguments {
    /// Keeps the games, the weights and the matches
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The weights to start from: none, built-in, or a file for the same board
    #[arg(long, value_name = "WEIGHTS", default_value = "none")]
    from: String,
    /// How many generations there are to be
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = within(1..=1_000_000))]
    generations: u32,
    /// Stop sooner, once so many generations in a row have failed
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    patience: Option<u32>,
    /// Games in each generation, rounded up to hundreds
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = within(1..=PART * SEEDS))]
    games: u32,
    /// Nodes for each move of those
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// How many generations' games a fit learns from
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    window: u32,
    /// Passes over them
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// How deeply each detour from those games is searched; 0 leaves detours out
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = within(0..=GREATEST_DEPTH))]
    detour_depth: u32,
    /// Use tablebases of up to N pieces
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = within(TABLEBASE_PIECES))]
    bb_size: u32,
    /// Of the first generation; each takes the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = within(0..=1_000_000))]
    seed: u32,
    /// The most games for a verdict on a generation
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    test_games: u32,
    #[command(flatten)]
    jobs: Jobs,
    /// The path of scripts/cluster.sh and a scheduler's address, which scripts/train.py passes on
    #[arg(long, hide = true, num_args = 2)]
    cluster: Vec<String>,
}

pub fn run(arguments: &Arguments, variant: &'static Variant) -> anyhow::Result<()> {
    // Before the folder is tied to a setting that cannot work.
    tablebases::Folder::default().require_pieces(variant, arguments.bb_size)?;
    let settings = Settings {
        variant: variant.name.to_owned(),
        start: arguments.from.clone(),
        seed: arguments.seed,
        games: arguments.games,
        nodes: arguments.nodes,
        bb_size: arguments.bb_size,
    };
    let training = Training {
        given: arguments,
        variant,
        folder: Folder::open(&arguments.folder, &settings, variant)?,
        program: std::env::current_exe().context("cannot find this program's file")?,
    };
    training.run()
}

/// Each step is a command of this same program, so the long ones resume by themselves, and each can be run by hand.
struct Training<'a> {
    given: &'a Arguments,
    variant: &'static Variant,
    folder: Folder<'a>,
    program: PathBuf,
}

impl Training<'_> {
    fn run(&self) -> anyhow::Result<()> {
        let (mut best, mut failures) = (self.folder.start.clone(), 0);
        for number in 1.. {
            let [fitted, verdict] = ["weights", "json"].map(|it| self.folder.file(number, it));
            let is_out_of_patience = self.given.patience.is_some_and(|most| failures >= most);
            if !verdict.exists() && (number > self.given.generations || is_out_of_patience) {
                break;
            }
            if !fitted.exists() {
                print_if_read(&format!("Generation {number}, played by {best}"));
                self.play(number, &best)?;
                self.fit(number, &best, &fitted)?;
            }
            let new = fitted.display().to_string();
            if !verdict.exists() {
                write_atomically(&verdict, &self.test(number, &new, &best)?)?;
            }
            let result: Value =
                serde_json::from_slice(&fs::read(&verdict)?).with_context(|| {
                    format!("{} is damaged; delete it and go on", verdict.display())
                })?;
            let [wins, draws, losses] =
                ["wins", "draws", "losses"].map(|key| &result["pairings"][0][key]);
            let fate = match result["sprt"]["verdict"].as_str() {
                Some("H1") => "kept",
                Some("H0") => "dropped",
                _ => "undecided and dropped",
            };
            print_if_read(&format!(
                "{new} against {best}: +{wins} ={draws} -{losses}, {fate}"
            ));
            failures += 1;
            if fate == "kept" {
                (best, failures) = (new, 0);
            }
        }
        if best == self.folder.start {
            note("No generation passed, so there is no best.weights");
        }
        self.keep(&best)
    }

    fn keep(&self, best: &str) -> anyhow::Result<()> {
        if best != self.folder.start {
            write_atomically(&self.given.folder.join("best.weights"), &fs::read(best)?)?;
        }
        Ok(())
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(words).args(self.given.jobs.flag());
        end_with_parent(&mut command);
        command
    }

    /// Each file of a generation, with the options that make it.
    fn parts(&self, number: u32) -> impl Iterator<Item = (PathBuf, [String; 5])> {
        let given = self.given;
        (0..given.games.div_ceil(PART)).map(move |part| {
            let options = [
                format!("--variant={}", self.variant.name),
                format!("--nodes={}", given.nodes),
                format!("--bb-size={}", given.bb_size),
                format!("--seed={}", (given.seed + number - 1) * SEEDS + part),
                format!("--games={}", PART.min(given.games - part * PART)),
            ];
            let name = format!("{number}-{part:03}.games");
            (given.folder.join(name), options)
        })
    }

    fn play(&self, number: u32, weights: &str) -> anyhow::Result<()> {
        // The games take long, so the best weights so far should be there to use meanwhile.
        self.keep(weights)?;
        if let [script, scheduler] = &self.given.cluster[..] {
            let mut command = Command::new(script);
            command.arg("--self-play").arg(&self.program);
            let mut driver = (command.args([weights, scheduler]).stdin(Stdio::piped()))
                .spawn()
                .with_context(|| format!("cannot start {script}"))?;
            let parts = json!(self.parts(number).collect::<Vec<_>>());
            write!(driver.stdin.take().expect("it is piped"), "{parts}")?;
            ensure!(driver.wait()?.success(), "the cluster's games have failed");
            return Ok(());
        }
        for (file, options) in self.parts(number) {
            let mut command = self.command(&["train", "play"]);
            command.arg(format!("--out={}", file.display()));
            command.arg(format!("--weights={weights}")).args(options);
            ensure!(command.status()?.success(), "the games have failed");
        }
        Ok(())
    }

    fn fit(&self, number: u32, start: &str, fitted: &Path) -> anyhow::Result<()> {
        let given = self.given;
        let generations = number.saturating_sub(given.window) + 1..=number;
        let files = generations.flat_map(|it| self.parts(it).map(|(file, _)| file));
        let mut command = self.command(&["train", "fit"]);
        command.args([
            format!("--from={start}"),
            format!("--out={}", fitted.display()),
            format!("--epochs={}", given.epochs),
            format!("--detour-depth={}", given.detour_depth),
            format!("--bb-size={}", given.bb_size),
            format!("--seed={}", given.seed + number),
        ]);
        if start != "none" {
            // Weights that have learned something keep more of it under smaller steps, and can lean more on the results.
            command.args(["--rate=0.5", "--lambda=0.8"]);
        }
        command.arg("--").args(files.filter(|file| file.exists()));
        ensure!(command.status()?.success(), "the fit has failed");
        Ok(())
    }

    /// The result of the sequential test, as JSON.
    fn test(&self, number: u32, new: &str, old: &str) -> anyhow::Result<Vec<u8>> {
        let given = self.given;
        let mut command =
            self.command(&["match", "--sprt=0,20", "--openings=unbalanced", "--json"]);
        for (name, weights) in [("new", new), ("old", old)] {
            let evaluation: Evaluation = weights.parse().map_err(anyhow::Error::msg)?;
            let has_gates = evaluation
                .network(self.variant)
                .is_some_and(|it| it.has_gates);
            command.args([
                "--engine".to_owned(),
                format!("cmd={}", self.program.display()),
                format!("name={name}"),
                format!("option.weights={weights}"),
                "option.tt-size=16".to_owned(),
                format!("option.bb-size={}", given.bb_size),
                // Both are to take the same time. The hand-written terms are much faster, and gates cost a tenth.
                match (old, has_gates) {
                    ("none", _) => "move-time=0.003",
                    (_, true) => "nodes=5000",
                    (_, false) => "nodes=5500",
                }
                .to_owned(),
            ]);
        }
        // A test that was cut short starts again. It is brief, and another release could not resume it.
        let games = self.folder.file(number, "match");
        if games.exists() {
            fs::remove_dir_all(&games)
                .with_context(|| format!("cannot remove {}", games.display()))?;
        }
        command.args([
            format!("--variant={}", self.variant.name),
            format!("--games={}", given.test_games),
            format!("--seed={}", given.seed + number),
            format!("--out={}", games.display()),
        ]);
        let output = command.stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the test has failed");
        Ok(output.stdout)
    }
}
