//! What each command does.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use damka_protocol::{Color, MoveText, Separator, SquareName};

use super::{Question, Sequel, Session, Tone};
use crate::front::terminal::command::{Command, Side};
use crate::front::terminal::files::{self, Saved};
use crate::front::terminal::scoresheet::{Ending, Scoresheet};
use crate::front::terminal::thinker::Task;
use crate::front::terminal::words;
use crate::game::{MoveError, Numbering};
use crate::rules::Variant;

/// A command's outcome. The error is the reason for refusing it.
type Answer = Result<(), String>;

impl Session {
    /// A line that does not answer the open question withdraws it.
    pub fn read(&mut self, line: &str) -> Result<Command, String> {
        let answer = self.question.take().and_then(|it| it.answer(line));
        answer.map_or_else(|| Command::parse(line, self.game().variant()), Ok)
    }

    pub fn obey(&mut self, command: Command) -> Sequel {
        self.question = None;
        let answer = match command {
            Command::Board => return Sequel::Board,
            Command::Help => return Sequel::Help,
            Command::Quit => return Sequel::Quit,
            Command::Flip => {
                self.viewer = self.viewer.opponent();
                return Sequel::Board;
            }
            Command::Confirmed(command) => self.perform(*command),
            Command::New(_) | Command::Load(..)
                if self.is_on_screen && self.unsaved_pdn().is_some() =>
            {
                self.question = Some(Question::yes_or_no(
                    "This game is not saved. Leave it?",
                    ("Leave it", Command::Confirmed(Box::new(command))),
                    ("Stay", Command::Nothing),
                ));
                Ok(())
            }
            command => self.perform(command),
        };
        if let Err(reason) = answer {
            self.say(Tone::Refusal, reason);
        }
        Sequel::Nothing
    }

    fn perform(&mut self, command: Command) -> Answer {
        match command {
            Command::Written(text) => self.play_written(&text)?,
            Command::Square(name) => self.describe(name)?,
            Command::Play(played) => self.play(played, self.time_in_hand()),
            Command::Undo => self.undo()?,
            Command::Hint => {
                self.require_turn()?;
                self.think(Task::Hint);
            }
            Command::Line => self.toggle_line(),
            Command::OfferDraw => self.offer_draw()?,
            Command::AcceptDraw => self.end(Ending::Agreed),
            Command::DeclineDraw => self.remark("The draw is declined."),
            Command::Resign => self.resign()?,
            Command::Save(path) => self.save(path)?,
            Command::Overwrite(path) => {
                let text = self.pdn();
                let written = files::replace(&path, &text);
                self.report_saving(Saved { path, text }, written)?;
            }
            Command::Load(path, number) => {
                let (sheet, remark) = files::load(&path, number, self.settings.variant)
                    .map_err(|cause| format!("Cannot load {}: {cause}.", path.display()))?;
                self.check_files(sheet.game().variant())?;
                self.remark(remark);
                self.change_game(sheet);
            }
            Command::New(game) => {
                self.check_files(game.variant())?;
                self.remark(format!("{}: a new game.", words::title(&game)));
                self.change_game(Scoresheet::new(&game));
            }
            Command::Side(side) => self.take_side(side),
            Command::Skill(skill) => {
                self.settings.skill = skill;
                self.remark(format!("The engine plays at skill {skill}."));
                self.carry_on();
            }
            Command::Back => self.step(-1)?,
            Command::Forward => self.step(1)?,
            Command::Pause => self.toggle_pause()?,
            Command::Moves => match self.game().sorted_moves().as_slice() {
                [] => self.remark("There is no legal move."),
                legal => self.remark(words::moves(self.game(), legal)),
            },
            Command::Fen => self.remark(self.game().pdn_fen().to_string()),
            _ => {}
        }
        Ok(())
    }

    fn require_turn(&self) -> Answer {
        self.obstacle().map_or(Ok(()), Err)
    }

    fn play_written(&mut self, text: &MoveText) -> Answer {
        self.require_turn()?;
        match self.game().find(text, Numbering::Official) {
            Ok(found) => self.play(found, self.time_in_hand()),
            Err(MoveError::Illegal { reason, .. }) => {
                return Err(format!("{text} is illegal: {reason}."));
            }
            Err(MoveError::Ambiguous { .. }) => {
                let routes = self.game().readings(text);
                self.question = Some(Question::which_route(self.game(), &routes));
            }
            Err(error @ MoveError::Syntax(_)) => return Err(error.to_string()),
        }
        Ok(())
    }

    /// The moves of the piece on a square, or why it has none.
    fn describe(&mut self, name: SquareName) -> Answer {
        self.require_turn()?;
        let game = self.game();
        let mut own = game.sorted_moves();
        own.retain(|it| Some(it.from()) == game.square_named(name));
        let on_the_spot = MoveText::new([name, name], Separator::Dash);
        match game.find(&on_the_spot, Numbering::Official) {
            Err(MoveError::Illegal { reason, .. }) if own.is_empty() => {
                return Err(format!("No move from {name}: {reason}."));
            }
            _ => self.remark(format!("From {name}: {}", words::moves(game, &own))),
        }
        Ok(())
    }

