//! One thread's state, and the bookkeeping that every node needs.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::history::History;
use super::play_on::DrawsByRule;
use super::score::win_at;
use super::shots::RootShots;
use super::tablebase::TablebaseAccess;
use super::team::Team;
use super::thread_data::{EvaluationCache, ThreadData};
use super::timer::Timer;
use super::transposition::{LocalTable, SharedTable};
use super::tunables;
use super::turns::Turn;
use crate::eval::{Evaluator, Score};
use crate::game::Game;
use crate::rules::{Bits, DrawCounts, Goal, Move, MoveStack, Position, Rules, Variant};

/// No line is searched beyond this ply.
pub const MOST_PLIES: usize = 160;
/// Nodes between looks at the clock and the signals. They start small, because each of the first
/// nodes may wait for a page of the transposition table, and grow to a tenth of a millisecond.
const POLL_INTERVALS: (u64, u64) = (8, 1024);
/// The first iteration nearly always ends within this, so even a budget of zero gets a searched move.
const GRACE_NODES: u64 = 1024;
/// It takes this long only if it waits for the disk.
const GRACE_TIME: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    pub position: Position<B>,
    pub counts: DrawCounts,
    pub ply: usize,
}

impl<B: Bits> Node<B> {
    #[inline(always)]
    pub fn child(&self, variant: &Variant, played: Move<B>, position: Position<B>) -> Self {
        Self {
            position,
            counts: self
                .counts
                .after(variant, &self.position, played, &position),
            ply: self.ply + 1,
        }
    }
}

pub(super) struct Worker<'a, R: Rules> {
    pub rules: R,
    pub table: SharedTable<'a>,
    pub evaluator: &'a Evaluator<'a, R::Bits>,
    pub history: &'a mut History,
    pub local_table: &'a mut LocalTable,
    pub evaluation_cache: &'a mut EvaluationCache,
    pub tablebase_access: TablebaseAccess<'a>,
    pub moves: MoveStack<R::Bits>,
    /// By ply, the best line from the node being searched there. Only PV nodes keep it.
    pub lines: Vec<Vec<Move<R::Bits>>>,
    /// The keys of the game's repeatable positions, then of the path from the root.
    keys: Vec<u64>,
    root_index: usize,
    pub draws_by_rule: DrawsByRule,
    /// How often a score has depended on one.
    pub draws_by_rule_met: u64,
    /// The node at this ply is searched although the tablebase knows it. The root never is probed.
    pub unprobed_ply: usize,
    pub root_shots: RootShots,
    /// Of the present iteration. It bounds the extensions.
    pub root_depth: usize,
    /// Positions reached by playing a move.
    pub nodes: u64,
    next_poll: u64,
    /// Once set, every score is meaningless and the search unwinds.
    pub stopped: bool,
    pub team: &'a Team,
    /// From this depth on, a node uses the shared transposition table.
    pub shared_depth: i32,
    /// Those of a helper's nodes that the team knows of.
    counted_nodes: u64,
    pub turn: Option<Turn>,
    /// Only the main thread has one.
    pub timer: Option<Timer<'a>>,
}

impl<'a, R: Rules> Worker<'a, R> {
    pub fn new(
        rules: R,
        game: &Game,
        table: SharedTable<'a>,
        evaluator: &'a Evaluator<'a, R::Bits>,
        data: &'a mut ThreadData,
        team: &'a Team,
        timer: Option<Timer<'a>>,
    ) -> Self {
        let mut keys = drawing_keys(rules, game);
        let root_index = keys.len();
        keys.resize(root_index + MOST_PLIES + 1, 0);
        let tables = &mut *data.0;
        Self {
            rules,
            table,
            evaluator,
            history: &mut tables.history,
            local_table: &mut tables.local_table,
            evaluation_cache: &mut tables.evaluation_cache,
            tablebase_access: TablebaseAccess::default(),
            moves: MoveStack::with_capacity(2048),
            lines: vec![Vec::new(); MOST_PLIES + 1],
            keys,
            root_index,
            draws_by_rule: DrawsByRule::Applied,
            draws_by_rule_met: 0,
            root_shots: RootShots::START,
            unprobed_ply: 0,
            root_depth: 0,
            nodes: 0,
            next_poll: GRACE_NODES,
            stopped: false,
            team,
            // Threads that keep shallow results to themselves repeat each other's work.
            shared_depth: if team.helpers > 0 {
                1
            } else {
                tunables::shared_depth()
            },
            counted_nodes: 0,
            turn: None,
            timer,
        }
    }

    pub fn root(&mut self, game: &Game) -> Node<R::Bits> {
        let variant = self.rules.variant();
        let position = game.position().resized();
        self.keys[self.root_index] = position.key(variant);
        // A client that asks for a move after a count has run out does not apply that count.
        let mut counts = game.counts();
        if counts.ending_plies_left(variant) == 0 {
            counts = counts.without_ending();
        }
        if counts.plies_left(variant) == 0 {
            counts.quiet_plies = 0;
        }
        Node {
            position,
            counts,
            ply: 0,
        }
    }

