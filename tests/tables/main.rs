//! Tablebases, from building them to playing with them.

#[path = "../support/mod.rs"]
mod support;

mod built_in;
mod counts;
mod files;
mod king_runs;
mod play;
mod playing_on;
mod slices;
mod values;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use support::daemon::Daemon;
use support::process::{Output, Process, damka};
use tempfile::TempDir;

/// A folder of tables for one variant.
struct Tables {
    folder: TempDir,
    variant: &'static str,
}

impl Tables {
    fn empty(variant: &'static str) -> Self {
        let folder = TempDir::new().unwrap();
        Self { folder, variant }
    }

    fn built(variant: &'static str, pieces: u32) -> Self {
        let tables = Self::empty(variant);
        tables.build(pieces);
        tables
    }

    /// A copy of the tables in a folder of `tests/data`.
    fn of_sample(name: &str, variant: &'static str) -> Self {
        let tables = Self::empty(variant);
        fs::create_dir(tables.file("")).unwrap();
        let sample = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data")
            .join(name);
        for file in fs::read_dir(sample.join(variant)).unwrap().flatten() {
            fs::copy(file.path(), tables.file("").join(file.file_name())).unwrap();
        }
        tables
    }

    /// `words` is split at spaces.
    fn start(&self, words: &str) -> Process {
        let mut command = damka(&words.split_whitespace().collect::<Vec<_>>());
        command.args(["--variant", self.variant]);
        Process::start(command.env("DAMKA_TABLES", self.folder.path()))
    }

    fn run(&self, words: &str) -> Output {
        self.start(words).allow(Duration::from_secs(1800)).finish()
    }

    /// Returns the number of files written, and the messages.
    fn build(&self, pieces: u32) -> (u64, String) {
        self.order(&format!("--pieces {pieces}"))
    }

    /// [`Tables::build`], with any options.
    fn order(&self, options: &str) -> (u64, String) {
        let output = self.run(&format!("tables build --json {options}"));
        assert_eq!(output.code, Some(0), "{output:?}");
        let report: Value = serde_json::from_str(&output.stdout[0]).unwrap();
        (report["files"].as_u64().unwrap(), output.stderr)
    }

    /// A line for each material.
    fn verify(&self) -> Vec<Value> {
        let output = self.run("tables verify --json");
        assert_eq!(output.code, Some(0), "{}: {}", self.variant, output.stderr);
        let parse = |line: &String| serde_json::from_str(line).unwrap();
        output.stdout.iter().map(parse).collect()
    }

    fn probe(&self, fen: &str) -> Value {
        self.run(&format!("tables probe --json {fen}")).json()
    }

    fn daemon(&self) -> Daemon {
        let process = self.start("");
        Daemon { process }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(self.variant).join(name)
    }
}
