//! The pieces and the side to move. A small value: playing a move makes a new one.

use damka_protocol::{Color, Piece};

use super::bits::{Bits, Square, seldom};
use super::board::Board;
use super::moves::Move;
use super::variant::{Goal, Variant};

/// No man stands on its own crowning row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<B> {
    /// The pieces of the side to move.
    pub own: B,
    pub enemy: B,
    /// Of both sides.
    pub kings: B,
    pub turn: Color,
    /// By colour. Always the default unless the variant limits king moves.
    pub king_runs: [KingRun; 2],
}

/// How many quiet moves in a row a side has made with the king now on `square`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KingRun {
    pub square: Square,
    pub moves: u8,
}

impl<B: Bits> Position<B> {
    pub fn new(white: B, black: B, kings: B, turn: Color) -> Self {
        let (own, enemy) = if turn == Color::White {
            (white, black)
        } else {
            (black, white)
        };
        Self {
            own,
            enemy,
            kings,
            turn,
            king_runs: Default::default(),
        }
    }

    pub fn start(variant: &Variant) -> Self {
        let men = |color| {
            B::narrow(
                variant
                    .start_ranks
                    .clone()
                    .map(|rank| variant.board.rank(color, rank))
                    .sum(),
            )
        };
        Self::new(men(Color::White), men(Color::Black), B::NONE, variant.first)
    }

    /// The same position in a word of another width.
    pub fn resized<W: Bits>(&self) -> Position<W> {
        let [own, enemy, kings] =
            [self.own, self.enemy, self.kings].map(|set| W::narrow(set.widen()));
        Position {
            own,
            enemy,
            kings,
            turn: self.turn,
            king_runs: self.king_runs,
        }
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color) -> B {
        if color == self.turn {
            self.own
        } else {
            self.enemy
        }
    }

    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let color = [Color::White, Color::Black]
            .into_iter()
            .find(|&color| self.pieces(color).has(square))?;
        Some(Piece {
            color,
            king: self.kings.has(square),
        })
    }

    #[inline(always)]
    pub fn empty(&self, variant: &Variant) -> B {
        B::narrow(variant.board.squares) ^ (self.own | self.enemy)
    }

    /// The position as it would be with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self {
            own: self.enemy,
            enemy: self.own,
            turn: self.turn.opponent(),
            ..*self
        }
    }

    /// With left and right exchanged, which plays the same. Only a board on which all squares are played has that symmetry.
    #[inline(always)]
    pub fn mirrored(&self, board: &Board) -> Option<Self> {
        let image = |pieces: B| {
            let squares = pieces.squares().filter_map(|square| {
                let (row, column) = board.coordinates(square);
                board.square_at(row, board.size - 1 - column)
            });
            squares.fold(B::NONE, |set, square| set | B::of(square))
        };
        (!board.dark_only).then(|| Self {
            own: image(self.own),
            enemy: image(self.enemy),
            kings: image(self.kings),
            ..*self
        })
    }

    /// Whether a crowning has ended the game.
    #[inline(always)]
    pub fn is_broken_through(&self, variant: &Variant) -> bool {
        variant.goal == Goal::FirstKing && self.kings.any()
    }

    /// The kings of the side to move that may make a quiet move.
    #[inline(always)]
    pub fn free_kings(&self, variant: &Variant) -> B {
        let kings = self.own & self.kings;
        match variant.king_run_limit {
            Some(limit) if self.king_runs[self.turn as usize].moves >= limit => {
                kings & !B::of(self.king_runs[self.turn as usize].square)
            }
            _ => kings,
        }
    }

    /// The position after a legal move.
    #[inline(always)]
    pub fn play(&self, variant: &Variant, played: Move<B>) -> Self {
        let (from, to) = (B::of(played.from()), B::of(played.to()));
        let mut crowning = B::narrow(variant.board.crowning_row(self.turn));
        if variant.crowns_in_passing {
            // No piece on the last row but one can be jumped without touching the last.
            let last_but_one = B::narrow(variant.board.rank(self.turn, variant.board.size - 2));
            crowning |= B::all_if((played.captured & last_but_one).any());
        }
        let mut kings = to & crowning;
        if self.kings.any() {
            seldom();
            let moved_king = to & B::all_if((self.kings & from).any());
            kings |= self.kings & !(played.captured | from) | moved_king;
        }
        let mut next = Self {
            own: self.enemy ^ played.captured,
            enemy: self.own ^ from ^ to,
            kings,
            turn: self.turn.opponent(),
            king_runs: Default::default(),
        };
        if variant.king_run_limit.is_some() {
            next.king_runs = self.king_runs_after(played);
        }
        next
    }

    #[inline(always)]
    fn king_runs_after(&self, played: Move<B>) -> [KingRun; 2] {
        let mut runs = self.king_runs;
        let own = &mut runs[self.turn as usize];
        let counts =
            !played.is_capture() && self.kings.has(played.from()) && (self.own & !self.kings).any();
        *own = match (counts, own.square == played.from()) {
            (true, true) => KingRun {
                square: played.to(),
                moves: own.moves + 1,
            },
            (true, false) => KingRun {
                square: played.to(),
                moves: 1,
            },
            (false, _) => KingRun::default(),
        };
        let enemy = &mut runs[self.turn.opponent() as usize];
        if played.captured.has(enemy.square)
            || (self.enemy & !self.kings & !played.captured).is_empty()
        {
            *enemy = KingRun::default();
        }
        runs
    }

    /// A hash of the whole position. Two multiplications cost less than keeping a key up to date move by move.
    #[inline(always)]
    pub fn key(&self, variant: &Variant) -> u64 {
        let mut state = self.turn as u64;
        if variant.king_run_limit.is_some() {
            let [first, second] = self.king_runs;
            state |= u64::from(u32::from_le_bytes([
                first.square.0,
                first.moves,
                second.square.0,
                second.moves,
            ])) << 8;
        }
        let [own, enemy, kings] = [self.own.widen(), self.enemy.widen(), self.kings.widen()];
        if B::WIDTH > 64 {
            state = mix(
                (own >> 64) as u64,
                (enemy >> 64) as u64,
                (kings >> 64) as u64,
                state,
            );
        }
        mix(own as u64, enemy as u64, kings as u64, state)
    }
}

