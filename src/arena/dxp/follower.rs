//! A DXP engine in a match, with the referee as the initiator of its games.
//!
//! A move is passed on only when the answer to it is wanted. So whenever the referee ends a game, it is our turn
//! as the engine sees it, which is when DXP allows that.

use std::time::{Duration, Instant};

use damka_protocol::dxp::{Claim, Message, Request, TakeBackAnswer, VERSION};
use damka_protocol::{Color, Info, Level};

use super::meeting::meet;
use super::{ACKNOWLEDGEMENT_PATIENCE, Link, OWN_NAME, PAUSE, Received, Venue, accepted, claim};
use crate::arena::contestant::Lapse;
use crate::arena::played::Ending;
use crate::arena::player::Answer;
use crate::arena::process::Process;
use crate::arena::waiting::{Interrupt, Silence};
use crate::arena::{Conditions, Entrant};
use crate::game::Game;

const MOST_MOVES: u32 = 999;

pub struct Follower {
    /// It goes before the process, which may then leave by itself.
    link: Link,
    process: Option<Process>,
    name: String,
    timeout: Duration,
    /// The game that the engine believes it is playing. One of the referee's may take several.
    stint: Option<Stint>,
    /// Not all engines read fractions, so a game that starts without one keeps to that.
    whole_minutes: bool,
    /// It has said that it wants no more games.
    has_stopped: bool,
    /// What it owes us.
    awaited: &'static str,
}

#[derive(Clone, Copy)]
struct Stint {
    accepted_at: Instant,
    /// Those of the referee's game that the engine knows.
    plies: usize,
    /// Until the time control, at which an engine takes the game to be over.
    moves_left: Option<u32>,
}

impl Follower {
    /// Starts the engine, if it has a command, and makes the connection.
    pub fn start(
        entrant: &Entrant,
        venue: &Venue,
        job: usize,
        timeout: Duration,
        interrupt: &Interrupt,
    ) -> Result<Self, String> {
        let (stream, process) = meet(entrant, venue, job, timeout, interrupt)?;
        Ok(Self {
            link: Link::new(stream, PAUSE, interrupt).map_err(|error| error.to_string())?,
            process,
            name: String::new(),
            timeout,
            stint: None,
            whole_minutes: false,
            has_stopped: false,
            awaited: "answer",
        })
    }

    /// What the engine calls itself. It tells only in a game, so one is begun, and ended before the first move.
    pub fn ask_name(&mut self, conditions: &Conditions, level: &Level) -> Result<String, String> {
        let game = Game::start(conditions.variant);
        match self.new_game(&game, game.turn().opponent(), level) {
            Ok(()) => {
                let _ = self.end_stint(Claim::None);
                Ok(self.name.clone())
            }
            Err(Lapse::Silent(silence)) => Err(self.explain(silence, self.timeout)),
            Err(Lapse::Illegal(cause)) => Err(cause),
            Err(Lapse::Resignation) => unreachable!("only a move can be a resignation"),
        }
    }

    /// An engine that is to move starts thinking at once.
    pub fn new_game(&mut self, game: &Game, side: Color, level: &Level) -> Result<(), Lapse> {
        self.whole_minutes = level.time.is_some_and(|seconds| seconds % 60.0 == 0.0);
        self.begin_stint(game, side, level).map(drop)
    }

    fn begin_stint(&mut self, game: &Game, side: Color, level: &Level) -> Result<Stint, Lapse> {
        self.end_stint(Claim::None)?;
        // Some engines ignore a request without any time.
        let minutes = (level.time.unwrap_or(0.0) / 60.0).max(f64::MIN_POSITIVE);
        let moves_left = level.moves.map(|moves| moves.min(MOST_MOVES));
        let asked = self.link.send(&Message::Request(Request {
            version: VERSION,
            name: format!("{OWN_NAME} match"),
            follower: side,
            minutes: if self.whole_minutes && minutes >= 1.0 {
                minutes.floor()
            } else {
                minutes
            },
            moves: moves_left.unwrap_or(0) as u16,
            position: game.dxp_position(),
        }));
        self.awaited = "answer to the request for a game";
        let is_reply = |text: &str| text.starts_with(['A', 'R']);
        let reply = self.await_message(asked + self.timeout, is_reply)?;
        let cause = match reply.message {
            Ok(Message::Answer { name, decision }) => {
                accepted(decision).map_err(|refusal| Lapse::Illegal(format!("it {refusal}")))?;
                self.name = name;
                return Ok(*self.stint.insert(Stint {
                    accepted_at: reply.read_at,
                    plies: game.moves().len(),
                    moves_left,
                }));
            }
            Ok(_) => "it asks for games itself; set it to be the follower".to_owned(),
            Err(error) => format!("its answer cannot be read: {error}"),
        };
        Err(Lapse::Illegal(cause))
    }

    fn end_stint(&mut self, claim: Claim) -> Result<(), Silence> {
        if self.stint.take().is_none() {
            return Ok(());
        }
        let sent_at = self.link.send(&Message::End { claim, stop: false });
        self.awaited = "acknowledgement of the end of the game";
        let deadline = sent_at + ACKNOWLEDGEMENT_PATIENCE;
        match self.await_message(deadline, |text| text.starts_with('E')) {
            Ok(reply) => {
                self.has_stopped = matches!(reply.message, Ok(Message::End { stop: true, .. }));
                Ok(())
            }
            Err(Silence::TimedOut) => Ok(()),
            Err(silence) => Err(silence),
        }
    }

