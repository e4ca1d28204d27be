//! `damka train book`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use indicatif::ProgressBar;
use serde_json::json;

use super::engine_pool::Jobs;
use crate::book::{self, Graph, Origin};
use crate::cli::limits::table_size_for;
use crate::cli::output::{note, print};
use crate::cli::problems::{Problems, Source};
use crate::cli::weights::WeightsOption;
use crate::engine::{Limits, Options};
use crate::game::Game;
use crate::game::pdn::{PdnGame, Tree};
use crate::header::reopen;
use crate::learn::{CONFIRMING_EFFORT, Grower, Trunk, require_same};
use crate::plural::counted;
use crate::rules::Variant;
use crate::sys::files::write_atomically;

/// An interruption loses this much work, and that of the round under way.
const BETWEEN_SAVES: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "Examples:
  damka train book --variant italian --out italian.book
  damka train book --moves \"32-28 19-23\" --positions 100 --nodes 1000000 --out mine.book";

/// Grow an opening book, from the start, a position or the lines of a file. The same command goes on where it stopped
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The file for the book
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many positions it is to hold. Those of the given lines are added in any case
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// The nodes for each search, of which a position takes two
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Afterwards check the end of each line that the engine may follow, with ten times the nodes
    #[arg(long)]
    confirm: bool,
    /// Take only the first plies of each line
    #[arg(long, value_name = "N")]
    opening_plies: Option<usize>,
    #[command(flatten)]
    weights: WeightsOption,
    /// Go on with a book that other weights began, such as those of an earlier release. Their scores stay
    #[arg(long)]
    mix_weights: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, variant: Option<&'static Variant>) -> anyhow::Result<()> {
    let (trunk, variant) = read_trunk(arguments, variant)?;
    let evaluation = arguments.weights.require(variant)?;
    let origin = Origin {
        variant: variant.name.to_owned(),
        nodes: arguments.nodes,
        weights: evaluation.fingerprint(variant),
    };
    // Even without `--confirm`, so that the book is the same if that comes later.
    let longest = Limits::nodes(arguments.nodes.saturating_mul(CONFIRMING_EFFORT));
    let options = Options::default()
        .with_evaluation(evaluation)
        .with_table_size(table_size_for(longest, 1, 1));
    let mut engines = arguments.jobs.engines(&options)?;

    let path = arguments.out.display();
    let (mut file, mut graph) =
        BookFile::open(&arguments.out, origin, variant, arguments.mix_weights)
            .with_context(|| path.to_string())?;
    let bar = ProgressBar::new(arguments.positions.into());
    let mut grower = Grower {
        graph: &mut graph,
        engines: &mut engines,
        nodes: arguments.nodes,
    };
    let grown = grower.grow(&trunk, arguments.positions as usize, |graph| {
        bar.set_position(graph.positions() as u64);
        file.save_if_due(graph)
    });
    let grown = grown.and_then(|()| {
        if !arguments.confirm {
            return Ok(());
        }
        bar.println("Confirming the ends of the lines");
        let mut most_waiting = 0;
        grower.confirm(&trunk, |graph, waiting| {
            most_waiting = waiting.max(most_waiting);
            bar.set_length(most_waiting as u64);
            bar.set_position((most_waiting - waiting) as u64);
            file.save_if_due(graph)
        })
    });
    bar.finish_and_clear();
    (grown.and_then(|()| file.save(&graph))).with_context(|| format!("cannot write {path}"))?;
    let positions = graph.positions();
    let text = format!("{path} holds {}", counted(positions as u64, "position"));
    print(arguments.json, &json!({ "positions": positions }), &text)
}

fn read_trunk(
    arguments: &Arguments,
    variant: Option<&'static Variant>,
) -> anyhow::Result<(Trunk, &'static Variant)> {
    let mut trees = Vec::new();
    let keep_tree = |record: &PdnGame| trees.extend(Tree::of(record).ok());
    let games: Vec<_> = match arguments.source.read_and_visit(variant, keep_tree)? {
        Problems::One(game) => vec![game],
        Problems::File(problems) => (problems.into_iter())
            .map(|problem| problem.map(|it| it.game))
            .collect::<Result<_, _>>()?,
    };
    let (mut trunk, variant) = (Trunk::default(), games[0].variant());
    let most = arguments.opening_plies.unwrap_or(usize::MAX);
    for game in &games {
        let (one, other) = (variant.name, game.variant().name);
        ensure!(
            one == other,
            "a book is for one variant, and these games are {one} and {other}"
        );
        add_line(&mut trunk, game, most);
    }
    for tree in &trees {
        let walked = tree.walk(&mut |_, game, step| match step {
            Some((before, played)) if game.moves().len() <= most => trunk.add_move(&before, played),
            _ => {}
        });
        walked.map_err(anyhow::Error::msg)?;
    }
    ensure!(
        !trunk.is_empty(),
        "there is no choice of moves before the game is over"
    );
    Ok((trunk, variant))
}

fn add_line(trunk: &mut Trunk, line: &Game, most_plies: usize) {
    let mut game = line.rewound();
    trunk.add_position(&game);
    for played in line.moves().take(most_plies) {
        trunk.add_move(&game.without_history(), played);
        game.play_unchecked(played);
    }
}

/// The file is always replaced as a whole, since each round changes scores all over the book.
struct BookFile<'a> {
    path: &'a Path,
    origin: Origin,
    lock: Option<File>,
    saved: Instant,
}

impl<'a> BookFile<'a> {
    /// Starts the file, or goes on with it if it has the same origin.
    fn open(
        path: &'a Path,
        origin: Origin,
        variant: &'static Variant,
        mixes_weights: bool,
    ) -> anyhow::Result<(Self, Graph)> {
        let (lock, bytes) = reopen(path, book::write(&origin, &Graph::new(variant)))?;
        // A book of version 1 grew line by line, so a kill may have left it with an unfinished one.
        let is_whole = bytes.ends_with(b"\n") || !bytes.starts_with(b"{\"damka-book\":1,");
        let last_line_end = bytes.iter().rposition(|&byte| byte == b'\n');
        let end = last_line_end.filter(|_| !is_whole).unwrap_or(bytes.len());
        let (known, graph) = book::read_graph(&bytes[..end])?;
        let reweighted = Origin {
            weights: origin.weights.clone(),
            ..known.clone()
        };
        require_same(&reweighted, &origin)?;
        // The weights come last, so that the hint is given only where it would be enough.
        if !mixes_weights {
            require_same(&known, &origin).map_err(|cause| {
                anyhow!("{cause}. To go on with these weights, add --mix-weights")
            })?;
        }
        if end < bytes.len() {
            let line = String::from_utf8_lossy(&bytes[end + 1..]);
            note(&format!(
                "note: dropping a last line that has no end: {line}"
            ));
        }
        let file = Self {
            path,
            origin,
            lock: Some(lock),
            saved: Instant::now(),
        };
        Ok((file, graph))
    }

    fn save_if_due(&mut self, graph: &Graph) -> std::io::Result<()> {
        if self.saved.elapsed() < BETWEEN_SAVES {
            return Ok(());
        }
        self.save(graph)
    }

    fn save(&mut self, graph: &Graph) -> std::io::Result<()> {
        // Windows does not replace an open file.
        self.lock = None;
        write_atomically(self.path, &book::write(&self.origin, graph))?;
        self.lock = Some(reopen(self.path, Vec::new())?.0);
        self.saved = Instant::now();
        Ok(())
    }
}
