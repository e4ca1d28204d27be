//! The principal-variation search of one node below the root.

use super::moves::{Plan, TableMove};
use super::play_on::DrawsByRule;
use super::quiescence::Reach;
use super::score::{DRAW, from_table, to_table, win_at};
use super::transposition::{Bound, TranspositionEntry};
use super::tunables;
use super::worker::{MOST_PLIES, Node, Worker};
use crate::eval::{Score, is_beyond_evaluation};
use crate::rules::{Rules, generate};

/// Within this many plies of a draw by count, a position's value depends on how many are left.
const COUNT_HORIZON: u16 = 24;

/// The bounds within which a score matters. A null window only asks which side of it the score is on.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    #[inline(always)]
    pub fn null_above(alpha: Score) -> Self {
        Self {
            alpha,
            beta: alpha + 1,
        }
    }

    #[inline(always)]
    pub fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// As the opponent sees it.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self {
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }
}

impl<R: Rules> Worker<'_, R> {
    /// Searches the move that led to `child` and returns its score for the side that played it.
    /// Moves after the first must prove themselves, at reduced depth and with a null window.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        child: &Node<R::Bits>,
        window: Window,
        depth: i32,
        reduction: Option<i32>,
    ) -> Score {
        if let Some(reduction) = reduction {
            let probe = Window::null_above(window.alpha).reversed();
            let mut score = -self.visit(child, probe, depth - reduction);
            if score > window.alpha && reduction > 0 && !self.stopped {
                score = -self.visit(child, probe, depth);
            }
            if score <= window.alpha || !window.is_pv() || self.stopped {
                return score;
            }
        }
        -self.visit(child, window.reversed(), depth)
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<R::Bits>, window: Window, depth: i32) -> Score {
        if depth > 0 {
            self.search(node, window, depth)
        } else {
            self.quiesce(node, window, Reach::HORIZON)
        }
    }

    pub(super) fn search(&mut self, node: &Node<R::Bits>, window: Window, depth: i32) -> Score {
        self.rules.run(
            #[inline(always)]
            move || {
                let top = self.moves.top();
                let score = self.search_steps(node, window, depth);
                self.moves.truncate(top);
                score
            },
        )
    }

    #[inline(always)]
    fn search_steps(&mut self, node: &Node<R::Bits>, window: Window, mut depth: i32) -> Score {
        let variant = self.rules.variant();
        let plies_left = node.counts.plies_left(variant);
        let position_key = node.position.key(variant);
        let plies_in_key = match self.draws_by_rule {
            DrawsByRule::Applied => plies_left.min(COUNT_HORIZON),
            DrawsByRule::Ignored => COUNT_HORIZON,
        };
        let key = position_key ^ u64::from(plies_in_key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let draws_met_before = self.draws_by_rule_met;
        let is_shared = depth >= self.shared_depth;
        self.local_table.prefetch(key);
        self.evaluation_cache.prefetch(position_key);
        if is_shared {
            self.table.prefetch(key);
        }
        if window.is_pv() {
            self.lines[node.ply].clear();
        }

        // 1. The end of the game, or a known one. Generating moves first gives the table time to arrive.
        let list = generate(self.rules, &node.position, &mut self.moves);
        if list.is_empty() {
            return self.stuck(node);
        }
        if plies_left == 0 && self.meet_draw_by_rule() || self.repeats(node, position_key) {
            return DRAW;
        }
        if self.tablebase_access.cover(node)
            && !self.moves.get(list.start).is_capture()
            && self.unprobed_ply != node.ply
            && let Some(score) = self.probe_tablebase(node, window)
        {
            return self.with_distance(node, window, depth, score);
        }
        if node.ply >= MOST_PLIES {
            return self.evaluator.evaluate_once(self.rules, &node.position);
        }

        // 2. Mate distance pruning: nothing here beats a quicker win found elsewhere.
        let quickest = win_at(node.ply + 1);
        if quickest <= window.alpha {
            return quickest;
        }
        if -quickest >= window.beta {
            return -quickest;
        }

        // 3. A forced move costs no depth, and its node needs no entry of its own.
        if list.len() == 1 {
            let only = self.moves.get(list.start);
            let child = self.play(node, only);
            let score = -self.search(&child, window.reversed(), depth);
            if window.is_pv() {
                self.extend_line(node.ply, only);
            }
            return score;
        }

        // 4. Reverse futility pruning: near the leaves, a calm position that stands well above beta needs no search.
        let is_quiet = !self.moves.get(list.start).is_capture();
        let may_prune = !window.is_pv() && !is_beyond_evaluation(window.beta);
        let is_threatened = is_quiet && self.is_threatened(&node.position);
        let mut static_evaluation = None;
        if may_prune && is_quiet && !is_threatened {
            let score = self.static_evaluation(&node.position, position_key);
            let margin = tunables::reverse_futility_margin()
                + tunables::reverse_futility_margin_per_ply() * depth;
            if depth <= tunables::reverse_futility_depth() && score - margin >= window.beta {
                return score - margin;
            }
            static_evaluation = Some(score);
        }

        // 5. The transposition table. A PV node searches on, to keep its line whole.
        let mut entry = self.probe_transposition(key, is_shared);
        if let Some(entry) = entry
            && !window.is_pv()
            && entry.depth() >= depth
            && entry.holds_for(self.draws_by_rule)
        {
            let score = from_table(entry.score(), node.ply);
            if entry.is(if score >= window.beta {
                Bound::Lower
            } else {
                Bound::Upper
            }) {
                self.draws_by_rule_met += u64::from(entry.depends_on_draws_by_rule());
                return score;
            }
        }

        // 6. ProbCut: pruning by a shallower search. It stands in for the null move, which zugzwang rules out, and
        // finds a move to try first where the table has none.
        let margin = tunables::probcut_margin() + tunables::probcut_margin_per_ply() * depth;
        let least = window.beta + margin - tunables::probcut_gate();
        let is_hopeless = entry.is_some() && static_evaluation.is_some_and(|score| score < least);
        if may_prune && depth >= tunables::probcut_depth() && !is_hopeless {
            let score = self.search(
                node,
                Window::null_above(window.alpha + margin),
                (depth * tunables::probcut_percent() / 100).max(1),
            );
            if self.stopped || score >= window.beta + margin {
                return if is_beyond_evaluation(score) {
                    score
                } else {
                    score - margin
                };
            }
            entry = self.probe_transposition(key, is_shared);
        }

        let table_move = entry
            .and_then(|entry| entry.best())
            .filter(|&place| place < list.len());
        // Internal iterative reduction: a node without a table move is less likely to matter.
        if table_move.is_none() && depth >= tunables::internal_reduction_depth() {
            depth -= 1;
        }
        let mut plan = Plan {
            list,
            table_move,
            table_move_is: TableMove::Searched,
            static_evaluation,
            is_threatened,
        };

        // 7. Singular extension: a move that is far better than all others is searched a ply deeper.
        if depth >= tunables::singular_depth()
            && node.ply < 2 * self.root_depth
            && table_move.is_some()
            && let Some(entry) = entry
            && entry.is(Bound::Lower)
            && entry.depth() >= depth - 4
            && !is_beyond_evaluation(entry.score())
        {
            let bar = entry.score() - tunables::singular_margin();
            plan.table_move_is = TableMove::Skipped;
            let others = self.search_others(node, &plan, Window::null_above(bar), depth / 2);
            plan.table_move_is = if others <= bar {
                TableMove::Extended
            } else {
                TableMove::Searched
            };
        }

        // 8. The moves.
        let (score, best) = self.search_moves(node, &plan, window, depth);
        if !self.stopped {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let has_met_draws = self.draws_by_rule_met != draws_met_before;
            let entry = TranspositionEntry::new(key, best, depth, to_table(score, node.ply), bound)
                .depending_on(has_met_draws.then_some(self.draws_by_rule));
            self.local_table.store(key, entry);
            if is_shared {
                self.table.store(key, entry);
            }
        }
        score
    }

    #[inline(always)]
    fn probe_transposition(&self, key: u64, is_shared: bool) -> Option<TranspositionEntry> {
        let shared = if is_shared {
            self.table.probe(key)
        } else {
            None
        };
        shared.or(self.local_table.probe(key))
    }
}
