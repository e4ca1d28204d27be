//! Solving one slice of a material, with either side to move, and putting its outcomes into the order of the files.
//!
//! The groups whose men have advanced equally far form a wave. Waves are solved from the most advanced back, and the
//! groups of one on all cores.

use std::ops::Range;
use std::path::Path;

use damka_protocol::Color;
use rayon::prelude::*;

use super::captures::Captures;
use super::frame::{COLORS, KINDS, Shape, Word, kind, man};
use super::group::{Cell, Context, Workspace, paths};
use super::store::Store;
use crate::rules::{Bits, Variant};
use crate::sys::cpu::{Cpu, Modern, Portable};
use crate::tablebase::file::BadFile;
use crate::tablebase::format::Compressed;
use crate::tablebase::generate::compress::compress;
use crate::tablebase::index::Ranks;
use crate::tablebase::material::Material;
use crate::tablebase::slices::Slicing;
use crate::tablebase::value::Wdl;

/// About so many frames are handed to a thread at once.
const BATCH: usize = 1 << 10;
/// An entry that no probe reads.
const FREE: u8 = 3;

pub trait Solver {
    /// The slice of the tables of `material` and, if that is another, of the same with the other side to move. The
    /// folder must hold its later slices, and all that it can turn into. Up to `room` bytes of those are kept in memory.
    fn solve(
        &mut self,
        material: Material,
        slice: usize,
        room: usize,
    ) -> Result<Vec<(Material, Compressed)>, BadFile>;
}

/// Men must step forwards only.
pub fn solver<'a>(folder: &'a Path, variant: &'static Variant) -> Box<dyn Solver + 'a> {
    fn on<'a, C: Cpu>(folder: &'a Path, variant: &'static Variant, cpu: C) -> Box<dyn Solver + 'a> {
        match word_bytes(variant) {
            4 => Box::new(Waves::<u32, C>::new(folder, variant, cpu)),
            8 => Box::new(Waves::<u64, C>::new(folder, variant, cpu)),
            _ => Box::new(Waves::<u128, C>::new(folder, variant, cpu)),
        }
    }
    match Modern::detect() {
        Some(cpu) => on(folder, variant, cpu),
        None => on(folder, variant, Portable),
    }
}

fn word_bytes(variant: &Variant) -> usize {
    match &variant.board {
        board if board.square_count() == 32 => 4,
        board if board.fits_u64() => 8,
        _ => 16,
    }
}

/// The words that one row of a material has, with either side to move.
pub fn row_words(ranks: &Ranks, material: Material) -> f64 {
    let sizes = Shape::for_solving(material).sizes(ranks);
    2.0 * sizes[1..].iter().map(|&size| size as f64).product::<f64>()
}

/// The bytes that solving a slice takes, beside those kept of other tables.
pub fn memory(variant: &Variant, ranks: &Ranks, material: Material) -> f64 {
    let (shape, slicing) = (
        Shape::for_solving(material),
        Slicing::of(material, ranks.layout(material)),
    );
    let rows = slicing.rows(0).len() as f64;
    let groups = rows * shape.sizes(ranks)[1] as f64;
    let cells = rows * row_words(ranks, material) * size_of::<Cell<u8>>() as f64;
    let completions = |piece: damka_protocol::Piece| {
        let rest = shape.counts[kind(piece)].saturating_sub(u32::from(piece != shape.rover));
        ranks.placements(piece.king, rest) as f64 * 32.0 * word_bytes(variant).max(8) as f64
    };
    // An entry takes a byte, and its runs a little more while they are compressed.
    cells * word_bytes(variant) as f64
        + 40.0 * groups
        + 1.25 * slicing.entries(0) as f64
        + KINDS.map(completions).iter().sum::<f64>()
}

struct Waves<'a, W: Word, C> {
    store: Store<'a, W, C>,
    paths: Vec<W>,
    /// The last one solved.
    material: Option<Material>,
    /// These two are kept from slice to slice, which saves having the system clear them.
    cells: Vec<Cell<W>>,
    entries: Vec<u8>,
}

impl<B: Bits, W: Word<Bits = B>, C: Cpu> Solver for Waves<'_, W, C> {
    fn solve(
        &mut self,
        material: Material,
        slice: usize,
        room: usize,
    ) -> Result<Vec<(Material, Compressed)>, BadFile> {
        if self.material.replace(material) != Some(material) {
            (self.cells, self.entries) = Default::default();
            (self.store).retain(|other, _| {
                other.pieces() < material.pieces() && material.can_become(other)
            });
        }
        self.store.trim(room);
        let (shape, ranks) = (Shape::for_solving(material), &self.store.placements.ranks);
        let (sizes, slicing) = (
            shape.sizes(ranks),
            Slicing::of(material, ranks.layout(material)),
        );
        let (rows, frames) = (slicing.rows(slice), sizes[2] * sizes[3]);
        let row_cells = 2 * sizes[1] * frames;
        self.cells
            .reserve_exact((slicing.rows(0).len() * row_cells).saturating_sub(self.cells.len()));
        self.cells.resize(rows.len() * row_cells, Cell::default());
        self.solve_groups(shape, rows.clone(), room);
        if let Some(bad) = self.store.failure.take() {
            return Err(bad);
        }

        // With equal forces, White's table would only repeat Black's.
        let turns = &COLORS[usize::from(material == material.passed())..];
        let mut tables = Vec::new();
        self.entries
            .reserve_exact(slicing.entries(0).saturating_sub(self.entries.len()));
        self.entries.resize(slicing.entries(slice), FREE);
        for &turn in turns {
            let (shape, store) = (Shape { turn, ..shape }, &self.store);
            (self.entries.par_chunks_mut(slicing.row_entries()))
                .zip(self.cells.par_chunks(row_cells))
                .for_each(|(entries, cells)| list_row(store, shape, cells, entries));
            let number = |&entry: &u8| (entry != FREE).then_some(entry.into());
            tables.push((shape.material(), compress(&self.entries, 2, number)));
        }
        // Earlier slices are reached by White's moves alone.
        if slice > 0 {
            let turn = Color::Black;
            for (row, cells) in rows.zip(self.cells.chunks(row_cells)) {
                let blacks = cells.chunks(frames).skip(1).step_by(2).flatten();
                self.store
                    .keep_row(Shape { turn, ..shape }, row, blacks.map(|cell| cell.values));
            }
        }
        Ok(tables)
    }
}

