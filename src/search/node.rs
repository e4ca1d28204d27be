//! The principal-variation search of one node below the root.

use std::ops::Range;

use super::ordering::Picker;
use super::score::{DRAW, INFINITE, from_table, is_decided, to_table, win_at};
use super::table::Bound;
use super::worker::{MOST_PLIES, Node, Worker};
use crate::eval::Score;
use crate::rules::{Move, Rules, generate};

/// Within this many plies of a draw by count, a position's value depends on how many are left.
const COUNT_HORIZON: u16 = 24;

const SHALLOW_CUT_DEPTH: i32 = 3;
const SHALLOW_CUT_MARGIN: Score = 20;
const SHALLOW_CUT_MARGIN_PER_PLY: Score = 7;

const REDUCTION_DEPTH: i32 = 2;
const HISTORY_BONUS_PER_PLY: i32 = 120;
const LARGEST_HISTORY_BONUS: i32 = 1500;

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
    pub fn is_open(self) -> bool {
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
            if score <= window.alpha || !window.is_open() || self.stopped {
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
            self.quiesce(node, window)
        }
    }

    fn search(&mut self, node: &Node<R::Bits>, window: Window, depth: i32) -> Score {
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
    fn search_steps(&mut self, node: &Node<R::Bits>, window: Window, depth: i32) -> Score {
        let variant = self.rules.variant();
        let plies_left = node.counts.plies_left(variant);
        let position_key = node.position.key(variant);
        let key = position_key
            ^ u64::from(plies_left.min(COUNT_HORIZON)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.table.prefetch(key);
        if window.is_open() {
            self.lines[node.ply].clear();
        }

        // 1. The end of the game, or a known one. Generating moves first gives the table time to arrive.
        let list = generate(self.rules, &node.position, &mut self.moves);
        if list.is_empty() {
            return self.stuck(node);
        }
        if plies_left == 0 || self.repeats(node, position_key) {
            return DRAW;
        }
        if self.endings.cover(node)
            && !self.moves.get(list.start).is_capture()
            && let Some(score) = self.look_up(node, window)
        {
            return score;
        }
        if node.ply >= MOST_PLIES {
            return self.evaluator.evaluate_once(self.rules, &node.position);
        }

        // 2. Win distance: nothing here beats a quicker win found elsewhere.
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
            if window.is_open() {
                self.extend_line(node.ply, only);
            }
            return score;
        }

        // 4. The hash table. An open window searches on, to keep its line whole.
        let mut entry = self.table.probe(key);
        if let Some(entry) = entry.filter(|entry| !window.is_open() && entry.depth() >= depth) {
            let score = from_table(entry.score(), node.ply);
            if entry.is(if score >= window.beta {
                Bound::Lower
            } else {
                Bound::Upper
            }) {
                return score;
            }
        }

        // 5. Pruning by a shallower search. It stands in for the null move, which zugzwang rules out.
        if !window.is_open() && depth >= SHALLOW_CUT_DEPTH && !is_decided(window.beta) {
            let margin = SHALLOW_CUT_MARGIN + SHALLOW_CUT_MARGIN_PER_PLY * depth;
            let score = self.search(
                node,
                Window::null_above(window.alpha + margin),
                depth * 2 / 5,
            );
            if self.stopped || score >= window.beta + margin {
                return if is_decided(score) {
                    score
                } else {
                    score - margin
                };
            }
            entry = self.table.probe(key);
        }

        // 6. The moves.
        let hint = entry
            .and_then(|entry| entry.best())
            .filter(|&place| place < list.len());
        let (score, best) = self.search_moves(node, list, hint, window, depth);
        if !self.stopped {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            self.table
                .store(key, best, depth, to_table(score, node.ply), bound);
        }
        score
    }

    /// The best score, and the place of its move if it beat alpha.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<R::Bits>,
        list: Range<usize>,
        hint: Option<usize>,
        mut window: Window,
        depth: i32,
    ) -> (Score, Option<usize>) {
        let (turn, open) = (node.position.turn, window.is_open());
        let mut picker = Picker::new(hint);
        let (mut best_score, mut best, mut tried) = (-INFINITE, None, 0);
        while let Some(place) = picker.next(self.moves.list(list.clone()), turn, self.history) {
            let played = self.moves.get(list.start + place);
            let child = self.play(node, played);
            let reduction =
                (tried > 0).then(|| reduction(node, played, &child, open, depth, tried));
            if open {
                self.lines[child.ply].clear();
            }
            let score = self.try_move(&child, window, depth - 1, reduction);
            if self.stopped {
                break;
            }
            tried += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(place));
                if open {
                    self.extend_line(node.ply, played);
                }
                if score >= window.beta {
                    let bonus = (HISTORY_BONUS_PER_PLY * depth).min(LARGEST_HISTORY_BONUS);
                    self.history.reward(turn, played, bonus);
                    if tried > 1 {
                        for failed in picker.earlier(list.len()) {
                            self.history
                                .reward(turn, self.moves.get(list.start + failed), -bonus);
                        }
                    }
                    break;
                }
            }
        }
        (best_score, best)
    }
}

/// Plies taken off a late move. Captures and crownings change too much to be judged by their place.
#[inline(always)]
fn reduction<B: crate::rules::Bits>(
    node: &Node<B>,
    played: Move<B>,
    child: &Node<B>,
    open: bool,
    depth: i32,
    tried: i32,
) -> i32 {
    let crowns = child.position.kings.has(played.to()) && !node.position.kings.has(played.from());
    if depth < REDUCTION_DEPTH || played.is_capture() || crowns {
        0
    } else if open {
        i32::from(tried >= 3)
    } else {
        1 + i32::from(tried >= 4) + i32::from(tried >= 4 && depth >= 10)
    }
}
