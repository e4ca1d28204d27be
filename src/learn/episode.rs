//! One self-play game, as training data keeps it: three bytes for each ply.

use damka_protocol::Color;

use crate::eval::Score;
use crate::game::{Move, Position};
use crate::rules::{Variant, legal_moves};

/// Stored in place of a score for a ply that was not searched.
const UNSEARCHED: i16 = i16::MIN;
const PLY_BYTES: usize = 3;

/// A game from the starting position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Episode {
    pub plies: Vec<Ply>,
    /// `None` for a draw.
    pub winner: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ply {
    /// The move's index among the legal moves, sorted by origin, destination and captured set. Unlike an index
    /// into the generated list, it stays the same when the generator changes.
    pub rank: u8,
    /// The search's score of the position, for the side to move.
    pub score: Option<Score>,
    /// The move was picked at random, so what follows says nothing about this position.
    pub strays: bool,
}

fn order(played: &Move) -> impl Ord + use<> {
    (played.from(), played.to(), played.captured)
}

/// The rank of `played` among `legal`, if it fits a byte.
pub fn rank(played: Move, legal: &[Move]) -> Option<u8> {
    let earlier = legal.iter().filter(|other| order(other) < order(&played));
    earlier.count().try_into().ok()
}

/// The side that is ahead, if the side to move has this score.
pub fn leader(turn: Color, score: Score) -> Color {
    if score > 0 { turn } else { turn.opponent() }
}

/// A position of an episode, with the move that was played in it.
pub struct Step {
    pub position: Position,
    pub is_quiet: bool,
    pub ply: Ply,
}

impl Episode {
    /// Appends the episode's bytes. It may have at most `u16::MAX` plies.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend((self.plies.len() as u16).to_le_bytes());
        bytes.push(self.winner.map_or(0, |color| match color {
            Color::White => 1,
            Color::Black => 2,
        }));
        for ply in &self.plies {
            let verdict = ply.score.map_or(UNSEARCHED, |score| 2 * score as i16);
            bytes.push(ply.rank);
            bytes.extend((verdict | i16::from(ply.strays)).to_le_bytes());
        }
    }

    /// Splits the first episode's bytes from the rest.
    pub fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let plies = usize::from(u16::from_le_bytes(*bytes.first_chunk()?));
        bytes.split_at_checked(3 + PLY_BYTES * plies)
    }

    /// Decodes bytes that [`Episode::split`] has returned.
    pub fn read(bytes: &[u8]) -> Self {
        let ply = |&[rank, low, high]: &[u8; PLY_BYTES]| {
            let verdict = i16::from_le_bytes([low, high]);
            Ply {
                rank,
                score: (verdict & !1 != UNSEARCHED).then_some(Score::from(verdict >> 1)),
                strays: verdict & 1 == 1,
            }
        };
        Self {
            winner: match bytes[2] {
                1 => Some(Color::White),
                2 => Some(Color::Black),
                _ => None,
            },
            plies: bytes[3..].as_chunks().0.iter().map(ply).collect(),
        }
    }

    /// Replays the game, as far as its moves are legal.
    pub fn steps(&self, variant: &'static Variant) -> impl Iterator<Item = Step> {
        self.plies
            .iter()
            .scan(Position::start(variant), move |next, &ply| {
                let (position, mut legal) = (*next, legal_moves(variant, next));
                let rank = Some(usize::from(ply.rank)).filter(|&rank| rank < legal.len())?;
                let played = *legal.select_nth_unstable_by_key(rank, order).1;
                *next = position.play(variant, played);
                Some(Step {
                    position,
                    is_quiet: !played.is_capture(),
                    ply,
                })
            })
    }
}
