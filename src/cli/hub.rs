//! `damka hub`

use std::io::{self, IsTerminal, Write};

use crate::engine::{DEFAULT_TABLE_SIZE, Engine};
use crate::front::hub::serve;
use crate::rules::Variant;

/// Speak the Hub protocol on standard input and output (the default)
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'pos fen=W:W31-50:B1-20\\nlevel depth=12\\ngo think\\n' | damka"
)]
pub struct Arguments {}

pub fn run(variant: &'static Variant) -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        writeln!(
            io::stderr(),
            "damka is waiting for Hub protocol commands. Type quit, and see `damka --help` for the rest."
        )?;
    }
    Ok(serve(Engine::new(DEFAULT_TABLE_SIZE)?, variant)?)
}
