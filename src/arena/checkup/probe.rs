//! One conversation with the engine under examination. Every line that it writes is looked over.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use damka_protocol::{
    Command, Info, MoveText, Param, ParamKind, PositionField, Reply, command_word,
};

use super::{Finding, Verdict, lines};
use crate::arena::player::check_option;
use crate::arena::process::{Process, Use};
use crate::arena::transcript::excerpt;
use crate::arena::waiting::Silence;
use crate::arena::{Entrant, Interrupt};
use crate::game::{Game, Numbering};
use crate::rules::Variant;

const TRANSCRIPT_LINES: usize = 6;

/// Why a check ended early.
pub enum Halt {
    Failed(String),
    Skipped(String),
}

pub fn require(holds: bool, problem: impl Into<String>) -> Result<(), Halt> {
    if holds {
        Ok(())
    } else {
        Err(Halt::Failed(problem.into()))
    }
}

pub struct Probe {
    process: Process,
    pub variant: &'static Variant,
    pub patience: Duration,
    pub identity: Option<String>,
    params: Vec<Param>,
    /// What the engine has reported since the latest `pos`.
    infos: Vec<Info>,
    /// The `done` lines not yet looked at.
    pub answers: VecDeque<String>,
    sent_at: Instant,
    findings: Vec<Finding>,
    transcript: VecDeque<String>,
}

/// What a search reported on the way to a legal move.
pub struct Searched {
    pub elapsed: Duration,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub score: Option<f64>,
}

impl Probe {
    pub fn start(
        entrant: &Entrant,
        variant: &'static Variant,
        patience: Duration,
        interrupt: &Interrupt,
    ) -> Result<Self, Halt> {
        let process = entrant
            .launcher()
            .and_then(|command| Process::spawn(command, |_| Use::Answer, interrupt))
            .map_err(|error| {
                let cause = entrant.with_advice(error.to_string(), false);
                Halt::Failed(format!("cannot start {}: {cause}", entrant.description()))
            })?;
        Ok(Self {
            process,
            variant,
            patience,
            identity: None,
            params: Vec::new(),
            infos: Vec::new(),
            answers: VecDeque::new(),
            sent_at: Instant::now(),
            findings: Vec::new(),
            transcript: VecDeque::new(),
        })
    }

    /// Sets the variant, turns the book off so that limits matter, and then applies the user's options.
    pub fn handshake(&mut self, entrant: &Entrant) -> Result<(), Halt> {
        self.send("hub");
        self.await_word("wait").map_err(|halt| match halt {
            Halt::Failed(cause) => Halt::Failed(entrant.with_advice(cause, true)),
            skipped => skipped,
        })?;
        let is_ours =
            |value: &&String| Variant::named(value).is_ok_and(|named| named == self.variant);
        let variant = match self.param("variant") {
            Some(ParamKind::Enum { values }) => values.iter().find(is_ours).cloned(),
            other => other.map(|_| self.variant.hub_name().to_owned()),
        };
        match variant {
            Some(value) => self.set("variant", &value),
            None if self.variant == Variant::international() && self.param("variant").is_none() => {
            }
            None if entrant.options.iter().any(|(name, _)| name == "variant") => {}
            None => {
                return Err(Halt::Skipped(format!(
                    "it does not offer {} draughts",
                    self.variant.name
                )));
            }
        }
        for (name, value) in [("book", "false"), ("ponder", "true")] {
            if self.param(name).is_some() {
                self.set(name, value);
            }
        }
        for (name, value) in &entrant.options {
            check_option(&self.params, name, value).map_err(Halt::Skipped)?;
            self.set(name, value);
        }
        self.send("init");
        self.await_word("ready")
    }

    fn param(&self, name: &str) -> Option<&ParamKind> {
        self.params
            .iter()
            .find(|param| param.name == name)
            .map(|param| &param.kind)
    }

    fn set(&mut self, name: &str, value: &str) {
        let (name, value) = (name.to_owned(), value.to_owned());
        self.send(&Command::SetParam { name, value }.to_string());
    }

    /// Sends one or more lines in a single write. Deadlines and elapsed times count from here.
    pub fn send(&mut self, text: &str) {
        text.lines()
            .for_each(|line| self.record(format!("> {line}")));
        self.sent_at = Instant::now();
        self.process.send(&format!("{text}\n"));
    }

    fn record(&mut self, line: String) {
        if self.transcript.len() == TRANSCRIPT_LINES {
            self.transcript.pop_front();
        }
        self.transcript.push_back(excerpt(&line));
    }

    fn note(&mut self, kind: Verdict, problem: &str, line: &str) {
        if self
            .findings
            .iter()
            .all(|finding| finding.problem != problem)
        {
            self.findings.push(Finding {
                kind,
                problem: problem.to_owned(),
                line: Some(excerpt(line)),
            });
        }
    }

    /// Takes in the next line, and gives its first word.
    fn read(&mut self, deadline: Instant) -> Result<String, Silence> {
        let line = self.process.receive(deadline)?;
        for (kind, problem) in lines::flaws(&line.text) {
            self.note(kind, problem, &line.text);
        }
        let word = command_word(&line.text);
        match line.text.parse() {
            Ok(Reply::Id(id)) => {
                self.identity = Some(excerpt(format!("{} {}", id.name, id.version).trim()))
            }
            Ok(Reply::Param(param)) if self.param(&param.name).is_none() => self.params.push(param),
            Ok(Reply::Info(info)) => self.infos.push(info),
            Ok(Reply::Error { .. }) => self.note(Verdict::Habit, lines::NEEDLESS_ERROR, &line.text),
            _ if word == "done" => self.answers.push_back(line.text.clone()),
            _ => {}
        }
        if !matches!(&*word, "info" | "param" | "") {
            self.record(line.text);
        }
        // A stream of other lines does not put off the deadline.
        if line.read_at > deadline {
            Err(Silence::TimedOut)
        } else {
            Ok(word)
        }
    }

