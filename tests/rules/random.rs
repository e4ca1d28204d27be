//! The engine against the oracle, on seeded random positions and along random games.

use std::collections::HashSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::oracle::{Board, Game, Piece, Side, VARIANTS, Variant};
use crate::support::daemon::Daemon;
use crate::support::process::{Output, pipe};
use crate::support::{listed_moves, sorted};

/// A position with at most `most` pieces a side. The sides differ in number and in their share of
/// kings, because the longest captures come from a few kings among scattered men.
fn random_board(variant: &'static Variant, most: usize, random: &mut Random) -> Board {
    let sides = [Side::White, Side::Black];
    let mut board = Board::empty(variant, *sides.choose(random).unwrap());
    let mut squares = board.squares();
    squares.shuffle(random);
    for side in sides {
        let king_share = *[0.0, 0.15, 0.5, 1.0].choose(random).unwrap();
        for square in squares.drain(..random.random_range(1..=most)) {
            let king = random.random_bool(king_share) || board.is_crowning_row(square, side);
            board.put(square, Some(Piece { side, king }));
        }
    }
    // Where the first king wins, a position with a king has no play in it.
    if board.first_king().is_some() {
        return random_board(variant, most, random);
    }
    board
}

fn random_boards(variant: &'static Variant, count: usize, seed: u64) -> Vec<Board> {
    let mut random = Random::seed_from_u64(seed);
    let army = Board::from_pdn_fen(variant, variant.start).pieces(Side::White);
    (0..count)
        .map(|_| random_board(variant, army.len(), &mut random))
        .collect()
}

/// Runs a command on many positions, given one a line.
fn batch(arguments: &[&str], boards: &[Board]) -> Output {
    let input: String = boards.iter().map(|board| board.pdn_fen() + "\n").collect();
    let options = ["-", "--variant", boards[0].variant.name];
    pipe(input, &[arguments, &options].concat())
}

/// Checks the position, counters, result and legal moves that the daemon holds.
#[track_caller]
fn assert_holds(daemon: &mut Daemon, game: &Game, context: &str) {
    let status = daemon.status();
    let (four_tokens, notes) = status["fen"].rsplit_once(' ').unwrap();
    let king_runs: Vec<_> = notes.split(',').filter(|note| note.contains(':')).collect();
    assert_eq!(king_runs, game.board().king_run_notes(), "{context}");
    assert_eq!(four_tokens, game.row_fen(), "{context}");
    assert_eq!(&status["result"], game.result(), "{context}");
    let expected = sorted(game.board().moves().keys());
    assert_eq!(daemon.legal(), expected, "{context}");
}

#[test]
fn moves_in_both_notations_lead_where_the_oracle_says() {
    for variant in VARIANTS {
        let boards = random_boards(variant, 600, 1);
        let reports = batch(&["moves", "--json"], &boards).json_lines();
        assert_eq!(reports.len(), boards.len());
        let mut daemon = Daemon::playing(variant.name);
        let mut longest_capture = 0;
        for (board, report) in boards.iter().zip(&reports) {
            let (name, fen) = (variant.name, board.pdn_fen());
            let expected = board.moves();
            let hubs = listed_moves(report, "hub");
            assert_eq!(sorted(&hubs), sorted(expected.keys()), "{name} {fen}");

            let pairs: Vec<_> = hubs.iter().zip(listed_moves(report, "pdn")).collect();
            for (hub, pdn) in &pairs {
                for text in [hub, pdn] {
                    daemon.set_position(&fen, text);
                    daemon.send("status");
                }
            }
            for (&hub, pdn) in pairs {
                longest_capture = longest_capture.max(expected[hub].taken.len());
                let after = expected[hub].after.row_fen();
                for text in [hub, pdn] {
                    let line = daemon.read();
                    let right = line.get("fen").is_some_and(|fen| fen.starts_with(&after));
                    assert!(
                        right,
                        "{name} {fen}, {text}: expected {after}, got {line:?}"
                    );
                }
            }
        }
        assert!(longest_capture >= 4, "{} is too tame", variant.name);
    }
}

