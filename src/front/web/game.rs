//! `/api/game`: every position of a game, with the moves that are legal in it.

use axum::Json;
use axum::extract::State;
use damka_protocol::GameResult;
use serde::{Deserialize, Serialize};

use super::server::Refusal;
use super::view::{Frame, Layout, MoveView};
use crate::engine::FULL_SKILL;
use crate::front::typed_move;
use crate::game::pdn::LASTING_TAGS;
use crate::game::{Game, Numbering, Record};
use crate::rules::{VARIANTS, Variant};

const MOST_PLIES: usize = 2000;

/// A game as the page holds it.
#[derive(Deserialize, Serialize)]
pub struct Line {
    /// By default the server's.
    variant: Option<String>,
    /// A position in any form.
    start: String,
    /// In any form, as they may have been typed.
    moves: Vec<String>,
}

#[derive(Deserialize)]
pub struct Question {
    #[serde(flatten)]
    line: Line,
    #[serde(default)]
    tags: Vec<(String, String)>,
    /// Each follows that many plies.
    #[serde(default)]
    comments: Vec<(usize, String)>,
}

#[derive(Serialize)]
pub struct Answer {
    line: Line,
    layout: Layout,
    frames: Vec<Choices>,
    pdn: String,
    variants: Vec<&'static str>,
    full_skill: u32,
}

#[derive(Serialize)]
struct Choices {
    #[serde(flatten)]
    frame: Frame,
    fen: String,
    /// The result and its reason, once the game is over.
    outcome: Option<(String, &'static str)>,
    legal: Vec<MoveView>,
}

impl Line {
    pub fn of(game: &Game) -> Self {
        let text = |played| game.hub_move(played, Numbering::Official).to_string();
        Self {
            variant: Some(game.variant().name.to_owned()),
            start: game.rewound().row_fen().to_string(),
            moves: game.moves().map(text).collect(),
        }
    }

    pub fn replay(&self, default: &'static Variant) -> Result<Game, Refusal> {
        if self.moves.len() > MOST_PLIES {
            return Err(format!("the board takes games of at most {MOST_PLIES} plies").into());
        }
        let variant = (self.variant.as_deref()).map_or(Ok(default), Variant::named)?;
        let mut game = Game::set_up(variant, &self.start.parse()?)?;
        for text in &self.moves {
            game.play(game.find(&typed_move(text)?, Numbering::Official)?);
        }
        Ok(game)
    }
}

impl Choices {
    fn new(frame: Frame, game: &Game) -> Self {
        let legal = game.sorted_moves();
        Self {
            frame,
            fen: game.pdn_fen().to_string(),
            outcome: (game.outcome()).map(|it| (it.result().to_string(), it.reason.name())),
            legal: (legal.iter())
                .map(|&listed| MoveView::of(game, listed, &legal))
                .collect(),
        }
    }
}

pub async fn answer(
    State(default): State<&'static Variant>,
    Json(question): Json<Question>,
) -> Result<Json<Answer>, Refusal> {
    let whole = question.line.replay(default)?;
    let mut game = whole.rewound();
    let mut frames = vec![Choices::new(Frame::of(&game), &game)];
    for played in whole.moves() {
        let frame = Frame::after(&mut game, played, None);
        frames.push(Choices::new(frame, &game));
    }
    let known = |(name, value): (String, String)| {
        Some((LASTING_TAGS.into_iter().find(|&tag| tag == name)?, value))
    };
    let record = Record {
        game: &game,
        tags: question.tags.into_iter().filter_map(known).collect(),
        result: game.outcome().map_or(GameResult::Playing, |it| it.result()),
        comments: question.comments,
    };
    Ok(Json(Answer {
        line: Line::of(&game),
        layout: Layout::of(game.variant()),
        frames,
        pdn: record.to_string(),
        variants: VARIANTS.iter().map(|variant| variant.name).collect(),
        full_skill: FULL_SKILL,
    }))
}
