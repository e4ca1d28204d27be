//! What the search makes of tablebases.
//!
//! Below the root, a position that they hold is not searched. At a root that they hold, they rank
//! the moves, and the search only chooses among equals. Where they have no distances, it has to find the way
//! itself, and they only cut off the lines that give up the win. Heading for the quickest restart of the draw counts
//! does worse: it pushes men on until they are blocked.

use std::cell::OnceCell;

use super::node::Window;
use super::score::{DRAW, distance, is_decided, table_win_at, uncounted_win_at, win_at};
use super::worker::{Node, Worker};
use super::{Line, Request};
use crate::eval::Score;
use crate::game;
use crate::rules::{Bits, DrawCounts, Rules};
use crate::tablebase::{BUILT_IN_PIECES, Certainty, ProbeResult, Tablebase, Wdl};

/// A win that the draw counts may spoil.
const DOUBTFUL_WIN: Score = 200;
/// One that they do spoil: a draw, but the defender can go wrong.
const SPOILT_WIN: Score = 1;
/// Losing moves rank as equal if the counts restart within so many plies, so the search picks the longest defence.
const SHORT_LOSS: u16 = 8;

/// The tables that a search may use.
#[derive(Clone, Copy, Default)]
pub struct TablebaseAccess<'a> {
    tablebase: Option<&'a Tablebase>,
    /// Zero without a tablebase.
    pieces: u32,
    /// The pieces of a root that is won or lost, if the tables do not say how.
    unguided_pieces: Option<u32>,
}

impl<'a> TablebaseAccess<'a> {
    pub fn new(tablebase: &'a Tablebase, most_pieces: u32) -> Self {
        Self {
            tablebase: Some(tablebase),
            pieces: tablebase.pieces.min(most_pieces),
            unguided_pieces: None,
        }
    }

    #[inline(always)]
    pub(super) fn cover<B: Bits>(&self, node: &Node<B>) -> bool {
        (node.position.own | node.position.enemy).count() <= self.pieces
    }
}

impl<'a, R: Rules> Worker<'a, R> {
    /// The score of a node that the tables cover, and that has moves but no capture.
    pub(super) fn probe_tablebase(
        &mut self,
        node: &Node<R::Bits>,
        window: Window,
    ) -> Option<Score> {
        self.rules.run(
            #[inline(always)]
            move || {
                let (rules, position) = (self.rules, &node.position);
                let tablebase = self.tablebase_access.tablebase?;
                let bound = tablebase.bound(rules, position, &mut self.moves);
                let pieces = (position.own | position.enemy).count();
                if pieces > BUILT_IN_PIECES {
                    self.poll_after_tables();
                }
                let bound = bound?;
                let (sign, band) = (bound.outcome().sign(), table_win_at(node.ply));
                let is_enough = match bound.outcome() {
                    Wdl::Draw => return Some(DRAW),
                    Wdl::Win => band >= window.beta,
                    Wdl::Loss => -band <= window.alpha,
                };
                let plies_left = node.counts.plies_left(self.rules.variant());
                let certainty =
                    tablebase.certainty(rules, position, bound, node.counts, &mut self.moves);
                let size = match certainty {
                    Certainty::Uncounted
                        if self.tablebase_access.unguided_pieces == Some(pieces) =>
                    {
                        return None;
                    }
                    Certainty::Uncounted => uncounted_win_at(node.ply),
                    Certainty::Spoilt if self.meet_draw_by_rule() => SPOILT_WIN,
                    Certainty::Doubtful if self.meet_draw_by_rule() => DOUBTFUL_WIN,
                    _ if is_enough => band,
                    _ => (tablebase.end(rules, position, &mut self.moves))
                        .filter(|&plies| plies <= plies_left)
                        .map_or(band, |plies| win_at(node.ply + usize::from(plies))),
                };
                Some(sign * size)
            },
        )
    }

