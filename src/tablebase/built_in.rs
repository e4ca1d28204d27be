//! The tables that are part of the program. `docs/tables.md` says what they leave out in order to be small.
//!
//! A variant's archive is a row of table files. Before each stand its material's slot (16 bits), its measure
//! (8 bits) and its length (32 bits). Files of distances are zlib streams. Those of outcomes, which searches
//! read, are used where they lie.

use std::path::Path;
use std::sync::OnceLock;

use miniz_oxide::inflate::decompress_to_vec_zlib;

use super::file::{Bytes, TableFile};
use super::format::Name;
use super::index::{Layout, Ranks};
use super::material::Material;
use super::value::Measure;
use crate::rules::{Bits, Position, Variant};
use crate::sys::data::{Data, of_other_crate};

/// Every ending of up to so many pieces is built in.
pub const BUILT_IN_PIECES: u32 = 4;

/// A built-in table of outcomes adds this to a win or loss that takes longer than the table's `longest`.
pub(super) const LONG: u16 = 3;

pub(super) struct Archive {
    /// The one that the tables were built for, which may have another starting position.
    variant: &'static Variant,
    /// Listed when the first is needed, since the npm package may never fetch the archive.
    files: OnceLock<Vec<Tagged>>,
}

type Tagged = ([u8; 3], &'static [u8]);

/// The archive that serves a variant, and the name of the variant that it was built for.
fn archive(variant: &Variant) -> Option<(&'static str, &'static Data)> {
    let (names, contents) = (damka_tables_diagonal::ARCHIVES.iter())
        .chain(&damka_tables_orthogonal::ARCHIVES)
        .find(|(names, _)| names.contains(&variant.name))?;
    Some((names[0], of_other_crate(contents)))
}

pub fn data(variant: &Variant) -> Option<&'static Data> {
    archive(variant).map(|(_, data)| data)
}

/// What tells the files of an archive apart.
pub(super) fn tag(material: Material, measure: Measure) -> [u8; 3] {
    let [low, high] = (material.slot() as u16).to_le_bytes();
    [low, high, measure as u8]
}

/// Where a built-in table keeps a position. On a board of all squares, it shares the entry with its mirror image.
#[inline(always)]
pub(super) fn index<B: Bits>(
    variant: &Variant,
    ranks: &Ranks,
    layout: &Layout,
    position: &Position<B>,
) -> usize {
    let own_index = ranks.index(layout, position);
    match position.mirrored(&variant.board) {
        Some(image) => own_index.min(ranks.index(layout, &image)),
        None => own_index,
    }
}

/// With a king and a man each, one table serves either side to move. Its outcomes are left out where the
/// mover's man lags behind the other, since every king's move leads to a stored one.
#[inline(always)]
pub(super) fn is_derived<B: Bits>(
    variant: &Variant,
    ranks: &Ranks,
    position: &Position<B>,
) -> bool {
    let row = |color, pieces: B| {
        ranks.rank(color, pieces & !position.kings) / usize::from(variant.board.squares_per_row())
    };
    Material::of(position).counts() == [1; 4]
        && row(position.turn, position.own) < row(position.turn.opponent(), position.enemy)
}

impl Archive {
    pub fn of(variant: &'static Variant) -> Self {
        let built_for = archive(variant).and_then(|(name, _)| Variant::named(name).ok());
        Self {
            variant: built_for.unwrap_or(variant),
            files: OnceLock::new(),
        }
    }

    fn list(&self) -> Vec<Tagged> {
        // A new variant has none until it is packed.
        let mut rest = data(self.variant).map_or(&[][..], |data| data);
        let next_file = || {
            let (tag, after_tag) = rest.split_first_chunk()?;
            let (length, after_length) = after_tag.split_first_chunk()?;
            let file;
            (file, rest) = after_length.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some((*tag, file))
        };
        std::iter::from_fn(next_file).collect()
    }

