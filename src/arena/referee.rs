//! One game between two engines, with every move and every clock checked.

use std::fmt;
use std::time::{Duration, Instant};

use damka_protocol::{Color, GameResult};

use super::Conditions;
use super::clock::Clock;
use super::player::Player;
use super::process::Silence;
use super::schedule::Fixture;
use crate::game::{Game, Move, Outcome};

/// An overdue engine that answers `stop` within this time was slow; one that does not has stalled.
const STOP_PATIENCE: Duration = Duration::from_secs(2);

/// The ways to lose a game other than on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Crash,
    Stall,
    Illegal,
    Time,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Crash => "crash",
            Self::Stall => "stall",
            Self::Illegal => "illegal move",
            Self::Time => "time forfeit",
        })
    }
}

#[derive(Clone, Debug)]
pub enum Ending {
    Rules(Outcome),
    Forfeit {
        loser: Color,
        fault: Fault,
        detail: String,
    },
}

impl Ending {
    /// `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self {
            Self::Rules(outcome) => outcome.winner,
            Self::Forfeit { loser, .. } => Some(loser.opponent()),
        }
    }

    pub fn result(&self) -> GameResult {
        match self.winner() {
            Some(Color::White) => GameResult::White,
            Some(Color::Black) => GameResult::Black,
            None => GameResult::Draw,
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlayedGame {
    pub fixture: Fixture,
    /// The opening and the moves played from it.
    pub game: Game,
    pub ending: Ending,
    /// White's and Black's, as they stood at the end.
    pub clocks: [Clock; 2],
}

/// Why a side made no move.
enum Failure {
    Fault(Fault, String),
    Interrupted,
}

/// Plays a game between White and Black to its end. `None` if it was interrupted.
pub fn play(
    fixture: Fixture,
    mut players: [&mut Player; 2],
    conditions: &Conditions,
) -> Option<PlayedGame> {
    let mut game = fixture.opening.clone();
    let mut clocks = [Clock::new(conditions.limit); 2];
    let ending = match play_out(&mut game, &mut players, &mut clocks, conditions) {
        Ok(outcome) => Ending::Rules(outcome),
        Err((loser, Failure::Fault(fault, detail))) => Ending::Forfeit {
            loser,
            fault,
            detail,
        },
        Err((_, Failure::Interrupted)) => return None,
    };
    Some(PlayedGame {
        fixture,
        game,
        ending,
        clocks,
    })
}

fn play_out(
    game: &mut Game,
    players: &mut [&mut Player; 2],
    clocks: &mut [Clock; 2],
    conditions: &Conditions,
) -> Result<Outcome, (Color, Failure)> {
    for color in [Color::White, Color::Black] {
        let player = &mut *players[color as usize];
        let patience = conditions.timeout;
        player
            .new_game(patience)
            .map_err(|silence| (color, diagnose(player, silence, "pong", patience)))?;
    }
    loop {
        if let Some(outcome) = game.outcome() {
            return Ok(outcome);
        }
        let turn = game.turn();
        let played = next_move(
            game,
            players[turn as usize],
            &mut clocks[turn as usize],
            conditions,
        );
        game.play(played.map_err(|failure| (turn, failure))?);
    }
}

fn next_move(
    game: &Game,
    player: &mut Player,
    clock: &mut Clock,
    conditions: &Conditions,
) -> Result<Move, Failure> {
    let allowance = clock.allowance(conditions.margin);
    let patience = allowance.unwrap_or(conditions.timeout);
    let late = || {
        Failure::Fault(
            Fault::Time,
            format!(
                "it took more than the {:.3} s that it had",
                patience.as_secs_f64()
            ),
        )
    };
    let asked = Instant::now();
    match player.think(game, clock.level(), patience) {
        Ok(answer) if allowance.is_some_and(|allowance| answer.elapsed > allowance) => Err(late()),
        Ok(answer) => {
            clock.charge(answer.elapsed);
            answer
                .choice
                .map_err(|detail| Failure::Fault(Fault::Illegal, detail))
        }
        Err(Silence::TimedOut) if allowance.is_some() => match player.stop(asked, STOP_PATIENCE) {
            Ok(()) => Err(late()),
            Err(silence) => Err(diagnose(player, silence, "done", patience + STOP_PATIENCE)),
        },
        Err(silence) => Err(diagnose(player, silence, "done", patience)),
    }
}

fn diagnose(player: &mut Player, silence: Silence, awaited: &str, patience: Duration) -> Failure {
    let fault = match silence {
        Silence::Closed => Fault::Crash,
        Silence::TimedOut => Fault::Stall,
        Silence::Interrupted => return Failure::Interrupted,
    };
    Failure::Fault(fault, player.explain(silence, awaited, patience))
}
