//! Row FEN: Forsyth-Edwards Notation carried over to draughts.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{eof, opt, peek, value};
use nom::multi::{fold_many1, separated_list1};
use nom::sequence::{preceded, terminated};

use crate::error::{Parsed, expect, from_str, integer, spaces};
use crate::moves::{dash, join, square};
use crate::piece::{color, piece, turn};
use crate::{Color, Piece, SquareName};

/// A position with its counters: `bbbbb/bbbbb/bbbbb/bbbbb/5/5/wwwww/wwwww/wwwww/wwwww W 0 1 -`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RowFen {
    /// The playing squares, row by row from square 1.
    pub rows: Vec<Vec<Option<Piece>>>,
    pub turn: Color,
    /// Plies since the last capture or irreversible move of a man.
    pub quiet_plies: u16,
    /// From 1, raised after the second player moves.
    pub move_number: u32,
    pub memory: Vec<Memory>,
}

/// Something that a variant's rules must remember besides the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// `e7`: plies spent in an ending with a move limit.
    EndingPlies(u16),
    /// `d3`: plies for which a lone king has held the long diagonal.
    DiagonalPlies(u16),
    /// `W41:2`: quiet moves in a row by the king now on that square.
    KingRun {
        color: Color,
        square: SquareName,
        moves: u8,
    },
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EndingPlies(plies) => write!(f, "e{plies}"),
            Self::DiagonalPlies(plies) => write!(f, "d{plies}"),
            Self::KingRun {
                color,
                square,
                moves,
            } => write!(f, "{}{square}:{moves}", color.letter()),
        }
    }
}

impl fmt::Display for RowFen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = join(self.rows.iter().map(|row| row_text(row)), '/');
        write!(
            f,
            "{board} {} {} {} ",
            self.turn.letter(),
            self.quiet_plies,
            self.move_number
        )?;
        if self.memory.is_empty() {
            f.write_str("-")
        } else {
            f.write_str(&join(&self.memory, ','))
        }
    }
}

fn row_text(row: &[Option<Piece>]) -> String {
    // A run is one digit, so a longer one is split.
    let runs = row
        .chunk_by(|a, b| a.is_none() && b.is_none())
        .flat_map(|run| run.chunks(9));
    runs.map(|run| run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter))
        .collect()
}

fn row(input: &str) -> Parsed<'_, Vec<Option<Piece>>> {
    const CAUSE: &str = "expected a piece (w, b, W or B) or a run of empty squares (1 to 9)";
    let empty = one_of("123456789").map(|digit| (None, usize::from(digit as u8 - b'0')));
    let run = alt((piece.map(|piece| (Some(piece), 1)), empty));
    let squares = fold_many1(run, Vec::new, |mut row, (square, count)| {
        row.extend(std::iter::repeat_n(square, count));
        row
    });
    let end = alt((
        value((), eof),
        value((), peek(satisfy(|c| c == '/' || c.is_whitespace()))),
    ));
    terminated(expect(CAUSE, squares), expect(CAUSE, end)).parse(input)
}

fn memory(input: &str) -> Parsed<'_, Memory> {
    let king_run =
        (color, square, char(':'), integer).map(|(color, square, _, moves)| Memory::KingRun {
            color,
            square,
            moves,
        });
    let ending = preceded(one_of("eE"), integer).map(Memory::EndingPlies);
    let diagonal = preceded(one_of("dD"), integer).map(Memory::DiagonalPlies);
    expect(
        "expected '-' or counts such as e7, d3 or W41:2",
        alt((king_run, ending, diagonal)),
    )(input)
}

pub(crate) fn row_fen(input: &str) -> Parsed<'_, RowFen> {
    let gap = || take_while1(char::is_whitespace);
    let plies = expect("expected the number of quiet plies", integer);
    let number = expect("expected the move number", integer::<u32>);
    let memories = alt((
        value(Vec::new(), dash),
        separated_list1((char(','), spaces), memory),
    ));

    let (rest, (rows, _, turn)) = (separated_list1(char('/'), row), spaces, turn).parse(input)?;
    let (rest, quiet_plies) = opt(preceded(gap(), plies)).parse(rest)?;
    let (rest, move_number) = opt(preceded(gap(), number)).parse(rest)?;
    let (rest, memory) = opt(preceded(gap(), memories)).parse(rest)?;
    let fen = RowFen {
        rows,
        turn,
        quiet_plies: quiet_plies.unwrap_or(0),
        move_number: move_number.unwrap_or(1).max(1),
        memory: memory.unwrap_or_default(),
    };
    Ok((rest, fen))
}

from_str!(RowFen, row_fen);
