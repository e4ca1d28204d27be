//! A running Hub engine, from the client's side of the protocol.

use std::time::{Duration, Instant};

use damka_protocol::{
    Command, GoMode, Id, Level, Param, ParamKind, PositionField, Reply, command_word,
};

use super::process::{Interrupt, Line, Process, Silence, Use, printable};
use super::{Conditions, Entrant};
use crate::game::{Game, Move};
use crate::rules::Variant;

/// Hub leaves slow loading to `init`, so a program that takes longer over `hub` is no Hub engine.
const GREETING: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("cannot start the engine {engine}: {cause}")]
pub struct StartError {
    engine: String,
    cause: String,
}

pub struct Player {
    process: Process,
    id: Id,
    params: Vec<Param>,
}

/// An engine's `done`.
pub struct Answer {
    /// The legal move, or what is wrong with the line.
    pub choice: Result<Move, String>,
    pub elapsed: Duration,
}

impl Player {
    /// Starts the engine and takes it through the handshake.
    pub fn start(
        entrant: &Entrant,
        conditions: &Conditions,
        interrupt: &Interrupt,
    ) -> Result<Self, StartError> {
        let failure = |cause| StartError {
            engine: entrant.description(),
            cause,
        };
        let process = entrant
            .launcher()
            .and_then(|command| Process::spawn(command, sort, interrupt));
        let process = process.map_err(|error| failure(error.to_string()))?;
        let mut player = Self {
            process,
            id: Id::default(),
            params: Vec::new(),
        };

        player.send([Command::Hub]);
        player
            .handshake("wait", GREETING.min(conditions.timeout))
            .map_err(failure)?;
        let settings = player
            .settings(entrant, conditions.variant)
            .map_err(failure)?;
        player.send(
            settings
                .into_iter()
                .map(|(name, value)| Command::SetParam { name, value })
                .chain([Command::Init]),
        );
        player
            .handshake("ready", conditions.timeout)
            .map_err(failure)?;
        Ok(player)
    }

    /// What the engine calls itself.
    pub fn name(&self) -> String {
        printable(&self.id.name)
    }

    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    fn send(&mut self, commands: impl IntoIterator<Item = Command>) {
        let lines: Vec<_> = commands
            .into_iter()
            .map(|command| command.to_string())
            .collect();
        self.process.send(&(lines.join("\n") + "\n"));
    }

    fn handshake(&mut self, last: &str, patience: Duration) -> Result<(), String> {
        let deadline = Instant::now() + patience;
        loop {
            let line = self
                .next_line(deadline)
                .map_err(|silence| self.explain(silence, last, patience))?;
            match line.text.parse() {
                Ok(Reply::Id(id)) => self.id = id,
                Ok(Reply::Param(param)) if self.param(&param.name).is_none() => {
                    self.params.push(param)
                }
                Ok(Reply::Error { message }) => return Err(printable(&message)),
                _ if command_word(&line.text) == last => return Ok(()),
                _ => {}
            }
        }
    }

    /// The variant, no book, and then the user's options, which may overrule both.
    fn settings(
        &self,
        entrant: &Entrant,
        variant: &'static Variant,
    ) -> Result<Vec<(String, String)>, String> {
        let is_given = |name| entrant.options.iter().any(|(given, _)| given == name);
        let mut settings = Vec::new();
        if !is_given("variant") {
            settings.extend(
                self.variant_value(variant)?
                    .map(|value| ("variant".to_owned(), value)),
            );
        }
        if !is_given("book") && self.param("book").is_some() {
            settings.push(("book".to_owned(), "false".to_owned()));
        }
        for (name, value) in &entrant.options {
            if let Some(wanted) = self
                .param(name)
                .and_then(|param| mismatch(&param.kind, value))
            {
                return Err(format!("its option {name} takes {wanted}, not '{value}'"));
            }
            settings.push((name.clone(), value.clone()));
        }
        Ok(settings)
    }

    /// The engine's own name for the variant. One that declares none plays what Hub was made for.
    fn variant_value(&self, variant: &'static Variant) -> Result<Option<String>, String> {
        let refusal = |offer: &str| {
            format!(
                "it does not play {} draughts; it offers {}",
                variant.name,
                printable(offer)
            )
        };
        match self.param("variant").map(|param| &param.kind) {
            Some(ParamKind::Enum { values }) => {
                let value = values
                    .iter()
                    .find(|value| Variant::named(value).is_ok_and(|offered| offered == variant));
                value
                    .cloned()
                    .map(Some)
                    .ok_or_else(|| refusal(&values.join(", ")))
            }
            Some(_) => Ok(Some(variant.hub_name().to_owned())),
            None if variant == Variant::international() => Ok(None),
            None => Err(refusal("no choice of variant")),
        }
    }

