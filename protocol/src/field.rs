//! The syntax that commands and replies share: a word, then `name=value` fields and flags.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while1};
use nom::character::complete::char;
use nom::combinator::{eof, opt};
use nom::sequence::preceded;
use nom::{Finish, Offset, Parser};

use crate::error::{Checked, Fault, Parsed, expect, refuse, spaces};

/// Both parts are slices of the line. A flag has no value.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub value: Option<&'a str>,
    quoted: bool,
}

impl<'a> Field<'a> {
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(crate) fn required(&self) -> Checked<'a, &'a str> {
        self.value.ok_or(Fault::new(
            self.name,
            "expected an equals sign and a value after the field",
        ))
    }
}

fn is_word_character(character: char) -> bool {
    !(character.is_whitespace() || character.is_control() || matches!(character, '=' | '"'))
}

/// The first word of a line and what follows it.
pub(crate) fn split_line(line: &str) -> (&str, &str) {
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    line.split_at(line.find(|c| !is_word_character(c)).unwrap_or(line.len()))
}

fn word(input: &str) -> Parsed<'_, &str> {
    take_while1(is_word_character).parse(input)
}

fn quoted(input: &str) -> Parsed<'_, &str> {
    let (rest, inside) = preceded(char('"'), take_till(|c| c == '"')).parse(input)?;
    match rest.strip_prefix('"') {
        Some(rest) => Ok((rest, inside)),
        None => refuse(input, "a quote is not closed"),
    }
}

fn field(input: &str) -> Parsed<'_, Field<'_>> {
    let value = alt((
        quoted.map(|text| (text, true)),
        word.or(eof).map(|text| (text, false)),
    ));
    let value = preceded(
        (spaces, char('='), spaces),
        expect("expected a value", value),
    );
    (expect("expected a field name", word), opt(value))
        .map(|(name, value)| Field {
            name,
            value: value.map(|(text, _)| text),
            quoted: value.is_some_and(|(_, quoted)| quoted),
        })
        .parse(input)
}

/// The fields of `text` in order, ending after the first that is malformed.
pub(crate) fn fields(text: &str) -> impl Iterator<Item = Checked<'_, Field<'_>>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let input =
            Some(std::mem::take(&mut rest).trim_start()).filter(|input| !input.is_empty())?;
        Some(field(input).finish().map(|(after, field)| {
            rest = after;
            field
        }))
    })
}

/// The fields of `text`, for clients that forget quotes: an unquoted value runs on over the flags
/// after it for as long as `continues` accepts them.
pub(crate) fn joined_fields(
    text: &str,
    continues: impl Fn(&str) -> bool,
) -> Checked<'_, Vec<Field<'_>>> {
    let mut joined: Vec<Field> = Vec::new();
    for field in fields(text) {
        let field = field?;
        match joined.last_mut() {
            Some(Field {
                value: Some(value),
                quoted: false,
                ..
            }) if field.value.is_none() && continues(field.name) => {
                *value = &text[text.offset(value)..text.offset(field.name) + field.name.len()];
            }
            _ => joined.push(field),
        }
    }
    Ok(joined)
}

/// A finite number, with a decimal point or comma.
pub(crate) fn real(text: &str) -> Checked<'_, f64> {
    let number = text.trim().replace(',', ".").replace('−', "-").parse().ok();
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or(Fault::new(text, "expected a number"))
}

/// A whole number, which may be written like a real one (`1e6`). One too large saturates.
pub(crate) fn count(text: &str) -> Checked<'_, u64> {
    let digits = text.trim();
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(digits.parse().unwrap_or(u64::MAX));
    }
    match real(text) {
        // In `1,000` the comma may group thousands, and then the value is not 1.
        Ok(number) if number >= 0.0 && number.fract() == 0.0 && !text.contains(',') => {
            Ok(number as u64)
        }
        _ => Err(Fault::new(text, "expected a whole number, 0 or more")),
    }
}

pub(crate) fn small_count(text: &str) -> Checked<'_, u32> {
    count(text).map(|count| count.try_into().unwrap_or(u32::MAX))
}

/// Hub has no escapes, so whatever would end a value or the line is replaced.
fn clean(value: impl fmt::Display) -> String {
    let replace = |character| match character {
        '=' => ':',
        '"' => '\'',
        _ if is_word_character(character) => character,
        _ => ' ',
    };
    value.to_string().chars().map(replace).collect()
}

/// Writes ` name=value`, quoted only if it holds a space, or nothing if the value is empty.
pub(crate) fn put(f: &mut fmt::Formatter<'_>, name: &str, value: impl fmt::Display) -> fmt::Result {
    match clean(value) {
        value if value.is_empty() => Ok(()),
        value if value.contains(' ') => put_quoted(f, name, value),
        value => write!(f, " {name}={value}"),
    }
}

pub(crate) fn put_some(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: Option<impl fmt::Display>,
) -> fmt::Result {
    value.map_or(Ok(()), |value| put(f, name, value))
}

pub(crate) fn put_quoted(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    value: impl fmt::Display,
) -> fmt::Result {
    write!(f, " {name}=\"{}\"", clean(value))
}
