//! The baseline players.

use std::collections::HashSet;

use crate::support::daemon::Daemon;

fn playing_as(player: &str) -> Daemon {
    let mut daemon = Daemon::start();
    daemon.set("player", player);
    daemon
}

fn first_moves(daemon: &mut Daemon) -> Vec<String> {
    daemon.send("new-game\npos start");
    (0..40)
        .map(|_| daemon.think("depth=1").best().to_owned())
        .collect()
}

#[test]
fn greedy_crowns_but_overlooks_a_shot() {
    let choice = |player, fen, moves| {
        let mut daemon = playing_as(player);
        daemon.set_position(fen, moves);
        daemon.think("depth=10").best().to_owned()
    };
    assert_eq!(choice("greedy", "W:W6,33:B35", ""), "6-1");
    let trap = "32-28 18-23 37-32";
    assert_eq!(choice("search", "start", trap), "23-29");
    assert_ne!(choice("greedy", "start", trap), "23-29");
}

#[test]
fn random_plays_every_legal_move_and_repeats_itself_under_a_seed() {
    let mut daemon = playing_as("random");
    daemon.set("seed", "7");
    let moves = first_moves(&mut daemon);
    assert_eq!(
        HashSet::<&String>::from_iter(&moves),
        HashSet::from_iter(&daemon.legal())
    );
    assert_eq!(first_moves(&mut daemon), moves);
    daemon.set("seed", "8");
    assert_ne!(first_moves(&mut daemon), moves);
}

#[test]
fn an_unknown_player_is_refused_with_the_choices() {
    let mut daemon = playing_as("clever");
    assert!(daemon.expect_error().contains("search, greedy or random"));
}
