//! Growing an opening book by drop-out expansion: the leaves that good play is likeliest to reach are expanded first.
//!
//! Each position keeps one leaf among its moves, the best of those not yet expanded. So a value that is backed up
//! takes every legal move into account, and a line that turns out badly gives way to the next best.

mod confirm;

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use damka_protocol::Color;

pub use confirm::CONFIRMING_EFFORT;

use crate::book::{BookMove, Edge, Graph, Node, Repertoire, key, next_choice};
use crate::engine::{Engine, Limits, Request, is_decided};
use crate::game::{Game, Move};

/// The cost of going a ply deeper.
const COST_OF_A_PLY: usize = 3;
/// The cost of each hundredth of a man that a move loses against the best, as far as the engine allows that for variety.
const COST_OF_VARIETY: usize = 1;
/// The same beyond that. The book's own side does not play such moves, so they need less study than the opponent's.
const COST_OF_OPPONENTS_LOSS: usize = 2;
const COST_OF_OWN_LOSS: usize = 8;
/// Between two backups the book grows by one position in this many, within `ROUND`.
const GROWTH: usize = 24;
const ROUND: (usize, usize) = (2, 256);

/// The lines that a book must hold, and from whose ends it grows.
#[derive(Default)]
pub struct Trunk {
    /// The keys of positions in which there is a choice, each with the move that a line plays there.
    steps: Vec<(String, Move)>,
    positions: BTreeSet<String>,
}

impl Trunk {
    pub fn add_position(&mut self, game: &Game) {
        (self.positions).extend(next_choice(game.without_history()).as_ref().map(key));
    }

    pub fn add_move(&mut self, before: &Game, played: Move) {
        self.add_position(before);
        self.add_position(&before.after(played));
        if before.legal_moves().len() > 1 {
            self.steps.push((key(before), played));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The positions in which no line goes on, or all of them if the lines run in a circle.
    fn ends(&self) -> Vec<String> {
        let inner: HashSet<_> = self.steps.iter().map(|(key, _)| key).collect();
        let ends = self.positions.iter().filter(|key| !inner.contains(key));
        let ends: Vec<_> = ends.cloned().collect();
        if ends.is_empty() {
            self.positions.iter().cloned().collect()
        } else {
            ends
        }
    }
}

pub struct Grower<'a> {
    pub graph: &'a mut Graph,
    pub engines: &'a mut [Engine],
    pub nodes: u64,
}

impl Grower<'_> {
    /// Adds the trunk, and then grows until there are `positions` or no leaf is left. After each round the book is
    /// whole, and `keep` is called. A round depends only on the book before it, so neither the number of engines
    /// nor an interruption changes the result.
    pub fn grow<E>(
        &mut self,
        trunk: &Trunk,
        positions: usize,
        mut keep: impl FnMut(&Graph) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_new = |key: &&String| self.graph.get(key).is_none();
        let missing: Vec<_> = trunk.positions.iter().filter(is_new).cloned().collect();
        for round in missing.chunks(ROUND.1) {
            self.search(round);
            keep(self.graph)?;
        }
        for (key, played) in &trunk.steps {
            self.link(key, *played);
        }
        let roots = trunk.ends();
        loop {
            self.widen(&HashSet::new());
            self.graph.back_up();
            keep(self.graph)?;
            let held = self.graph.positions();
            let count = (held / GROWTH).clamp(ROUND.0, ROUND.1);
            let leaves = self.likeliest_leaves(&roots, count.min(positions.saturating_sub(held)));
            if leaves.is_empty() {
                return Ok(());
            }
            self.search(&leaves);
        }
    }

    /// Lists a move of the trunk. It needs no search, because the next backup gives it its score.
    fn link(&mut self, key: &str, played: Move) {
        let game = self.graph.set_up(key);
        let target = next_choice(game.after(played));
        if target.is_some_and(|next| self.graph.get(&crate::book::key(&next)).is_some()) {
            self.graph.add(&game, BookMove::unconfirmed(played, 0));
        }
    }

