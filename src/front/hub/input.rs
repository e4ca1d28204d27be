//! The reading thread: it answers what cannot wait for a search to end, and queues the rest.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use damka_protocol::{Command, GoMode, Reply, command_word};

use super::output::send;
use crate::engine::Control;

const LONGEST_LINE: usize = 1 << 20;

pub enum Task {
    Command(Command),
    Go(GoMode, Arc<Control>),
    /// The first word of a line that could not be read, and why.
    Malformed {
        word: String,
        message: String,
    },
}

/// The searches that have been asked for and not yet answered.
#[derive(Default)]
pub struct Searches(Mutex<Pending>);

#[derive(Default)]
struct Pending {
    /// Oldest first.
    controls: VecDeque<Arc<Control>>,
    running: bool,
    /// Pings behind a search that has not started. They must neither overtake earlier replies nor wait for its end.
    pings: usize,
}

impl Searches {
    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the oldest search, and sends its answer.
    pub fn run(&self, search: impl FnOnce() -> Reply) {
        let mut pending = self.lock();
        pending.running = true;
        for _ in 0..std::mem::take(&mut pending.pings) {
            send(&Reply::Pong);
        }
        drop(pending);

        let done = search();

        // Before `done` goes out, so that what the client sends in answer is taken in order.
        let mut pending = self.lock();
        pending.running = false;
        pending.controls.pop_front();
        drop(pending);
        send(&done);
    }

    fn signal_all(&self, signal: fn(&Control)) {
        self.lock()
            .controls
            .iter()
            .for_each(|control| signal(control));
    }

    /// Acts on a command if it steers a search; otherwise returns what is to be done in order.
    fn intercept(&self, command: Command) -> Option<Task> {
        match command {
            Command::Stop => self.signal_all(Control::stop),
            Command::PonderHit => self.lock().controls.back()?.ponder_hit(),
            Command::Ping => {
                let mut pending = self.lock();
                match (pending.running, pending.controls.is_empty()) {
                    (true, _) => send(&Reply::Pong),
                    (false, false) => pending.pings += 1,
                    (false, true) => return Some(Task::Command(command)),
                }
            }
            Command::Go(mode) => {
                let control = Arc::new(Control::default());
                self.lock().controls.push_back(Arc::clone(&control));
                return Some(Task::Go(mode, control));
            }
            _ => return Some(Task::Command(command)),
        }
        None
    }
}

pub fn read(mut input: impl BufRead, searches: &Searches, tasks: &Sender<Task>) {
    loop {
        let line = match read_line(&mut input) {
            Ok(Some(line)) => line,
            Ok(None) => break,
            Err(error) => {
                log::warn!("cannot read standard input: {error}");
                break;
            }
        };
        let text = String::from_utf8_lossy(&line);
        let parsed = if line.len() > LONGEST_LINE {
            Err(format!("the line is longer than {LONGEST_LINE} bytes"))
        } else {
            log::debug!("> {}", text.trim_end());
            text.parse::<Command>().map_err(|error| error.to_string())
        };
        let task = match parsed {
            Ok(Command::Quit) => return searches.signal_all(Control::stop),
            Ok(command) => searches.intercept(command),
            Err(message) => Some(Task::Malformed {
                word: command_word(&text),
                message,
            }),
        };
        if task.is_some_and(|task| tasks.send(task).is_err()) {
            return;
        }
    }
    searches.signal_all(Control::abandon);
}

/// The next line without its newline. Of one that is too long, only enough is kept to show that.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input
        .take(LONGEST_LINE as u64 + 1)
        .read_until(b'\n', &mut line)?
        == 0
    {
        return Ok(None);
    }
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > LONGEST_LINE {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}
