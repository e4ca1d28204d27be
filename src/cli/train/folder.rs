//! The folder of `damka train loop`, and the settings that it is tied to.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;
use serde_json::Value;

use crate::engine::Evaluation;
use crate::header::{Format, reopen};
use crate::learn::require_same;
use crate::rules::Variant;
use crate::sys::files::write_atomically;

const FORMAT: Format = Format {
    key: "version",
    noun: "a file of training settings",
    version: 1,
};

/// These decide what the files of a folder mean, so they stay the same from run to run.
#[derive(Serialize)]
pub struct Settings {
    pub variant: String,
    pub start: String,
    pub seed: u32,
    pub games: u32,
    pub nodes: u64,
    pub bb_size: u32,
}

pub struct Folder<'a> {
    path: &'a Path,
    /// The weights of generation 0, as a value of `--weights`.
    pub start: String,
    _lock: File,
}

impl<'a> Folder<'a> {
    /// Starts the folder, or goes on with it if it has the same settings.
    pub fn open(
        path: &'a Path,
        settings: &Settings,
        variant: &'static Variant,
    ) -> anyhow::Result<Self> {
        let (record, first) = (path.join("settings.json"), path.join("0.weights"));
        if !record.exists() {
            // The built-in weights are copied too, so that a release with other ones can go on here.
            let adopted = (settings.start != "none")
                .then(|| adopt(&settings.start, variant))
                .transpose()?;
            fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
            if let Some(bytes) = adopted {
                write_atomically(&first, &bytes)?;
            }
        }
        let name = || record.display().to_string();
        let (lock, bytes) = reopen(&record, FORMAT.line(settings)).with_context(name)?;
        let (mut known, _) = FORMAT.split::<Value>(&bytes).with_context(name)?;
        if let Some(Ok(aliased)) = known["variant"].as_str().map(Variant::named) {
            known["variant"] = aliased.name.into();
        }
        require_same(&known, settings).with_context(|| path.display().to_string())?;
        let start = match settings.start.as_str() {
            "none" => settings.start.clone(),
            "built-in" if !first.exists() => settings.start.clone(),
            _ => first.display().to_string(),
        };
        Ok(Self {
            path,
            start,
            _lock: lock,
        })
    }

    pub fn file(&self, generation: u32, extension: &str) -> PathBuf {
        self.path.join(format!("{generation}.{extension}"))
    }
}

/// The weights as a file of this variant's own. They may be a relative's.
fn adopt(path: &str, variant: &'static Variant) -> anyhow::Result<Vec<u8>> {
    let evaluation: Evaluation = path.parse().map_err(anyhow::Error::msg)?;
    let weights = evaluation.weights(variant);
    let mut weights = (weights.filter(|it| it.variant.board.squares == variant.board.squares))
        .with_context(|| format!("{path} holds no weights for the board of {}", variant.name))?;
    weights.variant = variant;
    Ok(weights.write())
}
