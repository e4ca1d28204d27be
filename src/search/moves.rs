//! Trying the moves of one node: which are skipped, and which are searched less deeply.

use std::ops::Range;

use super::history::LARGEST_HISTORY_SCORE;
use super::node::Window;
use super::ordering::MovePicker;
use super::score::INFINITE;
use super::tunables;
use super::worker::{Node, Worker};
use crate::eval::{Score, is_beyond_evaluation};
use crate::rules::{Bits, Capturers, Move, Position, Rules};

/// In sixteenths, the natural logarithms of 0 to 31; that of 0 counts as 0.
const LOGARITHMS: [u8; 32] = [
    0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 49, 50,
    51, 52, 52, 53, 53, 54, 54, 55,
];

/// What becomes of the transposition table's move.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TableMove {
    Searched,
    Extended,
    Skipped,
}

/// What a node knows before it tries its moves.
pub(super) struct Plan {
    pub list: Range<usize>,
    /// The place of the transposition table's move.
    pub table_move: Option<usize>,
    pub table_move_is: TableMove,
    /// The evaluation, where the position is calm enough for moves to be skipped by it.
    pub static_evaluation: Option<Score>,
    pub is_threatened: bool,
}

impl Plan {
    /// For futility pruning, the most that a quiet move can hope to score. For late move pruning, the number
    /// of moves after which quiet ones are skipped.
    #[inline(always)]
    fn prospects(&self, depth: i32) -> (Score, i32) {
        match self.static_evaluation {
            Some(static_evaluation) if depth <= tunables::futility_depth() => (
                static_evaluation
                    + tunables::futility_margin()
                    + tunables::futility_margin_per_ply() * depth,
                (tunables::late_moves() + tunables::late_moves_per_ply() * depth) / 10,
            ),
            _ => (INFINITE, i32::MAX),
        }
    }

    /// Late move reductions: the plies taken off a move.
    #[inline(always)]
    fn reduction(
        &self,
        is_pv: bool,
        sacrifices: bool,
        history_score: i32,
        depth: i32,
        tried: i32,
    ) -> i32 {
        let logarithm =
            |number: i32| i32::from(LOGARITHMS[(number as usize).min(LOGARITHMS.len() - 1)]);
        let hundredths = tunables::reduction_base()
            + tunables::reduction_growth() * logarithm(depth) * logarithm(tried + 1) / 256
            + tunables::reduction_sacrifice() * i32::from(sacrifices)
            + tunables::reduction_threatened() * i32::from(self.is_threatened)
            - tunables::reduction_pv() * i32::from(is_pv)
            - tunables::reduction_history() * history_score / LARGEST_HISTORY_SCORE;
        // `clamp` checks its bounds, and is not inlined.
        (hundredths / 100).min(depth - 1).max(0)
    }
}

impl<R: Rules> Worker<'_, R> {
    /// [`Worker::search_moves`], for a caller that is seldom reached.
    #[inline(never)]
    pub(super) fn search_others(
        &mut self,
        node: &Node<R::Bits>,
        plan: &Plan,
        window: Window,
        depth: i32,
    ) -> Score {
        self.rules.run(
            #[inline(always)]
            move || self.search_moves(node, plan, window, depth).0,
        )
    }

    /// The best score, and the place of its move if it beat alpha.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &Node<R::Bits>,
        plan: &Plan,
        mut window: Window,
        depth: i32,
    ) -> (Score, Option<usize>) {
        let (variant, list, is_pv) = (self.rules.variant(), &plan.list, window.is_pv());
        let (ceiling, enough) = plan.prospects(depth);
        let mut picker = MovePicker::new(plan.table_move);
        let (mut best_score, mut best, mut tried) = (-INFINITE, None, 0);
        while let Some(place) = picker.next(
            self.moves.list(list.clone()),
            #[inline(always)]
            |played| self.history.history_score(&node.position, played),
        ) {
            let is_table_move = Some(place) == plan.table_move;
            if is_table_move && plan.table_move_is == TableMove::Skipped {
                continue;
            }
            let played = self.moves.get(list.start + place);
            let after = self.position_after(node, played);
            let mut reduction = (tried > 0).then_some(0);
            if tried > 0 && is_ordinary(&node.position, played, &after) {
                let sacrifices = Capturers::find(variant, &after).any();
                let is_futile = ceiling <= window.alpha;
                if (is_futile || tried >= enough)
                    && !sacrifices
                    && !is_beyond_evaluation(best_score)
                    && !self.is_threatened(&after)
                {
                    best_score = best_score.max(if is_futile { ceiling } else { -INFINITE });
                    continue;
                }
                reduction = Some(plan.reduction(
                    is_pv,
                    sacrifices,
                    picker.last_history_score(),
                    depth,
                    tried,
                ));
            }
            let child = node.child(variant, played, after);
            if is_pv {
                self.lines[child.ply].clear();
            }
            let extension = i32::from(is_table_move && plan.table_move_is == TableMove::Extended);
            let mut score = self.try_move(&child, window, depth - 1 + extension, reduction);
            if is_pv && depth >= tunables::shot_depth() {
                score = self.with_shots(&child, score, window, depth, tried == 0);
            }
            if self.stopped {
                break;
            }
            tried += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(place));
                if is_pv {
                    self.extend_line(node.ply, played);
                }
                if score >= window.beta {
                    let bonus = (tunables::history_bonus_per_ply() * depth)
                        .min(tunables::largest_history_bonus());
                    self.history.reward(&node.position, played, bonus);
                    if tried > 1 && plan.table_move_is != TableMove::Skipped {
                        for failed in picker.earlier(list.len()) {
                            self.history.reward(
                                &node.position,
                                self.moves.get(list.start + failed),
                                -bonus,
                            );
                        }
                    }
                    break;
                }
            }
        }
        (best_score, best)
    }

    /// Whether the waiting side could capture, if it were to move.
    #[inline(always)]
    pub(super) fn is_threatened(&self, position: &Position<R::Bits>) -> bool {
        Capturers::find(self.rules.variant(), &position.passed()).any()
    }
}

/// Neither a capture nor a crowning. Only such moves are pruned or reduced.
#[inline(always)]
fn is_ordinary<B: Bits>(before: &Position<B>, played: Move<B>, after: &Position<B>) -> bool {
    let crowns = after.kings.has(played.to()) && !before.kings.has(played.from());
    !played.is_capture() && !crowns
}