    pub fn await_word(&mut self, word: &str) -> Result<(), Halt> {
        let deadline = self.sent_at + self.patience;
        let cause = loop {
            match self.read(deadline) {
                Ok(read) if read == word => return Ok(()),
                Ok(_) => {}
                Err(Silence::Closed) => {
                    break format!(
                        "it ended ({}) before its '{word}'",
                        self.process.exit_status()
                    );
                }
                Err(_) => {
                    break format!("no '{word}' came within {} s", self.patience.as_secs_f64());
                }
            }
        };
        Err(Halt::Failed(match self.process.last_words() {
            words if words.is_empty() => cause,
            words => format!("{cause}; it said: {words}"),
        }))
    }

    /// Takes in lines for a while, and tells whether the engine has left by then.
    pub fn listen(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        loop {
            if let Err(silence) = self.read(deadline) {
                return silence == Silence::Closed;
            }
        }
    }

    /// Closes the engine's input, and tells whether it leaves.
    pub fn hang_up(&mut self) -> bool {
        let since = Instant::now();
        self.process.end(self.patience);
        since.elapsed() < self.patience
    }

    /// Sends `game` and then `commands`.
    pub fn ask(&mut self, game: &Game, commands: &str) {
        self.infos.clear();
        self.send(&format!("{}\n{commands}", position_line(game)));
    }

    pub fn think(&mut self, game: &Game, level: &str) -> Result<Searched, Halt> {
        self.ask(game, &format!("level {level}\ngo think"));
        self.answer(game)
    }

    /// The oldest `done` not yet taken, which may have come early.
    pub fn done(&mut self) -> Result<String, Halt> {
        if self.answers.is_empty() {
            self.await_word("done")?;
        }
        Ok(self.answers.pop_front().unwrap_or_default())
    }

    /// A `done` whose move must be legal in `game`.
    pub fn answer(&mut self, game: &Game) -> Result<Searched, Halt> {
        let line = self.done()?;
        let elapsed = self.sent_at.elapsed();
        let (best, ponder) = match line.parse() {
            Ok(Reply::Done {
                best: Some(best),
                ponder,
            }) => (best, ponder),
            Ok(_) => return Err(Halt::Failed("its 'done' has no move".to_owned())),
            Err(error) => {
                return Err(Halt::Failed(excerpt(&format!(
                    "its 'done' cannot be read: {error}"
                ))));
            }
        };
        let after = self.follow(game, &best, &line).map_err(Halt::Failed)?;
        if ponder.is_some_and(|reply| self.follow(&after, &reply, &line).is_err()) {
            self.note(Verdict::Habit, lines::ILLEGAL_PONDER, &line);
        }
        Ok(Searched {
            elapsed,
            depth: self.infos.iter().filter_map(|info| info.depth).max(),
            nodes: self.infos.iter().filter_map(|info| info.nodes).max(),
            score: self.infos.iter().rev().find_map(|info| info.score),
        })
    }

    /// Checks every `pv` since the latest `pos`.
    pub fn follow_lines(&mut self, game: &Game) -> Result<(), Halt> {
        for info in std::mem::take(&mut self.infos) {
            let texts: Vec<_> = info.pv.iter().map(MoveText::to_string).collect();
            let line = format!("pv=\"{}\"", texts.join(" "));
            let played = info
                .pv
                .iter()
                .try_fold(game.clone(), |game, text| self.follow(&game, text, &line));
            played.map_err(|cause| Halt::Failed(excerpt(&format!("in a pv, {cause}"))))?;
        }
        Ok(())
    }

    /// Plays a move of the engine's, which must be in Hub form.
    fn follow(&mut self, game: &Game, text: &MoveText, line: &str) -> Result<Game, String> {
        let numbering = numbering(game);
        let found = game
            .find(text, numbering)
            .map_err(|error| excerpt(&error.to_string()))?;
        let [mut written, mut proper] = [text, &game.hub_move(found, numbering)]
            .map(|text| (text.separator(), text.squares().to_vec()));
        written.1[2..].sort();
        proper.1[2..].sort();
        if written != proper {
            self.note(Verdict::Breach, lines::NOT_HUB_FORM, line);
        }
        Ok(game.after(found))
    }

    /// Ends the engine, politely if it has behaved, and gives the findings and the last lines exchanged.
    pub fn finish(mut self, has_behaved: bool) -> (Vec<Finding>, Vec<String>) {
        let transcript = std::mem::take(&mut self.transcript).into();
        if has_behaved {
            self.send("quit");
            self.process.exit_status();
            let words = self.process.last_words();
            if !words.is_empty() {
                self.note(Verdict::Habit, lines::STANDARD_ERROR, &words);
            }
        }
        self.process.end(Duration::ZERO);
        (self.findings, transcript)
    }
}

pub fn position_line(game: &Game) -> String {
    Command::Position(game.position_request(PositionField::Pos).0).to_string()
}

pub fn numbering(game: &Game) -> Numbering {
    game.position_request(PositionField::Pos).1
}