    fn undo(&mut self) -> Answer {
        if !self.sheet.is_at_end() {
            return Err("This is an earlier position; forward returns to the game.".to_owned());
        }
        let (side, past) = (self.settings.side, self.sheet.past());
        if let Some(Ending::Resigned(_) | Ending::OutOfTime(_) | Ending::Agreed) =
            self.sheet.ending()
        {
            self.remark("The game goes on.");
        } else {
            let last = (past
                .iter()
                .rposition(|it| side.has(it.color) || side == Side::None))
            .ok_or("There is no move of yours to take back.")?;
            let texts: Vec<_> = past[last..].iter().map(|it| it.text.as_str()).collect();
            self.remark(format!("Took back {}.", texts.join(" ")));
            self.sheet.look_at(last);
        }
        self.sheet.cut();
        (self.is_paused, self.is_unsaved) = (side == Side::None, true);
        self.begin_turn();
        Ok(())
    }

    /// The engine does not move while an earlier position is on the board.
    fn step(&mut self, plies: isize) -> Answer {
        let target = (self.sheet.past().len().checked_add_signed(plies))
            .ok_or("This is the start of the game.")?;
        if target > self.sheet.entries().len() {
            return Err("There is no later move.".to_owned());
        }
        self.is_paused = target < self.sheet.entries().len() || self.settings.side == Side::None;
        self.look_at(target);
        Ok(())
    }

    fn look_at(&mut self, plies: usize) {
        self.sheet.look_at(plies);
        // Stepping back through the game must not give the player time back.
        let spent = std::mem::take(&mut self.stopwatch);
        self.begin_turn();
        self.stopwatch = spent;
        self.carry_on();
    }

    fn toggle_pause(&mut self) -> Answer {
        if self.sheet.ending().is_some() {
            return self.require_turn();
        }
        self.is_paused = !self.is_paused;
        if !self.is_paused && !self.sheet.is_at_end() {
            self.look_at(self.sheet.entries().len());
        } else {
            self.remark(self.status());
            self.carry_on();
        }
        Ok(())
    }

    fn toggle_line(&mut self) {
        self.settings.shows_line = !self.settings.shows_line;
        self.remark(if self.settings.shows_line {
            "The engine's line is shown."
        } else {
            "The engine's line is hidden."
        });
        if !self.is_thinking() {
            self.carry_on();
        }
    }

    fn take_side(&mut self, side: Side) {
        self.settings.side = side;
        self.viewer = match side {
            Side::White => Color::White,
            Side::Black => Color::Black,
            Side::Both | Side::None => self.viewer,
        };
        self.remark(match side {
            Side::White | Side::Black => format!("You play {}.", self.viewer),
            Side::Both => "You play both sides.".to_owned(),
            Side::None => "The engine plays both sides.".to_owned(),
        });
        self.is_paused = !self.sheet.is_at_end();
        self.revision += 1;
        self.carry_on();
    }

    /// A game can be ended only at its last position, and by someone who plays in it.
    fn require_game_in_progress(&self) -> Answer {
        if self.sheet.ending().is_some() {
            self.require_turn()
        } else if self.settings.side == Side::None {
            Err("The engine plays both sides; side white gives you one.".to_owned())
        } else if !self.sheet.is_at_end() {
            Err("This is an earlier position; pause returns to the game.".to_owned())
        } else {
            Ok(())
        }
    }

    fn offer_draw(&mut self) -> Answer {
        self.require_game_in_progress()?;
        self.require_turn()?;
        let turn = self.game().turn();
        if self.settings.side == Side::Both {
            self.question = Some(Question::yes_or_no(
                &format!("{turn} offers a draw. Does {} accept?", turn.opponent()),
                ("Agree a draw", Command::AcceptDraw),
                ("Play on", Command::DeclineDraw),
            ));
        } else {
            self.think(Task::WeighDraw);
        }
        Ok(())
    }

    fn resign(&mut self) -> Answer {
        self.require_game_in_progress()?;
        let turn = self.game().turn();
        self.end(Ending::Resigned(if self.settings.side.has(turn) {
            turn
        } else {
            turn.opponent()
        }));
        Ok(())
    }

    fn save(&mut self, path: Option<PathBuf>) -> Answer {
        let earlier = self.saved.as_ref();
        let path = (path.or(earlier.map(|it| it.path.clone()))).unwrap_or_else(files::free_name);
        let text = self.pdn();
        match files::save(&path, &text, earlier) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.question = Some(Question::yes_or_no(
                    &format!("Not saved: {} exists. Replace it?", path.display()),
                    ("Replace the file", Command::Overwrite(path)),
                    ("Keep the file", Command::Nothing),
                ));
                Ok(())
            }
            written => self.report_saving(Saved { path, text }, written),
        }
    }

    fn report_saving(&mut self, saved: Saved, written: io::Result<()>) -> Answer {
        let name = saved.path.display();
        written.map_err(|error| format!("Cannot save {name}: {error}."))?;
        self.remark(format!("Saved {name}."));
        (self.saved, self.is_unsaved) = (Some(saved), false);
        Ok(())
    }

    fn check_files(&self, variant: &Variant) -> Result<(), String> {
        (self.options.check_files(variant))
            .map_err(|cause| format!("Cannot play that game: {cause}."))
    }

    fn change_game(&mut self, sheet: Scoresheet) {
        (self.sheet, self.saved) = (sheet, None);
        (self.is_paused, self.is_unsaved) = (false, false);
        self.begin_turn();
    }
}
