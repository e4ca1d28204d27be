//! What each square is worth to one side, worked out from the shape of the board.

use damka_protocol::Color;

use crate::rules::{Bits, Square, Variant};

/// A number from 0 to `2^N - 1` for each square, stored as one set for each binary digit, so that
/// adding it up over any pieces takes `N` population counts.
pub struct Planes<B, const N: usize>([B; N]);

impl<B: Bits, const N: usize> Planes<B, N> {
    fn new(squares: B, value: impl Fn(Square) -> u8) -> Self {
        Self(std::array::from_fn(|digit| {
            subset(squares, |square| value(square) >> digit & 1 == 1)
        }))
    }

    #[inline(always)]
    pub fn sum(&self, pieces: B) -> i32 {
        let mut sum = 0;
        for digit in 0..N {
            sum += (pieces & self.0[digit]).count() << digit;
        }
        sum as i32
    }
}

pub struct Placement<B> {
    /// Rows from the side's own edge.
    pub advance: Planes<B, 4>,
    /// Columns from the nearer side, up to three.
    pub centre: Planes<B, 2>,
    /// Steps from the nearest edge, up to three.
    pub inland: Planes<B, 2>,
    /// The back row without its corner.
    pub guards: B,
    pub left_wing: B,
    pub right_wing: B,
    /// The last rows before crowning, where a man may have broken through.
    pub outposts: B,
    /// For each square, those from which an enemy man could still get in its way.
    pub cones: [B; 128],
}

impl<B: Bits> Placement<B> {
    pub fn new(variant: &Variant, color: Color) -> Self {
        let board = &variant.board;
        let (squares, last) = (B::narrow(board.squares), board.size - 1);
        let column = |square| board.coordinates(square).1;
        let rank = |square| match color {
            Color::White => last - board.coordinates(square).0,
            Color::Black => board.coordinates(square).0,
        };
        let from_edge = |line: u8| line.min(last - line).min(3);
        let outposts = subset(squares, |square| (last - 3..last).contains(&rank(square)));
        let mut cones = [B::NONE; 128];
        for man in outposts.squares() {
            cones[man.index()] = subset(squares, |other| {
                rank(other) > rank(man)
                    && column(other).abs_diff(column(man)) <= rank(other) - rank(man) + 1
            });
        }
        Self {
            advance: Planes::new(squares, rank),
            centre: Planes::new(squares, |square| from_edge(column(square))),
            inland: Planes::new(squares, |square| {
                from_edge(column(square)).min(from_edge(rank(square)))
            }),
            guards: subset(squares, |square| {
                rank(square) == 0 && !board.long_diagonal.has(square)
            }),
            left_wing: subset(squares, |square| column(square) < board.size / 2 - 1),
            right_wing: subset(squares, |square| column(square) > board.size / 2),
            outposts,
            cones,
        }
    }
}

fn subset<B: Bits>(squares: B, keep: impl Fn(Square) -> bool) -> B {
    squares
        .squares()
        .filter(|&square| keep(square))
        .fold(B::NONE, |set, square| set | B::of(square))
}
