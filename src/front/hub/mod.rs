//! The Hub daemon, as `protocol/README.md` specifies it.
//!
//! One thread reads, and acts at once on what steers a search. The other takes everything else in
//! order, and searches.

mod input;
mod output;
mod parameters;
mod session;
mod squares;

use std::io;
use std::sync::{Arc, mpsc};
use std::thread;

use crate::engine::Engine;
use crate::rules::Variant;
use input::Searches;
use session::Session;

/// Serves standard input until it ends or says `quit`.
pub fn serve(engine: Engine, variant: &'static Variant) -> io::Result<()> {
    let searches = Arc::new(Searches::default());
    let (sender, tasks) = mpsc::channel();
    let reader_searches = Arc::clone(&searches);
    thread::Builder::new()
        .spawn(move || input::read(io::stdin().lock(), &reader_searches, &sender))?;
    let mut session = Session::new(engine, variant, &searches);
    for task in tasks {
        session.perform(task);
    }
    Ok(())
}
