//! What sets the variants apart.

use super::{Move, Piece, Side};

/// Rows forwards and columns to the right.
pub type Direction = (i32, i32);

const FORWARD_DIAGONALS: &[Direction] = &[(1, -1), (1, 1)];
const DIAGONALS: &[Direction] = &[(1, -1), (1, 1), (-1, -1), (-1, 1)];

pub struct Variant {
    pub name: &'static str,
    pub start: &'static str,
    pub size: i32,
    /// Whether a row and column are played on. Squares are numbered in reading order.
    pub is_playing_square: fn(i32, i32) -> bool,
    /// The side that starts on the low numbers.
    pub top: Side,
    pub first: Side,
    /// Hub strings show the board turned half round and the colours swapped, as pydraughts has it.
    pub hub_is_turned: bool,

    pub man_steps: &'static [Direction],
    pub man_jumps: &'static [Direction],
    pub king_steps: &'static [Direction],
    pub king_jumps: &'static [Direction],
    pub kings_fly: bool,
    pub men_take_kings: bool,
    /// Whether a flying king must land directly behind this piece, given that it is, or is not, the
    /// last one taken.
    pub halts_behind: fn(Piece, bool) -> bool,
    /// A man that reaches the last row in a capture goes on as a king.
    pub crowns_in_passing: bool,
    /// Pieces leave the board as they are jumped, rather than when the move is over.
    pub removes_at_once: bool,
    /// A capture may go straight back the way it came.
    pub may_reverse: bool,
    /// Only the captures that rank highest are legal.
    pub precedence: fn(&Move) -> Vec<usize>,

    /// The occurrence of a position that draws.
    pub repetitions: usize,
    /// The plies without a capture or a man's move that draw.
    pub quiet_plies: usize,
    /// The plies allowed for an ending, given the pieces of one side and of the other.
    pub ending_plies: fn(&[Piece], &[Piece]) -> Option<usize>,
}

/// FMJD, Annex 1.
const INTERNATIONAL: Variant = Variant {
    name: "international",
    start: "W:W31-50:B1-20",
    size: 10,
    is_playing_square: |row, column| (row + column) % 2 == 1,
    top: Side::Black,
    first: Side::White,
    hub_is_turned: false,
    man_steps: FORWARD_DIAGONALS,
    man_jumps: DIAGONALS,
    king_steps: DIAGONALS,
    king_jumps: DIAGONALS,
    kings_fly: true,
    men_take_kings: true,
    halts_behind: |_, _| false,
    crowns_in_passing: false,
    removes_at_once: false,
    may_reverse: true,
    precedence: |capture| vec![capture.taken.len()],
    repetitions: 3,
    quiet_plies: 50,
    ending_plies: |weak, strong| {
        let lone_king = weak.len() == 1 && weak[0].king;
        match strong.len() {
            _ if !lone_king || !strong.iter().any(|piece| piece.king) => None,
            1 | 2 => Some(10),
            3 => Some(32),
            _ => None,
        }
    },
};

/// WCDF.
const ENGLISH: Variant = Variant {
    name: "english",
    start: "B:W21-32:B1-12",
    size: 8,
    first: Side::Black,
    hub_is_turned: true,
    man_jumps: FORWARD_DIAGONALS,
    kings_fly: false,
    precedence: |_| vec![],
    quiet_plies: 80,
    ending_plies: |_, _| None,
    ..INTERNATIONAL
};

pub static VARIANTS: &[Variant] = &[INTERNATIONAL, ENGLISH];

impl Variant {
    pub fn named(name: &str) -> &'static Self {
        let found = VARIANTS.iter().find(|variant| variant.name == name);
        found.unwrap_or_else(|| panic!("the oracle has no row for {name}"))
    }
}