    /// The `ping` waits for the engine to clear its tables, which would otherwise cost it time on its first move.
    pub fn new_game(&mut self, patience: Duration) -> Result<(), Silence> {
        let asked = Instant::now();
        self.send([Command::NewGame, Command::Ping]);
        self.await_word("pong", asked, patience).map(drop)
    }

    pub fn think(
        &mut self,
        game: &Game,
        level: Level,
        patience: Duration,
    ) -> Result<Answer, Silence> {
        let takes_fen = self
            .id
            .extensions
            .iter()
            .any(|extension| extension == "fen");
        let (request, numbering) = game.position_request(if takes_fen {
            PositionField::Fen
        } else {
            PositionField::Pos
        });
        let started = Instant::now();
        self.send([
            Command::Position(request),
            Command::Level(level),
            Command::Go(GoMode::Think),
        ]);
        let line = self.await_word("done", started, patience)?;
        let choice = match line.text.parse() {
            Ok(Reply::Done {
                best: Some(text), ..
            }) => game
                .find(&text, numbering)
                .map_err(|error| printable(&error.to_string())),
            Ok(_) => Err(format!("its done has no move{}", self.last_words())),
            Err(error) => Err(format!("its done cannot be read: {error}")),
        };
        Ok(Answer {
            choice,
            elapsed: line.read_at - started,
        })
    }

    /// Asks an overdue engine to stop, and tells whether it is still there to do so.
    pub fn stop(&mut self, since: Instant, patience: Duration) -> Result<(), Silence> {
        self.send([Command::Stop]);
        self.await_word("done", since, since.elapsed() + patience)
            .map(drop)
    }

    /// A line read before `since` answers an earlier question.
    fn await_word(
        &mut self,
        word: &str,
        since: Instant,
        patience: Duration,
    ) -> Result<Line, Silence> {
        loop {
            let line = self.process.receive(since + patience)?;
            if line.read_at >= since && command_word(&line.text) == word {
                return Ok(line);
            }
            self.pass_over(&line, since + patience)?;
        }
    }

    fn next_line(&mut self, deadline: Instant) -> Result<Line, Silence> {
        let line = self.process.receive(deadline)?;
        if line.read_at > deadline {
            Err(Silence::TimedOut)
        } else {
            Ok(line)
        }
    }

    /// Keeps an error for the post-mortem, and keeps a stream of other lines from putting off the deadline.
    fn pass_over(&mut self, line: &Line, deadline: Instant) -> Result<(), Silence> {
        if command_word(&line.text) == "error" {
            self.process.remember(&line.text);
        }
        if line.read_at > deadline {
            Err(Silence::TimedOut)
        } else {
            Ok(())
        }
    }

    /// Says what became of an engine that owed the line `awaited`.
    pub fn explain(&mut self, silence: Silence, awaited: &str, patience: Duration) -> String {
        let cause = match silence {
            Silence::Closed => format!(
                "it ended ({}) before its '{awaited}'",
                self.process.exit_status()
            ),
            Silence::TimedOut => {
                format!("no '{awaited}' came within {:.3} s", patience.as_secs_f64())
            }
            Silence::Interrupted => return "interrupted".to_owned(),
        };
        cause + &self.last_words()
    }

    fn last_words(&self) -> String {
        match self.process.last_words() {
            words if words.is_empty() => words,
            words => format!("; it said: {words}"),
        }
    }

    /// Ends an engine that cannot be trusted to obey `quit`.
    pub fn kill(mut self) {
        self.process.end(Duration::ZERO);
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.send([Command::Quit]);
    }
}

fn sort(line: &str) -> Use {
    match command_word(line).as_str() {
        "id" | "param" | "wait" | "ready" | "pong" | "done" | "error" => Use::Answer,
        "info" => Use::None,
        _ => Use::Remark,
    }
}

/// What a parameter takes, if `value` is not among it.
fn mismatch(kind: &ParamKind, value: &str) -> Option<String> {
    match kind {
        ParamKind::Bool if !matches!(value, "true" | "false") => Some("true or false".to_owned()),
        ParamKind::Int { min, max }
            if !value
                .parse()
                .is_ok_and(|number| (*min..=*max).contains(&number)) =>
        {
            Some(format!("a whole number from {min} to {max}"))
        }
        ParamKind::Real { min, max }
            if !value
                .parse()
                .is_ok_and(|number| (*min..=*max).contains(&number)) =>
        {
            Some(format!("a number from {min} to {max}"))
        }
        ParamKind::Enum { values } if !values.iter().any(|offered| offered == value) => {
            Some(format!("one of {}", printable(&values.join(", "))))
        }
        _ => None,
    }
}
