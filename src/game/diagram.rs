//! The board as plain text.

use super::{Game, squares};

impl Game {
    /// The board from White's side, with the names of the squares beside it.
    pub fn diagram(&self) -> String {
        let size = self.variant.board.size;
        let mut text = String::new();
        for row in 0..size {
            let (mut pieces, mut names) = (String::new(), String::new());
            for column in 0..size {
                let square = squares::at(self.variant, row, column);
                pieces.push(' ');
                pieces.push(square.map_or(' ', |square| {
                    self.position()
                        .piece_on(square)
                        .map_or('.', |piece| piece.letter())
                }));
                let name = square.map_or(String::new(), |square| {
                    squares::pdn_name(self.variant, square).to_string()
                });
                let width = if self.variant.board.dark_only { 2 } else { 3 };
                names += &format!("{name:>width$}");
            }
            text += format!("{pieces}     {names}").trim_end();
            text.push('\n');
        }
        text
    }
}
