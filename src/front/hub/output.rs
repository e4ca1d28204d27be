//! The lines that go to the client.

use std::io::{self, IsTerminal, StdoutLock, Write};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use damka_protocol::Reply;

use crate::sys::{self, has_unread_output};

/// Whether to wait for each line to be read. py-draughts polls the pipe but reads through a buffer, so it never sees
/// the second of two lines that arrive together. Waiting would slow every other client, so it is off by default.
static PACED: LazyLock<bool> =
    LazyLock::new(|| wants_pacing() == Ok(true) && !io::stdout().is_terminal());

pub fn wants_pacing() -> Result<bool, String> {
    sys::switch("DAMKA_PACE")
}

/// Writes one whole line. Without a client to read it there is nothing left to do, so the process ends.
pub fn send(reply: &Reply) {
    log::debug!("< {reply}");
    let mut output = io::stdout().lock();
    if *PACED {
        wait_until_read(&output);
    }
    if let Err(error) = output
        .write_all(format!("{reply}\n").as_bytes())
        .and_then(|()| output.flush())
    {
        log::info!("standard output is closed: {error}");
        std::process::exit(0);
    }
}

fn wait_until_read(output: &StdoutLock) {
    // A client that has gone leaves the pipe full, and only a write shows that it has.
    let deadline = Instant::now() + Duration::from_secs(5);
    while has_unread_output(output) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_micros(100));
    }
}
