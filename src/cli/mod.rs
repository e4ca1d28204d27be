//! The command line: a file for each subcommand.

mod analyse;
mod annotate;
mod bench;
mod book;
mod check_engine;
mod diagram;
mod dxp;
mod engine_configs;
mod engine_limit;
mod game_choice;
mod host_checkerboard;
mod hub;
mod interruption;
mod limits;
mod logging;
mod match_engines;
mod match_events;
mod match_file;
mod match_folder;
mod match_format;
mod match_options;
mod match_output;
mod moves;
mod openings;
mod output;
mod pdn;
mod perft;
mod play;
mod positions;
mod problems;
mod report;
#[cfg(feature = "web")]
mod serve;
mod shell;
mod solve;
mod suite;
mod suite_file;
mod tablebases;
mod tables;
mod tables_probe;
mod train;
mod tune;
mod weights;

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};

use crate::rules::{VARIANTS, Variant};

/// A draughts engine. With no command it speaks the Hub protocol on standard input and output.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  damka analyse W:W31-50:B1-20 --time 2"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The rules to play by [default: international]
    #[arg(long, global = true, value_name = "NAME", value_parser = VariantName)]
    variant: Option<&'static Variant>,
    /// Append a log, protocol lines included, to this file. RUST_LOG sets the level
    #[arg(long, global = true, value_name = "FILE", env = "DAMKA_LOG_FILE")]
    log_file: Option<PathBuf>,
}

/// Takes any alias, and offers the plain names to `--help` and to completions.
#[derive(Clone)]
struct VariantName;

impl TypedValueParser for VariantName {
    type Value = &'static Variant;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        Variant::named.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(VARIANTS.iter().map(|variant| variant.name.into())))
    }
}

#[derive(Subcommand)]
enum Command {
    Hub(hub::Arguments),
    Dxp(dxp::Arguments),
    Play(play::Arguments),
    #[cfg(feature = "web")]
    Serve(serve::Arguments),
    Analyse(analyse::Arguments),
    Annotate(annotate::Arguments),
    Solve(solve::Arguments),
    Diagram(diagram::Arguments),
    Moves(moves::Arguments),
    Book(book::Arguments),
    Perft(perft::Arguments),
    Openings(openings::Arguments),
    Bench(bench::Arguments),
    Pdn(pdn::Arguments),
    Match(Box<match_engines::Arguments>),
    Report(report::Arguments),
    CheckEngine(check_engine::Arguments),
    Suite(suite::Arguments),
    Tune(Box<tune::Arguments>),
    #[command(name = crate::transport::checkerboard::HOST_COMMAND, hide = true)]
    HostCheckerboard(host_checkerboard::Arguments),
    Tables(tables::Arguments),
    Train(train::Arguments),
    Completions(shell::Completions),
    Man(shell::Man),
}

/// The whole program.
pub fn run() -> ExitCode {
    // Read from the words themselves, because wrong usage must be reported in JSON too.
    let as_json = (std::env::args_os().skip(1))
        .take_while(|word| word != "--")
        .any(|word| word == "--json");
    let arguments = parse().unwrap_or_else(|error| {
        if as_json && error.use_stderr() {
            output::print_json_error(&usage_message(&error));
        }
        error.exit()
    });
    match perform(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(&error);
            if as_json && !error.is::<output::ShownInResults>() {
                output::print_json_error(&format!("{error:#}"));
            }
            ExitCode::FAILURE
        }
    }
}

/// The command line, and with it the file that `match --config` names.
fn parse() -> Result<Arguments, clap::Error> {
    let words: Vec<_> = std::env::args_os().collect();
    let Some(source) = match_file::Source::read(Arguments::command, &words)? else {
        return Arguments::try_parse_from(words);
    };
    let mut arguments: Arguments = source.parse(words)?;
    if let Some(Command::Match(options)) = &mut arguments.command {
        options.source = source;
    }
    Ok(arguments)
}

/// The first paragraph of clap's message, without the advice on usage.
fn usage_message(error: &clap::Error) -> String {
    let text = error.to_string();
    let first = text.split("\n\n").next().unwrap_or_default();
    let words: Vec<_> = first
        .trim_start_matches("error:")
        .split_whitespace()
        .collect();
    words.join(" ")
}

fn perform(arguments: Arguments) -> anyhow::Result<()> {
    if let Some(file) = &arguments.log_file {
        let out = match &arguments.command {
            Some(Command::Match(arguments)) => arguments.out.as_deref(),
            Some(Command::Report(arguments)) => arguments.out.as_deref(),
            _ => None,
        };
        match_folder::make_way("--log-file", file, out)?;
    }
    logging::start(arguments.log_file.as_deref())?;
    crate::sys::cpu::uses_modern().map_err(anyhow::Error::msg)?;
    crate::search::threads_take_turns().map_err(anyhow::Error::msg)?;
    let variant = arguments.variant.unwrap_or(Variant::international());
    match arguments
        .command
        .unwrap_or(Command::Hub(hub::Arguments::default()))
    {
        Command::Hub(arguments) => hub::run(&arguments, variant),
        Command::Dxp(arguments) => dxp::run(&arguments, variant),
        Command::Play(options) => play::run(&options, arguments.variant),
        #[cfg(feature = "web")]
        Command::Serve(arguments) => serve::run(&arguments, variant),
        Command::Annotate(file) => annotate::run(&file, arguments.variant),
        Command::Analyse(arguments) => analyse::run(&arguments, variant),
        Command::Solve(problems) => solve::run(&problems, arguments.variant),
        Command::Diagram(problems) => diagram::run(&problems, arguments.variant),
        Command::Moves(arguments) => moves::run(&arguments, variant),
        Command::Book(position) => book::run(&position, arguments.variant),
        Command::Perft(arguments) => perft::run(&arguments, variant),
        Command::Openings(arguments) => openings::run(&arguments, variant),
        Command::Bench(arguments) => bench::run(&arguments, variant),
        Command::Pdn(files) => pdn::run(&files, arguments.variant),
        Command::Match(arguments) => match_engines::run(&arguments, variant),
        Command::Report(arguments) => report::run(&arguments),
        Command::Tables(arguments) => tables::run(&arguments, variant),
        Command::CheckEngine(arguments) => check_engine::run(&arguments, variant),
        Command::Suite(suite) => suite::run(&suite, arguments.variant),
        Command::Tune(arguments) => tune::run(&arguments, variant),
        Command::HostCheckerboard(arguments) => host_checkerboard::run(&arguments),
        Command::Train(step) => train::run(&step, arguments.variant),
        Command::Completions(shell) => shell::print_completions(&shell, Arguments::command()),
        Command::Man(pages) => shell::write_man_pages(&pages, Arguments::command()),
    }
}

/// Whoever reads our output has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
