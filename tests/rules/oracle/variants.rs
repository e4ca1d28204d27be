//! What sets the variants apart.

use super::{Board, Move, Piece, Side};

/// Rows forwards and columns to the right.
pub type Direction = (i32, i32);

const FORWARD_DIAGONALS: &[Direction] = &[(1, -1), (1, 1)];
const DIAGONALS: &[Direction] = &[(1, -1), (1, 1), (-1, -1), (-1, 1)];
const FORWARDS_AND_SIDEWAYS: &[Direction] = &[(1, 0), (0, -1), (0, 1)];
const ROWS_AND_FILES: &[Direction] = &[(1, 0), (-1, 0), (0, -1), (0, 1)];
/// Along a row or a file, the next dark square is two away.
#[rustfmt::skip]
const EIGHT_WAYS: &[Direction] = &[(1, -1), (1, 1), (-1, -1), (-1, 1), (2, 0), (-2, 0), (0, -2), (0, 2)];
const NEVER: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    /// In reading order.
    Numbers,
    /// The same, with the bottom row first.
    NumbersFromBelow,
    Algebraic,
}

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
    pub names: Names,
    /// The squares of the moves that go with a Hub string, as pydraughts has them.
    pub hub_names: Names,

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
    /// The most quiet moves in a row with one king while its side has a man, or 0 for any number.
    pub longest_king_run: usize,
    pub first_king_wins: bool,
    pub stuck_side_wins: bool,

    /// The occurrence of a position that draws.
    pub repetitions: usize,
    /// The plies without a capture or a man's move that draw.
    pub quiet_plies: usize,
    /// The plies allowed for an ending, given the pieces of one side and of the other.
    pub ending_plies: fn(&[Piece], &[Piece]) -> Option<usize>,
    /// The plies allowed without a capture or a crowning.
    pub stagnant_plies: fn(&Board) -> Option<usize>,
    /// The plies for which a lone king must hold the long diagonal.
    pub diagonal_plies: usize,
}

fn kings(pieces: &[Piece]) -> usize {
    pieces.iter().filter(|piece| piece.king).count()
}

/// The number of pieces, and of kings among them, that face a lone king.
fn against_lone_king(weak: &[Piece], strong: &[Piece]) -> Option<(usize, usize)> {
    (weak.len() == 1 && weak[0].king).then(|| (strong.len(), kings(strong)))
}

