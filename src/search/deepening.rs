//! The root: iterative deepening, aspiration windows and several best lines.

use std::cmp::Reverse;

use super::node::Window;
use super::play_on::sound_score;
use super::score::{INFINITE, distance};
use super::tablebase::{Ranking, TablebaseAccess};
use super::team::Iteration;
use super::tunables;
use super::worker::{Node, Worker};
use super::{Line, Purpose, Report, Request};
use crate::eval::{Score, is_beyond_evaluation};
use crate::rules::{Move, Rules};

pub const GREATEST_DEPTH: u32 = 100;
/// Enough to give a forced move a score and an expected reply.
const FORCED_MOVE_DEPTH: u32 = 6;
const ASPIRATION_DEPTH: u32 = 4;
/// A fall in score by this much doubles the time for a move.
const ALARMING_FALL: f64 = 40.0;

/// The root's moves, the best first, and what has been established about them.
pub(super) struct Root<'a, B> {
    node: Node<B>,
    moves: Vec<Move<B>>,
    /// One for each of the first moves, from the last iteration that produced it.
    lines: Vec<Line>,
    /// For each of those lines, the best score among its move and the later ones if play goes on.
    scores_playing_on: Vec<Score>,
    depth: u32,
    /// If tablebases hold the root. `moves` then keeps its order, except among equals.
    ranking: Option<Ranking<'a>>,
}

fn last_depth(request: &Request) -> u32 {
    (request.limits.depth.unwrap_or(GREATEST_DEPTH)).clamp(1, GREATEST_DEPTH)
}

