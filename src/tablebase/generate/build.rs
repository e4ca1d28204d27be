//! Carrying out a plan, a material at a time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::compress::{LARGEST_NUMBER, compress};
use super::plan::Plan;
use super::solve::{SolvedEntry, solve};
use super::unpacked::Unpacked;
use super::wide;
use crate::sys::files::{self, AtomicFile};
use crate::tablebase::file::BadFile;
use crate::tablebase::format::{Compressed, Name, encode};
use crate::tablebase::material::Material;
use crate::tablebase::value::{Measure, Value};

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("another build is at work in {}", .0.display())]
    Busy(PathBuf),
    #[error("{0} is more than a table can hold in this variant; ask for fewer pieces")]
    TooLarge(Material),
    #[error(transparent)]
    Read(#[from] BadFile),
}

impl Plan<'_> {
    /// `progress` is told the material at hand and the share of the whole that is done.
    /// Returns the number of files written, and their bytes.
    pub fn build(
        &self,
        progress: &mut dyn FnMut(Material, f64),
    ) -> Result<(usize, usize), BuildError> {
        // Held until the build ends, however it does.
        let _lock = lock(&self.folder.join(self.variant.name))?;
        // A bad file that slices replace would otherwise stay, and be named for ever.
        for path in &self.outdated {
            let path = path.clone();
            fs::remove_file(&path).map_err(|cause| BuildError::Write { path, cause })?;
        }
        let total: f64 = self.steps.iter().map(|&step| self.cost(step).seconds).sum();
        let (mut done, mut sizes) = (0.0, Vec::new());
        let kind = |step: &Name| (step.measure, step.has_king_runs);
        for alike in self
            .steps
            .chunk_by(|first, second| kind(first) == kind(second))
        {
            let mut known = Unpacked::beside(self.folder, alike[0]);
            let mut solver = None;
            for &step in alike {
                let (material, weight) = (step.material, self.cost(step).seconds / total);
                progress(material, done);
                if let Some(slice) = step.slice {
                    let solver =
                        solver.get_or_insert_with(|| wide::solver(self.folder, self.variant));
                    for (material, table) in
                        solver.solve(material, slice, self.room(step) as usize)?
                    {
                        sizes.push(self.write(&Name { material, ..step }, 0, &table)?);
                    }
                    done += weight;
                    continue;
                }
                known.load(&Unpacked::successors(self.variant, material))?;
                let tables = solve(&known, material, &mut |share| {
                    done += share * weight;
                    progress(material, done);
                });
                for (material, entries) in tables {
                    sizes.extend(self.save(Name { material, ..step }, &entries)?);
                }
            }
        }
        Ok((sizes.len(), sizes.iter().sum()))
    }

    /// Returns the sizes of the files.
    fn save(&self, name: Name, entries: &[SolvedEntry]) -> Result<Vec<usize>, BuildError> {
        let Name {
            material, measure, ..
        } = name;
        let plies = |entry: &SolvedEntry| {
            let decided = entry.stored().filter(|&value| value != Value::DRAW);
            decided.map(Value::plies)
        };
        let longest = (entries.par_chunks(1 << 16))
            .filter_map(|chunk| chunk.iter().map(|entry| plies(entry).unwrap_or(0)).max())
            .max()
            .unwrap_or(0);
        if longest > LARGEST_NUMBER {
            return Err(BuildError::TooLarge(material));
        }
        let outcome = |entry: &SolvedEntry| entry.stored().map(|value| value.outcome() as u16);
        let (distances, outcomes) = rayon::join(
            || Some((measure, compress(entries, longest, plies))),
            || {
                (measure == Measure::Restart)
                    .then(|| (Measure::Outcome, compress(entries, 2, outcome)))
            },
        );
        ([distances, outcomes].into_iter().flatten())
            .map(|(measure, table)| self.write(&Name { measure, ..name }, longest, &table))
            .collect()
    }

    /// Returns the size of the file.
    fn write(&self, name: &Name, longest: u16, table: &Compressed) -> Result<usize, BuildError> {
        let (path, contents) = (name.path(self.folder), encode(name, longest, table));
        AtomicFile::create_under_lock(&path)
            .and_then(|mut file| file.write_all(&contents).and_then(|()| file.commit()))
            .map_err(|cause| BuildError::Write { path, cause })?;
        Ok(contents.len())
    }
}

fn lock(folder: &Path) -> Result<File, BuildError> {
    let failed = |cause| BuildError::Write {
        path: folder.to_owned(),
        cause,
    };
    let file = fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join("lock")))
        .map_err(failed)?;
    files::lock(&file).or(Err(BuildError::Busy(folder.to_owned())))?;
    Ok(file)
}