    fn bytes(&self, material: Material, measure: Measure) -> Option<&'static [u8]> {
        let wanted = tag(material, measure);
        let files = self.files.get_or_init(|| self.list());
        let found = files.iter().find(|(tag, _)| *tag == wanted);
        found.map(|&(_, bytes)| bytes)
    }

    pub fn has(&self, material: Material, measure: Measure) -> bool {
        self.bytes(material, measure).is_some()
    }

    pub fn open(&self, material: Material, measure: Measure, ranks: &Ranks) -> Option<TableFile> {
        let name = Name::new(self.variant, material, measure);
        let bytes: Bytes = match (self.bytes(material, measure)?, measure) {
            (file, Measure::Outcome) => Box::new(file),
            (stream, _) => Box::new(decompress_to_vec_zlib(stream).ok()?),
        };
        let layout = ranks
            .layout(material)
            .with_king_runs(self.variant, material);
        TableFile::read(&name.path(Path::new("built-in")), bytes, &name, layout).ok()
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::{IndexedRandom, SliceRandom};
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus as Random;

    use super::*;
    use crate::game::Position;
    use crate::rules::{Bits, DrawCounts, KingRun, VARIANTS, legal_moves};
    use crate::tablebase::value::Value;
    use crate::tablebase::{Tablebases, Wdl};
    use damka_protocol::Color;

    fn random_position(variant: &Variant, material: Material, random: &mut Random) -> Position {
        let turn = *[Color::White, Color::Black].choose(random).unwrap();
        let mut free: Vec<_> = variant.board.squares.squares().collect();
        free.shuffle(random);
        let mut position = Position::new(0, 0, 0, turn);
        for (color, force) in [(turn, material.mover), (turn.opponent(), material.other)] {
            let mut pieces = 0;
            for number in 0..force.pieces() {
                let is_king = number < force.kings;
                let crowning = variant.board.crowning_row(color);
                let fits = free.iter().position(|&it| is_king || !crowning.has(it));
                let square = free.remove(fits.unwrap());
                pieces |= u128::of(square);
                position.kings |= u128::of(square) & u128::all_if(is_king);
                if let Some(limit) = variant.king_run_limit.filter(|_| is_king && force.men > 0)
                    && let moves @ 1.. = random.random_range(0..=limit)
                {
                    position.king_runs[color as usize] = KingRun { square, moves };
                }
            }
            if color == turn {
                position.own = pieces;
            } else {
                position.enemy = pieces;
            }
        }
        position
    }

    /// Distances must fall with each ply, so values that all follow from their moves are right.
    #[test]
    fn every_material_is_known_and_its_values_follow_from_the_moves() {
        let mut random = Random::seed_from_u64(1);
        for variant in &VARIANTS {
            let tablebase = Tablebases::built_in().of(variant);
            let value = |position: &Position, measure| {
                let found = tablebase.probe(position, DrawCounts::new(variant, position));
                let found = found.unwrap_or_else(|| panic!("{} {position:?}", variant.name));
                let plies = match measure {
                    _ if found.outcome == Wdl::Draw => Some(0),
                    Measure::End => found.end,
                    _ => found.restart,
                };
                Value::new(found.outcome, plies.unwrap())
            };
            for material in Material::up_to(variant, BUILT_IN_PIECES) {
                let measures = [Measure::Restart, Measure::End];
                let measures = &measures[..1 + usize::from(material.pieces() < BUILT_IN_PIECES)];
                for &measure in measures.iter().cycle().take(30) {
                    let position = random_position(variant, material, &mut random);
                    let of_move = |played| {
                        let after = position.play(variant, played);
                        measure.of_move(variant, &position, played, &after, value(&after, measure))
                    };
                    let best = legal_moves(variant, &position)
                        .into_iter()
                        .map(of_move)
                        .max();
                    assert_eq!(
                        value(&position, measure),
                        best.unwrap_or(Value::stuck(variant)),
                        "{} {measure:?} {position:?}",
                        variant.name
                    );
                }
            }
        }
    }
}
