//! `damka book`

use serde_json::json;

use super::output::print;
use super::positions::{Positions, strings};
use crate::book::{Book, BookMove, Repertoire, score_before};
use crate::engine::Score;
use crate::game::{Game, Move, Numbering};
use crate::rules::Variant;

/// Show the opening book's moves in a position, each with its score and its line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka book --moves \"32-28\"")]
pub struct Arguments {
    #[command(flatten)]
    positions: Positions,
    /// A file from `train book`, which also gives the variant
    #[arg(long, value_name = "FILE", default_value = "built-in")]
    book: String,
}

pub fn run(arguments: &Arguments, variant: Option<&'static Variant>) -> anyhow::Result<()> {
    let mut repertoire = Repertoire::default();
    (repertoire.set_path(&arguments.book)).map_err(anyhow::Error::msg)?;
    let variant = (variant.or(repertoire.own_variant())).unwrap_or(Variant::international());
    repertoire.check(variant).map_err(anyhow::Error::msg)?;
    let book = repertoire.book(variant);
    arguments.positions.each(variant, |game| {
        let (mut moves, mut rows) = (Vec::new(), Vec::new());
        for (BookMove { played, score, .. }, line) in book.map_or(Vec::new(), |it| lines(it, game))
        {
            let line = strings(game.pdn_line(&line));
            rows.push(format!(
                "{:>7}  {}",
                Score(score).to_string(),
                line.join(" ")
            ));
            moves.push(json!({
                "pdn": line[0],
                "hub": game.hub_move(played, Numbering::Official).to_string(),
                "score": f64::from(score) / 100.0,
                "pv": line,
            }));
        }
        if rows.is_empty() {
            rows.push("The book has no move here".to_owned());
        }
        let fen = game.row_fen().to_string();
        let json = json!({ "variant": variant.name, "fen": fen, "moves": moves });
        // In a pipe, an empty line keeps the positions apart.
        let end = if arguments.positions.are_piped() {
            "\n"
        } else {
            ""
        };
        print(arguments.positions.json, &json, &(rows.join("\n") + end))
    })
}

/// A forced move is in no book, but is shown with the score of what follows it.
fn lines(book: &Book, game: &Game) -> Vec<(BookMove, Vec<Move>)> {
    let with_line = |entry: BookMove| (entry, best_line(book, game, entry.played).0);
    match game.legal_moves()[..] {
        [played] => {
            let (line, score) = best_line(book, game, played);
            Vec::from_iter(score.map(|score| (BookMove::unconfirmed(played, score), line)))
        }
        _ => book.entries(game).into_iter().map(with_line).collect(),
    }
}

/// `first` and the book's best moves after it, with the score of the earliest of those for the side that plays `first`.
fn best_line(book: &Book, start: &Game, first: Move) -> (Vec<Move>, Option<i32>) {
    let (mut game, mut score) = (start.without_history(), None);
    game.play_unchecked(first);
    while game.outcome().is_none() {
        if let [only] = game.legal_moves()[..] {
            game.play_unchecked(only);
        } else if let Some(best) = book.entries(&game).first() {
            score.get_or_insert(score_before(best.score, game.moves().len()));
            game.play_unchecked(best.played);
        } else {
            break;
        }
    }
    (game.moves().collect(), score)
}
