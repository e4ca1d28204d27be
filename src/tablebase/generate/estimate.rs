//! What it takes to carry out a plan. The rates are fitted to the builds in `docs/benchmarks.md`.

use std::time::Duration;

use super::plan::Plan;
use super::unpacked::Unpacked;
use super::wide;
use crate::rules::Variant;
use crate::tablebase::format::Name;
use crate::tablebase::material::Material;
use crate::tablebase::value::Measure;

/// Times on one core, and bytes on disk.
struct Rates {
    /// For an entry of a table with distances.
    entry_nanoseconds: f64,
    /// For a word of outcomes alone.
    word_nanoseconds: f64,
    /// For an entry of the plies to a restart, and of those to the end.
    restart_bytes: f64,
    end_bytes: f64,
}

const SHORT_KINGS: Rates = Rates {
    entry_nanoseconds: 90.0,
    word_nanoseconds: 550.0,
    restart_bytes: 0.025,
    end_bytes: 0.35,
};
const FLYING_KINGS: Rates = Rates {
    entry_nanoseconds: 170.0,
    word_nanoseconds: 1200.0,
    restart_bytes: 0.018,
    end_bytes: 0.06,
};

/// The bytes of memory within which slices are built.
const MOST_MEMORY: f64 = 8e9;
/// What the solver may keep of other tables while it works on a slice. It makes do with less at some cost in time.
const ROOM: (f64, f64) = (2e8, 3e9);
/// For the program, the compressor, and what a wave reads before the room is cleared.
const SPARE_MEMORY: f64 = 3e8;

pub struct Estimate {
    pub time: Duration,
    pub disk_bytes: u64,
    pub memory_bytes: u64,
}

/// Of one step.
pub(super) struct Cost {
    /// On one core.
    pub seconds: f64,
    bytes: f64,
}

/// On disk, for an entry of outcomes. A material that nearly always has the same outcome takes next to nothing.
fn outcome_bytes(variant: &Variant, material: Material) -> f64 {
    let [mover, other] = [material.mover, material.other].map(|force| force.pieces());
    match (variant.kings_fly, mover.min(other), mover.abs_diff(other)) {
        (true, 1, 4..) => 0.0013,
        (true, ..) => 0.02,
        (false, _, 0) => 0.03,
        (false, _, 1) => 0.016,
        (false, _, 2) => 0.002,
        (false, ..) => 0.0002,
    }
}

impl Plan<'_> {
    /// Of the tables of these materials that go with `step`.
    fn entries(&self, step: Name, materials: &[Material]) -> f64 {
        let layout = |&material| step.beside(material, step.measure).layout(&self.ranks);
        materials.iter().map(|it| layout(it).entries() as f64).sum()
    }

    pub(super) fn cost(&self, step: Name) -> Cost {
        let (material, variant) = (step.material, self.variant);
        let entries = self.entries(step, &material.with_either_mover());
        let rates = if variant.kings_fly {
            FLYING_KINGS
        } else {
            SHORT_KINGS
        };
        let outcomes = entries * outcome_bytes(variant, material);
        let Some(slice) = step.slice else {
            return Cost {
                seconds: entries * rates.entry_nanoseconds / 1e9,
                bytes: match step.measure {
                    Measure::End => entries * rates.end_bytes,
                    _ => entries * rates.restart_bytes + outcomes,
                },
            };
        };
        let slicing = self.slicing(material);
        let rows = slicing.rows(slice).len() as f64;
        Cost {
            seconds: rows * wide::row_words(&self.ranks, material) * rates.word_nanoseconds / 1e9,
            bytes: outcomes * rows / slicing.row_count() as f64,
        }
    }

    fn slice_memory(&self, material: Material) -> f64 {
        wide::memory(self.variant, &self.ranks, material) + SPARE_MEMORY
    }

    pub(super) fn slices_fit(&self, material: Material) -> bool {
        self.slice_memory(material) + ROOM.0 <= MOST_MEMORY
    }

    fn successor_entries(&self, step: Name) -> f64 {
        self.entries(step, &Unpacked::successors(self.variant, step.material))
    }

    /// The bytes that the solver of a slice may keep of other tables. It has no use for more than a few bits of each entry.
    pub(super) fn room(&self, step: Name) -> f64 {
        let left = 0.9 * MOST_MEMORY.min(self.memory as f64) - self.slice_memory(step.material);
        left.min(2.0 * self.successor_entries(step))
            .clamp(ROOM.0, ROOM.1)
    }

    fn memory(&self, step: Name) -> f64 {
        if step.slice.is_some() {
            return self.slice_memory(step.material) + self.room(step);
        }
        2.0 * self.successor_entries(step)
            + 2.5 * self.entries(step, &step.material.with_either_mover())
    }

    pub fn estimate(&self) -> Estimate {
        let costs: Vec<_> = self.steps.iter().map(|&step| self.cost(step)).collect();
        let seconds: f64 = costs.iter().map(|cost| cost.seconds).sum();
        // The slices of a material take the same.
        let alike = (self.steps).chunk_by(|first, second| first.sliced(0) == second.sliced(0));
        Estimate {
            time: Duration::from_secs_f64(seconds / rayon::current_num_threads() as f64),
            disk_bytes: costs.iter().map(|cost| cost.bytes).sum::<f64>() as u64,
            memory_bytes: alike
                .map(|steps| self.memory(steps[0]) as u64)
                .max()
                .unwrap_or(0),
        }
    }
}
