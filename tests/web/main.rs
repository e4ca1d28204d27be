//! The server behind the pages, spoken to in plain HTTP. The pages themselves are tested in `tests/browser`.
#![cfg(feature = "web")]

mod board;
mod guards;
#[path = "../support/mod.rs"]
mod support;
mod watch;

use std::io::{BufRead, BufReader, Read, Write, read_to_string};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;
use support::process::{Process, damka};

/// Far longer than anything needs, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Where a damka that a test has started is listening.
struct Site {
    host: String,
}

/// An answer whose head has been read.
struct Answer {
    status: u16,
    head: String,
    body: BufReader<TcpStream>,
}

fn serve() -> (Process, Site) {
    let process = Process::start(&mut damka(&["serve", "--port", "0"]));
    let site = Site::named_in(&process.read().expect("an address"));
    (process, site)
}

impl Site {
    fn named_in(line: &str) -> Self {
        let host = line.split('/').nth(2).expect(line).to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{line}");
        Self { host }
    }

    /// In HTTP/1.0, whose answers simply end with the connection.
    fn send(&self, request: &str, headers: &str, body: &[u8]) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let length = body.len();
        let head = format!("{request} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n");
        // A refusal may come before all is written.
        let _ = stream.write_all(&[head.as_bytes(), body].concat());
        let (mut body, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(body.read_line(&mut head).expect("an answer") > 0, "{head}");
        }
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        Answer { status, head, body }
    }

    fn get(&self, path: &str) -> Answer {
        let host = format!("Host: {}\r\n", self.host);
        self.send(&format!("GET {path}"), &host, b"")
    }

    fn post(&self, path: &str, body: impl ToString) -> Answer {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.host);
        let body = body.to_string();
        self.send(&format!("POST {path}"), &headers, body.as_bytes())
    }
}

impl Answer {
    #[track_caller]
    fn text(mut self, status: u16) -> String {
        let text = read_to_string(self.body.by_ref()).unwrap();
        assert_eq!(self.status, status, "{text}");
        text
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.text(200)).unwrap()
    }

    /// The lines of JSON or the events of a stream, as they come.
    fn messages(&mut self) -> impl Iterator<Item = Value> {
        assert_eq!(self.status, 200);
        let lines = self.body.by_ref().lines().map(Result::unwrap);
        (lines.filter(|line| !line.is_empty()))
            .map(|line| serde_json::from_str(line.trim_start_matches("data:")).expect(&line))
    }
}
