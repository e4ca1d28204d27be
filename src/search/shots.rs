//! A second look at forcing moves, which finds the shots that the main search prunes away.
//!
//! A side that has sacrificed several men looks lost until the final capture, so ProbCut and late move reductions
//! leave such a line almost no depth. But forcing lines are few. On the principal variation they are all followed,
//! without pruning, and a shallow search judges each place where the attacker could stop.
//!
//! The root spends a fixed share of the nodes on this. Whenever it has been through all its forcing moves, it
//! starts again with deeper searches at the ends, and in time allows a quiet move on the way, as traps need.

use super::node::Window;
use super::score::{INFINITE, from_table, is_decided, to_table};
use super::transposition::{Bound, TranspositionEntry};
use super::tunables;
use super::worker::{MOST_PLIES, Node, Worker};
use crate::eval::{Score, is_beyond_evaluation};
use crate::rules::{Capturers, Rules, generate};

/// From this depth of the searches at the ends, the root's lines may hold one quiet move by the attacker.
const QUIET_MOVE_DEPTH: i32 = 5;

/// How far the root has come in its search for shots.
pub(super) struct RootShots {
    glance_depth: i32,
    /// Nodes spent on searches that found no shot.
    nodes: u64,
    /// Whether every search of this iteration has run to its end.
    is_thorough: bool,
}

impl RootShots {
    pub const START: Self = Self {
        glance_depth: 2,
        nodes: 0,
        is_thorough: false,
    };

    pub fn begin_iteration(&mut self, depth: i32) {
        if self.is_thorough {
            self.glance_depth = (self.glance_depth + 1 + self.glance_depth / 4).min(depth);
        }
        self.is_thorough = depth >= tunables::shot_depth();
    }
}

/// The bounds of one search for shots.
struct Scope {
    /// No line is followed beyond this ply.
    last_ply: usize,
    /// Of the searches at the ends of the lines.
    glance_depth: i32,
    /// Of the search that must confirm a shot.
    proof_depth: i32,
    /// Whether the attacker may still make a quiet move.
    may_wait: bool,
    /// The node count at which it gives up. The transposition table lets a later one go on from there.
    last_node: u64,
}

