//! Standard output for text that came from a file.

use std::io::{self, IsTerminal, Write};

use crate::front::terminal::printable;

/// A terminal gets no control characters, which could command it. A file or a pipe loses nothing.
pub fn standard_output() -> Box<dyn Write + Send> {
    if io::stdout().is_terminal() {
        Box::new(Terminal)
    } else {
        Box::new(io::stdout())
    }
}

struct Terminal;

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = printable(&String::from_utf8_lossy(bytes));
        io::stdout().write_all(text.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
