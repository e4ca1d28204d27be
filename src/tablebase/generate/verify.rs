//! Checking every value against the values after its moves, as the engine's own generator lists them.
//!
//! Since distances must fall by one with each ply, tables that pass cannot be wrong together.

use std::path::Path;

use damka_protocol::Color;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::army::Army;
use super::sample::Outcomes;
use super::unpacked::Unpacked;
use crate::game;
use crate::rules::{Bits, Job, MoveStack, Position, Rules, Variant, dispatch, generate};
use crate::tablebase::file::{BadFile, Flaw, TableFile};
use crate::tablebase::format::Name;
use crate::tablebase::index::Ranks;
use crate::tablebase::material::{MOST_PIECES, Material};
use crate::tablebase::value::{Measure, Value, Wdl};

/// One position in so many is also read from the files in the way that the search does.
const SPOT_CHECK: usize = 61;

/// What was found in one material under one measure. White moves in every position.
#[derive(Clone, Default)]
pub struct Census {
    /// By outcome.
    pub positions: [u64; 3],
    pub longest_win: Option<(u16, game::Position)>,
    /// Not every position was looked at.
    pub is_sample: bool,
    pub wrong: u64,
    pub first_wrong: Option<game::Position>,
}

impl Census {
    pub(super) fn merged(mut self, later: Self) -> Self {
        for (sum, count) in self.positions.iter_mut().zip(later.positions) {
            *sum += count;
        }
        let plies = |census: &Self| census.longest_win.map(|(plies, _)| plies);
        if plies(&later) > plies(&self) {
            self.longest_win = later.longest_win;
        }
        self.wrong += later.wrong;
        self.first_wrong = self.first_wrong.or(later.first_wrong);
        self
    }
}

/// The tables in a folder, ready to be verified.
pub struct Inspection<'a> {
    folder: &'a Path,
    ranks: Ranks,
    /// What the last table with distances needed. The next needs much the same.
    known: Option<Unpacked<'a>>,
    outcomes: Outcomes,
    /// The tables that can be verified: their own files and those of all their successors are there.
    pub ready: Vec<Name>,
    /// The files that cannot be used, and those missing which others need.
    pub bad_files: Vec<BadFile>,
    /// The most pieces among the tables that know the limit on king moves.
    pub king_runs: u32,
}

impl<'a> Inspection<'a> {
    pub fn new(folder: &'a Path, variant: &'static Variant) -> Self {
        let ranks = Ranks::new(variant);
        let mut names = Self::names(folder, variant);
        let flaw = |&name: &Name| {
            let file = TableFile::open(folder, &name, name.layout(&ranks));
            Some((name, file.and_then(TableFile::checked).err()?))
        };
        let mut unusable: Vec<_> = names.iter().filter_map(flaw).collect();
        names.retain(|name| {
            let exists = |measure| name.beside(name.material, measure).path(folder).exists();
            match name.measure {
                Measure::Outcome => false,
                Measure::Restart => exists(Measure::Outcome) || exists(Measure::Restart),
                Measure::End => exists(Measure::End),
            }
        });
        let exact = names.iter().filter(|name| name.has_king_runs);
        let king_runs = exact.map(|name| name.material.pieces()).max().unwrap_or(0);
        let (mut ready, mut needed) = (Vec::new(), Vec::new());
        for name in names {
            let inputs = Self::inputs(variant, name.material);
            let lacking = unusable.iter().map(|&(other, _)| other).filter(|&other| {
                [name.measure, Measure::Outcome].contains(&other.measure)
                    && inputs.contains(&other.material)
                    && other == name.beside(other.material, other.measure)
            });
            let earlier = needed.len();
            needed.extend(lacking);
            if needed.len() == earlier {
                ready.push(name);
            }
        }
        unusable.retain(|(name, bad)| !matches!(bad.flaw, Flaw::Missing) || needed.contains(name));
        let outcomes = Outcomes::new(folder, variant);
        let mut bad_files: Vec<_> = unusable.into_iter().map(|(_, bad)| bad).collect();
        let sliced = outcomes.inspect(&mut bad_files).into_iter();
        ready.extend(sliced.map(|material| Name::new(variant, material, Measure::Outcome)));
        // The two sides of a material need the same tables.
        ready.sort_by_key(|name| {
            let Material { mover, other } = name.material;
            let kind = (name.has_king_runs, name.measure as u8);
            (
                name.material.pieces(),
                kind,
                mover.men + other.men,
                mover.max(other),
            )
        });
        Self {
            folder,
            ranks,
            known: None,
            ready,
            outcomes,
            bad_files,
            king_runs,
        }
    }

    /// Every table that play or a later build may read, whether or not it is there.
    fn names(folder: &Path, variant: &'static Variant) -> Vec<Name> {
        let materials = Material::up_to(variant, MOST_PIECES);
        let outcomes = |material| Name::new(variant, material, Measure::Outcome);
        let is_outdone = |material: Material| {
            let exact = outcomes(material).with_king_runs(true);
            exact.has_king_runs && exact.path(folder).exists()
        };
        // A table that leaves out the limit on king moves is still needed if a larger one is solved from it.
        let largest_inexact = (materials.iter().copied())
            .filter(|&it| it.can_be_limited(variant) && !is_outdone(it))
            .rfind(|&it| outcomes(it).path(folder).exists())
            .map_or(0, Material::pieces);
        let mut names = Vec::new();
        for measure in Measure::ALL {
            for &material in &materials {
                let name = Name::new(variant, material, measure);
                let is_input = material.pieces() <= largest_inexact && measure != Measure::End;
                names.extend((is_input || !is_outdone(material)).then_some(name));
                names.push(name.with_king_runs(true));
            }
        }
        names.dedup();
        names
    }

