//! The games of a file, one at a time, each in the variant that it is taken to be in.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::io::{self, Read, Write};

use damka_protocol::SquareName;
use damka_protocol::pdn::{Entry, Reader};

use super::decode::Decoder;
use super::{Dialect, PdnGame, Replay};
use crate::rules::{VARIANTS, Variant};

/// What a file that names no variant may be in, by preference.
const CANDIDATES: [&str; 4] = ["international", "english", "russian", "italian"];
/// How much of such a file decides.
const SAMPLE_BYTES: usize = 1 << 18;
const SAMPLE_GAMES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantSource {
    Tag,
    /// The caller's.
    Option,
    /// The one that fits the file's moves.
    Detected,
    /// The first that fits the file's positions, for want of any legal move.
    Default,
}

impl VariantSource {
    /// As JSON writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Option => "option",
            Self::Detected => "detected",
            Self::Default => "default",
        }
    }
}

/// Yields every game, good or bad. An `Err` is a failure of the input itself.
pub struct PdnReader<R> {
    decoder: Decoder<R>,
    syntax: Reader,
    /// Games that were read ahead to find the variant.
    sample: VecDeque<Entry>,
    /// For games whose tags name no variant.
    assumed: Option<(&'static Variant, VariantSource)>,
    better_fit: Option<&'static Variant>,
}

impl<R: Read> PdnReader<R> {
    /// `variant` is for games whose tags name none; without it, the file's moves decide.
    pub fn new(input: R, variant: Option<&'static Variant>) -> Self {
        Self {
            decoder: Decoder::new(input),
            syntax: Reader::default(),
            sample: VecDeque::new(),
            assumed: variant.map(|variant| (variant, VariantSource::Option)),
            better_fit: None,
        }
    }

    /// If the detected variant fails most of the games, another that plays more of them.
    pub fn better_fit(&self) -> Option<&'static Variant> {
        self.better_fit
    }

    /// If the last game was too large to hold, writes the part of it that it does not print itself.
    pub fn copy_overflow(&mut self, output: &mut impl Write) -> io::Result<()> {
        while self.sample.is_empty() {
            self.fill()?;
            match self.syntax.overflow() {
                Some(text) => output.write_all(text.as_bytes())?,
                None => break,
            }
        }
        Ok(())
    }

    fn fill(&mut self) -> io::Result<()> {
        while self.syntax.needs_text() {
            if !self.decoder.read(|text| self.syntax.push(text))? {
                self.syntax.finish();
            }
        }
        Ok(())
    }

    fn entry(&mut self) -> io::Result<Option<Entry>> {
        loop {
            self.fill()?;
            let entry = self.syntax.next_game();
            if entry.is_some() || !self.syntax.needs_text() {
                return Ok(entry);
            }
        }
    }

    fn game(&mut self) -> io::Result<Option<PdnGame>> {
        let sampled = self.sample.pop_front();
        let is_new = sampled.is_none();
        let Some(entry) = sampled.map_or_else(|| self.entry(), |entry| Ok(Some(entry)))? else {
            return Ok(None);
        };
        if let Some(dialect) = Dialect::from_tags(&entry.game) {
            return Ok(Some(PdnGame::new(
                entry,
                dialect,
                VariantSource::Tag,
                false,
            )));
        }
        let (variant, source) = match self.assumed {
            Some((_, VariantSource::Default)) if is_new && entry.game.plies().next().is_some() => {
                self.detect(&entry)?
            }
            Some(assumed) => assumed,
            None => self.detect(&entry)?,
        };
        let is_doubtful = source == VariantSource::Default || self.better_fit.is_some();
        let dialect = Ok(Dialect::of(variant));
        Ok(Some(PdnGame::new(entry, dialect, source, is_doubtful)))
    }

    fn detect(&mut self, first: &Entry) -> io::Result<(&'static Variant, VariantSource)> {
        let mut bytes = first.source.len();
        while bytes < SAMPLE_BYTES && self.sample.len() < SAMPLE_GAMES {
            let Some(entry) = self.entry()? else { break };
            bytes += entry.source.len();
            self.sample.push_back(entry);
        }
        let untagged = || {
            let all = [first].into_iter().chain(&self.sample);
            all.filter(|entry| Dialect::from_tags(&entry.game).is_none())
        };
        let rate = |variant| (variant, Fitness::of(variant, untagged()));
        let (variant, fitness) = fittest(CANDIDATES.into_iter().flat_map(Variant::named).map(rate));
        let played = untagged().filter(|entry| entry.game.plies().next().is_some());
        self.better_fit = None;
        if 2 * fitness.legal_games < played.count() {
            let (other, its) = fittest(VARIANTS.iter().map(rate));
            self.better_fit = (its.legal_games > fitness.legal_games).then_some(other);
        }
        let assumed = match fitness.plies {
            0 => (variant, VariantSource::Default),
            _ => (variant, VariantSource::Detected),
        };
        self.assumed = Some(assumed);
        Ok(assumed)
    }
}

impl<R: Read> Iterator for PdnReader<R> {
    type Item = io::Result<PdnGame>;

    fn next(&mut self) -> Option<Self::Item> {
        self.game().transpose()
    }
}

/// The first of the best.
fn fittest(
    rated: impl Iterator<Item = (&'static Variant, Fitness)>,
) -> (&'static Variant, Fitness) {
    rated
        .min_by_key(|&(_, fitness)| Reverse(fitness))
        .expect("there are variants to choose from")
}

/// How well a variant fits some games, by the weightiest sign first. A few misprints must not rule it out.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    legal_games: usize,
    games_in_its_notation: usize,
    plies: usize,
    possible_positions: usize,
}

impl Fitness {
    fn of<'a>(variant: &'static Variant, entries: impl Iterator<Item = &'a Entry>) -> Self {
        let mut fitness = Self::default();
        for entry in entries {
            let mut warnings = Vec::new();
            let mut replay = Replay::new(entry, Dialect::of(variant), &mut warnings);
            let legal = replay.game(&mut entry.game.clone()).is_ok();
            fitness.plies += replay.played;
            match entry
                .game
                .plies()
                .next()
                .and_then(|ply| ply.text.squares().first())
            {
                Some(square) => {
                    let algebraic = matches!(square, SquareName::Algebraic { .. });
                    fitness.legal_games += usize::from(legal);
                    fitness.games_in_its_notation +=
                        usize::from(algebraic == variant.notation.algebraic);
                }
                None => fitness.possible_positions += usize::from(legal),
            }
        }
        fitness
    }
}
