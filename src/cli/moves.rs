//! `damka moves`

use std::io::{self, Write};

use damka_protocol::GameResult;
use serde_json::json;

use super::positions::{Positions, status, strings};
use crate::game::{Game, Numbering};
use crate::rules::Variant;

/// Show the board, the legal moves and how the game stands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka moves --moves \"32-28 19-23\"")]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
}

pub fn run(arguments: &Arguments, variant: &'static Variant) -> anyhow::Result<()> {
    let describe = if arguments.positions.json {
        as_json
    } else {
        as_text
    };
    arguments.positions.each(variant, |game| {
        Ok(writeln!(io::stdout(), "{}", describe(game))?)
    })
}

fn as_json(game: &Game) -> String {
    let legal = game.sorted_moves();
    let both_forms = |&listed| {
        json!({
            "pdn": game.pdn_move_among(listed, &legal).to_string(),
            "hub": game.hub_move(listed, Numbering::Official).to_string(),
        })
    };
    let outcome = game.outcome();
    json!({
        "variant": game.variant().name,
        "fen": game.row_fen().to_string(),
        "pdn_fen": game.pdn_fen().to_string(),
        "result": outcome.map_or(GameResult::Playing, |outcome| outcome.result()).to_string(),
        "reason": outcome.map(|outcome| outcome.reason.name()),
        "moves": legal.iter().map(both_forms).collect::<Vec<_>>(),
    })
    .to_string()
}

fn as_text(game: &Game) -> String {
    let legal = game.sorted_moves();
    let moves = strings(
        legal
            .iter()
            .map(|&listed| game.pdn_move_among(listed, &legal)),
    );
    format!(
        "{}\nVariant  {}\nFEN      {}\nPDN FEN  {}\nStatus   {}\nMoves    {}",
        game.diagram(),
        game.variant().name,
        game.row_fen(),
        game.pdn_fen(),
        status(game),
        if moves.is_empty() {
            "none".to_owned()
        } else {
            moves.join(" ")
        },
    )
}
