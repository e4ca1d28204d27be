//! Which tables a folder lacks.

use std::path::{Path, PathBuf};

use super::build::BuildError;
use crate::rules::Variant;
use crate::tablebase::file::{BadFile, Flaw, TableFile};
use crate::tablebase::format::Name;
use crate::tablebase::index::Ranks;
use crate::tablebase::material::Material;
use crate::tablebase::slices::Slicing;
use crate::tablebase::value::Measure;

/// What is wanted.
pub struct Order {
    /// All that they can turn into is built too.
    pub materials: Vec<Material>,
    /// The most pieces for which there are plies to the next restart of the counts. Larger tables have outcomes alone.
    pub counts: u32,
    /// The most pieces for which there are plies to the end as well.
    pub distances: u32,
    /// The most pieces for which the tables know the limit on king moves, if the variant has one.
    pub king_runs: u32,
    /// The bytes that the machine has.
    pub memory: u64,
}

/// What is left to build.
pub struct Plan<'a> {
    pub(super) folder: &'a Path,
    pub(super) variant: &'static Variant,
    pub(super) ranks: Ranks,
    /// Each stands for the files of both sides to move. One of `Measure::Restart` also writes the outcomes.
    pub(super) steps: Vec<Name>,
    pub(super) memory: u64,
    /// Files that are there but will be replaced.
    pub bad_files: Vec<BadFile>,
    /// Those of them that slices replace.
    pub(super) outdated: Vec<PathBuf>,
}

impl Order {
    /// The tables of outcomes that it takes, each after those that it depends on, for one side to move.
    fn tables(&self, variant: &'static Variant) -> Vec<Name> {
        let mut large = Material::descendants(variant, &self.materials);
        let exact: Vec<_> = (large.extract_if(.., |it| it.pieces() <= self.king_runs)).collect();
        // A table that leaves out the limit on king moves is solved from others that do.
        let plain = Material::descendants(variant, &large);
        let mut names = Vec::new();
        for material in Material::descendants(variant, &self.materials) {
            let name = Name::new(variant, material, Measure::Outcome);
            names.extend(plain.contains(&material).then_some(name));
            names.extend(exact.contains(&material).then(|| name.with_king_runs(true)));
        }
        names.dedup();
        names.retain(|name| name.material.mover >= name.material.other);
        names
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        folder: &'a Path,
        variant: &'static Variant,
        order: &Order,
    ) -> Result<Self, BuildError> {
        let mut plan = Self {
            folder,
            variant,
            ranks: Ranks::new(variant),
            steps: Vec::new(),
            memory: order.memory,
            bad_files: Vec::new(),
            outdated: Vec::new(),
        };
        let king_runs = variant.king_run_limit.map_or(0, |_| order.king_runs);
        let most_whole = order.counts.max(order.distances).max(king_runs);
        // Where men step sideways, play cycles among slices.
        let is_sliced = |name: Name| name.material.pieces() > most_whole && variant.board.dark_only;
        let tables = order.tables(variant);
        if let Some(name) = tables.iter().find(|&&it| !plan.can_hold(it, is_sliced(it))) {
            return Err(BuildError::TooLarge(name.material));
        }
        for outcomes in tables {
            if is_sliced(outcomes) {
                plan.add_slices(outcomes);
                continue;
            }
            let material = outcomes.material;
            let [restarts, ends] =
                [Measure::Restart, Measure::End].map(|it| outcomes.beside(material, it));
            if plan.lacks(outcomes) | plan.lacks(restarts) {
                plan.steps.push(restarts);
            }
            // No distance to the end can be claimed from a table that leaves out a limit which can bind.
            let is_exact = ends == ends.with_king_runs(true);
            if material.pieces() <= order.distances && is_exact && plan.lacks(ends) {
                plan.steps.push(ends);
            }
        }
        (plan.steps).sort_by_key(|step| {
            (
                step.material.pieces(),
                step.measure as u8,
                step.has_king_runs,
            )
        });
        Ok(plan)
    }

    /// A file has at most 2^32 entries.
    fn can_hold(&self, name: Name, is_sliced: bool) -> bool {
        let entries = match is_sliced {
            true => self.slicing(name.material).row_entries(),
            false => name.layout(&self.ranks).entries(),
        };
        u32::try_from(entries).is_ok() && (!is_sliced || self.slices_fit(name.material))
    }

    fn add_slices(&mut self, outcomes: Name) {
        let earlier = self.bad_files.len();
        if !self.lacks(outcomes) {
            return;
        }
        (self.outdated).extend(self.bad_files[earlier..].iter().map(|bad| bad.path.clone()));
        for slice in (0..self.slicing(outcomes.material).count()).rev() {
            if self.lacks(outcomes.sliced(slice)) {
                self.steps.push(outcomes.sliced(slice));
            }
        }
    }

    pub(super) fn slicing(&self, material: Material) -> Slicing {
        Slicing::of(material, self.ranks.layout(material))
    }

    /// Whether the file of either side to move is missing or bad.
    fn lacks(&mut self, name: Name) -> bool {
        let mut lacks = false;
        for material in name.material.with_either_mover() {
            let name = Name { material, ..name };
            let file = TableFile::open(self.folder, &name, name.layout(&self.ranks));
            if let Err(bad) = file.and_then(TableFile::checked) {
                lacks = true;
                if !matches!(bad.flaw, Flaw::Missing) {
                    self.bad_files.push(bad);
                }
            }
        }
        lacks
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}
