//! What a game's tags say about its rules, and how each variant writes moves and results.

use std::cmp::Ordering;

use damka_protocol::pdn::{GameText, MoveNumber};
use damka_protocol::{Color, GameResult, MoveText, PdnFen, SquareName};

use crate::game::{Game, Move, Numbering, Position, squares};
use crate::rules::{Square, VARIANTS, Variant};

/// Lidraughts' numbers for variants that the standard has none for.
const UNOFFICIAL_TYPES: [(u8, &str); 3] = [(96, "breakthrough"), (97, "frysk"), (98, "losing")];

/// A variant, with the conventions that the long form of `GameType` can change.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub variant: &'static Variant,
    first: Color,
    algebraic: bool,
}

impl Dialect {
    pub fn of(variant: &'static Variant) -> Self {
        Self {
            variant,
            first: variant.first,
            algebraic: variant.notation.algebraic,
        }
    }

    /// `None` if the tags are silent.
    pub(super) fn from_tags(game: &GameText) -> Option<Result<Self, String>> {
        let named = game
            .tag("Variant")
            .and_then(|name| Variant::named(name).ok());
        match (named, game.tag("GameType").filter(|value| !is_open(value))) {
            // A variant without a number may carry that of the game it is derived from.
            (Some(variant), _) if variant.notation.game_type.is_none() => {
                Some(Ok(Self::of(variant)))
            }
            (_, Some(value)) => Some(Self::from_game_type(value).ok_or_else(|| {
                format!(
                    "GameType \"{}\" is not a variant that damka plays",
                    value.escape_debug()
                )
            })),
            (named, None) => named.map(|variant| Ok(Self::of(variant))),
        }
    }

    fn from_game_type(value: &str) -> Option<Self> {
        if let Ok(variant) = Variant::named(value) {
            return Some(Self::of(variant));
        }
        let mut fields = value.split(',').map(str::trim);
        let number = fields.next()?.parse().ok()?;
        let variant = match UNOFFICIAL_TYPES.iter().find(|&&(own, _)| own == number) {
            Some((_, name)) => Variant::named(name).ok()?,
            None => VARIANTS
                .iter()
                .find(|variant| variant.notation.game_type == Some(number))?,
        };
        let mut dialect = Self::of(variant);
        if let [_, width, height, notation, ..] = fields.collect::<Vec<_>>()[..] {
            if [width, height].map(str::parse) != [Ok(variant.board.size), Ok(variant.board.size)] {
                return None;
            }
            // Sites get the corner of square 1 wrong while numbering as usual, so only the letter is believed.
            dialect.algebraic = !notation.starts_with('N');
            // Unified pool: the side on a1 starts.
            if notation == "A0" {
                dialect.first = Color::White;
            }
        }
        Some(dialect)
    }

    /// The tag that names the variant.
    pub fn tag(self) -> (&'static str, String) {
        match self.variant.notation.game_type {
            Some(number) => ("GameType", number.to_string()),
            None => ("Variant", self.variant.name.to_owned()),
        }
    }

    /// Names the variant as the standard does, unless a `GameType` already has its number.
    pub(super) fn label(self, game: &mut GameText) {
        let is_number = |value: &str| value.trim_start().starts_with(|c: char| c.is_ascii_digit());
        if !game.tag("GameType").is_some_and(is_number) {
            let (name, value) = self.tag();
            if name != "GameType" {
                game.tags
                    .retain(|(own, _)| !own.eq_ignore_ascii_case("GameType"));
            }
            game.set_tag(name, value);
        }
    }

    pub(super) fn first(self) -> Color {
        self.first
    }

    pub(super) fn start(self) -> Game {
        let start = Position::start(self.variant);
        Game::from_position(self.variant, start).with_turn(self.first)
    }

    /// The first number belongs to the side that starts a game, which in some variants is Black.
    pub fn result_text(self, result: GameResult) -> &'static str {
        let [first_wins, draw, second_wins] = if self.variant.notation.two_point_wins {
            ["2-0", "1-1", "0-2"]
        } else {
            ["1-0", "1/2-1/2", "0-1"]
        };
        match (result, self.first) {
            (GameResult::Playing, _) => "*",
            (GameResult::Draw, _) => draw,
            (GameResult::White, Color::White) | (GameResult::Black, Color::Black) => first_wins,
            _ => second_wins,
        }
    }

    pub(super) fn result(self, text: &str) -> Option<GameResult> {
        if is_open(text) {
            return Some(GameResult::Playing);
        }
        Some(match (score(text)?, self.first) {
            (Ordering::Equal, _) => GameResult::Draw,
            (Ordering::Greater, Color::White) | (Ordering::Less, Color::Black) => GameResult::White,
            _ => GameResult::Black,
        })
    }

    fn name(self, square: Square) -> SquareName {
        if self.algebraic {
            squares::algebraic(self.variant, square)
        } else {
            SquareName::Number(squares::number(self.variant, square))
        }
    }

    /// The second player's move has a number only where a line starts or resumes.
    pub fn move_number(self, turn: Color, number: u32, resumes: bool) -> Option<MoveNumber> {
        if turn == self.first {
            Some(MoveNumber::First(number))
        } else {
            resumes.then_some(MoveNumber::Second(number))
        }
    }

    pub fn move_text(self, game: &Game, played: Move, legal: &[Move]) -> MoveText {
        game.pdn_move_named(played, legal, |square| self.name(square))
    }

    /// With the squares named as in the moves.
    pub fn fen(self, game: &Game) -> PdnFen {
        let mut fen = game.pdn_fen();
        for (name, _) in &mut fen.pieces {
            if let Some(square) = Numbering::Official.square(self.variant, *name) {
                *name = self.name(square);
            }
        }
        fen
    }
}

/// Whether a tag's value says that nothing is known.
pub(super) fn is_open(value: &str) -> bool {
    matches!(value.trim(), "" | "*" | "?")
}

/// How the side that starts has fared, on either scale.
pub(super) fn score(result: &str) -> Option<Ordering> {
    let (first, second) = match result.trim() {
        half @ ("1/2" | "½") => (half, half),
        both => both.split_once(['-', '–', '—', ':'])?,
    };
    match (first.trim(), second.trim()) {
        ("1" | "2", "0") => Some(Ordering::Greater),
        ("0", "1" | "2") => Some(Ordering::Less),
        ("1" | "1/2" | "½" | "0.5" | "0,5", _) if first.trim() == second.trim() => {
            Some(Ordering::Equal)
        }
        _ => None,
    }
}
