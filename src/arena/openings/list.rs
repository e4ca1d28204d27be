//! Openings as text: a list with one on each line, or the games of a PDN file.

use encoding_rs::UTF_8;

use crate::game::pdn::PdnReader;
use crate::game::{Game, Numbering, list};
use crate::rules::Variant;

const PDN_RESULTS: [&str; 8] = ["*", "1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1", "0-0"];
/// Each takes a hundred times the memory of the shortest line that can name it.
const MOST_OPENINGS: usize = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error("line {0}: {1}")]
    Line(u64, String),
    #[error("it holds no opening")]
    Empty,
    #[error("it holds more than {MOST_OPENINGS} openings")]
    TooMany,
    #[error(transparent)]
    Input(#[from] std::io::Error),
}

/// The openings in the order written, each cut to `most_plies`.
pub fn read(
    variant: &'static Variant,
    bytes: &[u8],
    most_plies: usize,
) -> Result<Vec<Game>, ListError> {
    let text = UTF_8.decode(bytes).0.replace("\r\n", "\n");
    let lines = (1..)
        .zip(text.split(['\n', '\r']))
        .filter_map(|(number, line)| Some((number, list::entry(line)?)));
    let finish = |line, game: Result<Game, String>| {
        let game = game.and_then(|game| shortened(&game, most_plies));
        game.map_err(|cause| ListError::Line(line, cause))
    };
    if !lines.clone().any(|(_, line)| is_only_pdn(line)) {
        let lines = lines.filter(|(_, line)| line.contains(char::is_alphanumeric));
        if lines.clone().nth(MOST_OPENINGS).is_some() {
            return Err(ListError::TooMany);
        }
        return lines
            .map(|(number, line)| finish(number, read_line(variant, line)))
            .collect();
    }
    PdnReader::new(bytes, Some(variant))
        .enumerate()
        .map(|(index, entry)| {
            if index == MOST_OPENINGS {
                return Err(ListError::TooMany);
            }
            let entry = entry?;
            match (entry.variant, entry.game) {
                (Some(other), _) if other != variant => finish(
                    entry.line,
                    Err(format!(
                        "the game is {} draughts, not {}; see --variant",
                        other.name, variant.name
                    )),
                ),
                (_, Ok(game)) => finish(entry.line, Ok(game)),
                (_, Err(problem)) => finish(problem.line, Err(problem.reason)),
            }
        })
        .collect()
}

/// Whether a line has what no list has: a tag other than `FEN`, a comment in braces, or a result.
fn is_only_pdn(line: &str) -> bool {
    let is_tag = line
        .strip_prefix('[')
        .is_some_and(|tag| !tag.trim_start().to_uppercase().starts_with("FEN"));
    is_tag
        || line.contains('{')
        || line
            .split_whitespace()
            .next_back()
            .is_some_and(|word| PDN_RESULTS.contains(&word))
}

fn shortened(game: &Game, most_plies: usize) -> Result<Game, String> {
    let mut opening = game.rewound();
    game.moves()
        .take(most_plies)
        .for_each(|played| opening.play(played));
    let advice = if opening.moves().len() > 0 {
        "; --opening-plies takes only its first moves"
    } else {
        ""
    };
    match opening.outcome() {
        Some(outcome) => Err(format!(
            "the game is already over ({}){advice}",
            outcome.reason.name()
        )),
        None => Ok(opening),
    }
}

pub fn read_line(variant: &'static Variant, line: &str) -> Result<Game, String> {
    let (position, moves) = list::parse(line)?;
    Game::replay(variant, &position, &moves, Numbering::Official).map_err(|error| error.to_string())
}

/// An opening as a line of a list: its moves if they lead from the start, and otherwise its position.
pub fn line(opening: &Game) -> String {
    let (first, moves): (_, Vec<_>) = (opening.rewound(), opening.moves().collect());
    if moves.is_empty() || first.row_fen() != Game::start(opening.variant()).row_fen() {
        return opening.row_fen().to_string();
    }
    let texts: Vec<_> = first
        .pdn_line(&moves)
        .iter()
        .map(ToString::to_string)
        .collect();
    texts.join(" ")
}
