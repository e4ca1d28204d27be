//! `damka completions` and `damka man`

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::Command;
use clap_complete::Shell;

/// Print a script that completes damka's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka completions bash > damka.bash")]
pub struct Completions {
    shell: Shell,
}

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka man ~/.local/share/man/man1")]
pub struct Man {
    /// Where the pages go
    folder: PathBuf,
}

pub fn print_completions(arguments: &Completions, mut program: Command) -> anyhow::Result<()> {
    // Written straight to a closed pipe, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "damka", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn write_man_pages(Man { folder }: &Man, program: Command) -> anyhow::Result<()> {
    fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(program, folder))
        .with_context(|| format!("cannot write to {}", folder.display()))
}