    /// Gives a leaf to each position that has none, as long as it has unlisted moves.
    ///
    /// In the positions of `fallen` a confirmed leaf does not count, since it may no longer be better than those moves.
    fn widen(&mut self, fallen: &HashSet<String>) {
        loop {
            let is_narrow = |&(key, node): &(&str, &Node)| {
                let is_spent = |edge: &Edge| {
                    self.graph.is_expanded(edge) || edge.is_confirmed && fallen.contains(key)
                };
                node.edges.iter().all(is_spent) && node.edges.len() < node.game.legal_moves().len()
            };
            let narrow = self.graph.nodes().filter(is_narrow);
            let narrow: Vec<_> = narrow.map(|(key, _)| key.to_owned()).collect();
            if narrow.is_empty() {
                return;
            }
            self.search(&narrow);
        }
    }

    /// The keys of the positions to add next. The book is to serve both colours, so a leaf costs the less of what it
    /// costs in White's repertoire and in Black's.
    fn likeliest_leaves(&self, roots: &[String], count: usize) -> Vec<String> {
        let mut leaves = Vec::new();
        let margin = default_margins(self.graph);
        for own in [Color::White, Color::Black] {
            let cost = |key: &str, node: &Node, edge: &Edge| {
                let loss = node.edges[0].score.abs_diff(edge.score) as usize;
                let allowed = loss.min(margin(key) as usize);
                let rate = if node.game.turn() == own {
                    COST_OF_OWN_LOSS
                } else {
                    COST_OF_OPPONENTS_LOSS
                };
                COST_OF_A_PLY + allowed * COST_OF_VARIETY + (loss - allowed) * rate
            };
            let step = |key: &str, node: &Node, edge: &Edge| Some(cost(key, node, edge));
            for (key, distance) in self.graph.distances(roots, step) {
                let node = self.graph.get(key).expect("it has a distance");
                for edge in &node.edges {
                    if let Some(target) = &edge.target
                        && !self.graph.is_expanded(edge)
                        && !is_decided(edge.score)
                    {
                        leaves.push((distance + cost(key, node, edge), target));
                    }
                }
            }
        }
        leaves.sort_unstable();
        let mut seen = HashSet::new();
        let distinct = leaves.into_iter().filter(|&(_, key)| seen.insert(key));
        distinct.take(count).map(|(_, key)| key.clone()).collect()
    }

    /// Lists the best unlisted move of each position.
    fn search(&mut self, keys: &[String]) {
        let (graph, limits) = (&*self.graph, Limits::nodes(self.nodes));
        let found = share_out(self.engines, keys, |engine, key| {
            best_unlisted(engine, graph, key, limits)
        });
        for (game, entry) in found {
            self.graph.add(&game, entry);
        }
    }
}

/// For a position's key, how much worse than the best a move may be that the engine plays by default.
fn default_margins(graph: &Graph) -> impl Fn(&str) -> u32 {
    let (plies, repertoire) = (graph.plies(), Repertoire::default());
    move |key| repertoire.margin_at(plies.get(key).copied().unwrap_or(0))
}

/// Does `work` for each task, in any order, with a thread for each engine. Each task finds its engine as if new.
fn share_out<T: Sync, U: Send>(
    engines: &mut [Engine],
    tasks: &[T],
    work: impl Fn(&mut Engine, &T) -> U + Sync,
) -> Vec<U> {
    let next = &AtomicUsize::new(0);
    let take_turns = &|engine: &mut Engine| {
        let turns = std::iter::from_fn(|| tasks.get(next.fetch_add(1, Ordering::Relaxed)));
        let done = turns.map(|task| {
            engine.forget();
            work(engine, task)
        });
        done.collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (engines.iter_mut())
            .map(|engine| scope.spawn(move || take_turns(engine)))
            .collect();
        (threads.into_iter())
            .flat_map(|thread| thread.join().expect("a search does not panic"))
            .collect()
    })
}

fn best_unlisted(
    engine: &mut Engine,
    graph: &Graph,
    key: &str,
    limits: Limits,
) -> (Game, BookMove) {
    let edges = graph.get(key).into_iter().flat_map(|node| &node.edges);
    let listed: Vec<_> = edges.map(|edge| edge.played).collect();
    let game = graph.set_up(key);
    let report = engine.search(
        &Request::analyse(&game, limits).with_except(&listed),
        |_| (),
    );
    let line = &report.expect("a move is left").lines[0];
    let (played, score) = (line.moves[0], line.score);
    (game, BookMove::unconfirmed(played, score))
}
