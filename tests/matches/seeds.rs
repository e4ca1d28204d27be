//! Engines that play by chance, under the match's seed.

use std::collections::HashSet;

use super::*;

/// The moves of each game between two random players, all from the start position.
fn random_games(arena: &Arena, options: &str) -> Vec<Vec<Value>> {
    fs::write(arena.path("start"), "start").unwrap();
    let _ = fs::remove_dir_all(arena.path("out"));
    let command = format!("cmd={DAMKA}");
    let engine = ["--engine", &command, "option.player=random"];
    let options = format!("--openings start --depth 1 --out out {options}");
    arena.result(&engine.repeat(2), &options);
    let mut games: Vec<Value> = (arena.read("out/journal.jsonl").lines())
        .filter_map(|line| {
            serde_json::from_str::<Value>(line)
                .unwrap()
                .get("game")
                .cloned()
        })
        .collect();
    games.sort_by_key(|game| game["number"].as_u64());
    let moves = |game: &Value| {
        let plies = game["plies"].as_array().unwrap();
        plies.iter().map(|ply| ply["move"].clone()).collect()
    };
    games.iter().map(moves).collect()
}

#[test]
fn random_players_repeat_a_match_but_not_a_game() {
    let arena = Arena::new();
    // To damka itself, a seed of 0 means none.
    let games = random_games(&arena, "--seed 0 --games 6 --jobs 1");
    assert_eq!(random_games(&arena, "--seed 0 --games 6 --jobs 3"), games);
    assert_eq!(random_games(&arena, "--seed 0 --rounds 2..3"), games[4..]);
    let others = random_games(&arena, "--seed 1 --games 6");
    let openings = games.iter().chain(&others).map(|game| &game[..12]);
    assert_eq!(openings.collect::<HashSet<_>>().len(), 12);
}

#[test]
fn the_seed_goes_only_to_an_engine_that_declares_it_and_has_none() {
    let seeds = |habit, option: &str| {
        let (arena, command) = (Arena::new(), format!("cmd={}", unruly(habit)));
        let options = format!("{option} --seed 7 --games 2 --depth 1 --jobs 1");
        arena.result(&[DAMKA, "--engine", &command], &options);
        (arena.read("heard").lines())
            .filter_map(|line| line.strip_prefix("set-param name=seed value="))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    // The trial start, the real one, and each game.
    let sent = seeds("none", "");
    assert_eq!(sent.len(), 4);
    assert_eq!(sent[..2], ["7", "7"]);
    assert_ne!(sent[2], sent[3]);
    assert_eq!(seeds("none", "option.seed=5"), ["5", "5"]);
    assert!(seeds("plain", "").is_empty());
}
