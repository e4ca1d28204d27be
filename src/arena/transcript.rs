//! The latest exchanges with an engine, kept for the post-mortem.

use std::collections::VecDeque;

use super::process::printable;

const LINES: usize = 8;

/// Lines to (`>`) and from (`<`) the engine. Ours are whole, so that they can be sent again.
#[derive(Clone, Default)]
pub struct Transcript(VecDeque<String>);

impl Transcript {
    pub fn sent(&mut self, line: &str) {
        self.push(format!("> {line}"));
    }

    pub fn received(&mut self, line: &str) {
        self.push(format!("< {}", printable(line)));
    }

    fn push(&mut self, line: String) {
        if self.0.len() == LINES {
            self.0.pop_front();
        }
        self.0.push_back(line);
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.iter().cloned().collect()
    }
}