    #[inline(always)]
    pub fn play(&mut self, node: &Node<R::Bits>, played: Move<R::Bits>) -> Node<R::Bits> {
        let position = self.position_after(node, played);
        node.child(self.rules.variant(), played, position)
    }

    /// Plays a move and counts a node. The child's draw counts are left for later, since many moves are pruned first.
    #[inline(always)]
    pub fn position_after(
        &mut self,
        node: &Node<R::Bits>,
        played: Move<R::Bits>,
    ) -> Position<R::Bits> {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        node.position.play(self.rules.variant(), played)
    }

    /// The static evaluation of the position that has this key.
    #[inline(always)]
    pub fn static_evaluation(&mut self, position: &Position<R::Bits>, key: u64) -> Score {
        self.evaluation_cache.get_or(
            key,
            #[inline(always)]
            || self.evaluator.evaluate(self.rules, position),
        )
    }

    #[cold]
    #[inline(never)]
    pub fn poll(&mut self) {
        if self.timer.is_none() {
            let added = self.nodes - std::mem::replace(&mut self.counted_nodes, self.nodes);
            self.team.helper_nodes.fetch_add(added, Relaxed);
        }
        self.turn = (self.turn.take()).and_then(|turn| turn.pass_if_over(self.nodes));
        let interval = if let Some(timer) = &self.timer {
            let nodes = self.total_nodes();
            self.stopped |= timer.must_stop(nodes);
            let interval = (self.nodes / 32).clamp(POLL_INTERVALS.0, POLL_INTERVALS.1);
            timer.nodes_left(nodes).min(interval)
        } else {
            self.stopped = self.team.finished.load(Relaxed);
            POLL_INTERVALS.1
        };
        let end_of_turn = self.turn.as_ref().map_or(u64::MAX, |turn| turn.last_node);
        self.next_poll = end_of_turn.min(self.nodes + interval);
    }

    /// For after work on the tablebases, which may have waited for the disk and taken as long as many thousand nodes.
    #[inline(always)]
    pub fn poll_after_tables(&mut self) {
        self.stopped |= match &self.timer {
            Some(timer) => {
                timer.must_stop(0) && (self.root_depth > 1 || timer.elapsed() > GRACE_TIME)
            }
            None => self.team.finished.load(Relaxed),
        };
    }

    /// The nodes of all threads, as the main one knows them.
    pub fn total_nodes(&self) -> u64 {
        self.nodes + self.team.helper_nodes.load(Relaxed)
    }

    /// For a node that cannot be a repetition itself, but that a later one may repeat.
    pub fn note_on_path(&mut self, node: &Node<R::Bits>) {
        self.keys[self.root_index + node.ply] = node.position.key(self.rules.variant());
    }

    /// Notes the node on the path, and says whether it repeats a position in a way that draws.
    #[inline(always)]
    pub fn repeats(&mut self, node: &Node<R::Bits>, key: u64) -> bool {
        let index = self.root_index + node.ply;
        self.keys[index] = key;
        // If every ply since the root was quiet, look back through the whole game, since the root may have reset the count.
        let quiet = usize::from(node.counts.quiet_plies);
        let reach = if quiet >= node.ply { index } else { quiet };
        let mut back = 4;
        while back <= reach {
            if self.keys[index - back] == key {
                // A cycle within the search can go on for ever, so it draws under any host.
                return back <= node.ply || self.meet_draw_by_rule();
            }
            back += 2;
        }
        false
    }

    /// The score of a node whose side to move has no move.
    #[inline(always)]
    pub fn stuck(&self, node: &Node<R::Bits>) -> Score {
        if self.rules.variant().goal == Goal::GiveAway {
            win_at(node.ply)
        } else {
            -win_at(node.ply)
        }
    }

    /// Makes `played` and the line below it the best line at `ply`.
    #[inline(never)]
    pub fn extend_line(&mut self, ply: usize, played: Move<R::Bits>) {
        if let [line, below, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(played);
            line.extend_from_slice(below);
        }
    }
}

/// Within the search one repetition counts as a draw, since whoever allowed it can do so again. A
/// position from the game does so only if its next occurrence really draws; the others become zero.
fn drawing_keys<R: Rules>(rules: R, game: &Game) -> Vec<u64> {
    let variant = rules.variant();
    let mut occurrences = std::collections::HashMap::new();
    let keep_if_drawing = |position: &crate::game::Position| {
        let key = position.resized::<R::Bits>().key(variant);
        let seen = occurrences.entry(key).or_insert(0);
        *seen += 1;
        if *seen + 1 >= variant.draws.repetitions {
            key
        } else {
            0
        }
    };
    game.repeatable_positions().map(keep_if_drawing).collect()
}