    /// A probe's `score`, unless it is a win or loss without a distance and the window asks for one. Then the
    /// node is searched for the end, so that a combination is still announced with its length.
    #[inline(never)]
    pub(super) fn with_distance(
        &mut self,
        node: &Node<R::Bits>,
        window: Window,
        depth: i32,
        score: Score,
    ) -> Score {
        let as_winner = |window: Window| if score > 0 { window } else { window.reversed() };
        let Window { alpha, beta } = as_winner(window);
        let alpha = alpha.max(table_win_at(0));
        if !is_decided(score) || distance(score).is_some() || beta <= alpha {
            return score;
        }
        let outer = std::mem::replace(&mut self.unprobed_ply, node.ply);
        let found = self.search(node, as_winner(Window { alpha, beta }), depth);
        self.unprobed_ply = outer;
        if score.signum() * found > alpha {
            found
        } else {
            score
        }
    }

    /// Sets the tablebase for this search, and ranks the root's moves if it knows any of them.
    pub(super) fn rank_root(
        &mut self,
        tablebase_access: TablebaseAccess<'a>,
        request: &Request,
        root: &Node<R::Bits>,
    ) -> Option<Ranking<'a>> {
        self.tablebase_access = tablebase_access;
        let tablebase = tablebase_access
            .tablebase
            .filter(|_| tablebase_access.cover(root))?;
        let game = request.game;
        let (variant, position) = (game.variant(), game.position());
        let mut judged = tablebase.look_up_moves(position, root.counts);
        judged.retain(|&(played, _)| request.root_moves.allow(played));
        tablebase.settle_best(position, root.counts, &mut judged, &mut || {
            self.poll_after_tables();
            self.stopped
        });
        let knows_all = judged.iter().all(|(_, probed)| probed.is_some());
        let seen: Vec<_> = game.repeatable_positions().chain([position]).collect();
        let has_repeated = (0..seen.len()).any(|later| seen[..later].contains(&seen[later]));
        let mut moves: Vec<_> = (judged.into_iter())
            .map(|(played, probed)| {
                let after = position.play(variant, played);
                let earlier = seen.iter().filter(|&&&seen| seen == after);
                let draws = earlier.count() + 1 >= variant.draws.repetitions;
                let in_game = |mut probed: ProbeResult| {
                    // The host may not apply the repetition, so the outcome without it still ranks the move.
                    if draws && probed.outcome != Wdl::Draw {
                        probed.certainty = Certainty::Spoilt;
                    }
                    // The quickest way may lead into an ending whose count draws it. A winner that
                    // keeps heading there goes in circles, which the way to a restart never does.
                    probed.end_is_in_reach &= !has_repeated;
                    match probed.certainty {
                        // A move of unknown value may still win, so the search must compare them.
                        Certainty::Spoilt if !knows_all => ProbeResult::DRAW,
                        _ => probed,
                    }
                };
                Ranked {
                    played,
                    probed: probed.map(in_game),
                    line: OnceCell::new(),
                }
            })
            .collect();
        moves.iter().find(|ranked| ranked.probed.is_some())?;
        moves.sort_by_key(|ranked| -ranked.rank());
        let pieces = (position.own | position.enemy).count();
        if moves[0]
            .probed
            .is_some_and(|best| best.certainty == Certainty::Uncounted)
        {
            self.tablebase_access.unguided_pieces = Some(pieces);
        } else if knows_all {
            // Among equal moves the tables have no more to say, so the evaluation looks for chances.
            self.tablebase_access.pieces = pieces - 1;
        }
        Some(Ranking {
            tablebase,
            position: *position,
            counts: root.counts,
            has_repeated,
            moves,
        })
    }
}

struct Ranked {
    played: game::Move,
    probed: Option<ProbeResult>,
    /// Best play to the end.
    line: OnceCell<Vec<game::Move>>,
}

impl Ranked {
    fn rank(&self) -> i32 {
        self.probed.map_or(0, |mut probed| {
            if probed.outcome == Wdl::Loss {
                probed.restart = probed.restart.map(|plies| plies.max(SHORT_LOSS));
            }
            probed.rank()
        })
    }

    fn is_sure_win(&self) -> bool {
        (self.probed).is_some_and(|probed| probed.under_rules() == Some(Wdl::Win))
    }
}

/// The moves of a root that the tables hold, the best first.
pub(super) struct Ranking<'a> {
    tablebase: &'a Tablebase,
    position: game::Position,
    counts: DrawCounts,
    has_repeated: bool,
    moves: Vec<Ranked>,
}

