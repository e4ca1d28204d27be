//! Which rows of the network a position selects. Each side has a view of its own, as if it were White,
//! and both views select from the same rows, so that each position teaches twice.

use damka_protocol::Color;

use super::vector::Shorts;
use crate::rules::{Bits, Board, Position, Square, Variant, king_reach};
use crate::sys::cpu::Cpu;

/// Overlapping blocks of eight playing squares, on the far half of the board. The other side's view
/// covers the near half.
pub const WINDOWS: usize = 8;
/// The contents of half a window: four squares, each with no man, an own man or an enemy man.
pub const HALF_PATTERNS: usize = 81;
pub const PATTERNS: usize = HALF_PATTERNS * HALF_PATTERNS;
/// More kings than this count as this many.
const MOST_KINGS: usize = 3;
/// One more than the most squares that a king can move to, on any board.
pub const REACHES: usize = 22;
/// A side with more kings has no pairs. They would take long to add up, and games say little about such positions.
const MOST_PAIRED_KINGS: u32 = 5;
/// Own and enemy men and kings.
const PIECE_KINDS: usize = 4;
/// Neither side has a king, the side to move has, the other has, or both have.
pub const KING_CASES: usize = 4;
/// Without kings, a stage ends where the board is so many hundredths full.
const STAGE_ENDS: [usize; 3] = [35, 55, 75];
pub const STAGES: usize = STAGE_ENDS.len() + KING_CASES;

pub struct Features {
    board: Board,
    squares: usize,
    /// By colour and a byte of its men, what each value of that byte adds to each pattern. This stands
    /// in for PEXT, which is slow on some processors.
    digits: Box<[[[Shorts; 256]; 16]; 2]>,
    /// By colour, each square's place in its reading order.
    places: [[u8; 128]; 2],
}

impl Features {
    pub fn new(board: &Board) -> Self {
        let digits = vec![[[Shorts::default(); 256]; 16]; 2].try_into();
        let mut features = Self {
            board: *board,
            squares: board.square_count().into(),
            digits: digits.ok().expect("there are two colours"),
            places: [[0; 128]; 2],
        };
        for viewer in [Color::White, Color::Black] {
            let seen = |square| turned_for(viewer, board, square);
            for (place, square) in board.squares.squares().enumerate() {
                features.places[viewer as usize][seen(square).index()] = place as u8;
            }
            for window in 0..WINDOWS {
                for (digit, square) in window_squares(board, window).map(seen).enumerate() {
                    let lane = viewer as usize * WINDOWS + window;
                    features.add_digit(viewer, square, lane, 3_i16.pow(digit as u32));
                    features.add_digit(
                        viewer.opponent(),
                        square,
                        lane,
                        2 * 3_i16.pow(digit as u32),
                    );
                }
            }
        }
        features
    }

    fn add_digit(&mut self, color: Color, square: Square, lane: usize, value: i16) {
        let table = &mut self.digits[color as usize][square.index() / 8];
        for byte in (0..256).filter(|byte| byte >> (square.0 % 8) & 1 == 1) {
            table[byte].0[lane] += value;
        }
    }

    /// For each view and window, a number in base three with a digit for each square.
    #[inline(always)]
    pub fn patterns<B: Bits>(&self, cpu: impl Cpu, position: &Position<B>) -> Shorts {
        let mut patterns = Shorts::default();
        for (color, pieces) in sides(position) {
            let (digits, men) = (
                &self.digits[color as usize],
                (pieces & !position.kings).widen(),
            );
            for (byte, table) in digits.iter().enumerate().take(B::WIDTH as usize / 8) {
                patterns = patterns.plus(cpu, table[usize::from((men >> (8 * byte)) as u8)]);
            }
        }
        patterns
    }

    #[inline(always)]
    fn place(&self, viewer: Color, square: Square) -> usize {
        self.places[viewer as usize][square.index() % 128].into()
    }

    /// Two rows for each king of `owner`: one for its square, and after all those one for how many squares it can move to.
    #[inline(always)]
    pub fn each_king<B: Bits>(
        &self,
        variant: &Variant,
        position: &Position<B>,
        owner: Color,
        mut visit: impl FnMut(usize),
    ) {
        let empty = position.empty(variant);
        for king in (position.pieces(owner) & position.kings).squares() {
            visit(self.place(owner, king));
            visit(self.squares + king_reach(variant, king, empty).count() as usize);
        }
    }

