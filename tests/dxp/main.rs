//! `damka dxp` and matches with DXP engines, against peers on loopback that follow a script.
#![cfg(unix)]

mod following;
mod initiating;
mod matches;
#[path = "../support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStderr};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use support::process::{Process, damka, run};
use tempfile::TempDir;

/// Far longer than anything needs, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);
const QUICK: &str = "--depth 2 --tt-size 16 --pause 0";

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// The other end of a connection.
struct Peer(BufReader<TcpStream>);

impl Peer {
    fn new(stream: TcpStream) -> Self {
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    fn send(&mut self, message: &str) {
        self.write(format!("{message}\0"));
    }

    /// Empty at the end of the connection. A move's time is left out.
    #[track_caller]
    fn read(&mut self) -> String {
        let mut bytes = Vec::new();
        self.0.read_until(0, &mut bytes).unwrap();
        assert!(matches!(bytes.pop(), None | Some(0)));
        let text = String::from_utf8(bytes).unwrap();
        text.strip_prefix('M')
            .map_or(text.clone(), |rest| format!("M{}", &rest[4..]))
    }

    #[track_caller]
    fn ask(&mut self, message: &str) -> String {
        self.send(message);
        self.read()
    }

    /// Asks for a game on `terms`, which start at the colour. Returns the code of the answer.
    #[track_caller]
    fn request(&mut self, terms: &str) -> char {
        let answer = self.ask(&format!("R01{:32}{terms}", "Peer"));
        assert!(
            answer.starts_with("Adamka") && answer.len() == 34,
            "{answer}"
        );
        answer.chars().last().unwrap()
    }

    /// Answers a request with this code, and returns its terms.
    #[track_caller]
    fn answer(&mut self, code: char) -> String {
        let request = self.read();
        assert!(request.starts_with("R01damka"), "{request}");
        self.send(&format!("A{:32}{code}", "Peer"));
        request[35..].to_owned()
    }
}

/// A port on which a [`Peer`] listens.
struct Door(TcpListener);

impl Door {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    fn accept(&self) -> Peer {
        Peer::new(wait_for("a connection", || self.0.accept().ok()).0)
    }
}

fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// `B`, the side to move and the squares, from pieces such as `w32 Z5`.
fn position(turn: char, pieces: &str) -> String {
    let mut squares = ['e'; 50];
    for piece in pieces.split(' ') {
        squares[piece[1..].parse::<usize>().unwrap() - 1] = piece.chars().next().unwrap();
    }
    format!("B{turn}{}", String::from_iter(squares))
}

/// `damka dxp --listen`, on a free port.
struct Server {
    child: Child,
    stderr: BufReader<ChildStderr>,
    address: String,
    folder: TempDir,
}

/// What a [`Server`] has left behind.
struct Legacy {
    games: Vec<Value>,
    pdn: String,
    notes: String,
}

impl Server {
    fn start(options: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let line = format!("dxp --listen 0 --json --pdn games.pdn {options}");
        let mut child = damka(&words(&line)).current_dir(&folder).spawn().unwrap();
        let (mut stderr, mut first) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut first).unwrap();
        let address = first.trim().strip_prefix("listening on ").expect(&first);
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self {
            child,
            stderr,
            address: address.to_owned(),
            folder,
        }
    }

    fn connect(&self) -> Peer {
        Peer::new(TcpStream::connect(&self.address).unwrap())
    }

    fn interrupt(self) -> Legacy {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.wait()
    }

    /// It must succeed, and its games must be legal.
    fn wait(mut self) -> Legacy {
        let status = wait_for("the exit", || self.child.try_wait().unwrap());
        let notes = io::read_to_string(&mut self.stderr).unwrap();
        assert!(status.success(), "{notes}");
        let lines = io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        let path = self.folder.path().join("games.pdn");
        let pdn = fs::read_to_string(&path).unwrap();
        if !pdn.is_empty() {
            assert_eq!(run(&["pdn", path.to_str().unwrap()]).code, Some(0), "{pdn}");
        }
        let games = lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap());
        Legacy {
            games: games.collect(),
            pdn,
            notes,
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn start(line: &str) -> Process {
    Process::start(&mut damka(&words(line)))
}

/// The result and the termination of each game.
fn endings(games: &[Value]) -> Vec<String> {
    let ending = |game: &Value| {
        let result = game["result"].as_str().unwrap_or("none");
        format!("{result}: {}", game["termination"].as_str().unwrap())
    };
    games.iter().map(ending).collect()
}
