//! The numbers of a network as they are trained and stored. `docs/training.md` gives the format.

use std::array::from_fn;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};

use super::chances::Curve;
use super::features::{
    HALF_PATTERNS, PATTERNS, REACHES, STAGES, WINDOWS, material_rows, pair_rows,
};
use crate::header::{BadFile, Format};
use crate::rules::{Board, Variant};

const FORMAT: Format = Format {
    key: "damka-weights",
    noun: "a file of weights",
    version: 2,
};
/// Numbers in a row: the size of the sum of features, and of the hidden layer.
pub const WIDTH: usize = 32;
/// A common weight of 1 is stored as 2 to this power, and so is one of a head.
pub const COMMON_BITS: u32 = 9;
/// The same for a rare weight. They make up most of the file, and have too few samples to deserve more precision.
pub const RARE_BITS: u32 = 7;
/// A sum of gates is cut off at 2 to this power, on either side of zero, so that it can be held as a fraction of that.
pub const LARGEST_GATE_BITS: u32 = 3;

/// The rows of a head, which turns the sum of features into a score. Each stage of the game has its own.
pub mod head {
    use super::WIDTH;

    /// For each number of the sum, its weights in the hidden layer.
    pub const HIDDEN: usize = 0;
    pub const HIDDEN_BIAS: usize = HIDDEN + WIDTH;
    /// The output's weights for the sum, on an empty board and on a full one.
    pub const DIRECT: usize = HIDDEN_BIAS + 1;
    /// The same for the hidden layer.
    pub const OUTPUT: usize = DIRECT + 2;
    pub const ROWS: usize = OUTPUT + 2;
}

/// The sections of the common rows, which many positions share.
pub mod common {
    use super::{HALF_PATTERNS, WINDOWS};

    /// The rows that `Features::each_king` numbers.
    pub const KINGS: usize = 2 * WINDOWS * HALF_PATTERNS;

    /// The rows for the two halves of a window's pattern.
    #[inline(always)]
    pub fn halves(window: usize, pattern: usize) -> [usize; 2] {
        let first = 2 * window * HALF_PATTERNS;
        [
            first + pattern % HALF_PATTERNS,
            first + HALF_PATTERNS + pattern / HALF_PATTERNS,
        ]
    }
}

/// The sections of the rare rows. The first holds what each whole pattern adds to its two halves.
pub mod rare {
    use super::{Board, PATTERNS, WINDOWS, material_rows};

    pub const MATERIAL: usize = WINDOWS * PATTERNS;

    pub fn pairs(board: &Board) -> usize {
        MATERIAL + material_rows(board)
    }
}

/// A row for each feature.
pub struct Plane {
    pub common: Vec<[i16; WIDTH]>,
    pub rare: Vec<[i8; WIDTH]>,
}

pub struct Weights {
    pub variant: &'static Variant,
    /// Hundredths of a man for one unit of the output, which is the log-odds of the expected result.
    pub scale: u16,
    pub curve: Curve,
    /// `head::ROWS` for each stage.
    pub heads: Vec<[i16; WIDTH]>,
    pub values: Plane,
    /// Their sum, plus one, multiplies that of the values on its way to the hidden layer.
    pub gates: Plane,
}

#[derive(Serialize, Deserialize)]
struct Description {
    #[serde(rename = "damka-weights", skip_serializing)]
    version: u64,
    variant: String,
    #[serde(default)]
    chances: Curve,
}

/// How many common and rare rows a board has.
pub fn row_counts(board: &Board) -> (usize, usize) {
    (
        common::KINGS + usize::from(board.square_count()) + REACHES,
        rare::pairs(board) + pair_rows(board),
    )
}

impl Weights {
    pub fn write(&self) -> Vec<u8> {
        let header = FORMAT.line(&Description {
            version: FORMAT.version,
            variant: self.variant.name.to_owned(),
            chances: self.curve,
        });
        let mut numbers = self.scale.to_le_bytes().to_vec();
        numbers.extend(self.heads.iter().flatten().flat_map(|it| it.to_le_bytes()));
        for Plane { common, rare } in [&self.values, &self.gates] {
            numbers.extend(common.iter().flatten().flat_map(|it| it.to_le_bytes()));
            numbers.extend(rare.iter().flatten().map(|&number| number as u8));
        }
        [header, compress_to_vec_zlib(&numbers, 9)].concat()
    }

    /// What version 1 lacks is filled in so that the scores stay the same: its one head serves every stage, and the
    /// gates and the rows for the reach and the pairs of kings are zero.
    pub fn read(bytes: &[u8]) -> Result<Self, BadFile> {
        let (description, packed): (Description, _) = FORMAT.split(bytes)?;
        let variant = Variant::named(&description.variant).or(Err(BadFile::Damaged))?;
        let (common, rare) = row_counts(&variant.board);
        let (stages, stored) = match description.version {
            1 => (1, [(common - REACHES, rare::pairs(&variant.board)), (0, 0)]),
            _ => (STAGES, [(common, rare); 2]),
        };
        let plane_bytes = stored.map(|(common, rare)| WIDTH * (2 * common + rare));
        let length = 2 + 2 * WIDTH * stages * head::ROWS + plane_bytes[0] + plane_bytes[1];
        let numbers = decompress_to_vec_zlib_with_limit(packed, length).ok();
        let numbers = (numbers.filter(|it| it.len() == length)).ok_or(BadFile::Damaged)?;
        let mut rest = &numbers[2..];
        let mut take = |bytes| rest.split_off(..bytes).expect("the length was checked");
        let heads = wide_rows(take(2 * WIDTH * stages * head::ROWS)).repeat(STAGES / stages);
        let [values, gates] = stored.map(|(stored_common, stored_rare)| {
            let mut plane = Plane {
                common: wide_rows(take(2 * WIDTH * stored_common)),
                rare: vec![[0; WIDTH]; rare],
            };
            plane.common.resize(common, [0; WIDTH]);
            plane.rare[..stored_rare]
                .copy_from_slice(bytemuck::cast_slice(take(WIDTH * stored_rare)));
            plane
        });
        Ok(Self {
            variant,
            scale: u16::from_le_bytes([numbers[0], numbers[1]]),
            curve: description.chances,
            heads,
            values,
            gates,
        })
    }
}

fn wide_rows(bytes: &[u8]) -> Vec<[i16; WIDTH]> {
    let row = |row: &[u8; 2 * WIDTH]| from_fn(|at| i16::from_le_bytes(row.as_chunks().0[at]));
    bytes.as_chunks().0.iter().map(row).collect()
}