impl Ranking<'_> {
    pub fn moves(&self) -> Vec<game::Move> {
        self.moves.iter().map(|ranked| ranked.played).collect()
    }

    /// The place after the last move that is as good as the one at `place`.
    pub fn end_of_equals(&self, place: usize) -> usize {
        let rank = self.moves[place].rank();
        self.moves.partition_point(|ranked| ranked.rank() >= rank)
    }

    /// Whether more time could not buy a better move.
    pub fn is_settled(&self) -> bool {
        let best = self.moves[0].probed;
        self.end_of_equals(0) == 1 || best.is_some_and(|best| best.sure_end().is_some())
    }

    /// The moves that surely win, if the tables lack the distance to the end for any of them. With them comes
    /// the score of the quickest end that is known.
    pub fn wins_without_end(&self) -> Option<(Vec<game::Move>, Score)> {
        let wins = || self.moves.iter().take_while(|ranked| ranked.is_sure_win());
        let lacks_end = wins().any(|ranked| ranked.probed.is_some_and(|it| it.end.is_none()));
        let known = self.moves[0].probed?.sure_end();
        let score = known.map_or(table_win_at(0), |plies| win_at(plies.into()));
        (lacks_end && !self.has_repeated).then(|| (wins().map(|it| it.played).collect(), score))
    }

    /// Takes note of a win that the search has followed to the end.
    pub fn note_end(&mut self, line: Line) {
        let found = self.moves.iter_mut().find(|it| it.played == line.moves[0]);
        if let Some(ranked) = found
            && let Some(probed) = &mut ranked.probed
        {
            probed.end = distance(line.score).map(|plies| plies as u16);
            probed.end_is_in_reach = true;
            ranked.line = line.moves.into();
        }
        self.moves.sort_by_key(|ranked| -ranked.rank());
    }

    /// Puts what the tables know in place of what the search guessed.
    pub fn amend(&self, line: &mut Line) {
        let found = self.moves.iter().find(|it| it.played == line.moves[0]);
        let Some((ranked, probed)) = found.and_then(|it| Some((it, it.probed?))) else {
            return;
        };
        let size = match (probed.certainty, probed.sure_end()) {
            (_, Some(plies)) => {
                let best_play = || self.best_play(ranked.played, plies);
                line.moves.clone_from(ranked.line.get_or_init(best_play));
                win_at(plies.into())
            }
            (Certainty::Sure, None) if distance(line.score).is_some() => line.score.abs(),
            (Certainty::Sure, None) => table_win_at(probed.restart.unwrap_or(0).into()),
            (Certainty::Uncounted, None) if is_decided(line.score) => line.score.abs(),
            (Certainty::Uncounted, None) if line.score == DRAW && self.runs_out(&line.moves) => {
                SPOILT_WIN
            }
            (Certainty::Uncounted, None) => uncounted_win_at(0),
            (Certainty::Doubtful, None) => DOUBTFUL_WIN,
            (Certainty::Spoilt, None) => SPOILT_WIN,
        };
        line.score = probed.outcome.sign() * size;
    }

    /// Whether a draw count runs out along these moves.
    fn runs_out(&self, moves: &[game::Move]) -> bool {
        let (variant, mut position, mut counts) =
            (self.tablebase.variant, self.position, self.counts);
        moves.iter().any(|&played| {
            let after = position.play(variant, played);
            (position, counts) = (after, counts.after(variant, &position, played, &after));
            counts.plies_left(variant) == 0
        })
    }

    fn best_play(&self, first: game::Move, plies: u16) -> Vec<game::Move> {
        let (variant, mut position, mut counts) =
            (self.tablebase.variant, self.position, self.counts);
        let mut left = plies;
        let next = |&played: &game::Move| {
            let after = position.play(variant, played);
            (position, counts) = (after, counts.after(variant, &position, played, &after));
            left = left.checked_sub(1)?;
            // A bad file, or the count of a later ending, can hide the way on.
            let (best, probed) = *self.tablebase.look_up_moves(&position, counts).first()?;
            (probed?.sure_end() == Some(left)).then_some(best)
        };
        std::iter::successors(Some(first), next).collect()
    }
}