impl<'a, B: Bits, W: Word<Bits = B>, C: Cpu> Waves<'a, W, C> {
    fn new(folder: &'a Path, variant: &'static Variant, cpu: C) -> Self {
        Self {
            store: Store::new(folder, variant, cpu),
            paths: paths(variant),
            material: None,
            cells: Vec::new(),
            entries: Vec::new(),
        }
    }

    fn solve_groups(&mut self, shape: Shape, rows: Range<usize>, room: usize) {
        let (board, placements) = (&self.store.variant.board, &self.store.placements);
        let sizes = shape.sizes(&placements.ranks);
        let advance = |color, men: &B| -> usize {
            let in_row = |row| (men.widen() & board.rank(color, row)).count() as usize;
            (0..board.size)
                .map(|row| usize::from(row) * in_row(row))
                .sum()
        };
        let [white, black] =
            COLORS.map(|color| placements.sets(man(color), shape.counts[color as usize]));
        let black: Vec<_> = black.iter().map(|men| advance(Color::Black, men)).collect();
        let group_cells = 2 * sizes[2] * sizes[3];
        let mut groups = self.cells.chunks_mut(group_cells).enumerate();
        let mut waves: Vec<Vec<_>> = Vec::new();
        for men in &white[rows.clone()] {
            let white = advance(Color::White, men);
            for (black, group) in black.iter().zip(&mut groups) {
                waves.resize_with(waves.len().max(white + black + 1), Vec::new);
                waves[white + black].push(group);
            }
        }

        let mut solved = vec![&[][..]; rows.len() * sizes[1]];
        for mut wave in waves.into_iter().rev().filter(|wave| !wave.is_empty()) {
            let context = Context {
                store: &self.store,
                shape,
                sizes,
                paths: &self.paths,
                first_row: rows.start,
                solved: &solved,
            };
            wave.par_chunks_mut(BATCH.div_ceil(group_cells))
                .for_each(|batch| {
                    let (mut workspace, mut captures) =
                        (Workspace::new(&context), Captures::new(context.store));
                    for (group, cells) in batch {
                        workspace.solve(
                            [rows.start + *group / sizes[1], *group % sizes[1]],
                            cells,
                            &mut captures,
                        );
                    }
                });
            for (group, cells) in wave {
                solved[group] = cells;
            }
            self.store.trim(room);
        }
    }
}

/// Fills in the entries of one row of the table in which the shape's side is to move.
fn list_row<B: Bits, W: Word<Bits = B>, C: Cpu>(
    store: &Store<W, C>,
    shape: Shape,
    cells: &[Cell<W>],
    entries: &mut [u8],
) {
    let placements = &store.placements;
    let (sizes, layout) = (
        shape.sizes(&placements.ranks),
        placements.ranks.layout(shape.material()),
    );
    let (rover, mut strides) = (kind(shape.rover), [0, layout.king_placements(), 1, 1]);
    strides[2 + shape.turn.opponent() as usize] = layout.own_kings;
    let rover_stride = std::mem::take(&mut strides[rover]);
    let twins = placements.sets(shape.rover, shape.counts[rover]);
    entries.fill(FREE);
    store.cpu.run(
        #[inline(always)]
        move || {
            let groups = cells
                .chunks(sizes[2] * sizes[3])
                .skip(shape.turn as usize)
                .step_by(2);
            for (men, group) in groups.enumerate() {
                for (white_kings, cells) in group.chunks(sizes[3]).enumerate() {
                    for (black_kings, cell) in
                        cells.iter().enumerate().filter(|it| it.1.quiet.has_any())
                    {
                        let twins = twins[[0, men, white_kings, black_kings][rover]];
                        let completions = placements.completions(shape.rover, twins);
                        let start =
                            men * strides[1] + white_kings * strides[2] + black_kings * strides[3];
                        // Of the copies of a position, the one in which the rover stands lowest is enough.
                        let above = if twins.any() {
                            B::ALL << twins.lowest().0.into()
                        } else {
                            B::NONE
                        };
                        let (quiet, values) = (cell.quiet.unpack() & !above, cell.values.unpack());
                        for square in quiet.squares() {
                            let outcome = Wdl::Draw as u8 + u8::from(values.wins.has(square))
                                - u8::from(values.losses.has(square));
                            entries[start + completions[square.index()] as usize * rover_stride] =
                                outcome;
                        }
                    }
                }
            }
        },
    );
}
