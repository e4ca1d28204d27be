//! Draughts (checkers) in sixteen variants: the rules, FEN and PDN, an engine, and endgame tablebases.
//!
//! Depend on it with `default-features = false`. The default features add the `damka` program.
//!
//! ```
//! use damka::{Engine, Game, Limits, Options, Request, Variant};
//!
//! let mut game = Game::start(Variant::named("english")?);
//! game.play(game.parse_move("11-15")?);
//!
//! let mut engine = Engine::new(Options::default())?;
//! let report = engine.search(&Request::play(&game, Limits::depth(8)), |_| ())?;
//! println!("{} scores {}", game.write_move(report.best_move())?, report.score());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Play by the rules, and read or write FEN | [`Variant`], [`Game`] |
//! | Read or write PDN | [`PdnReader`], [`Record`] |
//! | Search | [`Engine`], [`Options`], [`Request`], [`Limits`], [`Control`] |
//! | Look up an ending | [`Tablebases`] |

#![warn(missing_docs, unnameable_types)]
#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "parts of the core serve only the program, whose build finds what is really unused"
    )
)]

#[cfg(all(feature = "cli", not(target_pointer_width = "64")))]
compile_error!("the damka program needs a 64-bit target");

mod book;
mod engine;
mod eval;
mod game;
mod header;
mod rules;
mod search;
mod sys;
mod tablebase;

#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod conformance;
#[cfg(feature = "cli")]
mod front;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
mod fuzz;
#[cfg(feature = "cli")]
mod learn;
#[cfg(feature = "cli")]
mod plural;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod transport;

#[cfg(npm)]
mod front {
    mod hub;
    mod wasm;
}

pub use damka_protocol::{Color, GameResult, MoveText, ParseError, Piece, SquareName};

pub use engine::{Engine, Options, OptionsError, Player, SearchError};
pub use eval::chances::Chances;
pub use game::pdn::{PdnGame, PdnReader, Problem as PdnProblem};
pub use game::{
    FenError, Game, IllegalMove, Move, MoveError, Outcome, Reason, Record, SetupError, TagError,
};
pub use rules::{UnknownVariant, Variant};
pub use search::{Control, Limits, Line, Report, Request, Score};
pub use tablebase::{FolderError, ProbeResult, Tablebases, Wdl};

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;

/// Runs the examples of the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