impl<'a, R: Rules> Worker<'a, R> {
    /// `legal` must not be empty.
    pub(super) fn prepare(
        &mut self,
        request: &Request,
        legal: &[crate::game::Move],
        tablebase_access: TablebaseAccess<'a>,
    ) -> Root<'a, R::Bits> {
        let node = self.root(request.game);
        let ranking = self.rank_root(tablebase_access, request, &node);
        let legal = ranking.as_ref().map_or(legal.to_vec(), Ranking::moves);
        // It stands if the first iteration is cut short, which takes an absurd number of captures.
        let unsearched = Line {
            score: self.evaluator.evaluate_once(self.rules, &node.position),
            moves: vec![legal[0]],
        };
        Root {
            node,
            moves: legal.iter().map(|found| found.resized()).collect(),
            scores_playing_on: vec![unsearched.score],
            lines: vec![unsearched],
            depth: 0,
            ranking,
        }
    }

    /// The main thread's search. It reports after each iteration, finished or not.
    pub(super) fn lead(
        &mut self,
        root: &mut Root<R::Bits>,
        request: &Request,
        report: &mut dyn FnMut(&Report),
    ) -> Report {
        let saves_time = request.purpose != Purpose::Analyse && request.limits.is_timed();
        let mut last_depth = last_depth(request);
        let is_settled = root.ranking.as_ref().is_some_and(Ranking::is_settled);
        if saves_time && (root.moves.len() == 1 || is_settled) {
            last_depth = last_depth.min(FORCED_MOVE_DEPTH);
        }
        let mut unrest = 0.0;
        loop {
            let (earlier_best, earlier_score) = (root.moves[0], root.lines[0].score);
            self.iterate(root, root.depth + 1, request.lines);
            self.catch_up(root, request);
            let state = self.report(root);
            report(&state);

            let score = root.lines[0].score;
            unrest = unrest / 2.0 + f64::from(root.moves[0] != earlier_best);
            let urgency = 0.8
                + 0.6 * unrest
                + (f64::from(earlier_score - score) / ALARMING_FALL).clamp(0.0, 1.0);
            // Reductions can hide a shorter win, so one is believed only from well beyond its distance.
            let proven = saves_time && distance(score).is_some_and(|plies| root.depth >= plies + 6);
            let in_time = self
                .timer
                .as_mut()
                .is_some_and(|timer| timer.may_deepen(urgency));
            self.poll();
            if self.stopped || root.depth >= last_depth || proven || !in_time {
                return state;
            }
        }
    }

    /// So that the threads differ, each helper skips some depths, and comes to the root's later moves in its own order.
    pub(super) fn help(&mut self, root: &mut Root<R::Bits>, request: &Request, number: usize) {
        self.iterate(root, 1, 1);
        if root.ranking.is_none() {
            let later = &mut root.moves[1..];
            later.rotate_left(later.len() * (number + 1) / (self.team.helpers + 1));
        }
        while !self.stopped && root.depth < last_depth(request) {
            let skipped = u32::from((root.depth as usize + number).is_multiple_of(3));
            let depth = (root.depth + 1 + skipped).min(last_depth(request));
            self.iterate(root, depth, 1);
            self.catch_up(root, request);
        }
    }

    /// Goes on from the deepest iteration that any thread has finished. Threads pass on only their best line, so this
    /// is left out if several lines are wanted, or if the tablebases have fixed the order of the moves.
    fn catch_up(&self, root: &mut Root<R::Bits>, request: &Request) {
        if self.team.helpers == 0 || request.lines > 1 || root.ranking.is_some() {
            return;
        }
        let Some(deeper) = self.team.exchange(Iteration {
            depth: root.depth,
            line: root.lines[0].clone(),
            score_playing_on: root.scores_playing_on[0],
        }) else {
            return;
        };
        let best = deeper.line.moves[0].resized();
        root.moves.sort_by_key(|&candidate| candidate != best);
        root.depth = deeper.depth;
        (root.lines, root.scores_playing_on) = (vec![deeper.line], vec![deeper.score_playing_on]);
    }

    fn report(&self, root: &Root<R::Bits>) -> Report {
        let mut lines = root.lines.clone();
        if let Some(ranking) = &root.ranking {
            lines.iter_mut().for_each(|line| ranking.amend(line));
        }
        let least = sound_score(root.scores_playing_on[0]);
        let is_sound = |&&score: &&Score| self.draws_by_rule_met == 0 || score >= least;
        Report {
            sound_lines: root.scores_playing_on.iter().take_while(is_sound).count(),
            depth: root.depth,
            nodes: self.total_nodes(),
            time: self
                .timer
                .as_ref()
                .map(|timer| timer.elapsed())
                .unwrap_or_default(),
            lines,
        }
    }

    fn iterate(&mut self, root: &mut Root<R::Bits>, depth: u32, wanted: usize) {
        let (mut lines, mut scores_playing_on) = (Vec::new(), Vec::new());
        self.root_depth = depth as usize;
        self.root_shots.begin_iteration(depth as i32);
        self.seek_end(root, depth);
        for first in 0..wanted.min(root.moves.len()) {
            if let Some((line, score_playing_on)) = self.best_line(root, first, depth) {
                lines.push(line);
                scores_playing_on.push(score_playing_on);
            }
            if self.stopped {
                // A better move from an unfinished iteration is kept, but lines of mixed depth are not comparable.
                if root.lines.len() == 1 && !lines.is_empty() {
                    (root.lines, root.scores_playing_on) = (lines, scores_playing_on);
                }
                return;
            }
        }
        if root.ranking.is_none() {
            self.order(&mut lines);
        }
        for (slot, line) in root.moves.iter_mut().zip(&lines) {
            *slot = line.moves[0].resized();
        }
        (root.lines, root.scores_playing_on, root.depth) = (lines, scores_playing_on, depth);
    }

    /// Searches a root that the tablebases call won for a quick end of the game. Without a distance to the end they
    /// only lead to the next restart of the draw counts, which wins, but may take the long way.
    fn seek_end(&mut self, root: &mut Root<R::Bits>, depth: u32) {
        let Some(ranking) = &mut root.ranking else {
            return;
        };
        let Some((wins, alpha)) = ranking.wins_without_end() else {
            return;
        };
        let mut wins: Vec<_> = wins.iter().map(|win| win.resized()).collect();
        let (window, mut found) = (
            Window {
                alpha,
                beta: INFINITE,
            },
            None,
        );
        self.search_root(
            &root.node,
            &mut wins,
            window,
            depth as i32,
            -INFINITE,
            &mut found,
        );
        if let Some(line) = found {
            ranking.note_end(line.clone());
            root.moves = ranking.moves().iter().map(|it| it.resized()).collect();
            root.lines = vec![line];
        }
    }

    /// Makes the scores fall from line to line. Where draws by rule matter, the order in which the lines were
    /// found stands, since a later one may owe its score to such a draw.
    fn order(&self, lines: &mut [Line]) {
        if self.draws_by_rule_met == 0 {
            lines.sort_by_key(|line| Reverse(line.score));
        }
        let mut ceiling = INFINITE;
        for line in lines {
            ceiling = ceiling.min(line.score);
            line.score = ceiling;
        }
    }

    /// The best sound line among the moves from `first` on, and the best score among them if play goes on.
    fn best_line(
        &mut self,
        root: &mut Root<R::Bits>,
        first: usize,
        depth: u32,
    ) -> Option<(Line, Score)> {
        let guess = root.lines.get(first).map(|line| line.score);
        if self.draws_by_rule_met == 0 {
            let line = self.aspire(root, first, depth, guess, -INFINITE);
            if self.draws_by_rule_met == 0 {
                let score = line.as_ref()?.score;
                return Some((line?, score));
            }
        }
        // This puts its best move first, where only a better score under the rules displaces it.
        let guess_playing_on = root.scores_playing_on.get(first).copied();
        let best_playing_on = self
            .playing_on(|worker| worker.aspire(root, first, depth, guess_playing_on, -INFINITE))?
            .score;
        let line = self.aspire(root, first, depth, guess, sound_score(best_playing_on))?;
        // Cut short, it may not have reached the move that avoids a draw.
        (!self.stopped).then_some((line, best_playing_on))
    }

    /// The best line among the moves from `first` on, through windows that widen round `guess`. A move that
    /// scores less than `sound` if play goes on cannot displace the first.
    fn aspire(
        &mut self,
        root: &mut Root<R::Bits>,
        first: usize,
        depth: u32,
        guess: Option<Score>,
        sound: Score,
    ) -> Option<Line> {
        let mut margin = tunables::aspiration_margin();
        let mut window = match guess {
            Some(score) if depth >= ASPIRATION_DEPTH && !is_beyond_evaluation(score) => Window {
                alpha: score - margin,
                beta: score + margin,
            },
            _ => Window {
                alpha: -INFINITE,
                beta: INFINITE,
            },
        };
        let end = (root.ranking.as_ref()).map_or(root.moves.len(), |it| it.end_of_equals(first));
        let mut found = None;
        loop {
            let score = self.search_root(
                &root.node,
                &mut root.moves[first..end],
                window,
                depth as i32,
                sound,
                &mut found,
            );
            if self.stopped || window.alpha < score && score < window.beta {
                return found;
            }
            margin *= 2;
            if score <= window.alpha {
                window.alpha = (score - margin).max(-INFINITE);
            } else {
                window.beta = (score + margin).min(INFINITE);
            }
        }
    }

    /// Each move that beats alpha goes to the front, and its line into `found`.
    fn search_root(
        &mut self,
        node: &Node<R::Bits>,
        moves: &mut [Move<R::Bits>],
        mut window: Window,
        depth: i32,
        sound: Score,
        found: &mut Option<Line>,
    ) -> Score {
        let mut best = -INFINITE;
        for place in 0..moves.len() {
            let child = self.play(node, moves[place]);
            self.lines[child.ply].clear();
            let reduction = (place > 0).then_some(i32::from(
                place >= 3 && depth >= 4 && !moves[place].is_capture(),
            ));
            let reduction = reduction.filter(|_| !self.is_rival(&child, window.alpha, depth));
            let mut score = self.try_move(&child, window, depth - 1, reduction);
            if depth >= tunables::shot_depth() {
                score = self.with_shots(&child, score, window, depth, place == 0);
            }
            // A null window leaves the child's line as it is.
            let is_rejected =
                place > 0 && score > window.alpha && !self.is_sound(&child, depth - 1, sound);
            if self.stopped {
                break;
            }
            if is_rejected {
                continue;
            }
            best = best.max(score);
            if score > window.alpha {
                window.alpha = score;
                self.extend_line(node.ply, moves[place]);
                *found = Some(Line {
                    score,
                    moves: self.lines[node.ply]
                        .iter()
                        .map(|played| played.resized())
                        .collect(),
                });
                moves[..=place].rotate_right(1);
                if score >= window.beta {
                    break;
                }
            }
        }
        best
    }
}