/// The constants are digits of pi: dense enough that no set of pieces cancels one.
#[inline(always)]
fn mix(own: u64, enemy: u64, kings: u64, state: u64) -> u64 {
    #[inline(always)]
    fn folded_product(left: u64, right: u64) -> u64 {
        let product = u128::from(left) * u128::from(right);
        product as u64 ^ (product >> 64) as u64
    }
    let pieces = folded_product(own ^ 0xbe54_66cf_34e9_0c6c, enemy ^ 0xc0ac_29b7_c97c_50dd);
    folded_product(pieces ^ state, kings ^ 0x9216_d5d9_8979_fb1b)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::rules::legal_moves;

    #[test]
    fn a_mirror_image_has_the_mirror_images_of_the_moves() {
        let variant = Variant::named("turkish").unwrap();
        let image = |position: &Position<u128>| position.mirrored(&variant.board).unwrap();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let children = |position: &Position<u128>| -> Vec<_> {
            let moves = legal_moves(variant, position).into_iter();
            moves.map(|it| position.play(variant, it)).collect()
        };
        let mut position = Position::start(variant);
        for _ in 0..200 {
            let (own, mirrored) = (children(&position), children(&image(&position)));
            assert_eq!(own.len(), mirrored.len());
            assert!(own.iter().all(|it| mirrored.contains(&image(it))));
            position = *own.choose(&mut random).unwrap_or(&Position::start(variant));
        }
        let first = children(&Position::start(variant))[0];
        assert_ne!(first, image(&first));
    }

    #[test]
    fn a_board_of_dark_squares_has_no_mirror_image() {
        let variant = Variant::named("russian").unwrap();
        let start = Position::<u128>::start(variant);
        assert_eq!(start.mirrored(&variant.board), None);
    }
}
