//! `damka pdn`

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde::Serialize;

use super::output::{note, standard_output};
use crate::game::pdn::{PdnGame, PdnReader, VariantSource};
use crate::rules::Variant;

/// Check games, and print them as clean PDN 3.0
///
/// A game that cannot be replayed is reported and printed as it was. Games without a GameType tag are in
/// --variant or else in the first of international, english, russian and italian that fits the file.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka pdn old.pdn > clean.pdn")]
pub struct Arguments {
    /// PDN files; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object for each game instead
    #[arg(long)]
    json: bool,
}

struct Cleaner<W> {
    output: W,
    json: bool,
    variant: Option<&'static Variant>,
    games: u64,
    bad_games: u64,
    bad_files: u64,
}

pub fn run(arguments: &Arguments, variant: Option<&'static Variant>) -> anyhow::Result<()> {
    let mut cleaner = Cleaner {
        output: BufWriter::with_capacity(1 << 16, standard_output()),
        json: arguments.json,
        variant,
        games: 0,
        bad_games: 0,
        bad_files: 0,
    };
    for path in &arguments.files {
        if path == Path::new("-") {
            cleaner.clean("standard input", io::stdin().lock())?;
        } else {
            let name = path.display().to_string();
            match File::open(path) {
                Ok(file) => cleaner.clean(&name, file)?,
                Err(error) => cleaner.give_up(&name, &error),
            }
        }
    }
    cleaner.output.flush()?;
    match (cleaner.bad_games, cleaner.bad_files) {
        (0, 0) => Ok(()),
        (0, files) => bail!(
            "{files} of {} files could not be read",
            arguments.files.len()
        ),
        (games, _) => bail!("{games} of {} games could not be replayed", cleaner.games),
    }
}

impl<W: Write> Cleaner<W> {
    fn clean(&mut self, file: &str, input: impl Read) -> io::Result<()> {
        let mut reader = PdnReader::new(input, self.variant);
        let mut notices = Notices::new(file);
        while let Some(game) = reader.next() {
            let game = match game {
                Ok(game) => game,
                Err(error) => {
                    self.give_up(file, &error);
                    return Ok(());
                }
            };
            let number = notices.tell(&game);
            if self.json {
                serde_json::to_writer(&mut self.output, &Report::new(file, number, &game))?;
                writeln!(self.output)?;
            } else {
                write!(
                    self.output,
                    "{}{game}",
                    if self.games > 0 { "\n" } else { "" }
                )?;
                if game.game.is_err() {
                    reader.copy_overflow(&mut self.output)?;
                    writeln!(self.output)?;
                }
            }
            self.games += 1;
            self.bad_games += u64::from(game.game.is_err());
        }
        notices.suggest(reader.better_fit());
        if notices.games == 0 {
            note(&format!("warning: {file}: there are no games"));
        }
        Ok(())
    }

    fn give_up(&mut self, file: &str, error: &io::Error) {
        self.bad_files += 1;
        note(&format!("error: cannot read {file}: {error}"));
    }
}

/// Says on standard error what was guessed, mended or refused in a file.
pub struct Notices<'a> {
    file: &'a str,
    games: u64,
    announced: Option<(&'static str, &'static str)>,
}

impl<'a> Notices<'a> {
    pub fn new(file: &'a str) -> Self {
        Self {
            file,
            games: 0,
            announced: None,
        }
    }

    /// Takes the file's next game, and returns its number.
    pub fn tell(&mut self, game: &PdnGame) -> u64 {
        self.games += 1;
        let (file, number) = (self.file, self.games);
        if let Some(guess) = guess(game).filter(|&guess| self.announced != Some(guess)) {
            note(&format!(
                "note: {file}: read as {} draughts, {}; --variant chooses another",
                guess.0, guess.1
            ));
            self.announced = Some(guess);
        }
        let warnings = game.warnings.iter().map(|problem| ("warning", problem));
        for (level, problem) in
            warnings.chain(game.game.as_ref().err().map(|problem| ("error", problem)))
        {
            note(&format!(
                "{level}: {file}:{}: game {number}: {}",
                problem.line, problem.reason
            ));
        }
        number
    }

    /// Comes last, or the errors that it explains would push it off the screen.
    pub fn suggest(&self, better_fit: Option<&Variant>) {
        if let Some(other) = better_fit {
            note(&format!(
                "note: {}: more of its games are legal with --variant {}",
                self.file, other.name
            ));
        }
    }
}

/// The variant and the grounds for it, if nobody named it.
fn guess(game: &PdnGame) -> Option<(&'static str, &'static str)> {
    let grounds = match game.variant_source {
        VariantSource::Tag | VariantSource::Option => return None,
        VariantSource::Detected => "which fits its moves best",
        VariantSource::Default => "with no legal move to go by",
    };
    Some((game.variant?.name, grounds))
}

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    game: u64,
    line: u64,
    variant: Option<&'static str>,
    variant_source: &'static str,
    plies: usize,
    result: Option<String>,
    pdn_result: Option<&'a str>,
    /// Where the main line ends.
    fen: Option<String>,
    error: Option<String>,
    warnings: Vec<String>,
}

impl<'a> Report<'a> {
    fn new(file: &'a str, number: u64, game: &'a PdnGame) -> Self {
        Self {
            file,
            game: number,
            line: game.line,
            variant: game.variant.map(|variant| variant.name),
            variant_source: game.variant_source.name(),
            plies: game.text.plies().count(),
            result: game.result.map(|result| result.to_string()),
            pdn_result: game.text.tag("Result"),
            fen: game
                .game
                .as_ref()
                .ok()
                .map(|game| game.row_fen().to_string()),
            error: game.game.as_ref().err().map(ToString::to_string),
            warnings: game.warnings.iter().map(ToString::to_string).collect(),
        }
    }
}
