//! The state of `damka play`: who plays, whose clock runs, and what the engine is doing.

mod clocks;
mod commands;
mod engine_turn;
mod question;

use std::io;
use std::time::Duration;

use damka_protocol::Color;

pub use question::Question;

use super::command::Side;
use super::files::Saved;
use super::scoresheet::{Ending, Scoresheet};
use super::thinker::{Search, Thinker};
use super::words;
use crate::engine::{Engine, FULL_SKILL, Limits, Options};
use crate::game::clock::TimeControl;
use crate::game::{Game, Move};
use crate::rules::Variant;
use clocks::Stopwatch;

pub struct Settings {
    pub side: Side,
    pub skill: u32,
    /// The limits of each search, in addition to the clock. There may be none.
    pub limits: Limits,
    pub time_control: Option<TimeControl>,
    pub shows_line: bool,
    /// The variant of loaded files that name none.
    pub variant: Option<&'static Variant>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Remark,
    Move,
    Refusal,
    Result,
}

pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

/// What is left for the display to do about a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequel {
    Nothing,
    Board,
    Help,
    Quit,
}

pub struct Session {
    pub(super) settings: Settings,
    pub(super) sheet: Scoresheet,
    /// The side at the bottom of the board.
    pub(super) viewer: Color,
    pub(super) question: Option<Question>,
    pub(super) hint: Option<Move>,
    pub(super) line: Option<String>,
    pub(super) is_paused: bool,
    /// Incremented whenever the position or the state of the game changes.
    pub(super) revision: u64,
    /// Messages that have not been shown yet.
    pub(super) notices: Vec<Notice>,
    /// On the full screen the engine keeps its line up to date, and dropping a game needs confirmation.
    pub(super) is_on_screen: bool,
    /// The engine's. A user's weights or book may not fit a game of another variant.
    options: Options,
    thinker: Thinker,
    search: Option<Search>,
    /// The time spent on the current move.
    stopwatch: Stopwatch,
    saved: Option<Saved>,
    is_unsaved: bool,
}

impl Session {
    pub fn new(engine: Engine, settings: Settings, sheet: Scoresheet) -> io::Result<Self> {
        Ok(Self {
            viewer: match settings.side {
                Side::Black => Color::Black,
                _ => Color::White,
            },
            settings,
            sheet,
            question: None,
            hint: None,
            line: None,
            is_paused: false,
            revision: 0,
            notices: Vec::new(),
            is_on_screen: false,
            options: engine.options().clone(),
            thinker: Thinker::new(engine)?,
            search: None,
            stopwatch: Stopwatch::default(),
            saved: None,
            is_unsaved: false,
        })
    }

    pub(super) fn game(&self) -> &Game {
        self.sheet.game()
    }

    pub fn remark(&mut self, text: impl AsRef<str>) {
        self.say(Tone::Remark, text);
    }

    pub(super) fn say(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = words::printable(text.as_ref());
        self.notices.push(Notice { tone, text });
    }

    pub(super) fn name(&self, color: Color) -> String {
        match (self.settings.side, self.settings.skill) {
            (Side::Both, _) => format!(
                "Player {}",
                1 + u8::from(color != self.game().variant().first)
            ),
            (side, _) if side.has(color) => "Player".to_owned(),
            (_, FULL_SKILL) => "damka".to_owned(),
            (_, skill) => format!("damka, skill {skill}"),
        }
    }

    pub(super) fn status(&self) -> String {
        let turn = self.game().turn();
        match self.sheet.ending() {
            Some(ending) => words::ending(self.game(), ending),
            None if self.is_paused => format!("Paused, {turn} to move."),
            None => format!("{turn} to move."),
        }
    }

    /// Why a person cannot move now, if there is a reason.
    pub(super) fn obstacle(&self) -> Option<String> {
        let turn = self.game().turn();
        if self.sheet.ending().is_some() {
            Some("The game is over: undo takes a move back, and new starts another.".to_owned())
        } else if self.settings.side.has(turn) {
            None
        } else if self.is_paused {
            Some(format!("The engine plays {turn}; pause lets it go on."))
        } else {
            Some(format!("Wait: the engine is thinking for {turn}."))
        }
    }

    /// The game as PDN, if it has unsaved moves.
    pub(super) fn unsaved_pdn(&self) -> Option<String> {
        (self.is_unsaved && !self.sheet.entries().is_empty()).then(|| self.pdn())
    }

    fn pdn(&self) -> String {
        let mut tags = vec![
            ("Event", "Casual game".to_owned()),
            ("White", self.name(Color::White)),
            ("Black", self.name(Color::Black)),
        ];
        tags.extend((self.settings.time_control).map(|it| ("TimeControl", it.to_string())));
        self.sheet.pdn(tags)
    }

    fn play(&mut self, played: Move, time: Duration) {
        let turn = self.game().turn();
        if self.allowance(turn).is_some_and(|allowed| time > allowed) {
            return self.end(Ending::OutOfTime(turn));
        }
        let text = self.game().pdn_move(played);
        self.say(Tone::Move, format!("{turn} plays {text}."));
        self.sheet.play(played, Some(time));
        (self.is_paused, self.is_unsaved) = (false, true);
        self.begin_turn();
    }

    fn end(&mut self, ending: Ending) {
        self.sheet.end(ending);
        self.is_unsaved = true;
        self.begin_turn();
    }

    /// To be called at the start, and whenever the position or the state of the game has changed.
    pub(super) fn begin_turn(&mut self) {
        (self.question, self.hint, self.line) = (None, None, None);
        self.stopwatch = Stopwatch::default();
        self.revision += 1;
        if self.sheet.ending().is_some() {
            self.is_paused = false;
            self.say(Tone::Result, self.status());
        }
        self.carry_on();
    }
}
