//! Limits on a move, and the clock that keeps one side to them.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;
use std::time::Duration;

use damka_protocol::Level;
use serde::{Deserialize, Serialize};

/// About a year, which keeps every deadline representable.
const MOST_SECONDS: f64 = 3e7;

/// Added to twice the move time. Some engines finish a minimum depth whatever they are told.
const MOVE_TIME_SLACK: f64 = 1.0;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    #[serde(rename = "tc", with = "super::as_text")]
    Clock(TimeControl),
    MoveTime(f64),
    Nodes(u64),
    Depth(u32),
}

/// `[MOVES/]SECONDS[+INCREMENT]`
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeControl {
    /// The clock gains `base` again after this many moves.
    pub moves: Option<u32>,
    pub base: f64,
    pub increment: f64,
}

/// Zero or more seconds, with a decimal point or comma.
pub fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text
        .trim()
        .trim_end_matches('s')
        .replace(',', ".")
        .parse()
        .ok();
    seconds
        .filter(|seconds| (0.0..=MOST_SECONDS).contains(seconds))
        .ok_or_else(|| {
            format!(
                "'{}' is not a number of seconds from 0 to {MOST_SECONDS}",
                text.escape_debug()
            )
        })
}

pub fn positive_seconds(text: &str) -> Result<f64, String> {
    Some(parse_seconds(text)?)
        .filter(|&seconds| seconds > 0.0)
        .ok_or_else(|| "it must be more than 0".to_owned())
}

impl Limit {
    /// From a setting of an engine. `None` if the key names no limit.
    pub fn from_setting(key: &str, value: &str) -> Option<Result<Self, String>> {
        let no_count = |_| "it must be a whole number, 1 or more".to_owned();
        Some(match key {
            "tc" => value.parse().map(Self::Clock),
            "move-time" => positive_seconds(value).map(Self::MoveTime),
            "nodes" => (value.parse().map_err(no_count)).map(|n| Self::Nodes(NonZero::get(n))),
            "depth" => (value.parse().map_err(no_count)).map(|n| Self::Depth(NonZero::get(n))),
            _ => return None,
        })
    }
}

impl TimeControl {
    /// So many seconds a move, in periods of `moves`.
    pub(super) fn averaging(seconds: f64, moves: u32) -> Self {
        let each_move = Self {
            moves: Some(moves),
            base: 0.0,
            increment: seconds,
        };
        each_move.with_increments_in_advance(moves)
    }

    /// Without an increment, but with those of a period, or else of `moves`, on the clock from the start.
    pub(super) fn with_increments_in_advance(self, moves: u32) -> Self {
        let increments = self.increment * f64::from(self.moves.unwrap_or(moves));
        // To the microsecond, or three tenths would print with seventeen digits.
        let base = ((self.base + increments) * 1e6).round().max(1.0) / 1e6;
        Self {
            moves: self.moves,
            base: base.min(MOST_SECONDS),
            increment: 0.0,
        }
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let explain =
            |cause| format!("{cause}; the form is [MOVES/]SECONDS[+INC], as in 10+0.1 or 40/60");
        let (moves, times) = text
            .split_once('/')
            .map_or((None, text), |(moves, times)| (Some(moves), times));
        let moves = moves
            .map(|moves| moves.trim().parse().ok().filter(|&moves| moves > 0))
            .map(|moves| {
                moves.ok_or_else(|| explain("the number of moves must be 1 or more".to_owned()))
            })
            .transpose()?;
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let (base, increment) = (
            parse_seconds(base).map_err(explain)?,
            parse_seconds(increment).map_err(explain)?,
        );
        if base + increment == 0.0 {
            return Err(explain("the clock has no time on it".to_owned()));
        }
        Ok(Self {
            moves,
            base,
            increment,
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", self.base)?;
        if self.increment > 0.0 {
            write!(f, "+{}", self.increment)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clock(control) => write!(f, "clock {control}"),
            Self::MoveTime(seconds) => write!(f, "{seconds} s a move"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
        }
    }
}

/// One side's time in one game.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    limit: Limit,
    /// Before the next increment. An overrun stays as a debt, so the margin can be spent only once.
    remaining: f64,
    moves: u32,
}

impl Clock {
    pub fn new(limit: Limit) -> Self {
        let remaining = if let Limit::Clock(control) = limit {
            control.base
        } else {
            0.0
        };
        Self {
            limit,
            remaining,
            moves: 0,
        }
    }

    /// What to tell the engine before its next move.
    pub fn level(&self) -> Level {
        let mut level = Level::default();
        match self.limit {
            Limit::Clock(control) => {
                level.moves = control.moves.map(|moves| moves - self.moves % moves);
                level.time = Some((self.remaining * 1e3).round() / 1e3);
                level.increment = Some(control.increment).filter(|&increment| increment > 0.0);
            }
            Limit::MoveTime(seconds) => level.move_time = Some(seconds),
            Limit::Nodes(nodes) => level.nodes = Some(nodes),
            Limit::Depth(depth) => level.depth = Some(depth),
        }
        level
    }

    /// The longest that the next move may take, if time limits it. Hub credits the increment before the move.
    pub fn allowance(&self, margin: Duration) -> Option<Duration> {
        let seconds = match self.limit {
            Limit::Clock(control) => self.remaining + control.increment,
            Limit::MoveTime(seconds) => 2.0 * seconds + MOVE_TIME_SLACK,
            Limit::Nodes(_) | Limit::Depth(_) => return None,
        };
        Some(Duration::from_secs_f64(
            (seconds + margin.as_secs_f64()).max(0.0),
        ))
    }

    /// Records a move that took so long.
    pub fn charge(&mut self, elapsed: Duration) {
        self.moves += 1;
        if let Limit::Clock(control) = self.limit {
            self.remaining += control.increment - elapsed.as_secs_f64();
            if control
                .moves
                .is_some_and(|moves| self.moves.is_multiple_of(moves))
            {
                self.remaining += control.base;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_follows_its_control() {
        let mut clock = Clock::new(Limit::Clock("2/1+0,5".parse().unwrap()));
        let margin = Duration::from_millis(250);
        for (level, allowance, spent) in [
            ("level moves=2 time=1 inc=0.5", 1750, 1625),
            ("level moves=1 time=-0.125 inc=0.5", 625, 125),
            ("level moves=2 time=1.25 inc=0.5", 2000, 0),
        ] {
            assert_eq!(clock.level().to_string(), level);
            assert_eq!(
                clock.allowance(margin),
                Some(Duration::from_millis(allowance))
            );
            clock.charge(Duration::from_millis(spent));
        }
    }

    #[test]
    fn senseless_controls_are_refused() {
        for text in [
            "", "0", "0+0", "0/5", "-1", "1+", "inf", "nan", "1e99", "1:30", "1/2/3",
        ] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
