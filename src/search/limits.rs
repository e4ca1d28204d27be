//! What a search may spend, and how a clock is turned into time for one move.

/// A search ends at whichever of these it reaches first. With none it goes on until it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Seconds.
    pub move_time: Option<f64>,
    pub clock: Option<Clock>,
}

/// In seconds, either of which may be negative. The increment is credited before the move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub time: f64,
    pub increment: f64,
    /// Moves until more time is added.
    pub moves: Option<u32>,
}

impl Limits {
    pub fn is_unbounded(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }
}

/// Seconds never planned for, which cover the way to the client and back and a busy machine.
const RESERVE: f64 = 0.15;
/// The moves still to be played, when the board is empty and when it is full.
const HORIZON: (f64, f64) = (12.0, 30.0);
const INCREMENT_SHARE: f64 = 0.8;
const MOST_OVER_TARGET: f64 = 4.0;

/// Seconds for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Budget {
    /// What an ordinary move should take.
    pub target: f64,
    /// When the search is cut off.
    pub most: f64,
}

impl Budget {
    /// `fullness` is the share of the pieces that is still on the board.
    pub fn new(limits: &Limits, fullness: f64) -> Self {
        let unlimited = Self {
            target: f64::INFINITY,
            most: f64::INFINITY,
        };
        let budget = limits
            .clock
            .map_or(unlimited, |clock| Self::from_clock(clock, fullness));
        Self {
            most: budget.most.min(limits.move_time.unwrap_or(f64::INFINITY)),
            ..budget
        }
    }

    fn from_clock(clock: Clock, fullness: f64) -> Self {
        let available = (clock.time + clock.increment).max(0.0);
        let usable = (available - RESERVE).max(available / 8.0);
        let increment = clock.increment.max(0.0);
        let horizon = HORIZON.0 + (HORIZON.1 - HORIZON.0) * fullness;
        let moves = clock
            .moves
            .filter(|&moves| moves > 0)
            .map_or(horizon, |moves| f64::from(moves).min(2.0 * horizon));
        let ceiling = usable * if moves <= 1.0 { 0.9 } else { 0.5 };
        let target =
            ((usable - increment).max(0.0) / moves + increment * INCREMENT_SHARE).min(ceiling);
        Self {
            target,
            most: (target * MOST_OVER_TARGET).min(ceiling),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(time: f64, increment: f64, moves: Option<u32>) -> Budget {
        Budget::new(
            &Limits {
                clock: Some(Clock {
                    time,
                    increment,
                    moves,
                }),
                ..Limits::default()
            },
            1.0,
        )
    }

    #[test]
    fn no_clock_is_overspent() {
        for time in [-5.0, -0.7, 0.0, 1e-5, 0.02, 1.0, 7200.0] {
            for increment in [-0.5, 0.0, 0.01, 1.0, 60.0] {
                for moves in [None, Some(0), Some(1), Some(2), Some(75)] {
                    let Budget { target, most } = budget(time, increment, moves);
                    assert!(
                        0.0 <= target && target <= most,
                        "{time} {increment} {moves:?}"
                    );
                    assert!(
                        most <= 0.9 * f64::max(time + increment, 0.0),
                        "{time} {increment} {moves:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_increment_is_spent_before_the_move() {
        assert!(budget(-0.6, 1.0, None).target > 0.1);
    }

    #[test]
    fn fewer_moves_to_the_control_get_more_each() {
        assert!(budget(60.0, 0.0, Some(5)).target > 5.0 * budget(60.0, 0.0, Some(40)).target);
    }
}
