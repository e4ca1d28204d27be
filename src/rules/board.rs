//! Where the squares of each board lie among the bits.
//!
//! Seen from White, with row 0 at the top, every board is padded to 13 columns. The dark square
//! at (row, column) is bit `(13 * row + column) / 2`; where all squares are played it is bit
//! `13 * row + column`. So a step is the same shift on every board, and one off the edge lands on a
//! bit that is neither empty nor a piece. White moves up, towards bit 0.

use damka_protocol::Color;

use super::bits::{Square, Step};

const PADDED_WIDTH: u8 = 13;

pub const UP_LEFT: Step = -7;
pub const UP_RIGHT: Step = -6;
pub const DOWN_LEFT: Step = 6;
pub const DOWN_RIGHT: Step = 7;
// Between dark squares these four span two rows or columns.
pub const UP: Step = -13;
pub const DOWN: Step = 13;
pub const LEFT: Step = -1;
pub const RIGHT: Step = 1;

/// In the order of [`Lines::each_step`].
pub const STEPS: [Step; 8] = [
    UP_LEFT, UP_RIGHT, DOWN_LEFT, DOWN_RIGHT, UP, LEFT, RIGHT, DOWN,
];

/// The lines along which pieces move or capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Diagonal,
    Orthogonal,
    Both,
}

impl Lines {
    /// Spelled out rather than looped, so that each step is a constant in its copy of `visit`.
    #[inline(always)]
    pub fn each_step(self, mut visit: impl FnMut(Step)) {
        if self != Self::Orthogonal {
            visit(UP_LEFT);
            visit(UP_RIGHT);
            visit(DOWN_LEFT);
            visit(DOWN_RIGHT);
        }
        if self != Self::Diagonal {
            visit(UP);
            visit(LEFT);
            visit(RIGHT);
            visit(DOWN);
        }
    }
}

/// A board's shape. The sets are `u128` whatever its size; narrow them before use.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// Rows, and columns.
    pub size: u8,
    pub dark_only: bool,
    pub squares: u128,
    /// The diagonal from White's near left corner.
    pub long_diagonal: u128,
    /// The most pieces that a side has in any game on this board.
    pub most_pieces: u32,
    rows: [u128; 12],
    /// By colour.
    crowning_rows: [u128; 2],
}

impl Board {
    pub const DARK_8: Self = Self::new(8, true, 12);
    pub const DARK_10: Self = Self::new(10, true, 20);
    pub const DARK_12: Self = Self::new(12, true, 30);
    pub const FULL_8: Self = Self::new(8, false, 16);

    const fn new(size: u8, dark_only: bool, most_pieces: u32) -> Self {
        let mut board = Self {
            size,
            dark_only,
            squares: 0,
            long_diagonal: 0,
            most_pieces,
            rows: [0; 12],
            crowning_rows: [0; 2],
        };
        let mut cell = 0;
        while cell < size * size {
            let (row, column) = (cell / size, cell % size);
            if let Some(square) = board.square_at(row, column) {
                board.squares |= 1 << square.0;
                board.rows[row as usize] |= 1 << square.0;
                if row + column == size - 1 {
                    board.long_diagonal |= 1 << square.0;
                }
            }
            cell += 1;
        }
        board.crowning_rows[Color::White as usize] = board.rows[0];
        board.crowning_rows[Color::Black as usize] = board.rows[size as usize - 1];
        board
    }

    /// The playing square at these coordinates, if there is one.
    pub const fn square_at(&self, row: u8, column: u8) -> Option<Square> {
        if row >= self.size || column >= self.size {
            None
        } else if !self.dark_only {
            Some(Square(PADDED_WIDTH * row + column))
        } else if (row + column) % 2 == 1 {
            Some(Square((PADDED_WIDTH * row + column) / 2))
        } else {
            None
        }
    }

    /// Row and column.
    pub const fn coordinates(&self, square: Square) -> (u8, u8) {
        let cell = if self.dark_only {
            2 * square.0 + 1
        } else {
            square.0
        };
        (cell / PADDED_WIDTH, cell % PADDED_WIDTH)
    }

    /// In rows or in columns, whichever is more.
    #[inline(always)]
    pub fn distance(&self, from: Square, to: Square) -> u8 {
        let (from, to) = (self.coordinates(from), self.coordinates(to));
        from.0.abs_diff(to.0).max(from.1.abs_diff(to.1))
    }

    pub const fn squares_per_row(&self) -> u8 {
        if self.dark_only {
            self.size / 2
        } else {
            self.size
        }
    }

    pub const fn square_count(&self) -> u16 {
        self.size as u16 * self.squares_per_row() as u16
    }

    /// The row that lies `rank` rows from `color`'s own edge.
    #[inline(always)]
    pub const fn rank(&self, color: Color, rank: u8) -> u128 {
        match color {
            Color::White => self.rows[(self.size - 1 - rank) as usize],
            Color::Black => self.rows[rank as usize],
        }
    }

    #[inline(always)]
    pub const fn crowning_row(&self, color: Color) -> u128 {
        self.crowning_rows[color as usize]
    }

    #[inline(always)]
    pub const fn move_lines(&self) -> Lines {
        if self.dark_only {
            Lines::Diagonal
        } else {
            Lines::Orthogonal
        }
    }

    pub const fn fits_u64(&self) -> bool {
        self.squares >> 64 == 0
    }
}
