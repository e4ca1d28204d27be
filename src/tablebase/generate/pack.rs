//! Making a variant's archive of built-in tables from whole ones.

use std::path::Path;

use damka_protocol::Color;
use miniz_oxide::deflate::compress_to_vec_zlib;

use super::build::BuildError;
use super::compress::compress;
use super::plan::{Order, Plan};
use super::unpacked::Unpacked;
use crate::game::Position;
use crate::rules::{Bits, Capturers, DrawCounts, Variant};
use crate::tablebase::built_in::{self, BUILT_IN_PIECES, LONG, is_derived, tag};
use crate::tablebase::format::{Name, encode};
use crate::tablebase::material::Material;
use crate::tablebase::value::{Measure, Value, Wdl};

/// A probe that derives an outcome adds plies to `longest`. With this many to spare it seldom needs a distance.
const SPARE_PLIES: u16 = 2;

/// Builds the whole tables in `folder` first, unless they are there.
pub fn pack(folder: &Path, variant: &'static Variant) -> Result<Vec<u8>, BuildError> {
    let stored = |material, measure| {
        let name = Name::new(variant, material, measure).with_king_runs(true);
        Stored::load(Unpacked::beside(folder, name), material)
    };
    let distances = BUILT_IN_PIECES - 1;
    let order = Order {
        materials: Material::up_to(variant, BUILT_IN_PIECES),
        counts: BUILT_IN_PIECES,
        distances,
        king_runs: BUILT_IN_PIECES,
        memory: u64::MAX,
    };
    Plan::new(folder, variant, &order)?.build(&mut |_, _| ())?;

    let mut archive = Vec::new();
    let mut add = |material, measure, file: Vec<u8>| {
        archive.extend(tag(material, measure));
        archive.extend((file.len() as u32).to_le_bytes());
        archive.extend(file);
    };
    for pair in Material::up_to(variant, BUILT_IN_PIECES) {
        if pair.mover < pair.other {
            continue;
        }
        let mut outcomes = Vec::new();
        for material in pair.with_either_mover() {
            let table = stored(material, Measure::Restart)?;
            add(material, Measure::Restart, table.losses());
            outcomes.push((material, table.outcomes()));
            if material.pieces() <= distances {
                let table = stored(material, Measure::End)?;
                add(material, Measure::End, table.losses());
            }
        }
        if pair.pieces() == BUILT_IN_PIECES {
            outcomes.sort_by_key(|(_, file)| file.len());
            outcomes.truncate(1);
        }
        for (material, file) in outcomes {
            add(material, Measure::Outcome, file);
        }
    }
    Ok(archive)
}

/// One table, with nothing for the entries that no probe reads: holes, mirror images, and positions with a capture due.
struct Stored {
    name: Name,
    values: Vec<Option<Value>>,
    /// The first entries of the positions whose outcomes are left out, and how many each has.
    derived: (Vec<usize>, usize),
    /// The plies that the counts allow when the material has just arisen.
    fresh_plies: u16,
}

impl Stored {
    fn load(mut files: Unpacked, material: Material) -> Result<Self, BuildError> {
        files.load(&[material])?;
        let (variant, ranks, layout) = (files.variant, &files.ranks, files.layout(material));
        let army = |color, men, kings| -> Vec<(u128, u128)> {
            let kings = ranks.kings(color, kings);
            let with_kings = |men| kings.iter().map(move |&kings| (men, kings));
            ranks
                .men(color, men)
                .into_iter()
                .flat_map(with_kings)
                .collect()
        };
        let whites = army(Color::White, material.mover.men, material.mover.kings);
        let mut derived = Vec::new();
        let (mut values, mut fresh_plies) = (vec![None; layout.entries()], None);
        for (black_men, black_kings) in army(Color::Black, material.other.men, material.other.kings)
        {
            for &(white_men, white_kings) in &whites {
                let (white, black) = (white_men | white_kings, black_men | black_kings);
                let position = Position::new(white, black, white_kings | black_kings, Color::White);
                if (white | black).count() == material.pieces()
                    && !Capturers::find(variant, &position).any()
                {
                    fresh_plies.get_or_insert_with(|| {
                        DrawCounts::new(variant, &position).plies_left(variant)
                    });
                    let first = built_in::index(variant, ranks, &layout, &position);
                    if is_derived(variant, ranks, &position) {
                        derived.push(first);
                    }
                    let solved = &files.values(material)[first..][..layout.runs()];
                    for (value, &solved) in values[first..].iter_mut().zip(solved) {
                        *value = Some(solved);
                    }
                }
            }
        }
        Ok(Self {
            name: Name::new(variant, material, files.measure),
            values,
            derived: (derived, layout.runs()),
            fresh_plies: fresh_plies.unwrap_or(0),
        })
    }

    fn longest(&self, counts: impl Fn(&Value) -> bool) -> u16 {
        let counted = self.values.iter().flatten().copied().filter(counts);
        counted.map(Value::plies).max().unwrap_or(0)
    }

    /// The file of outcomes, in which wins and losses that a count may spoil are marked.
    fn outcomes(mut self) -> Vec<u8> {
        for &first in &self.derived.0 {
            self.values[first..][..self.derived.1].fill(None);
        }
        let safe = self.fresh_plies.saturating_sub(SPARE_PLIES);
        let longest = self.longest(|&value| value != Value::DRAW && value.plies() <= safe);
        let number = |value: &Option<Value>| {
            let is_long = (*value)? != Value::DRAW && (*value)?.plies() > longest;
            Some((*value)?.outcome() as u16 + LONG * u16::from(is_long))
        };
        let name = Name {
            measure: Measure::Outcome,
            ..self.name
        };
        encode(&name, longest, &compress(&self.values, LONG + 2, number))
    }

    /// The file of distances, for lost positions only.
    fn losses(&self) -> Vec<u8> {
        let is_lost = |value: &Value| value.outcome() == Wdl::Loss;
        let longest = self.longest(is_lost);
        let number = |value: &Option<Value>| value.filter(is_lost).map(Value::plies);
        let compressed = compress(&self.values, longest, number);
        compress_to_vec_zlib(&encode(&self.name, longest, &compressed), 10)
    }
}