    /// A row for each king of `owner` with each piece on the board, since the windows see only men. Below [`pair_rows`].
    #[inline(always)]
    pub fn each_pair<B: Bits>(
        &self,
        position: &Position<B>,
        owner: Color,
        mut visit: impl FnMut(usize),
    ) {
        let kings = position.pieces(owner) & position.kings;
        if kings.count() > MOST_PAIRED_KINGS {
            return;
        }
        let enemy = position.pieces(owner.opponent());
        for king in kings.squares() {
            let first = self.place(owner, king) * self.squares;
            for piece in (position.own | position.enemy).squares() {
                let kind =
                    usize::from(enemy.has(piece)) + 2 * usize::from(position.kings.has(piece));
                visit((first + self.place(owner, piece)) * PIECE_KINDS + kind);
            }
        }
    }

    /// In the view of the side to move, and in the other. Below [`material_rows`].
    #[inline(always)]
    pub fn material<B: Bits>(&self, position: &Position<B>) -> [usize; 2] {
        let most = self.board.most_pieces as usize;
        let army = |pieces: B| {
            let kings = ((pieces & position.kings).count() as usize).min(MOST_KINGS);
            kings * (most + 1) + ((pieces & !position.kings).count() as usize).min(most)
        };
        let (own, enemy, armies) = (
            army(position.own),
            army(position.enemy),
            armies(&self.board),
        );
        [own * armies + enemy, enemy * armies + own]
    }

    /// Below [`phases`].
    #[inline(always)]
    pub fn phase<B: Bits>(&self, position: &Position<B>) -> usize {
        ((position.own | position.enemy).count() as usize).min(phases(&self.board) - 1)
    }
}

/// The side to move and its pieces, and then the other.
#[inline(always)]
pub fn sides<B: Bits>(position: &Position<B>) -> [(Color, B); 2] {
    [
        (position.turn, position.own),
        (position.turn.opponent(), position.enemy),
    ]
}

#[inline(always)]
fn armies(board: &Board) -> usize {
    (MOST_KINGS + 1) * (board.most_pieces as usize + 1)
}

pub fn material_rows(board: &Board) -> usize {
    armies(board).pow(2)
}

pub fn pair_rows(board: &Board) -> usize {
    usize::from(board.square_count()).pow(2) * PIECE_KINDS
}

/// Below [`KING_CASES`].
#[inline(always)]
pub fn king_case<B: Bits>(position: &Position<B>) -> usize {
    usize::from((position.own & position.kings).any())
        + 2 * usize::from((position.enemy & position.kings).any())
}

/// Which of the [`STAGES`] heads judges a position.
#[inline(always)]
pub fn stage(board: &Board, phase: usize, king_case: usize) -> usize {
    let is_past = |&&end: &&usize| king_case > 0 || 100 * phase > end * (phases(board) - 1);
    STAGE_ENDS.iter().filter(is_past).count() + king_case
}

/// One for each count of pieces.
#[inline(always)]
pub fn phases(board: &Board) -> usize {
    2 * board.most_pieces as usize + 1
}

/// A window's squares in reading order, in White's view. On the dark squares the windows are four by
/// four, spread evenly. Where all squares are played, four windows are 4 wide by 2 high, and four 2 by 4.
fn window_squares(board: &Board, window: usize) -> impl Iterator<Item = Square> {
    let window = window as u8;
    let spread = |step: u8| (step * (board.size - 4) + 1) / 3;
    let (top, left, width, height) = match window {
        _ if board.dark_only => (spread(window / 4), spread(window % 4), 4, 4),
        0..4 => (window / 2 * 2, window % 2 * 4, 4, 2),
        _ => (0, (window - 4) * 2, 2, 4),
    };
    (0..width * height)
        .filter_map(move |cell| board.square_at(top + cell / width, left + cell % width))
}

fn turned_for(color: Color, board: &Board, square: Square) -> Square {
    let ((row, column), last) = (board.coordinates(square), board.size - 1);
    match color {
        Color::White => square,
        Color::Black => (board.square_at(last - row, last - column))
            .expect("half a turn keeps the playing squares"),
    }
}
