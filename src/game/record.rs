//! A game written in the strict form of PDN 3.0.

use std::fmt;

use damka_protocol::{Color, GameResult, PdnFen};

use super::squares::{self, Numbering};
use super::{Game, Position};

const LINE_WIDTH: usize = 80;

/// A game with what is known about it. It prints as PDN.
pub struct Record<'a> {
    pub game: &'a Game,
    /// All but the tags for the result, the variant and the first position.
    pub tags: Vec<(&'static str, String)>,
    pub result: GameResult,
    /// Each follows that many plies.
    pub comments: Vec<(usize, String)>,
}

impl Record<'_> {
    /// The first number belongs to the side that starts a game, which in some variants is Black.
    fn result_text(&self) -> &'static str {
        let variant = self.game.variant();
        let [first_wins, draw, second_wins] = if variant.notation.two_point_wins {
            ["2-0", "1-1", "0-2"]
        } else {
            ["1-0", "1/2-1/2", "0-1"]
        };
        match (self.result, variant.first) {
            (GameResult::Playing, _) => "*",
            (GameResult::Draw, _) => draw,
            (GameResult::White, Color::White) | (GameResult::Black, Color::Black) => first_wins,
            _ => second_wins,
        }
    }

    fn game_tags(&self) -> Vec<(&'static str, String)> {
        let (variant, first) = (self.game.variant(), self.game.rewound());
        let mut tags = vec![("Result", self.result_text().to_owned())];
        tags.push(match variant.notation.game_type {
            Some(number) => ("GameType", number.to_string()),
            None => ("Variant", variant.name.to_owned()),
        });
        if *first.position() != Position::start(variant) {
            tags.push(("FEN", fen_in_notation(&first).to_string()));
        }
        tags
    }

    /// The pieces of text between which a line may break.
    fn words(&self) -> Vec<String> {
        let comments_after = |plies| {
            self.comments
                .iter()
                .filter(move |(after, _)| *after == plies)
                .flat_map(|(_, text)| comment(text))
        };
        let mut game = self.game.rewound();
        let mut words: Vec<_> = comments_after(0).collect();
        for (ply, played) in self.game.moves().enumerate() {
            let (number, text) = (game.move_number(), game.pdn_move(played));
            words.push(match (game.turn() == game.variant().first, ply) {
                (true, _) => format!("{number}. {text}"),
                (false, 0) => format!("{number}... {text}"),
                (false, _) => text.to_string(),
            });
            words.extend(comments_after(ply + 1));
            game.play(played);
        }
        // Strict PDN ends every game so, and leaves the result to its tag.
        words.push("*".to_owned());
        words
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.tags.iter().chain(&self.game_tags()) {
            let value = value
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace(char::is_control, " ");
            writeln!(f, "[{name} \"{value}\"]")?;
        }
        let mut line = String::new();
        for word in self.words() {
            if !line.is_empty() && line.len() + 1 + word.len() > LINE_WIDTH {
                write!(f, "\n{}", std::mem::take(&mut line))?;
            }
            line.extend([if line.is_empty() { "" } else { " " }, &word]);
        }
        writeln!(f, "\n{line}")
    }
}

/// A comment has no escapes, and readers take brackets in one for a command or a tag. It stays on one line.
fn comment(text: &str) -> Option<String> {
    let text = text
        .replace(['{', '['], "(")
        .replace(['}', ']'], ")")
        .replace(char::is_control, " ");
    (!text.is_empty()).then(|| format!("{{{text}}}"))
}

/// With the squares named as in the moves.
fn fen_in_notation(game: &Game) -> PdnFen {
    let mut fen = game.pdn_fen();
    for (name, _) in &mut fen.pieces {
        if let Some(square) = Numbering::Official.square(game.variant(), *name) {
            *name = squares::pdn_name(game.variant(), square);
        }
    }
    fen
}

#[cfg(test)]
mod tests {
    use damka_protocol::parse_moves;

    use super::*;
    use crate::rules::Variant;

    fn written(
        variant: &str,
        position: &str,
        moves: &str,
        result: GameResult,
        text: &str,
    ) -> String {
        let (variant, moves) = (
            Variant::named(variant).unwrap(),
            parse_moves(moves).unwrap(),
        );
        let game = Game::replay(
            variant,
            &position.parse().unwrap(),
            &moves,
            Numbering::Official,
        )
        .unwrap();
        Record {
            game: &game,
            tags: vec![("White", text.to_owned())],
            result,
            comments: vec![(1, text.to_owned())],
        }
        .to_string()
    }

    #[test]
    fn text_stays_inside_its_tag_or_comment() {
        assert_eq!(
            written(
                "international",
                "start",
                "32-28 19-23 28x19",
                GameResult::White,
                "a\"}\n\\"
            ),
            "[White \"a\\\"} \\\\\"]\n[Result \"2-0\"]\n[GameType \"20\"]\n\n1. 32-28 {a\") \\} 19-23 2. 28x19 *\n"
        );
    }

    #[test]
    fn each_variant_is_written_in_its_own_way() {
        assert_eq!(
            written("english", "start", "11-15", GameResult::Black, ""),
            "[White \"\"]\n[Result \"1-0\"]\n[GameType \"21\"]\n\n1. 11-15 *\n"
        );
        assert_eq!(
            written(
                "russian",
                "B:Wc3,a1:Bd4",
                "d4:b2 a1:c3",
                GameResult::Draw,
                ""
            ),
            "[White \"\"]\n[Result \"1/2-1/2\"]\n[GameType \"25\"]\n[FEN \"B:Wc3,a1:Bd4\"]\n\n1... d4:b2 2. a1:c3 *\n"
        );
    }
}
