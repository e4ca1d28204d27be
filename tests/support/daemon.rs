//! A Hub client with a parser of its own, as strict as the fussiest of the real clients together.
//! Every line that any test reads passes through it.

use std::fmt;

use super::process::{Process, damka};

/// A line from the daemon.
#[derive(Clone, PartialEq)]
pub struct Line {
    pub text: String,
    pub word: String,
    pub fields: Vec<(String, String)>,
}

impl Line {
    pub fn parse(text: &str) -> Self {
        let (word, mut rest) = text.split_once(' ').unwrap_or((text, ""));
        // pydraughts and draughtsnet take these apart by splitting at `=` and at spaces.
        let fragile = matches!(word, "id" | "param" | "info" | "done");
        let mut fields = Vec::new();
        while !rest.is_empty() {
            let (key, tail) = rest.split_once('=').expect(text);
            let value;
            if let Some(quoted) = tail.strip_prefix('"') {
                (value, rest) = quoted.split_once('"').expect(text);
                assert!(!fragile || value.contains(' '), "needless quotes: {text}");
                assert!(rest.is_empty() || rest.starts_with(' '), "{text}");
                rest = rest.trim_start();
            } else {
                (value, rest) = tail.split_once(' ').unwrap_or((tail, ""));
                assert!(!value.is_empty() && !value.contains(['"', '=']), "{text}");
            }
            assert!(!key.contains([' ', '"']), "a field without a value: {text}");
            assert!(!fragile || !value.contains('='), "= in a value: {text}");
            fields.push((key.to_owned(), value.to_owned()));
        }
        let line = Self {
            text: text.to_owned(),
            word: word.to_owned(),
            fields,
        };
        line.check_fields();
        line
    }

    /// Parses a transcript. Clients skip empty lines.
    pub fn parse_all(lines: &[String]) -> Vec<Self> {
        let lines = lines.iter().filter(|line| !line.is_empty());
        lines.map(|line| Self::parse(line)).collect()
    }

    fn check_fields(&self) {
        let keys: Vec<_> = self.fields.iter().map(|(key, _)| key.as_str()).collect();
        let sound = match &*self.word {
            "done" => matches!(keys[..], [] | ["move"] | ["move", "ponder"]),
            "param" => keys[0] == "name" && !keys[..keys.len() - 1].contains(&"values"),
            "error" => keys == ["message"],
            "info" => {
                self["depth"].parse::<u32>().is_ok()
                    && self["nodes"].parse::<u64>().is_ok()
                    && self.number("score").abs() <= 100.0
                    && self.number("time") >= 0.0
            }
            _ => true,
        };
        assert!(sound, "a client would trip over: {self:?}");
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let field = self.fields.iter().find(|(name, _)| name == key);
        field.map(|(_, value)| value.as_str())
    }

    #[track_caller]
    pub fn number(&self, key: &str) -> f64 {
        self[key].parse().expect(&self.text)
    }
}

impl std::ops::Index<&str> for Line {
    type Output = str;

    #[track_caller]
    fn index(&self, key: &str) -> &str {
        match self.get(key) {
            Some(value) => value,
            None => panic!("no {key} in {self:?}"),
        }
    }
}

impl fmt::Debug for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}`", self.text)
    }
}

/// The answer to one `go` that gave a move.
#[derive(Debug)]
pub struct Search {
    pub infos: Vec<Line>,
    pub done: Line,
}

impl Search {
    pub fn best(&self) -> &str {
        &self.done["move"]
    }

    /// The last report.
    pub fn info(&self) -> &Line {
        self.infos.last().unwrap()
    }

    pub fn score(&self) -> f64 {
        self.info().number("score")
    }
}

pub struct Daemon {
    pub process: Process,
}

impl Daemon {
    pub fn start() -> Self {
        Self {
            process: Process::start(&mut damka(&[])),
        }
    }

    pub fn playing(variant: &str) -> Self {
        let mut daemon = Self::start();
        daemon.set("variant", variant);
        daemon
    }

    /// Sends one or more lines in a single write.
    pub fn send(&mut self, lines: &str) {
        self.process.renew_deadline();
        self.process.write(format!("{lines}\n"));
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.send(&format!("set-param name={name} value={value}"));
    }

    pub fn set_position(&mut self, fen: &str, moves: &str) {
        self.send(&format!("pos fen=\"{fen}\" moves=\"{moves}\""));
    }

    pub fn read(&mut self) -> Line {
        loop {
            let text = self.process.read().expect("the daemon lives");
            if !text.is_empty() {
                return Line::parse(&text);
            }
        }
    }

    /// The next line, which must start with `word`.
    #[track_caller]
    pub fn expect(&mut self, word: &str) -> Line {
        let line = self.read();
        assert_eq!(line.word, word, "got {line:?}");
        line
    }

    /// Any number of `repeated` lines, then one `last` line.
    #[track_caller]
    pub fn expect_run(&mut self, repeated: &str, last: &str) -> (Vec<Line>, Line) {
        let mut lines = Vec::new();
        loop {
            let line = self.read();
            if line.word != repeated {
                assert_eq!(line.word, last, "got {line:?}");
                return (lines, line);
            }
            lines.push(line);
        }
    }

    #[track_caller]
    pub fn expect_search(&mut self) -> Search {
        let (infos, done) = self.expect_run("info", "done");
        assert!(done.get("move").is_some(), "no move: {done:?}");
        assert!(!infos.is_empty(), "no score before {done:?}");
        Search { infos, done }
    }

    /// The message of the `error` that must come next.
    #[track_caller]
    pub fn expect_error(&mut self) -> String {
        self.expect("error")["message"].to_owned()
    }

    /// Shows that the daemon is alive and has nothing more to say.
    #[track_caller]
    pub fn expect_silence(&mut self) {
        self.send("ping");
        self.expect("pong");
    }

    /// Sends `hub`, and returns the `id` line and the `param` lines.
    #[track_caller]
    pub fn handshake(&mut self) -> (Line, Vec<Line>) {
        self.send("hub");
        (self.expect("id"), self.expect_run("param", "wait").0)
    }

    #[track_caller]
    pub fn think(&mut self, level: &str) -> Search {
        self.send(&format!("level {level}\ngo think"));
        self.expect_search()
    }

    #[track_caller]
    pub fn analyse(&mut self, level: &str) -> Search {
        self.send(&format!("level {level}\ngo analyze"));
        self.expect_search()
    }

    /// The legal moves, sorted.
    #[track_caller]
    pub fn legal(&mut self) -> Vec<String> {
        self.send("legal");
        let line = self.expect("legal");
        super::sorted(line.get("moves").unwrap_or_default().split_whitespace())
    }

    #[track_caller]
    pub fn status(&mut self) -> Line {
        self.send("status");
        self.expect("status")
    }

    /// Sends `quit`, and checks for a clean exit after a run with nothing on standard error.
    #[track_caller]
    pub fn quit(mut self) -> Vec<Line> {
        self.send("quit");
        Line::parse_all(&self.process.wait().lines())
    }
}
