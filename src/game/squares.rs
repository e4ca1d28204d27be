//! The numbers and names of squares.

use damka_protocol::SquareName;

use crate::rules::{Square, Variant};

/// Which number each square has in a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    #[default]
    Official,
    /// The official numbers with the rows in the opposite order, as pydraughts has them in some variants.
    ReversedRanks,
}

impl Numbering {
    /// From the official number to this one, and back.
    pub(super) fn convert(self, variant: &Variant, number: u16) -> u16 {
        let (size, per_row) = (
            u16::from(variant.board.size),
            u16::from(variant.board.squares_per_row()),
        );
        match self {
            Self::Official => number,
            Self::ReversedRanks => {
                (size - 1 - (number - 1) / per_row) * per_row + (number - 1) % per_row + 1
            }
        }
    }

    /// The square of that name, if the board has it.
    pub(super) fn square(self, variant: &Variant, name: SquareName) -> Option<Square> {
        match name {
            SquareName::Number(number) => (1..=variant.board.square_count())
                .contains(&number)
                .then(|| numbered(variant, self.convert(variant, number))),
            SquareName::Algebraic { file, rank } => {
                at(variant, (variant.board.size - 1).checked_sub(rank)?, file)
            }
        }
    }

    /// What Hub moves and positions call a square: its number, except on a board that has no official ones.
    pub(super) fn name(self, variant: &Variant, square: Square) -> SquareName {
        if self == Self::Official && !variant.board.dark_only {
            algebraic(variant, square)
        } else {
            SquareName::Number(self.convert(variant, number(variant, square)))
        }
    }
}

/// What PDN calls a square.
pub(super) fn pdn_name(variant: &Variant, square: Square) -> SquareName {
    if variant.notation.algebraic {
        algebraic(variant, square)
    } else {
        SquareName::Number(number(variant, square))
    }
}

/// The squares in the order of their numbers.
pub(super) fn in_order(variant: &Variant) -> impl Iterator<Item = Square> {
    (1..=variant.board.square_count()).map(|number| numbered(variant, number))
}

/// The playing square in this row and column as White sees the board, counting from the top left.
pub(super) fn at(variant: &Variant, row: u8, column: u8) -> Option<Square> {
    let column = if variant.notation.mirrored {
        (variant.board.size - 1).checked_sub(column)?
    } else {
        column
    };
    variant.board.square_at(row, column)
}

fn row_and_column(variant: &Variant, square: Square) -> (u8, u8) {
    let (row, column) = variant.board.coordinates(square);
    (
        row,
        if variant.notation.mirrored {
            variant.board.size - 1 - column
        } else {
            column
        },
    )
}

pub(super) fn algebraic(variant: &Variant, square: Square) -> SquareName {
    let (row, column) = row_and_column(variant, square);
    SquareName::Algebraic {
        file: column,
        rank: variant.board.size - 1 - row,
    }
}

pub(super) fn number(variant: &Variant, square: Square) -> u16 {
    let board = &variant.board;
    let (row, column) = row_and_column(variant, square);
    let place = if board.dark_only { column / 2 } else { column };
    from_either_side(
        variant,
        u16::from(row * board.squares_per_row() + place) + 1,
    )
}

fn numbered(variant: &Variant, number: u16) -> Square {
    let board = &variant.board;
    let index = (from_either_side(variant, number) - 1) as u8;
    let (row, place) = (
        index / board.squares_per_row(),
        index % board.squares_per_row(),
    );
    let found = if board.dark_only {
        at(variant, row, 2 * place).or_else(|| at(variant, row, 2 * place + 1))
    } else {
        at(variant, row, place)
    };
    found.expect("every number up to the count has a square")
}

/// Between the official number and the number counted from the top left.
fn from_either_side(variant: &Variant, number: u16) -> u16 {
    if variant.notation.numbered_from_white {
        variant.board.square_count() + 1 - number
    } else {
        number
    }
}
