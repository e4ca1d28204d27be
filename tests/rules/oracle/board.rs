//! A position on a grid, and its three written forms.

use super::Variant;

/// Row and column, from the top left.
pub type Square = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    White,
    Black,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    fn letter(self) -> char {
        match self {
            Self::White => 'W',
            Self::Black => 'B',
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub side: Side,
    pub king: bool,
}

impl Piece {
    fn letter(self) -> char {
        if self.king {
            self.side.letter()
        } else {
            self.side.letter().to_ascii_lowercase()
        }
    }
}

#[derive(Clone)]
pub struct Board {
    pub variant: &'static Variant,
    pub turn: Side,
    grid: [[Option<Piece>; 12]; 12],
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.turn == other.turn && self.grid == other.grid
    }
}

impl Board {
    pub fn empty(variant: &'static Variant, turn: Side) -> Self {
        Self {
            variant,
            turn,
            grid: [[None; 12]; 12],
        }
    }

    pub fn contains(&self, (row, column): Square) -> bool {
        let range = 0..self.variant.size;
        range.contains(&row) && range.contains(&column)
    }

    pub fn at(&self, (row, column): Square) -> Option<Piece> {
        self.grid[row as usize][column as usize]
    }

    pub fn put(&mut self, (row, column): Square, piece: Option<Piece>) {
        self.grid[row as usize][column as usize] = piece;
    }

    /// The playing squares, from square 1 on.
    pub fn squares(&self) -> Vec<Square> {
        let size = self.variant.size;
        (0..size)
            .flat_map(|row| (0..size).map(move |column| (row, column)))
            .filter(|&(row, column)| (self.variant.is_playing_square)(row, column))
            .collect()
    }

    pub fn number(&self, square: Square) -> usize {
        1 + self.squares().iter().position(|&s| s == square).unwrap()
    }

    pub fn pieces(&self, side: Side) -> Vec<Piece> {
        let pieces = self.grid.iter().flatten().flatten();
        pieces.filter(|piece| piece.side == side).copied().collect()
    }

    pub fn is_crowning_row(&self, (row, _): Square, side: Side) -> bool {
        if side == self.variant.top {
            row == self.variant.size - 1
        } else {
            row == 0
        }
    }

    /// Reads a tidy PDN FEN.
    pub fn from_pdn_fen(variant: &'static Variant, fen: &str) -> Self {
        let side = |text: &str| match &text[..1] {
            "W" => Side::White,
            "B" => Side::Black,
            _ => panic!("no side in {fen}"),
        };
        let mut board = Self::empty(variant, side(fen));
        let squares = board.squares();
        for list in fen.split(':').skip(1) {
            for item in list[1..].split_terminator(',') {
                let piece = Piece {
                    side: side(list),
                    king: item.starts_with('K'),
                };
                let range = item.trim_start_matches('K');
                let (low, high) = range.split_once('-').unwrap_or((range, range));
                for number in low.parse::<usize>().unwrap()..=high.parse().unwrap() {
                    board.put(squares[number - 1], Some(piece));
                }
            }
        }
        board
    }

    pub fn pdn_fen(&self) -> String {
        let list = |side| {
            let mut items = Vec::new();
            for (square, number) in self.squares().into_iter().zip(1..) {
                if let Some(piece) = self.at(square).filter(|piece| piece.side == side) {
                    items.push(format!("{}{number}", if piece.king { "K" } else { "" }));
                }
            }
            items.join(",")
        };
        let turn = self.turn.letter();
        format!("{turn}:W{}:B{}", list(Side::White), list(Side::Black))
    }

    /// The first two tokens of a row FEN.
    pub fn row_fen(&self) -> String {
        let mut rows = vec![String::new(); self.variant.size as usize];
        for square in self.squares() {
            rows[square.0 as usize].push(self.at(square).map_or('.', Piece::letter));
        }
        let mut text = rows.join("/");
        for run in (1..=9).rev() {
            text = text.replace(&".".repeat(run), &run.to_string());
        }
        format!("{text} {}", self.turn.letter())
    }

    pub fn hub_string(&self) -> String {
        let turned = self.variant.hub_is_turned;
        let shown = |side: Side| if turned { side.other() } else { side };
        let mut squares = self.squares();
        if turned {
            squares.reverse();
        }
        let mut text = shown(self.turn).letter().to_string();
        for square in squares {
            text.push(self.at(square).map_or('e', |piece| {
                let side = shown(piece.side);
                Piece { side, ..piece }.letter()
            }));
        }
        text
    }
}
