//! `--events`: a line of JSON for everything that happens in a match, written as it happens.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde_json::{Value, json};

use super::match_summary::{Summary, warn};
use crate::arena::Setup;

const VERSION: u32 = 1;

/// It holds nothing if no events were asked for, or if their reader has gone.
pub struct EventStream(Option<Box<dyn Write>>);

impl EventStream {
    /// Appends, so that a resumed match keeps its past.
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        Ok(Self(match path {
            None => None,
            Some(path) if path == Path::new("-") => Some(Box::new(io::stdout())),
            Some(path) => Some(Box::new(
                (File::options().create(true).append(true).open(path))
                    .with_context(|| format!("cannot write events to {}", path.display()))?,
            )),
        }))
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Losing the spectators is no reason to give up a match.
    pub fn send(&mut self, event: &impl Serialize) {
        if let Some(stream) = &mut self.0
            && let Err(error) = serde_json::to_string(event)
                .map_err(io::Error::from)
                .and_then(|line| stream.write_all((line + "\n").as_bytes()))
        {
            warn(&format!("no more events are written: {error}"));
            self.0 = None;
        }
    }

    pub fn match_start(&mut self, setup: &Setup, planned: Option<u64>) {
        let head = json!({ "event": "match-start", "version": VERSION, "planned": planned });
        self.send(&joined(head, json!(setup)));
    }

    /// `event` is `standings` or `match-end`.
    pub fn summary(&mut self, event: &str, summary: &Summary) {
        if self.is_open() {
            self.send(&joined(json!({ "event": event }), summary.json()));
        }
    }
}

fn joined(mut head: Value, rest: Value) -> Value {
    if let (Value::Object(head), Value::Object(rest)) = (&mut head, rest) {
        head.extend(rest);
    }
    head
}
