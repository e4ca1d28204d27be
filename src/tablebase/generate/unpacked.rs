//! Tables unpacked in memory, for building and verifying, which read every value many times.

use std::path::Path;

use rayon::prelude::*;

use crate::rules::{Bits, Capturers, Move, MoveStack, Position, Rules, Variant};
use crate::tablebase::file::{BadFile, TableFile};
use crate::tablebase::format::Name;
use crate::tablebase::index::{Layout, Ranks};
use crate::tablebase::material::Material;
use crate::tablebase::value::{Measure, Value, Wdl, final_value};

/// The tables of one measure that the work on some material needs.
pub struct Unpacked<'a> {
    pub variant: &'static Variant,
    pub measure: Measure,
    pub ranks: Ranks,
    /// Whether the tables know the limit on king moves.
    has_king_runs: bool,
    folder: &'a Path,
    /// By slot; no values where none are loaded.
    tables: Vec<(Layout, Vec<Value>)>,
}

impl<'a> Unpacked<'a> {
    /// Those that go with a table, and have its measure.
    pub fn beside(folder: &'a Path, name: Name) -> Self {
        Self {
            measure: name.measure,
            variant: name.variant,
            ranks: Ranks::new(name.variant),
            has_king_runs: name.has_king_runs,
            folder,
            tables: vec![Default::default(); Material::SLOTS],
        }
    }

    /// Whether it is the same as [`Unpacked::beside`] would make.
    pub fn suits(&self, name: Name) -> bool {
        (self.measure, self.has_king_runs) == (name.measure, name.has_king_runs)
    }

    fn name(&self, material: Material, measure: Measure) -> Name {
        Name::new(self.variant, material, measure).with_king_runs(self.has_king_runs)
    }

    pub fn layout(&self, material: Material) -> Layout {
        self.name(material, self.measure).layout(&self.ranks)
    }

    /// What the moves of `material` lead to, with either side to move, other than itself.
    pub fn successors(variant: &Variant, material: Material) -> Vec<Material> {
        let crowned = [material, material.passed()].map(Material::after_crowning);
        let mut all = Material::up_to(variant, material.pieces());
        all.retain(|&other| {
            let is_smaller = other.pieces() < material.pieces() && material.can_become(other);
            is_smaller || crowned.contains(&Some(other))
        });
        all
    }

    /// Afterwards it holds exactly these.
    pub fn load(&mut self, wanted: &[Material]) -> Result<(), BadFile> {
        for (slot, table) in self.tables.iter_mut().enumerate() {
            if !table.1.is_empty() && wanted.iter().all(|material| material.slot() != slot) {
                *table = Default::default();
            }
        }
        let loaded: Vec<_> = (wanted.par_iter())
            .filter(|material| self.tables[material.slot()].1.is_empty())
            .map(|&material| Ok((material.slot(), self.unpack(material)?)))
            .collect::<Result<_, _>>()?;
        for (slot, table) in loaded {
            self.tables[slot] = table;
        }
        Ok(())
    }

    pub fn open(&self, material: Material, measure: Measure) -> Result<TableFile, BadFile> {
        TableFile::open(
            self.folder,
            &self.name(material, measure),
            self.layout(material),
        )
    }

    fn unpack(&self, material: Material) -> Result<(Layout, Vec<Value>), BadFile> {
        let outcomes = self.open(material, Measure::Outcome)?;
        let mut values = vec![Value::DRAW; outcomes.layout.entries()];
        self.open(material, self.measure)?
            .unpack(0, &mut values, |run, plies| {
                run.fill(Value::new(Wdl::Win, plies));
                Some(())
            })?;
        outcomes.unpack(0, &mut values, |run, number| {
            let sign = Wdl::ALL.get(usize::from(number))?.sign() as i16;
            run.iter_mut().for_each(|value| value.0 *= sign);
            Some(())
        })?;
        Ok((outcomes.layout, values))
    }

    /// Tables hold no value for a position with a capture due: its captures are played out.
    #[inline(always)]
    pub fn value<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
    ) -> Value {
        if let Some(value) = final_value(rules.variant(), position) {
            return value;
        }
        let capturers = Capturers::find(rules.variant(), position);
        if capturers.any() {
            return self.best_capture(rules, position, capturers, stack);
        }
        self.stored(position)
    }

    /// Of a table that is loaded, by index.
    pub fn values(&self, material: Material) -> &[Value] {
        &self.tables[material.slot()].1
    }

    #[inline(always)]
    pub fn stored<B: Bits>(&self, position: &Position<B>) -> Value {
        let (layout, values) = &self.tables[Material::of(position).slot()];
        values[self.ranks.index(layout, position)]
    }

    pub fn best_capture<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        capturers: Capturers<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
    ) -> Value {
        rules.run(
            #[inline(always)]
            move || {
                let start = stack.top();
                capturers.push_captures(rules, position, stack);
                self.best_of(rules, position, start, stack)
            },
        )
    }

    /// The best value among the moves on the stack from `start` on. It removes them from the stack.
    #[inline(always)]
    pub fn best_of<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        start: usize,
        stack: &mut MoveStack<R::Bits>,
    ) -> Value {
        let mut best = Value::LOST;
        for place in start..stack.top() {
            best = best.max(self.of_move(rules, position, stack.get(place), stack));
        }
        stack.truncate(start);
        best
    }

    #[inline(always)]
    pub fn of_move<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        played: Move<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
    ) -> Value {
        let after = position.play(rules.variant(), played);
        let reply = self.value(rules, &after, stack);
        (self.measure).of_move(rules.variant(), position, played, &after, reply)
    }
}
