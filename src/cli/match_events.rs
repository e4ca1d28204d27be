//! Tells spectators what happens in a match: `--events` by lines of JSON, and `--watch` by a page.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use serde_json::{Value, json};

use super::match_summary::Summary;
use super::output::warn;
use crate::arena::{Event, Setup};
#[cfg(feature = "web")]
use crate::front::web::{Server, Watch};

const VERSION: u32 = 1;

pub struct EventStream {
    /// None if no events were asked for, or if their reader has gone.
    lines: Option<Box<dyn Write>>,
    #[cfg(feature = "web")]
    watch: Option<Watch>,
}

impl EventStream {
    /// Appends, so that a resumed match keeps its past.
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let lines: Option<Box<dyn Write>> = match path {
            None => None,
            Some(path) if path == Path::new("-") => Some(Box::new(io::stdout())),
            Some(path) => Some(Box::new(
                (File::options().create(true).append(true).open(path))
                    .with_context(|| format!("cannot write events to {}", path.display()))?,
            )),
        };
        Ok(Self {
            lines,
            #[cfg(feature = "web")]
            watch: None,
        })
    }

    /// Serves the page from now on, starting with the games that `standings` has counted.
    #[cfg(feature = "web")]
    pub fn watch(
        &mut self,
        server: Server,
        setup: &Setup,
        planned: Option<u64>,
        standings: &crate::arena::Standings,
    ) -> anyhow::Result<()> {
        let notice = format!("watch the match at {}", server.address());
        let watch = Watch::start(server, setup, planned, standings);
        self.watch = Some(watch.context("cannot serve the page")?);
        super::output::note(&notice);
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        #[cfg(feature = "web")]
        if self.watch.is_some() {
            return true;
        }
        self.lines.is_some()
    }

    pub fn send(&mut self, event: &Event) {
        #[cfg(feature = "web")]
        if let Some(watch) = &self.watch {
            watch.tell(event);
        }
        self.write(event);
    }

    /// Losing the spectators is no reason to give up a match.
    fn write(&mut self, event: &impl Serialize) {
        if let Some(stream) = &mut self.lines
            && let Err(error) = serde_json::to_string(event)
                .map_err(io::Error::from)
                .and_then(|line| stream.write_all((line + "\n").as_bytes()))
        {
            warn(&format!("no more events are written: {error}"));
            self.lines = None;
        }
    }

    pub fn match_start(&mut self, setup: &Setup, planned: Option<u64>) {
        let head = json!({ "event": "match-start", "version": VERSION, "planned": planned });
        self.write(&joined(head, json!(setup)));
    }

    /// `event` is `standings` or `match-end`.
    pub fn summary(&mut self, event: &str, summary: &Summary) {
        #[cfg(feature = "web")]
        if let Some(watch) = &self.watch {
            watch.show_results(summary.json(), summary.setups, summary.standings);
        }
        if self.lines.is_some() {
            self.write(&joined(json!({ "event": event }), summary.json()));
        }
    }
}

fn joined(mut head: Value, rest: Value) -> Value {
    if let (Value::Object(head), Value::Object(rest)) = (&mut head, rest) {
        head.extend(rest);
    }
    head
}
