//! The ballots of English draughts: every position after two or three plies, less the barred ones.
//!
//! What is barred is listed, not searched for, so that the sets do not change with the evaluation.

use std::collections::HashSet;

use super::list::read_line;
use crate::game::Game;
use crate::rules::Variant;

/// Barred in two-move play.
#[rustfmt::skip]
const BARRED: &[&str] = &["9-14 21-17", "9-14 23-18", "10-14 21-17", "10-14 23-18", "11-16 23-19", "12-16 23-19"];

/// The three-move openings that lose a man outright, and so are not among the 174 numbered ones.
#[rustfmt::skip]
const LOSING_A_MAN: &[&str] = &[
    "9-13 22-18 5-9", "9-13 23-18 13-17", "9-13 23-19 12-16", "9-13 23-19 13-17",
    "9-13 24-19 12-16", "9-13 24-19 13-17", "9-13 24-20 13-17", "9-14 21-17 14x21",
    "9-14 22-17 12-16", "9-14 22-17 14-18", "9-14 23-19 12-16", "9-14 24-19 12-16",
    "9-14 24-19 14-18", "9-14 24-20 12-16", "9-14 24-20 14-18", "10-14 21-17 14x21",
    "10-14 22-17 12-16", "10-14 22-18 14-17", "10-14 23-19 12-16", "10-14 23-19 14-17",
    "10-14 24-19 12-16", "10-14 24-19 14-17", "10-14 24-20 12-16", "10-14 24-20 14-17",
    "10-15 21-17 12-16", "10-15 21-17 15-19", "10-15 22-17 12-16", "10-15 23-18 15-19",
    "10-15 23-19 12-16", "11-15 21-17 12-16", "11-15 21-17 15-18", "11-15 22-17 12-16",
    "11-15 23-19 12-16", "11-15 23-19 15-18", "12-16 21-17 10-14", "12-16 22-17 9-13",
    "12-16 22-18 10-15", "12-16 22-18 11-15", "12-16 23-18 10-14", "12-16 24-19 10-15",
    "12-16 24-19 11-15", "12-16 24-20 16-19",
];

/// Those of the 174 that are published as lost.
#[rustfmt::skip]
const LOST: &[&str] = &[
    "9-13 21-17 10-14", "9-13 22-18 13-17", "9-13 23-18 10-14", "9-13 24-20 12-16",
    "9-14 22-17 10-15", "9-14 22-18 12-16", "9-14 23-19 10-15", "9-14 24-19 10-15",
    "10-14 24-19 11-15", "10-15 21-17 9-14", "10-15 24-20 11-16", "11-15 21-17 10-14",
    "11-16 21-17 10-14", "11-16 22-18 10-15", "11-16 24-19 10-15", "12-16 23-18 9-14",
    "12-16 23-19 16x23",
];

pub fn two_move(english: &'static Variant) -> Vec<Game> {
    ballots(english, 2, BARRED)
}

pub fn three_move(english: &'static Variant) -> Vec<Game> {
    ballots(english, 3, &[LOSING_A_MAN, LOST].concat())
}

fn ballots(english: &'static Variant, plies: usize, barred: &[&str]) -> Vec<Game> {
    let key = |game: &Game| game.position().key(english);
    let barred = barred
        .iter()
        .map(|line| read_line(english, line).expect("the barred lines are legal"));
    let mut excluded: HashSet<_> = barred.map(|game| key(&game)).collect();
    let mut games = vec![Game::start(english)];
    for _ in 0..plies {
        games = games.iter().flat_map(continuations).collect();
    }
    games.retain(|game| excluded.insert(key(game)));
    games
}

fn continuations(game: &Game) -> impl Iterator<Item = Game> {
    game.sorted_moves().into_iter().map(|played| {
        let mut longer = game.clone();
        longer.play(played);
        longer
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_the_published_ones() {
        let english = Variant::named("english").unwrap();
        assert_eq!(ballots(english, 2, &[]).len(), 49);
        assert_eq!(two_move(english).len(), 43);
        assert_eq!(ballots(english, 3, &[]).len(), 216);
        assert_eq!(ballots(english, 3, LOSING_A_MAN).len(), 174);
        assert_eq!(three_move(english).len(), 157);
    }
}
