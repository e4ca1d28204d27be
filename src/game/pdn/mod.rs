//! PDN files under the rules: each game is replayed, and rewritten in the notation of its variant.

mod decode;
mod dialect;
mod edit;
mod reader;
mod replay;
#[cfg(test)]
mod round_trip;

use std::fmt;

use damka_protocol::GameResult;
use damka_protocol::pdn::{Entry, GameText, Item};

pub(super) use dialect::Dialect;
pub use reader::{PdnReader, VariantSource};

use super::Game;
use crate::rules::Variant;
use replay::Replay;

/// Those that stay true when the moves change.
pub const LASTING_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

/// Something wrong at a line of a file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct Problem {
    pub line: u64,
    pub reason: String,
}

/// One game of a file. It prints as clean PDN or, if it could not be replayed, as it was written.
pub struct PdnGame {
    /// The line on which it starts.
    pub line: u64,
    /// `None` if its tags name one that is not played here.
    pub variant: Option<&'static Variant>,
    pub variant_source: VariantSource,
    /// The main line, from its last set-up if it has any.
    pub game: Result<Game, Problem>,
    /// What is printed for a good game. Edit it to annotate one.
    pub text: GameText,
    /// `None` for a double forfeit or an unknown way of scoring.
    pub result: Option<GameResult>,
    /// What was mended or could not be checked, illegal moves in variations included.
    pub warnings: Vec<Problem>,
    source: String,
    dialect: Option<Dialect>,
    /// The main line up to each of its set-ups.
    before_set_ups: Vec<Game>,
}

impl PdnGame {
    fn new(
        mut entry: Entry,
        dialect: Result<Dialect, String>,
        variant_source: VariantSource,
        is_doubtful: bool,
    ) -> Self {
        let mut text = std::mem::take(&mut entry.game);
        let (mut warnings, mut before_set_ups) = (Vec::new(), Vec::new());
        let game = match (&entry.fault, &dialect) {
            (Some((line, error)), _) => Err(Problem {
                line: *line,
                reason: error.to_string(),
            }),
            (None, Err(reason)) => Err(problem_in_tag(&entry, "GameType", reason.clone())),
            (None, &Ok(dialect)) => {
                let mut replay = Replay::new(&entry, dialect, &mut warnings);
                replay.keeps_positions = is_doubtful;
                let game = replay.game(&mut text);
                before_set_ups = replay.before_set_ups;
                game
            }
        };
        warnings.extend(settle_result(&mut text, &entry));
        let result = dialect
            .as_ref()
            .ok()
            .and_then(|dialect| dialect.result(text.tag("Result").unwrap_or("*")));
        // A doubtful guess must not be written into the file as a fact.
        if let (Ok(dialect), false) = (&dialect, is_doubtful) {
            if let (Some(result), None) = (result, text.tag("ResultFormat")) {
                text.set_tag("Result", dialect.result_text(result));
            }
            dialect.label(&mut text);
        }
        if game.is_err() && entry.terminator.is_none() && entry.fault.is_none() {
            entry.source += "\n*";
        }
        let dialect = dialect.ok();
        Self {
            line: entry.line,
            variant: dialect.map(|dialect| dialect.variant),
            variant_source,
            game,
            text,
            result,
            warnings,
            source: entry.source,
            dialect,
            before_set_ups,
        }
    }
}

impl fmt::Display for PdnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.game {
            Ok(_) => self.text.fmt(f),
            Err(_) => f.write_str(&self.source),
        }
    }
}

fn problem_in_tag(entry: &Entry, name: &str, reason: String) -> Problem {
    let offset = entry.source.find(&format!("[{name}")).unwrap_or(0);
    Problem {
        line: entry.line_at(offset),
        reason,
    }
}

/// Moves the result after the moves into its tag, or into a comment if the tag says otherwise.
fn settle_result(text: &mut GameText, entry: &Entry) -> Option<Problem> {
    let last = entry.terminator.filter(|&last| last != "*");
    let Some(tagged) = text
        .tag("Result")
        .filter(|tagged| !dialect::is_open(tagged))
    else {
        text.set_tag("Result", last.unwrap_or("*"));
        return None;
    };
    let last =
        last.filter(|&last| last != tagged && dialect::score(last) != dialect::score(tagged))?;
    let reason = format!(
        "the moves end in {last}, but the Result tag says {}; the tag counts",
        tagged.escape_debug()
    );
    text.body.push(Item::Comment(last.to_owned()));
    Some(problem_in_tag(entry, "Result", reason))
}
