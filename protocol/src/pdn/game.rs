//! From words to one game. After a fault it reads on, to find where the next game starts.

use std::mem;

use super::token::{Token, next_tag_line, skip_blanks, token};
use super::{GameText, Item, MOST_NESTING, MOST_TAGS, MoveNumber, Ply};

const FORCED_MOVE: Item = Item::Glyph(7);
const TITLE: &str = "expected a tag or a move (a title needs a % before it)";

#[derive(Default)]
pub(super) struct Draft {
    /// Its body is the innermost open line.
    pub game: GameText,
    pub terminator: Option<&'static str>,
    /// The offset and the cause of the first one.
    pub fault: Option<(usize, &'static str)>,
    /// The lines around the open variation, each with the offset of its bracket.
    outer: Vec<(usize, Vec<Item>)>,
    number: Option<MoveNumber>,
    /// Whether anything but tags and comments has come, so that a tag would start the next game.
    in_play: bool,
    /// Whether the open line has had an unknown move since its last set-up.
    lost: bool,
}

/// The first game of `text`, and its length. Only a game that ends with the text has all of its length.
pub(super) fn read(text: &str) -> (Draft, usize) {
    let mut draft = Draft::default();
    let mut rest = text;
    loop {
        let start = skip_blanks(rest);
        let (gap, offset) = (&rest[..rest.len() - start.len()], text.len() - start.len());
        if start.is_empty() {
            rest = start;
            break;
        }
        if draft.terminator.is_some() && draft.has_stray_moves(start) {
            draft.refuse(offset, "moves follow the result");
            draft.terminator = None;
        }
        if draft.terminator.is_some() {
            match draft.trailer(gap, start) {
                Some(after) => rest = after,
                None => break,
            }
            continue;
        }
        match token(start) {
            Ok((_, Token::Tag(name, _))) if draft.ends_before(&name, gap) => break,
            Ok((_, Token::Number(MoveNumber::First(1)))) if draft.starts_again(gap) => break,
            Ok((after, Token::Asterisk)) if gap.is_empty() && draft.goes_on(after) => {
                draft.game.body.push(FORCED_MOVE);
                rest = after;
            }
            Ok((after, word)) => {
                draft.add(word, offset);
                rest = after;
            }
            Err(error) => {
                let is_tag = start.starts_with('[');
                if is_tag && draft.in_play && gap.matches('\n').count() > 1 {
                    break;
                }
                let is_title = !draft.in_play && starts_as_prose(start);
                draft.refuse(offset, if is_title { TITLE } else { cause(error) });
                draft.in_play |= !is_tag;
                let end = match start.as_bytes()[0] {
                    b'[' => start.find('\n'),
                    b'{' => next_tag_line(start),
                    _ => start.find(char::is_whitespace),
                };
                rest = &start[end.unwrap_or(start.len())..];
            }
        }
    }
    if let Some((offset, main_line)) = mem::take(&mut draft.outer).into_iter().next() {
        draft.refuse(offset, "a variation is not closed");
        draft.game.body = main_line;
    }
    // Other ways of scoring end a game in what looks like a move, such as `4-6`.
    if let (None, Some(Item::Move(last))) = (draft.terminator, draft.game.body.last())
        && draft.game.tag("Result") == Some(&last.text.to_string())
    {
        draft.game.body.pop();
        draft.terminator = Some("*");
    }
    (draft, text.len() - rest.len())
}

/// No move starts with two letters, and `#` starts a comment in lists of positions.
fn starts_as_prose(text: &str) -> bool {
    text.starts_with('#') || text.chars().take(2).all(char::is_alphabetic)
}

fn cause(error: nom::Err<crate::error::Fault>) -> &'static str {
    match error {
        nom::Err::Error(fault) | nom::Err::Failure(fault) => fault.cause,
        nom::Err::Incomplete(_) => "the text ends early",
    }
}

impl Draft {
    fn refuse(&mut self, offset: usize, cause: &'static str) {
        self.fault.get_or_insert((offset, cause));
    }

    /// Whether a tag belongs to the next game, although this one has had no terminator.
    fn ends_before(&self, name: &str, gap: &str) -> bool {
        let repeated = self.game.place_of(name);
        self.in_play || repeated == Some(0) || repeated.is_some() && gap.matches('\n').count() > 1
    }

    /// Whether a line that starts with `1.` is the next game, although this one has had no terminator.
    /// After one ply it may number the reply, and after a set-up it may be another solution.
    fn starts_again(&self, gap: &str) -> bool {
        let is_set_up = |item| matches!(item, &Item::Setup(_));
        gap.contains('\n')
            && self.outer.is_empty()
            && self.game.plies().nth(1).is_some()
            && self.game.tag("FEN").is_none()
            && !self.game.body.iter().any(is_set_up)
    }