    fn inputs(variant: &Variant, material: Material) -> Vec<Material> {
        [
            Unpacked::successors(variant, material),
            material.with_either_mover(),
        ]
        .concat()
    }

    /// How much work one of [`Inspection::ready`] is.
    pub fn entries(&self, name: Name, sample: u64) -> u64 {
        sample.min(name.layout(&self.ranks).entries() as u64)
    }

    /// Checks about `sample` entries of one of [`Inspection::ready`].
    pub fn verify(&mut self, name: Name, sample: u64) -> Result<Census, BadFile> {
        let Name {
            material, measure, ..
        } = name;
        self.known.take_if(|known| !known.suits(name));
        if measure == Measure::Outcome {
            return self.outcomes.verify(material, sample);
        }
        let known = (self.known).get_or_insert_with(|| Unpacked::beside(self.folder, name));
        known.load(&Self::inputs(known.variant, material))?;
        let files = [
            known.open(material, Measure::Outcome)?,
            known.open(material, measure)?,
        ];
        Ok(dispatch(
            known.variant,
            Survey(known, material, &files, sample),
        ))
    }
}

/// With the files of the outcomes and of the distances, and the size of the sample.
struct Survey<'a>(&'a Unpacked<'a>, Material, &'a [TableFile; 2], u64);

impl Job for Survey<'_> {
    type Output = Census;

    fn run<R: Rules>(self, rules: R) -> Census {
        let Self(known, material, [outcomes, _], sample) = self;
        let army = |color, force, runs| {
            Army::<R::Bits>::new(known.variant, &known.ranks, color, force, runs)
        };
        let own = army(Color::White, material.mover, outcomes.layout.own_runs);
        let enemy = army(Color::Black, material.other, outcomes.layout.enemy_runs);
        let stretch = (outcomes.layout.entries() as u64).div_ceil(sample) as usize;
        let own_placements = own.men.len() * own.kings.len();
        let survey = |number: usize| {
            let place = number % enemy.kings.len();
            let (men, kings) = (enemy.men[number / enemy.kings.len()], enemy.kings[place]);
            let (mut census, mut stack) = (Census::default(), MoveStack::with_capacity(256));
            let first = Xoshiro256PlusPlus::seed_from_u64(number as u64).random_range(0..stretch);
            for own_number in (first..own_placements).step_by(stretch) {
                let own_place = own_number % own.kings.len();
                let own_kings = own.kings[own_place];
                let (white, black) = (
                    own.men[own_number / own.kings.len()] | own_kings,
                    men | kings,
                );
                if (white | black).count() == material.pieces() {
                    let mut position = Position::new(white, black, own_kings | kings, Color::White);
                    position.king_runs[Color::White as usize] = own.runs[own_place];
                    position.king_runs[Color::Black as usize] = enemy.runs[place];
                    rules.run(
                        #[inline(always)]
                        || self.examine(rules, &position, &mut stack, &mut census),
                    );
                }
            }
            census
        };
        let surveys = (0..enemy.men.len() * enemy.kings.len())
            .into_par_iter()
            .map(survey);
        Census {
            is_sample: stretch > 1,
            ..surveys.reduce(Census::default, Census::merged)
        }
    }
}

impl Survey<'_> {
    #[inline(always)]
    fn examine<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
        census: &mut Census,
    ) {
        let Self(known, _, [outcomes, distances], _) = *self;
        let list = generate(rules, position, stack);
        let is_stored = list.is_empty() || !stack.get(list.start).is_capture();
        let due = if list.is_empty() {
            Value::stuck(rules.variant())
        } else {
            known.best_of(rules, position, list.start, stack)
        };
        // A placement counts once, however many runs its kings may be on.
        let is_counted = position.king_runs.iter().all(|run| run.moves == 0);
        census.positions[due.outcome() as usize] += u64::from(is_counted);
        let longest = census.longest_win.map(|(plies, _)| plies);
        if is_counted && due.outcome() == Wdl::Win && Some(due.plies()) > longest {
            census.longest_win = Some((due.plies(), position.resized()));
        }
        if !is_stored {
            return;
        }
        let (index, is_draw) = (
            known.ranks.index(&outcomes.layout, position),
            due == Value::DRAW,
        );
        let is_right = known.stored(position) == due
            && (is_draw || due.plies() <= distances.longest)
            && (is_draw || known.measure == Measure::End || due.plies() <= outcomes.longest)
            && (index % SPOT_CHECK != 0
                || outcomes.get(index) == Some(due.outcome() as u16)
                    && (is_draw || distances.get(index) == Some(due.plies())));
        if !is_right {
            census.wrong += 1;
            census.first_wrong.get_or_insert(position.resized());
        }
    }
}
