//! The layout of a table's file, and the encoding of one. `docs/tables.md` describes it.

use std::path::{Path, PathBuf};

use super::index::{Layout, Ranks};
use super::material::Material;
use super::value::Measure;
use crate::rules::{Removal, Variant};

pub const MAGIC: &[u8; 8] = b"DAMKATAB";
/// A table that is one file has the first version, a slice the second, and one that knows the limit on king moves the third.
pub const VERSIONS: [u32; 3] = [1, 2, 3];

pub const MOST_SYMBOLS: usize = 1 << 12;
pub const BLOCK_SYMBOLS: usize = 32;
/// Twelve bits a symbol.
pub const BLOCK_BYTES: usize = BLOCK_SYMBOLS * 3 / 2;
/// The blocks under one checksum.
pub const PAGE_BLOCKS: usize = 256;
/// About so many blocks lie between two entries of the guide.
const GUIDE_BLOCKS: usize = 4;

const PAIR: u32 = 1 << 31;
const LENGTH_BITS: u32 = 21;

/// Which table is meant.
#[derive(Clone, Copy, PartialEq)]
pub struct Name {
    pub variant: &'static Variant,
    pub material: Material,
    pub measure: Measure,
    /// Which part of it, unless it is one file.
    pub slice: Option<usize>,
    /// It knows the limit on king moves. Then it is one file.
    pub has_king_runs: bool,
}

impl Name {
    pub fn new(variant: &'static Variant, material: Material, measure: Measure) -> Self {
        Self {
            variant,
            material,
            measure,
            slice: None,
            has_king_runs: false,
        }
    }

    /// Where the limit on king moves cannot bind, one table serves either way.
    pub fn with_king_runs(self, are_wanted: bool) -> Self {
        Self {
            has_king_runs: are_wanted && self.material.can_be_limited(self.variant),
            ..self
        }
    }

    /// The table of another material or measure that goes with this one.
    #[cfg(feature = "cli")]
    pub fn beside(self, material: Material, measure: Measure) -> Self {
        Self::new(self.variant, material, measure).with_king_runs(self.has_king_runs)
    }

    pub fn layout(&self, ranks: &Ranks) -> Layout {
        match ranks.layout(self.material) {
            layout if self.has_king_runs => layout.with_king_runs(self.variant, self.material),
            layout => layout,
        }
    }

    pub fn sliced(self, slice: usize) -> Self {
        Self {
            slice: Some(slice),
            ..self
        }
    }

    /// The file's name without its extension.
    pub fn stem(&self) -> String {
        match self.slice {
            Some(slice) => format!("{}.{slice}", self.material),
            None if self.has_king_runs => format!("{}.runs", self.material),
            None => self.material.to_string(),
        }
    }

    pub fn path(&self, folder: &Path) -> PathBuf {
        let file = format!("{}.{}", self.stem(), self.measure.extension());
        folder.join(self.variant.name).join(file)
    }

    /// What follows the magic word in the file: the version, the name as text, a fingerprint of the rules, and the slice.
    pub fn label(&self) -> Vec<u8> {
        let (variant, extension) = (self.variant.name, self.measure.extension());
        let version = match self.slice {
            Some(_) => VERSIONS[1],
            None if self.has_king_runs => VERSIONS[2],
            None => VERSIONS[0],
        };
        let mut label = version.to_le_bytes().to_vec();
        label.extend(format!("{variant} {}.{extension}", self.material).bytes());
        label.resize(36, 0);
        label.extend(fingerprint(self.variant).to_le_bytes());
        label.extend(
            self.slice
                .iter()
                .flat_map(|&slice| (slice as u32).to_le_bytes()),
        );
        label
    }
}

