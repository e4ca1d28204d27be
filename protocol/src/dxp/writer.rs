//! From messages to text.

use std::fmt;

use super::{LONGEST_MESSAGE, Message, Move, NAME_WIDTH, Request};
use crate::{Color, Piece};

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Request(request) => write_request(f, request),
            Self::Answer { name, decision } => write!(f, "A{}{}", padded(name), *decision as u8),
            Self::Move(played) => write_move(f, played),
            Self::End { claim, stop } => write!(f, "E{}{}", *claim as u8, u8::from(*stop)),
            Self::Chat(text) => write!(f, "C{}", ascii(text, LONGEST_MESSAGE - 1)),
            Self::TakeBack { move_number, turn } => {
                write!(f, "B{:03}{}", move_number.min(&999), letter(*turn))
            }
            Self::TakeBackAnswer(answer) => write!(f, "K{}", *answer as u8),
        }
    }
}

fn write_request(f: &mut fmt::Formatter<'_>, request: &Request) -> fmt::Result {
    write!(
        f,
        "R{:02}{}{}{}{:03}",
        request.version.min(99),
        padded(&request.name),
        letter(request.follower),
        minutes(request.minutes),
        request.moves.min(999)
    )?;
    let Some(position) = &request.position else {
        return f.write_str("A");
    };
    let square = |square: &Option<Piece>| match square {
        Some(piece) if piece.king => letter(piece.color),
        Some(piece) => letter(piece.color).to_ascii_lowercase(),
        None => 'e',
    };
    let squares: String = position.squares.iter().map(square).collect();
    write!(f, "B{}{squares}", letter(position.turn))
}

fn write_move(f: &mut fmt::Formatter<'_>, played: &Move) -> fmt::Result {
    write!(f, "M{:04}", played.seconds.min(9999))?;
    [played.from, played.to, played.captured.len() as u16]
        .iter()
        .chain(&played.captured)
        .try_for_each(|number| write!(f, "{:02}", number.min(&99)))
}

fn minutes(minutes: f64) -> String {
    // In binary, 0.29 is a little less than 29 hundredths.
    match (minutes * 100.0 + 1e-6) as u32 {
        0 if minutes > 0.0 => ".01".to_owned(),
        hundredths @ 1..100 => format!(".{hundredths:02}"),
        hundredths @ 100..1000 if hundredths % 100 >= 10 => {
            format!("{}.{}", hundredths / 100, hundredths % 100 / 10)
        }
        hundredths => format!("{:03}", (hundredths / 100).min(999)),
    }
}

fn letter(color: Color) -> char {
    match color {
        Color::White => 'W',
        Color::Black => 'Z',
    }
}

fn padded(name: &str) -> String {
    format!("{:NAME_WIDTH$}", ascii(name.trim(), NAME_WIDTH))
}

fn ascii(text: &str, width: usize) -> String {
    let plain = |it| if matches!(it, ' '..='~') { it } else { '?' };
    text.chars().take(width).map(plain).collect()
}
