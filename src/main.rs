//! A draughts engine and match runner. `docs/architecture.md` describes the modules.

mod arena;
mod book;
mod cli;
mod cpu;
mod endgame;
mod engine;
mod eval;
mod front;
mod game;
mod header;
mod learn;
mod review;
mod rules;
mod search;

fn main() -> std::process::ExitCode {
    cli::run()
}
