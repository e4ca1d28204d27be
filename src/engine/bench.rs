//! The positions whose node count fingerprints the search.

use crate::game::Game;
use crate::rules::Variant;

pub const BENCH_DEPTH: u32 = 18;
const POSITIONS: usize = 12;

/// Positions from the opening to the ending of any variant. They depend on the rules alone: both sides
/// follow a fixed sequence, passing over moves that lose material in the captures that follow.
pub fn bench_games(variant: &'static Variant) -> Vec<Game> {
    let plies_between = variant.board.most_pieces as usize * 2 / 5;
    (0..POSITIONS)
        .map(|number| played_out(variant, number, number * plies_between))
        .collect()
}

fn played_out(variant: &'static Variant, seed: usize, plies: usize) -> Game {
    let mut game = Game::start(variant);
    let mut last_open = game.clone();
    for ply in 0..plies {
        let mut children: Vec<_> = game
            .sorted_moves()
            .into_iter()
            .map(|played| game.after(played))
            .collect();
        let turn = (seed * 5 + ply * ply * 7 + ply) % children.len();
        children.rotate_left(turn);
        match children
            .into_iter()
            .min_by_key(|child| lead_after_captures(child, 6))
        {
            Some(child) if child.outcome().is_none() => game = child,
            _ => break,
        }
        if game.legal_moves().len() > 2 {
            last_open = game.clone();
        }
    }
    last_open
}

fn lead_after_captures(game: &Game, plies: u32) -> i32 {
    let captures = game
        .legal_moves()
        .into_iter()
        .filter(|played| played.is_capture() && plies > 0);
    let lead = game.position().own.count_ones() as i32 - game.position().enemy.count_ones() as i32;
    captures
        .map(|capture| -lead_after_captures(&game.after(capture), plies - 1))
        .max()
        .unwrap_or(lead)
}
