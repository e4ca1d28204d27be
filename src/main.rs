//! A draughts engine and match runner. `docs/architecture.md` describes the modules.

#![cfg_attr(fuzzing, no_main)]

mod arena;
mod book;
mod bounded;
mod cli;
mod cpu;
mod endgame;
mod engine;
mod eval;
mod front;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod game;
mod header;
mod learn;
mod memory;
mod review;
mod rules;
mod search;

fn main() -> std::process::ExitCode {
    cli::run()
}
