//! The tables of one variant: a folder's file where there is a good one, and else the built-in table.
//! Each is opened when it is first needed.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::built_in::{self, Archive, BUILT_IN_PIECES};
use super::file::{BadFile, Flaw, TableFile};
use super::format::Name;
use super::index::Ranks;
use super::material::Material;
use super::slices::{Slices, Slicing};
use super::value::Measure;
use crate::rules::{Bits, Position, Variant};

/// All that is known of one variant's endings.
pub struct Tablebase {
    pub variant: &'static Variant,
    /// The largest number of pieces that any table has.
    pub pieces: u32,
    /// The largest number of pieces among the folder's files; 0 if there are none.
    pub pieces_in_folder: u32,
    pub(super) ranks: Ranks,
    folder: PathBuf,
    archive: Archive,
    complain: fn(&BadFile),
    /// By material, then by measure.
    slots: Vec<[Slot; 3]>,
}

#[derive(Default)]
struct Slot {
    contents: OnceLock<Contents>,
    /// A block has failed its checksum.
    is_withdrawn: AtomicBool,
}

pub(super) enum Contents {
    Whole(Box<TableFile>),
    /// The same, knowing the limit on king moves.
    WithKingRuns(Box<TableFile>),
    /// Outcomes alone.
    Sliced(Box<Slices>),
    /// It lacks what follows from the moves: the distances of wins, and some outcomes.
    BuiltIn(Box<TableFile>),
    /// Outcomes that follow from the moves, since those with the other side to move are stored.
    Derived,
    Unknown,
}

impl Tablebase {
    pub(super) fn new(
        variant: &'static Variant,
        folder: PathBuf,
        pieces_in_folder: u32,
        complain: fn(&BadFile),
    ) -> Self {
        Self {
            variant,
            pieces: pieces_in_folder.max(BUILT_IN_PIECES),
            pieces_in_folder,
            ranks: Ranks::new(variant),
            folder,
            archive: Archive::of(variant),
            complain,
            slots: (0..Material::SLOTS).map(|_| Default::default()).collect(),
        }
    }

    /// Whether every table that play needs is there, for up to so many pieces.
    pub fn is_complete(&self, pieces: u32) -> bool {
        (Material::up_to(self.variant, pieces).into_iter())
            .all(|material| material.pieces() <= BUILT_IN_PIECES || self.has_files_of(material))
    }

    /// Whether the folder has every file that play needs of this table.
    pub fn has_files_of(&self, material: Material) -> bool {
        let has_whole = |has_king_runs| {
            [Measure::Outcome, Measure::Restart]
                .into_iter()
                .all(|measure| {
                    let name = self.name(material, measure).with_king_runs(has_king_runs);
                    name.path(&self.folder).exists()
                })
        };
        let slicing = Slicing::of(material, self.ranks.layout(material));
        let has_slice = |slice| {
            self.name(material, Measure::Outcome)
                .sliced(slice)
                .path(&self.folder)
                .exists()
        };
        has_whole(false) || has_whole(true) || (0..slicing.count()).all(has_slice)
    }

    /// Whether the tables in use for a material that the limit on king moves can bind know that limit.
    #[inline(always)]
    pub(super) fn knows_king_runs(&self, material: Material) -> bool {
        material.pieces() <= BUILT_IN_PIECES
            || material.pieces() <= self.pieces
                && matches!(
                    self.contents(material, Measure::Outcome),
                    Contents::WithKingRuns(_)
                )
    }

    /// `material` has at most [`Tablebase::pieces`].
    #[inline(always)]
    pub(super) fn contents(&self, material: Material, measure: Measure) -> &Contents {
        let slot = &self.slots[material.slot()][measure as usize];
        if slot.is_withdrawn.load(Relaxed) {
            return &Contents::Unknown;
        }
        slot.contents.get_or_init(|| self.open(material, measure))
    }

    /// The number that the table of this measure holds for the position, and the table's `longest`.
    #[inline(always)]
    pub(super) fn read<B: Bits>(
        &self,
        contents: &Contents,
        measure: Measure,
        position: &Position<B>,
    ) -> Option<(u16, u16)> {
        let (file, index) = match contents {
            Contents::Whole(file) | Contents::WithKingRuns(file) => {
                (file, self.ranks.index(&file.layout, position))
            }
            Contents::BuiltIn(file) => (
                file,
                built_in::index(self.variant, &self.ranks, &file.layout, position),
            ),
            Contents::Sliced(slices) => {
                let (slice, index) = slices.slicing.locate(self.ranks.of_sets(position));
                return Some((slices.get(slice, index, self.complain)?, u16::MAX));
            }
            Contents::Derived | Contents::Unknown => return None,
        };
        let number = file.get(index);
        if number.is_none() {
            self.withdraw(Material::of(position), measure, file);
        }
        Some((number?, file.longest))
    }

    #[cold]
    fn withdraw(&self, material: Material, measure: Measure, file: &TableFile) {
        let slot = &self.slots[material.slot()][measure as usize];
        if !slot.is_withdrawn.swap(true, Relaxed) {
            (self.complain)(&file.damaged());
        }
    }

    fn name(&self, material: Material, measure: Measure) -> Name {
        Name::new(self.variant, material, measure)
    }

    fn open_whole(&self, name: Name) -> Option<Box<TableFile>> {
        let mut file = TableFile::open(&self.folder, &name, name.layout(&self.ranks));
        // Check the whole file now. If damage showed later, it would be too late to fall back on the built-in table.
        if name.material.pieces() <= BUILT_IN_PIECES {
            file = file.and_then(TableFile::checked);
        }
        let complain = |bad: &BadFile| {
            if !matches!(bad.flaw, Flaw::Missing) {
                (self.complain)(bad);
            }
        };
        file.inspect_err(complain).ok().map(Box::new)
    }

    fn open_in_folder(&self, material: Material, measure: Measure) -> Option<Contents> {
        let (name, is_large) = (
            self.name(material, measure),
            material.pieces() > BUILT_IN_PIECES,
        );
        if material.can_be_limited(self.variant) {
            let exact = || {
                self.open_whole(name.with_king_runs(true))
                    .map(Contents::WithKingRuns)
            };
            if measure == Measure::Outcome && is_large {
                if let Some(contents) = exact() {
                    return Some(contents);
                }
            } else if self.knows_king_runs(material) {
                // Values that leave out the limit must not be mixed with those that know it.
                return exact();
            }
        }
        self.open_whole(name).map(Contents::Whole).or_else(|| {
            let slices = || Box::new(Slices::new(&self.folder, name, name.layout(&self.ranks)));
            (measure == Measure::Outcome && is_large).then(|| Contents::Sliced(slices()))
        })
    }

    #[cold]
    fn open(&self, material: Material, measure: Measure) -> Contents {
        if material.pieces() <= self.pieces_in_folder
            && let Some(contents) = self.open_in_folder(material, measure)
        {
            return contents;
        }
        match (self.archive.open(material, measure, &self.ranks), measure) {
            (Some(file), _) => Contents::BuiltIn(Box::new(file)),
            (None, Measure::Outcome) if self.archive.has(material.passed(), measure) => {
                Contents::Derived
            }
            (None, _) => Contents::Unknown,
        }
    }
}
