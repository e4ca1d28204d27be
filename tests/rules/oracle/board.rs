//! A position on a grid, and its three written forms.

use super::{Names, Variant};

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
    /// For White and Black: the king that made the side's last moves, all quiet, and their number.
    pub king_runs: [Option<(Square, usize)>; 2],
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.turn == other.turn && self.grid == other.grid && self.king_runs == other.king_runs
    }
}

impl Board {
    pub fn empty(variant: &'static Variant, turn: Side) -> Self {
        Self {
            variant,
            turn,
            grid: [[None; 12]; 12],
            king_runs: [None; 2],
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

    /// A square's name in a numbering, and a key that sorts names.
    pub fn name(&self, (row, column): Square, names: Names) -> (i32, String) {
        let size = self.variant.size;
        let share = if self.variant.names == Names::Algebraic {
            1
        } else {
            2
        };
        let number = |row| (row * size + column) / share + 1;
        let number = match names {
            Names::Numbers => number(row),
            Names::NumbersFromBelow => number(size - 1 - row),
            Names::Algebraic => {
                let (file, rank) = (char::from(b'a' + column as u8), size - row);
                return (column * size + rank, format!("{file}{rank}"));
            }
        };
        (number, number.to_string())
    }

    fn official_name(&self, square: Square) -> String {
        self.name(square, self.variant.names).1
    }

    /// The king runs, as the last token of a row FEN lists them.
    pub fn king_run_notes(&self) -> Vec<String> {
        let note = |side: Side| {
            let (square, moves) = self.king_runs[side as usize]?;
            Some(format!(
                "{}{}:{moves}",
                side.letter(),
                self.official_name(square)
            ))
        };
        [Side::White, Side::Black]
            .into_iter()
            .filter_map(note)
            .collect()
    }

    pub fn kings(&self, side: Side) -> usize {
        self.pieces(side).iter().filter(|piece| piece.king).count()
    }

    /// The side that has broken through, where that wins.
    pub fn first_king(&self) -> Option<Side> {
        let has_won = |&side: &Side| self.variant.first_king_wins && self.kings(side) > 0;
        [Side::White, Side::Black].into_iter().find(has_won)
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
                let place = |name| squares.iter().position(|&s| board.official_name(s) == name);
                for &square in &squares[place(low).unwrap()..=place(high).unwrap()] {
                    board.put(square, Some(piece));
                }
            }
        }
        board
    }

    pub fn pdn_fen(&self) -> String {
        let list = |side| {
            let mut items = Vec::new();
            for square in self.squares() {
                if let Some(piece) = self.at(square).filter(|piece| piece.side == side) {
                    let name = self.official_name(square);
                    items.push(format!("{}{name}", if piece.king { "K" } else { "" }));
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