    /// Tells the result, and whether the engine is ready for another game.
    pub fn finish(&mut self, side: Color, ending: Option<&Ending>) -> bool {
        let claim = ending.map_or(Claim::None, |it| claim(side.opponent(), it.result));
        self.end_stint(claim).is_ok() && !self.has_stopped
    }

    /// An engine may end a game that the referee does not, as by a count of its own. It is then asked to play on
    /// from that position, once.
    pub fn think(
        &mut self,
        game: &Game,
        level: &Level,
        patience: Duration,
    ) -> Result<Answer, Lapse> {
        let (mut elapsed, mut has_claimed) = (Duration::ZERO, false);
        loop {
            let started = self.prompt(game, level)?;
            self.awaited = "move";
            let deadline = started + patience.saturating_sub(elapsed);
            let reply = self.await_message(deadline, is_move_or_end)?;
            elapsed += reply.read_at.saturating_duration_since(started);
            let choice = match reply.message {
                Ok(Message::Move(_)) if reply.read_at < started => {
                    Err("it moved out of turn".to_owned())
                }
                Ok(Message::Move(sent)) => game.find_dxp(&sent).map_err(|error| error.to_string()),
                Ok(Message::End { claim, stop }) => {
                    (self.stint, self.has_stopped) = (None, stop);
                    let none = Claim::None;
                    self.link.send(&Message::End { claim: none, stop });
                    if claim == Claim::Loss {
                        return Err(Lapse::Resignation);
                    } else if !stop && !std::mem::replace(&mut has_claimed, true) {
                        continue;
                    }
                    Err(format!(
                        "it ends a game that is not over, with {}",
                        reply.text
                    ))
                }
                Ok(_) => unreachable!("only a move or an end is awaited"),
                Err(error) => Err(format!("its message cannot be read: {error}")),
            };
            if let Some(stint) = &mut self.stint {
                stint.plies += 1;
                stint.moves_left = stint.moves_left.map(|moves| moves - 1);
            }
            return Ok(Answer {
                choice,
                expected: None,
                info: Info::default(),
                elapsed,
            });
        }
    }

    /// Makes it the engine's turn, and tells since when it is.
    fn prompt(&mut self, game: &Game, level: &Level) -> Result<Instant, Lapse> {
        let Some(stint) = self.stint.as_mut().filter(|it| it.moves_left != Some(0)) else {
            return Ok(self.begin_stint(game, game.turn(), level)?.accepted_at);
        };
        let Some(news) = game.moves().nth(stint.plies) else {
            return Ok(stint.accepted_at);
        };
        stint.plies += 1;
        Ok(self.link.send(&Message::Move(game.dxp_move(news, 0.0))))
    }

    /// DXP cannot hurry an engine, so this only finds out whether an overdue one is still there.
    pub fn await_overdue(&mut self, patience: Duration) -> Result<(), Silence> {
        self.await_message(Instant::now() + patience, is_move_or_end)
            .map(drop)
    }

    /// Declines take-backs, and keeps a stream of other messages from putting off the deadline.
    fn await_message(
        &mut self,
        deadline: Instant,
        is_awaited: impl Fn(&str) -> bool,
    ) -> Result<Received, Silence> {
        loop {
            let received = self.link.receive(deadline)?;
            if is_awaited(&received.text) {
                return Ok(received);
            } else if received.read_at > deadline {
                return Err(Silence::TimedOut);
            } else if let Ok(Message::TakeBack { .. }) = received.message {
                self.link
                    .send(&Message::TakeBackAnswer(TakeBackAnswer::Declined));
            }
        }
    }

    /// Says what became of an engine that owed a message.
    pub fn explain(&mut self, silence: Silence, patience: Duration) -> String {
        let awaited = self.awaited;
        let cause = match (silence, &mut self.process) {
            (Silence::Interrupted, _) => return "interrupted".to_owned(),
            (Silence::TimedOut, _) => {
                format!("no {awaited} came within {:.3} s", patience.as_secs_f64())
            }
            (Silence::Closed, None) => format!("it closed the connection before its {awaited}"),
            (Silence::Closed, Some(process)) => {
                let status = process.exit_status();
                format!("it closed the connection and ended ({status}) before its {awaited}")
            }
        };
        cause
            + &self
                .process
                .as_ref()
                .map(Process::it_said)
                .unwrap_or_default()
    }

    pub fn transcript(&self) -> Vec<String> {
        self.link.transcript()
    }

    /// Ends an engine that cannot be trusted to leave.
    pub fn kill(mut self) {
        if let Some(process) = &mut self.process {
            process.end(Duration::ZERO);
        }
    }
}

impl Drop for Follower {
    /// Engines exit when told to stop, so one that is not ours is not told.
    fn drop(&mut self) {
        let (claim, stop) = (Claim::None, self.process.is_some());
        if stop || self.stint.is_some() {
            self.link.send(&Message::End { claim, stop });
        }
    }
}

fn is_move_or_end(text: &str) -> bool {
    text.starts_with(['M', 'E'])
}