#[test]
fn positions_survive_printing_and_reading() {
    for variant in VARIANTS {
        let boards = random_boards(variant, 150, 2);
        let reports = batch(&["moves", "--json"], &boards).json_lines();
        assert_eq!(reports.len(), boards.len());
        let mut daemon = Daemon::playing(variant.name);
        for (board, report) in boards.into_iter().zip(reports) {
            let printed = |key: &str| report[key].as_str().unwrap();
            let reread = Board::from_pdn_fen(variant, printed("pdn_fen"));
            assert_eq!(reread.pdn_fen(), board.pdn_fen());

            let game = Game::new(board);
            for field in [
                format!("fen=\"{}\"", printed("fen")),
                format!("fen=\"{}\"", printed("pdn_fen")),
                format!("fen=\"{}\"", game.start.row_fen()),
                format!("pos={}", game.start.hub_string()),
            ] {
                daemon.send(&format!("pos start\npos {field}"));
                assert_holds(&mut daemon, &game, &field);
            }
        }
    }
}

/// `perft` plays moves the way the search does, which need not be the way a game does.
#[test]
fn perft_agrees() {
    for variant in VARIANTS {
        let boards = random_boards(variant, 40, 3);
        let lines = batch(&["perft", "3"], &boards).lines();
        assert_eq!(lines.len(), boards.len());
        for (board, line) in boards.iter().zip(lines) {
            let count = line.split_whitespace().next().unwrap().parse();
            assert_eq!(
                count,
                Ok(board.perft(3)),
                "{} {}",
                variant.name,
                board.pdn_fen()
            );
        }
    }
}

/// Plays at random to the end, comparing after every ply. Returns the result.
fn play_out(daemon: &mut Daemon, start: Board, random: &mut Random) -> &'static str {
    let (name, fen) = (start.variant.name, start.pdn_fen());
    let mut game = Game::new(start);
    let mut record = String::new();
    loop {
        daemon.set_position(&fen, &record);
        assert_holds(daemon, &game, &format!("{name} {fen} after{record}"));
        if game.result() != "playing" {
            return game.result();
        }
        let moves: Vec<_> = game.board().moves().into_iter().collect();
        let (text, chosen) = moves.choose(random).unwrap();
        record += &format!(" {text}");
        game.played.push(chosen.clone());
    }
}

#[test]
fn whole_games_agree() {
    for variant in VARIANTS {
        let mut random = Random::seed_from_u64(4);
        let mut daemon = Daemon::playing(variant.name);
        let mut results = HashSet::new();
        for _ in 0..4 {
            let start = Board::from_pdn_fen(variant, variant.start);
            results.insert(play_out(&mut daemon, start, &mut random));
        }
        // Small armies are what brings the draw rules into play.
        for _ in 0..50 {
            let ending = random_board(variant, 3, &mut random);
            results.insert(play_out(&mut daemon, ending, &mut random));
        }
        assert!(results.contains("white") && results.contains("black"));
        assert!(!(variant.first_king_wins && results.contains("draw")));
    }
}

/// With a Hub string, the moves of the history and of the answer are numbered as pydraughts does.
#[test]
fn hub_strings_come_with_their_own_move_numbers() {
    for variant in VARIANTS {
        let mut daemon = Daemon::playing(variant.name);
        let mut random = Random::seed_from_u64(5);
        for _ in 0..40 {
            let board = random_board(variant, 6, &mut random);
            let Some(first) = board.moves().into_values().next() else {
                continue;
            };
            let (string, played) = (board.hub_string(), first.hub_in(variant.hub_names));
            let line = format!("pos pos={string} moves={played}");
            daemon.send(&line);
            assert!(
                daemon.status()["fen"].starts_with(&first.after.row_fen()),
                "{line}"
            );

            let replies = first.after.moves().into_values();
            let replies: Vec<_> = replies
                .map(|reply| reply.hub_in(variant.hub_names))
                .collect();
            if !replies.is_empty() {
                daemon.send("level depth=1\ngo think");
                let search = daemon.expect_search();
                assert!(
                    replies.iter().any(|reply| reply == search.best()),
                    "{line}: {search:?}"
                );
            }
        }
    }
}
