//! Checking the end of every line that the engine may follow, so that the book does not lead into a shot that its searches missed.

use std::collections::{BTreeMap, HashSet};

use damka_protocol::Color;

use super::{Grower, ROUND, Trunk, default_margins, share_out};
use crate::book::{BookMove, Edge, Graph, Node};
use crate::engine::Limits;
use crate::eval::Score;

/// The check takes so many times the nodes of the book's other searches.
pub const CONFIRMING_EFFORT: u64 = 10;
/// If a leaf falls by more than this, the next best move gets a look.
const NOISE: Score = 2;

impl Grower<'_> {
    /// Scores each leaf within reach of the trunk by a longer search of the position after it. That may bring other
    /// lines into play, which are checked in turn. `keep` is as for growing, and is also given the number of leaves that wait.
    pub fn confirm<E>(
        &mut self,
        trunk: &Trunk,
        mut keep: impl FnMut(&Graph, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let roots: Vec<_> = trunk.positions.iter().cloned().collect();
        let limits = Limits::nodes(self.nodes.saturating_mul(CONFIRMING_EFFORT));
        loop {
            let graph = &*self.graph;
            let leaves = unconfirmed_leaves(graph, &roots);
            keep(graph, leaves.len())?;
            if leaves.is_empty() {
                return Ok(());
            }
            let round = &leaves[..leaves.len().min(ROUND.1)];
            let found = share_out(self.engines, round, |engine, &(node, edge)| {
                let end = graph.set_up(edge.target.as_ref().expect("the game goes on"));
                let report = engine.analyse(&end, limits, 1).expect("it has a choice");
                let score = edge.score_from(report.lines[0].score);
                let entry = BookMove {
                    played: edge.played,
                    score,
                    is_confirmed: true,
                };
                (node.game.clone(), entry, score < edge.score - NOISE)
            });
            let mut fallen = HashSet::new();
            for (game, entry, has_fallen) in found {
                self.graph.add(&game, entry);
                fallen.extend(has_fallen.then(|| crate::book::key(&game)));
            }
            self.widen(&fallen);
            self.graph.back_up();
        }
    }
}

/// The ends of the lines in which one side plays as the engine does by default, and the other any listed move. The
/// nearest come first, since their scores decide which of the others matter.
fn unconfirmed_leaves<'a>(graph: &'a Graph, roots: &[String]) -> Vec<(&'a Node, &'a Edge)> {
    let margin = default_margins(graph);
    let mut leaves = BTreeMap::new();
    for own in [Color::White, Color::Black] {
        let is_played = |key: &str, node: &Node, edge: &Edge| {
            node.game.turn() != own || node.edges[0].score.abs_diff(edge.score) <= margin(key)
        };
        let length =
            |key: &str, node: &Node, edge: &Edge| is_played(key, node, edge).then_some(edge.plies);
        for (key, distance) in graph.distances(roots, length) {
            let node = graph.get(key).expect("it has a distance");
            for (place, edge) in node.edges.iter().enumerate() {
                let is_open =
                    edge.target.is_some() && !edge.is_confirmed && !graph.is_expanded(edge);
                if is_open && is_played(key, node, edge) {
                    leaves.entry((key, place)).or_insert((distance, node, edge));
                }
            }
        }
    }
    let mut leaves: Vec<_> = leaves.into_values().collect();
    leaves.sort_by_key(|&(distance, ..)| distance);
    leaves
        .into_iter()
        .map(|(_, node, edge)| (node, edge))
        .collect()
}