    /// Whether an asterisk that touches the word before it marks a forced move, rather than the end.
    fn goes_on(&self, after: &str) -> bool {
        matches!(self.game.body.last(), Some(Item::Move(_)))
            && !matches!(
                token(skip_blanks(after)),
                Err(_) | Ok((_, Token::Tag(..) | Token::Number(MoveNumber::First(1))))
            )
    }

    /// Whether moves after the result of a game with tags are its remains: they do not start as a game does.
    fn has_stray_moves(&self, start: &str) -> bool {
        self.terminator != Some("*")
            && !self.game.tags.is_empty()
            && !start.starts_with('[')
            && matches!(
                token(start),
                Ok((
                    _,
                    Token::Move(_) | Token::Number(MoveNumber::First(2..) | MoveNumber::Second(_))
                ))
            )
    }

    /// Strict PDN has no unknown moves, so a run of them becomes one comment.
    fn add_unknown_move(&mut self) {
        let text = match self.number.take() {
            Some(MoveNumber::First(number)) => format!("{number}. -"),
            Some(MoveNumber::Second(number)) => format!("{number}... -"),
            None => "-".to_owned(),
        };
        match self.game.body.last_mut() {
            Some(Item::Comment(run)) if self.lost => run.extend([" ", &text]),
            _ => self.game.body.push(Item::Comment(text)),
        }
        self.lost = true;
    }

    /// Takes a word after the terminator if it still belongs to this game: a second terminator, or a
    /// comment that no blank line sets apart or that ends the file.
    fn trailer<'a>(&mut self, gap: &str, start: &'a str) -> Option<&'a str> {
        let (after, word) = token(start).ok()?;
        let apart = gap.matches('\n').count() > 1 && !skip_blanks(after).is_empty();
        match word {
            Token::Asterisk | Token::Punctuation => {}
            Token::Result(result) if [Some("*"), Some(result)].contains(&self.terminator) => {
                self.terminator = Some(result);
            }
            Token::Item(item @ (Item::Comment(_) | Item::LineComment(_))) if !apart => {
                self.game.body.push(item)
            }
            _ => return None,
        }
        Some(after)
    }

    #[inline]
    fn add(&mut self, word: Token, offset: usize) {
        self.in_play |= !matches!(
            word,
            Token::Tag(..)
                | Token::Punctuation
                | Token::Item(Item::Comment(_) | Item::LineComment(_))
        );
        self.lost &= !matches!(word, Token::Close | Token::Item(Item::Setup(_)));
        let line = &mut self.game.body;
        match word {
            Token::Tag(..) if self.game.tags.len() == MOST_TAGS => {
                self.refuse(offset, "a game may have at most 200 tags");
            }
            Token::Tag(name, value) => self.game.tags.push((name, value)),
            Token::Number(number) => self.number = Some(number),
            Token::Ellipsis => {
                if let Some(MoveNumber::First(number)) = self.number {
                    self.number = Some(MoveNumber::Second(number));
                }
            }
            Token::Punctuation => {}
            Token::Unknown => self.add_unknown_move(),
            Token::Move(_) if self.lost => self.refuse(offset, "a move follows an unknown one"),
            Token::Move(text) => line.push(Item::Move(Ply {
                offset: offset as u32,
                ..Ply::new(self.number.take(), text)
            })),
            Token::Mark(mark) => match line.last_mut() {
                Some(Item::Move(ply)) if ply.mark.is_empty() => ply.mark = mark.to_owned(),
                _ => line.push(Item::Comment(mark.to_owned())),
            },
            Token::Item(item) => line.push(item),
            Token::Open if self.outer.len() == MOST_NESTING => {
                self.refuse(offset, "variations may be nested at most 200 deep");
            }
            Token::Open => self.outer.push((offset, mem::take(line))),
            Token::Close => match self.outer.pop() {
                Some((_, outer)) => {
                    let variation = mem::replace(line, outer);
                    if !variation.is_empty() {
                        line.push(Item::Variation(variation));
                    }
                    self.number = None;
                }
                None => self.refuse(offset, "no variation is open"),
            },
            Token::Asterisk if self.outer.is_empty() => self.terminator = Some("*"),
            Token::Result(result) if self.outer.is_empty() => self.terminator = Some(result),
            // Strict PDN has no place for the result of a variation.
            Token::Asterisk => line.push(Item::Comment("*".to_owned())),
            Token::Result(result) => line.push(Item::Comment(result.to_owned())),
        }
    }
}
