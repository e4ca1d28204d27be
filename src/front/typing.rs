//! Moves and commands as people type them.

use damka_protocol::{MoveText, SquareName, parse_moves};

/// Any written form, with or without its number, or squares with spaces between them.
pub fn typed_move(line: &str) -> Result<MoveText, String> {
    let words: Vec<_> = line.split_whitespace().collect();
    let are_squares = words.iter().all(|word| word.parse::<SquareName>().is_ok());
    match parse_moves(&words.join(if are_squares { "-" } else { " " })).as_deref() {
        Ok([text]) => Ok(text.clone()),
        Ok(_) => Err("Type one move at a time.".to_owned()),
        Err(error) => Err(format!("Cannot read that: {error}.")),
    }
}

/// And the text after it.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