/// Of the rules that values depend on, so that a table is refused once one of them has been changed.
/// It stores the order of the enums' variants, and of an ending only the limit.
fn fingerprint(variant: &Variant) -> u32 {
    let mut rules = vec![
        variant.board.size,
        variant.board.dark_only.into(),
        variant.goal as u8,
        variant.capture_lines as u8,
        variant.men_capture_backwards.into(),
        variant.men_capture_kings.into(),
        variant.kings_fly.into(),
        variant.landing as u8,
        variant.precedence as u8,
        variant.crowns_in_passing.into(),
        match variant.removal {
            Removal::AtEnd => 0,
            Removal::AtOnce { may_reverse } => 1 + u8::from(may_reverse),
        },
    ];
    let draws = &variant.draws;
    let endings = draws.endings.iter().map(|ending| ending.plies);
    let limits = endings.chain([draws.quiet_plies]);
    rules.extend((limits.chain(draws.long_diagonal_plies)).flat_map(u16::to_le_bytes));
    crc32fast::hash(&rules)
}

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    Run {
        number: u16,
        length: u32,
    },
    /// Of earlier symbols.
    Pair(u16, u16),
}

pub struct Compressed {
    pub dictionary: Vec<Symbol>,
    /// How many entries each symbol stands for.
    pub lengths: Vec<u32>,
    pub text: Vec<u16>,
}

impl Symbol {
    fn to_word(self) -> u32 {
        match self {
            Self::Run { number, length } => u32::from(number) << LENGTH_BITS | length,
            Self::Pair(left, right) => PAIR | u32::from(left) << 12 | u32::from(right),
        }
    }

    #[inline(always)]
    pub fn from_word(word: u32) -> Self {
        if word >= PAIR {
            Self::Pair((word >> 12 & 0xfff) as u16, (word & 0xfff) as u16)
        } else {
            Self::Run {
                number: (word >> LENGTH_BITS) as u16,
                length: word & ((1 << LENGTH_BITS) - 1),
            }
        }
    }
}

#[inline(always)]
pub fn unpack_two(&[low, middle, high]: &[u8; 3]) -> [usize; 2] {
    let both = u32::from_le_bytes([low, middle, high, 0]) as usize;
    [both & 0xfff, both >> 12]
}

/// The whole file. `longest` is the greatest distance in the table, for outcomes that to a restart.
pub fn encode(name: &Name, longest: u16, compressed: &Compressed) -> Vec<u8> {
    let mut blocks = Vec::new();
    let mut starts = Vec::new();
    let mut entries = 0;
    for block in compressed.text.chunks(BLOCK_SYMBOLS) {
        starts.push(entries);
        let length = |&symbol: &u16| compressed.lengths[usize::from(symbol)];
        entries += block.iter().map(length).sum::<u32>();
        for place in (0..BLOCK_SYMBOLS).step_by(2) {
            let symbol = |place: usize| u32::from(block.get(place).copied().unwrap_or(0));
            blocks.extend(&(symbol(place) | symbol(place + 1) << 12).to_le_bytes()[..3]);
        }
    }
    let guide_shift = (GUIDE_BLOCKS * entries as usize / starts.len()).ilog2();
    let guide = (0..guide_length(entries as usize, guide_shift)).map(|span| {
        starts.partition_point(|&start| start as usize <= span << guide_shift) as u32 - 1
    });

    let mut file = [&MAGIC[..], &name.label()].concat();
    let (symbols, block_count) = (compressed.dictionary.len() as u32, starts.len() as u32);
    let words = [entries, longest.into(), symbols, block_count, guide_shift]
        .into_iter()
        .chain(compressed.dictionary.iter().map(|symbol| symbol.to_word()))
        .chain(guide)
        .chain(starts.iter().copied())
        .chain((blocks.chunks(PAGE_BLOCKS * BLOCK_BYTES)).map(crc32fast::hash));
    file.extend(words.flat_map(u32::to_le_bytes));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file.extend(blocks);
    file
}

/// It has an entry at either end of every span.
pub fn guide_length(entries: usize, shift: u32) -> usize {
    (entries >> shift) + 2
}