/// 1 for each king and 0 for each man, in the order taken.
fn kings_taken(capture: &Move) -> impl Iterator<Item = usize> {
    capture.taken.iter().map(|(_, piece)| piece.king.into())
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
    names: Names::Numbers,
    hub_names: Names::Numbers,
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
    longest_king_run: 0,
    first_king_wins: false,
    stuck_side_wins: false,
    repetitions: 3,
    quiet_plies: 50,
    ending_plies: |weak, strong| match against_lone_king(weak, strong)? {
        (1 | 2, 1..) => Some(10),
        (3, 1..) => Some(32),
        _ => None,
    },
    stagnant_plies: |_| None,
    diagonal_plies: NEVER,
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

const BRAZILIAN: Variant = Variant {
    name: "brazilian",
    start: "W:W21-32:B1-12",
    size: 8,
    hub_names: Names::NumbersFromBelow,
    quiet_plies: 30,
    ending_plies: |weak, strong| match against_lone_king(weak, strong)? {
        (1 | 2, 1..) => Some(10),
        (_, 3..) => Some(30),
        _ => None,
    },
    stagnant_plies: |board| {
        let sides = [Side::White, Side::Black].map(|side| board.pieces(side));
        match sides[0].len() + sides[1].len() {
            _ if sides.iter().any(|pieces| kings(pieces) == 0) => None,
            4 | 5 => Some(60),
            6 | 7 => Some(120),
            _ => None,
        }
    },
    diagonal_plies: 10,
    ..INTERNATIONAL
};

const RUSSIAN: Variant = Variant {
    name: "russian",
    crowns_in_passing: true,
    precedence: |_| vec![],
    ..BRAZILIAN
};

const ITALIAN: Variant = Variant {
    name: "italian",
    start: "W:W21-32:B1-12",
    is_playing_square: |row, column| (row + column) % 2 == 0,
    first: Side::White,
    hub_is_turned: false,
    men_take_kings: false,
    precedence: |capture| {
        let counts = [
            capture.taken.len(),
            capture.piece.king.into(),
            kings_taken(capture).sum(),
        ];
        counts.into_iter().chain(kings_taken(capture)).collect()
    },
    repetitions: 4,
    ..ENGLISH
};

const POOL: Variant = Variant {
    name: "pool",
    hub_is_turned: false,
    man_jumps: DIAGONALS,
    kings_fly: true,
    quiet_plies: 60,
    ending_plies: |weak, strong| (against_lone_king(weak, strong)? == (3, 3)).then_some(26),
    ..ENGLISH
};

/// Seen from Black, so that square 1 is at the top.
const SPANISH: Variant = Variant {
    name: "spanish",
    start: "W:W1-12:B21-32",
    top: Side::White,
    kings_fly: true,
    men_take_kings: true,
    precedence: |capture| vec![capture.taken.len(), kings_taken(capture).sum()],
    repetitions: 3,
    quiet_plies: 40,
    ..ITALIAN
};

const CZECH: Variant = Variant {
    name: "czech",
    start: "W:W21-32:B1-12",
    first: Side::White,
    hub_is_turned: false,
    kings_fly: true,
    precedence: |capture| vec![capture.piece.king.into()],
    quiet_plies: 30,
    ..ENGLISH
};

/// Seen from Black.
const THAI: Variant = Variant {
    name: "thai",
    start: "B:W1-8:B25-32",
    top: Side::White,
    hub_is_turned: false,
    kings_fly: true,
    halts_behind: |_, _| true,
    removes_at_once: true,
    quiet_plies: 50,
    ..ENGLISH
};

const TURKISH: Variant = Variant {
    name: "turkish",
    start: "W:Wa3-h2:Ba7-h6",
    size: 8,
    is_playing_square: |_, _| true,
    names: Names::Algebraic,
    hub_names: Names::NumbersFromBelow,
    man_steps: FORWARDS_AND_SIDEWAYS,
    man_jumps: FORWARDS_AND_SIDEWAYS,
    king_steps: ROWS_AND_FILES,
    king_jumps: ROWS_AND_FILES,
    removes_at_once: true,
    may_reverse: false,
    ending_plies: |weak, strong| (weak.len() == 1 && strong.len() == 1).then_some(0),
    ..INTERNATIONAL
};

const CANADIAN: Variant = Variant {
    name: "canadian",
    start: "W:W43-72:B1-30",
    size: 12,
    ..INTERNATIONAL
};

const FRISIAN: Variant = Variant {
    name: "frisian",
    man_jumps: EIGHT_WAYS,
    king_jumps: EIGHT_WAYS,
    precedence: |capture| {
        let value = kings_taken(capture).map(|king| [100, 199][king]).sum();
        vec![value, capture.piece.king.into()]
    },
    longest_king_run: 3,
    ending_plies: |weak, strong| match against_lone_king(weak, strong)? {
        (1, 1) => Some(4),
        (2, 2) => Some(14),
        _ => None,
    },
    ..INTERNATIONAL
};

const FRYSK: Variant = Variant {
    name: "frysk",
    start: "W:W46-50:B1-5",
    ..FRISIAN
};

const KILLER: Variant = Variant {
    name: "killer",
    halts_behind: |piece, is_last| piece.king && is_last,
    ending_plies: |_, _| None,
    ..INTERNATIONAL
};

const BREAKTHROUGH: Variant = Variant {
    name: "breakthrough",
    first_king_wins: true,
    ..INTERNATIONAL
};

const LOSING: Variant = Variant {
    name: "losing",
    stuck_side_wins: true,
    ending_plies: |_, _| None,
    ..INTERNATIONAL
};

pub static VARIANTS: &[Variant] = &[
    INTERNATIONAL,
    ENGLISH,
    RUSSIAN,
    BRAZILIAN,
    ITALIAN,
    POOL,
    SPANISH,
    CZECH,
    THAI,
    TURKISH,
    CANADIAN,
    FRISIAN,
    FRYSK,
    KILLER,
    BREAKTHROUGH,
    LOSING,
];

impl Variant {
    pub fn named(name: &str) -> &'static Self {
        let found = VARIANTS.iter().find(|variant| variant.name == name);
        found.unwrap_or_else(|| panic!("the oracle has no row for {name}"))
    }
}
