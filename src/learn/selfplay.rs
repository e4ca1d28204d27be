//! Self-play games. Each depends only on its file's settings and its own number.

use std::sync::mpsc::sync_channel;
use std::thread;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::data::{BATCH_GAMES, DataError, GameLog, Origin};
use super::episode::{Episode, Ply, leader, rank};
use crate::engine::{Control, Engine, Limits, Request, distance, is_decided};
use crate::eval::Score;
use crate::game::{Game, Move};
use crate::rules::Variant;
use crate::tablebase::Material;

const MOST_PLIES: usize = 600;
/// How often a move after the opening is picked at random. The search meets far worse positions than
/// good play leads to, and the evaluation has to know them.
const STRAYING: f64 = 0.015;
/// A random move may lose this much score. One in `RECKLESS` may lose any amount.
const STRAYING_COST: Score = 60;
const RECKLESS: u32 = 30;
const STRAYING_DEPTH: u32 = 2;
const STRAYING_TRIES: usize = 3;

/// A game is adjudicated once this many scores in a row agree that it is won, or dead level.
const SETTLING_PLIES: u32 = 8;
const WINNING: Score = 450;
const LEVEL: Score = 6;
/// One game in this many is never adjudicated, so that training can correct a wrong evaluation of such positions.
const PLAYED_OUT: u32 = 5;

/// Adds batches to `log` until it has `games`, with a thread for each engine.
pub fn fill(
    log: &mut GameLog,
    games: u64,
    variant: &'static Variant,
    origin: &Origin,
    engines: &mut [Engine],
    mut progress: impl FnMut(&[Episode]),
) -> Result<(), DataError> {
    let (batches, threads) = (
        log.games / BATCH_GAMES..games.div_ceil(BATCH_GAMES),
        engines.len(),
    );
    thread::scope(|scope| {
        let mut queues = Vec::new();
        for (first, engine) in engines.iter_mut().enumerate() {
            let (sender, queue) = sync_channel(4);
            let own_batches = batches.clone().skip(first).step_by(threads);
            scope.spawn(move || {
                for batch in own_batches {
                    let numbers = batch * BATCH_GAMES..(batch + 1) * BATCH_GAMES;
                    let episodes: Vec<_> = numbers
                        .map(|number| play(engine, variant, origin, number))
                        .collect();
                    if sender.send(episodes).is_err() {
                        return;
                    }
                }
            });
            queues.push(queue);
        }
        for episodes in queues.iter().cycle().map_while(|queue| queue.recv().ok()) {
            log.add(&episodes)?;
            progress(&episodes);
        }
        Ok(())
    })
}

fn play(engine: &mut Engine, variant: &'static Variant, origin: &Origin, number: u64) -> Episode {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(origin.seed.rotate_left(32) ^ number);
    let size = usize::from(variant.board.size);
    let opening_plies = random.random_range(size / 2..=3 * size);
    let may_settle = !random.random_ratio(1, PLAYED_OUT);
    let (mut game, mut episode) = (Game::start(variant), Episode::default());
    let mut trend = Trend::default();
    engine.forget();
    while episode.plies.len() < MOST_PLIES {
        if let Some(outcome) = game.outcome() {
            episode.winner = outcome.winner;
            break;
        }
        let legal = game.legal_moves();
        let (played, score, strays) = if let [only] = legal[..] {
            (only, None, false)
        } else if episode.plies.len() < opening_plies {
            (stray(engine, &game, &legal, &mut random), None, true)
        } else {
            let (best, score) = think(engine, &game, origin.nodes);
            if random.random_bool(STRAYING) {
                (stray(engine, &game, &legal, &mut random), Some(score), true)
            } else {
                (best, Some(score), false)
            }
        };
        let Some(rank) = rank(played, &legal) else {
            break;
        };
        episode.plies.push(Ply {
            rank,
            score,
            strays,
        });
        if let Some(score) = score {
            trend.note(&game, score);
            let is_known = Material::of(game.position()).pieces() <= origin.tables;
            let is_settled = is_known || is_decided(score) || trend.is_settled();
            if distance(score).is_some() || may_settle && is_settled {
                episode.winner = (score.abs() > LEVEL).then(|| leader(game.turn(), score));
                break;
            }
        }
        game.play(played);
    }
    episode
}

/// A soft node limit: finishes the iteration that passes two thirds of `nodes`. That takes about `nodes` in all.
fn think(engine: &mut Engine, game: &Game, nodes: u64) -> (Move, Score) {
    let control = &Control::default();
    let limits = Limits::nodes(nodes.saturating_mul(20));
    let request = Request::analyse(game, limits).with_control(control);
    let report = engine.search(&request, |report| {
        if report.nodes >= nodes / 3 * 2 {
            control.stop();
        }
    });
    let line = &report.expect("the game is not over").lines[0];
    (line.moves[0], line.score)
}

/// A random move, but seldom one that a shallow search finds much worse than the best.
fn stray(engine: &mut Engine, game: &Game, legal: &[Move], random: &mut impl RngExt) -> Move {
    let mut glance = |game: &Game| {
        let report = engine.search_to_depth(game, STRAYING_DEPTH)?;
        Some((report.lines[0].moves[0], report.lines[0].score))
    };
    let (best, score) = glance(game).expect("the game is not over");
    let is_reckless = random.random_ratio(1, RECKLESS);
    (legal.sample(random, STRAYING_TRIES).copied())
        .find(|&candidate| {
            is_reckless
                || glance(&game.after(candidate))
                    .is_some_and(|(_, reply)| -reply >= score - STRAYING_COST)
        })
        .unwrap_or(best)
}

/// For how many scores in a row a game has looked won or dead level.
#[derive(Default)]
struct Trend {
    won: u32,
    level: u32,
}

impl Trend {
    fn note(&mut self, game: &Game, score: Score) {
        let position = game.position();
        let both_have_kings =
            position.own & position.kings != 0 && position.enemy & position.kings != 0;
        let run = |length: u32, goes_on: bool| if goes_on { length + 1 } else { 0 };
        self.won = run(self.won, score.abs() >= WINNING);
        self.level = run(self.level, both_have_kings && score.abs() <= LEVEL);
    }

    fn is_settled(&self) -> bool {
        self.won.max(self.level) >= SETTLING_PLIES
    }
}
