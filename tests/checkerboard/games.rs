//! Whole games, with `damka moves` as the referee.

use serde_json::Value;

use crate::host::{Board, Host, LOSS, Record, UNKNOWN, WIN};
use crate::support::listed_moves;
use crate::support::process::run;

fn referee(variant: &str, moves: &[String]) -> Value {
    let moves = moves.join(" ");
    run(&["moves", "--variant", variant, "--moves", &moves, "--json"]).json()
}

fn hub_form(record: &Record) -> String {
    let mut captured: Vec<_> = record.jumps.iter().map(|jump| jump.1).collect();
    captured.sort();
    let squares = [record.from, record.to].into_iter().chain(captured);
    let squares: Vec<_> = squares.map(|square| square.to_string()).collect();
    squares.join(if record.jumps.is_empty() { "-" } else { "x" })
}

/// Plays the record as a GUI would show it, jump by jump.
fn animate(host: &Host, board: &Board, record: &Record) -> [i32; 64] {
    let (mut cells, mut at) = (board.cells, record.from);
    assert_eq!(std::mem::take(&mut cells[host.cell(at)]), record.before);
    for &(landing, victim, piece) in &record.jumps {
        let [from, over, to] = [at, victim, landing].map(|square| host.point(square));
        let direction = |one: (i32, i32), other: (i32, i32)| {
            assert_eq!((one.0 - other.0).abs(), (one.1 - other.1).abs());
            (one.0.cmp(&other.0), one.1.cmp(&other.1))
        };
        assert_eq!(direction(from, over), direction(over, to), "{record:?}");
        assert_eq!(std::mem::take(&mut cells[host.cell(victim)]), piece);
        at = landing;
    }
    assert!(record.jumps.is_empty() || at == record.to);
    cells[host.cell(record.to)] = record.after;
    cells
}

/// Against an opponent who plays any move, through `islegal`. Gives the result and damka's last verdict.
fn play(host: &Host, variant: &str, damka_turn: i32) -> (String, i32) {
    let (mut moves, mut verdict) = (Vec::new(), UNKNOWN);
    let mut state = referee(variant, &moves);
    let board_of = |state: &Value| host.board(state["pdn_fen"].as_str().unwrap());
    while state["result"] == "playing" {
        let (board, legal) = (board_of(&state), listed_moves(&state, "hub"));
        let record = if board.turn == damka_turn {
            let answer = host.get_move(&board, 0.005, 0, 0);
            verdict = answer.result;
            assert!([WIN, LOSS, UNKNOWN].contains(&verdict));
            let record = answer.record.expect(&answer.status);
            assert_eq!(animate(host, &board, &record), answer.cells);
            record
        } else {
            let mut squares = legal[moves.len() * 7 % legal.len()].split(['-', 'x']);
            let mut end = || squares.next().unwrap().parse().unwrap();
            host.is_legal(&board, end(), end()).unwrap()
        };
        moves.push(hub_form(&record));
        assert!(legal.contains(&hub_form(&record).as_str()), "{moves:?}");
        state = referee(variant, &moves);
        assert_eq!(animate(host, &board, &record), board_of(&state).cells);
    }
    (state["result"].as_str().unwrap().to_owned(), verdict)
}

#[test]
fn finishes_games_with_either_colour_in_each_variant() {
    for variant in ["english", "italian", "spanish", "russian", "brazilian"] {
        let host = Host::load(variant);
        for (turn, opponent) in [(1, "black"), (2, "white")] {
            let (result, verdict) = play(&host, variant, turn);
            println!("{variant}, against {opponent}: {result}");
            assert_ne!(result, opponent, "{variant}");
            assert!(result == "draw" || verdict == WIN, "{variant}");
        }
    }
}