impl<R: Rules> Worker<'_, R> {
    /// The score of the move that led to `child`, of which the main search has said `score`. It is higher if
    /// the move starts a shot that clearly beats both that and the earlier moves.
    #[inline(never)]
    pub(super) fn with_shots(
        &mut self,
        child: &Node<R::Bits>,
        score: Score,
        window: Window,
        depth: i32,
        is_first: bool,
    ) -> Score {
        let margin = tunables::shot_margin();
        let bar = (score + margin).max(window.alpha + if is_first { 0 } else { margin });
        let is_forcing = Capturers::find(self.rules.variant(), &child.position).any();
        if !is_forcing || self.stopped || score >= window.beta || bar > 0 && is_decided(bar) {
            return score;
        }
        let (is_root, share) = (child.ply == 1, self.nodes / tunables::shot_share() as u64);
        let (glance_depth, allowance) = match (is_root, is_first) {
            // The best move may owe its place to a shot, which must not get lost for want of nodes.
            (true, true) => (self.root_shots.glance_depth, share),
            (true, false) => (
                self.root_shots.glance_depth,
                share.saturating_sub(self.root_shots.nodes),
            ),
            (false, _) => (
                depth / tunables::shot_depth_per_glance(),
                share / child.ply as u64,
            ),
        };
        let mut scope = Scope {
            last_ply: (child.ply + 8 + 4 * glance_depth as usize).min(MOST_PLIES - 1),
            glance_depth,
            proof_depth: glance_depth.max(depth * 2 / 3),
            may_wait: is_root && glance_depth >= QUIET_MOVE_DEPTH,
            last_node: self.nodes + allowance,
        };
        let before = self.nodes;
        if -self.defend(child, Window::null_above(bar).reversed(), &mut scope, false) <= bar {
            if is_root {
                self.root_shots.nodes += self.nodes - before;
                self.root_shots.is_thorough &= self.nodes <= scope.last_node;
            }
            return score;
        }
        // Deeper searches at the ends might use up the allowance before they came to this shot again.
        self.root_shots.is_thorough &= !is_root;
        let line = std::mem::take(&mut self.lines[child.ply]);
        let window = Window {
            alpha: bar,
            beta: window.beta.max(bar + 2),
        };
        scope.last_node += self.nodes;
        let shot = -self.defend(child, window.reversed(), &mut scope, false);
        if shot > bar {
            return shot;
        }
        self.lines[child.ply] = line;
        score
    }

    /// Whether a forcing move at the root beats `alpha` in a shallower search with a wider window.
    ///
    /// A shot may lead to an ending that looks level, and that only a deep search shows to be won. A null window
    /// learns no best moves for the side that fails, so all its moves there are reduced. The wider window finds them.
    /// It is left out for short kings, since in English draughts it seems to cost more than it finds.
    #[inline(never)]
    pub(super) fn is_rival(&mut self, child: &Node<R::Bits>, alpha: Score, depth: i32) -> bool {
        let window = Window {
            alpha: alpha - tunables::shot_margin(),
            beta: alpha + 1,
        };
        let shallower = depth - 1 - tunables::rival_reduction();
        depth >= tunables::shot_depth()
            && self.rules.variant().kings_fly
            && !is_beyond_evaluation(alpha)
            && Capturers::find(self.rules.variant(), &child.position).any()
            && self.try_move(child, window, shallower, Some(0)) > alpha
    }

    /// The line goes on for as long as the defender must capture, or has only one move. After the attacker's
    /// quiet move it goes on in any case.
    fn defend(
        &mut self,
        node: &Node<R::Bits>,
        mut window: Window,
        scope: &mut Scope,
        has_waited: bool,
    ) -> Score {
        let (list, is_pv) = (self.list_moves(node), window.is_pv());
        let is_forced = !list.is_empty()
            && (has_waited || list.len() == 1 || self.moves.get(list.start).is_capture());
        if !is_forced || node.ply >= scope.last_ply || self.is_settled_by_rule(node) {
            self.moves.truncate(list.start);
            return self.glance(node, window, scope, false);
        }
        self.note_on_path(node);
        let mut best = -INFINITE;
        for place in list.clone() {
            let played = self.moves.get(place);
            let child = self.play(node, played);
            let score = -self.attack(&child, window.reversed(), scope);
            best = best.max(score);
            if score > window.alpha && is_pv {
                self.extend_line(node.ply, played);
            }
            window.alpha = window.alpha.max(score);
            if score >= window.beta || self.stopped {
                break;
            }
        }
        self.moves.truncate(list.start);
        best
    }

    /// The attacker captures, gives the defender something to capture, or stops.
    fn attack(&mut self, node: &Node<R::Bits>, mut window: Window, scope: &mut Scope) -> Score {
        let (variant, is_pv, alpha) = (self.rules.variant(), window.is_pv(), window.alpha);
        if self.nodes > scope.last_node {
            return alpha;
        }
        if node.ply >= scope.last_ply || self.is_settled_by_rule(node) {
            return self.glance(node, window, scope, true);
        }
        // These entries say less than those of the main search, so they have keys of their own.
        let key = node
            .position
            .key(variant)
            .rotate_left(17 + u32::from(scope.may_wait));
        let entry = self.table.probe(key);
        if let Some(entry) = entry
            && !entry.is(Bound::Lower)
            && entry.depth() >= scope.glance_depth
            && from_table(entry.score(), node.ply) <= alpha
        {
            return from_table(entry.score(), node.ply);
        }

        let list = self.list_moves(node);
        let must_capture = !list.is_empty() && self.moves.get(list.start).is_capture();
        let (mut best, mut best_place) = (-INFINITE, None);
        if !must_capture {
            best = self.glance(node, window, scope, true);
            window.alpha = window.alpha.max(best);
        }
        self.note_on_path(node);
        let first = entry.and_then(|it| it.best()).filter(|&it| it < list.len());
        for place in first
            .into_iter()
            .chain((0..list.len()).filter(|&it| Some(it) != first))
        {
            if best >= window.beta || self.stopped {
                break;
            }
            let played = self.moves.get(list.start + place);
            let waits = !must_capture
                && !Capturers::find(variant, &node.position.play(variant, played)).any();
            if waits && !scope.may_wait {
                continue;
            }
            let child = self.play(node, played);
            scope.may_wait ^= waits;
            let score = -self.defend(&child, window.reversed(), scope, waits);
            scope.may_wait ^= waits;
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_place) = (score, Some(place));
                if is_pv {
                    self.extend_line(node.ply, played);
                }
            }
        }
        self.moves.truncate(list.start);
        if !self.stopped && (best > alpha || self.nodes <= scope.last_node) {
            let bound = if best > alpha {
                Bound::Lower
            } else {
                Bound::Upper
            };
            let score = to_table(best, node.ply);
            let entry = TranspositionEntry::new(key, best_place, scope.glance_depth, score, bound);
            self.table.store(key, entry);
        }
        best
    }

    /// Judges the end of a line: by a shallow search, and by a deep one if that favours the attacker.
    fn glance(
        &mut self,
        node: &Node<R::Bits>,
        window: Window,
        scope: &mut Scope,
        attacks: bool,
    ) -> Score {
        let bar = if attacks {
            window.alpha
        } else {
            window.beta - 1
        };
        let score = self.search(node, Window::null_above(bar), scope.glance_depth);
        if (score > bar) != attacks || self.stopped {
            return score;
        }
        let before = self.nodes;
        let score = self.search(node, window, scope.proof_depth);
        scope.last_node += self.nodes - before;
        score
    }

    /// Whether a count runs out here, or the tablebase covers the node. The main search knows what follows.
    fn is_settled_by_rule(&self, node: &Node<R::Bits>) -> bool {
        node.counts.plies_left(self.rules.variant()) == 0 || self.tablebase_access.cover(node)
    }

    fn list_moves(&mut self, node: &Node<R::Bits>) -> std::ops::Range<usize> {
        self.rules.run(
            #[inline(always)]
            move || generate(self.rules, &node.position, &mut self.moves),
        )
    }
}
