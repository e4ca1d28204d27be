//! The search must not prune away a forced win, however many sacrifices it takes.

use damka::{Color, Control, Engine, Game, Limits, Options, Report, Request, Score, Variant};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const LONGEST_WIN: u32 = 15;
/// Shorter wins are within the reach of any search.
const SHORTEST_WIN: u32 = 7;
/// The reference search gives a position up after so many nodes.
const REFERENCE_NODES: u32 = 3000;
const ENGINE_NODES: u64 = 5_000_000;

/// Whether some iteration within the node limit gives a report that `is_solved` accepts.
fn solves(engine: &mut Engine, game: &Game, is_solved: impl Fn(&Report) -> bool) -> bool {
    let control = Control::new();
    let request = Request::analyse(game, Limits::nodes(ENGINE_NODES)).with_control(&control);
    engine.forget();
    let search = engine.search(&request, |report| {
        if is_solved(report) {
            control.stop();
        }
    });
    search.is_ok() && control.is_stopped()
}

/// An unpruned search of the lines in which the defender always has to capture, or has only one move.
fn forces_win(game: &mut Game, attacker: Color, plies: u32, nodes: &mut u32) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner == Some(attacker);
    }
    *nodes += 1;
    let (moves, attacks) = (game.legal_moves(), game.turn() == attacker);
    let is_free = !attacks && moves.len() > 1 && moves[0].pieces_taken() == 0;
    if plies == 0 || is_free || *nodes > REFERENCE_NODES {
        return false;
    }
    let wins = |played| {
        game.play(played);
        let wins = forces_win(game, attacker, plies - 1, nodes);
        game.undo();
        wins
    };
    if attacks {
        moves.into_iter().any(wins)
    } else {
        moves.into_iter().all(wins)
    }
}

/// Three to eight men a side, anywhere, unless that is no legal position.
fn scattered(variant: &'static Variant, random: &mut Random) -> Option<Game> {
    let cells = u32::from(variant.board_size()).pow(2);
    let count = cells / if variant.name() == "turkish" { 1 } else { 2 };
    let mut squares: Vec<_> = (1..=count).map(|square| square.to_string()).collect();
    squares.shuffle(random);
    let (white, rest) = squares.split_at(random.random_range(3..=8));
    let black = &rest[..random.random_range(3..=6)];
    let fen = format!("W:W{}:B{}", white.join(","), black.join(","));
    Game::from_fen(variant, &fen).ok()
}

/// `DAMKA_COMBINATIONS=100` tries more for each variant.
#[test]
fn every_win_by_forcing_moves_is_found_in_all_variants() {
    let wanted = std::env::var("DAMKA_COMBINATIONS").map_or(6, |count| count.parse().unwrap());
    let mut engine = Engine::new(Options::default().with_table_size(18)).unwrap();
    let mut missed = Vec::new();
    for variant in Variant::all() {
        let mut random = Random::seed_from_u64(1);
        let is_long_win = |game: &Game| {
            let within = |plies| forces_win(&mut game.clone(), Color::White, plies, &mut 0);
            within(LONGEST_WIN) && !within(SHORTEST_WIN - 1)
        };
        let positions = (0..20_000 * wanted).filter_map(|_| scattered(variant, &mut random));
        let wins: Vec<_> = positions.filter(is_long_win).take(wanted).collect();
        assert_eq!(wins.len(), wanted, "{variant}");
        for game in wins {
            if !solves(&mut engine, &game, |report| report.score().is_win()) {
                missed.push(format!("{variant} {}", game.fen()));
            }
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

/// Whether a new engine comes to play `first` in an international position, with a score that is good enough.
fn finds(fen: &str, first: &str, is_enough: impl Fn(Score) -> bool) -> bool {
    let game = Game::from_fen(Variant::international(), fen).unwrap();
    let first = game.parse_move(first).unwrap();
    let is_solved = |report: &Report| report.best_move() == first && is_enough(report.score());
    solves(
        &mut Engine::new(Options::default()).unwrap(),
        &game,
        is_solved,
    )
}

#[test]
fn several_sacrifices_in_a_row_are_found() {
    for (fen, first) in [
        ("W:W25,33,41,42,48,49,50:B12,13,15,21,24,31,38", "41-37"),
        ("W:W32,33,35,41,48,49,50:B11,12,13,14,15,21,36", "35-30"),
    ] {
        assert!(finds(fen, first, |score| score.is_win()), "{fen}");
    }
}

#[test]
fn a_shot_is_found_although_its_ending_looks_level() {
    let fen = "W:W12,16,30,39,45,50:B1,19,22,23,25,28";
    let is_winning = |score: Score| score.is_win() || score.men() >= Some(1.0);
    assert!(finds(fen, "39-33", is_winning));
}
