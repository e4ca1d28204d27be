//! The search. It knows no protocol and prints nothing: it reports to a callback.
//!
//! Threads work by Lazy SMP: all search the same root and share what they find through the transposition table.

mod control;
mod deepening;
mod history;
mod limits;
mod moves;
mod node;
mod ordering;
mod play_on;
mod quiescence;
mod report;
mod request;
mod score;
mod shots;
mod tablebase;
mod team;
mod thread_data;
mod timer;
mod transposition;
mod tunables;
mod turns;
mod worker;

use std::thread;

pub use control::Control;
pub use deepening::GREATEST_DEPTH;
pub use limits::{Clock, Limits};
pub use report::{Line, Report, Score};
pub use request::{Purpose, Request};
pub use score::{WIN, distance, is_decided};
pub use tablebase::TablebaseAccess;
pub use thread_data::ThreadData;
pub use transposition::TranspositionTable;
pub use tunables::TUNABLES;
#[cfg(feature = "cli")]
pub use turns::threads_take_turns;

use crate::eval::{Evaluation, Evaluator};
use crate::rules::Rules;
use team::{StopHelpers, Team};
use timer::Timer;
use turns::Turn;
use worker::Worker;

/// Answers with what was found by other means as a search would, held back for as long as the client expects.
pub fn answer_with(last: Report, request: &Request, report: &mut dyn FnMut(&Report)) -> Report {
    report(&last);
    Timer::start(request).wait_until_due();
    last
}

/// Searches with one thread for each `ThreadData`. Returns the last report, or nothing if there is no move.
pub fn search<R: Rules>(
    rules: R,
    request: &Request,
    evaluation: &Evaluation,
    table: &mut TranspositionTable,
    thread_data: &mut [ThreadData],
    tablebase_access: TablebaseAccess,
    report: &mut dyn FnMut(&Report),
) -> Option<Report> {
    let timer = Timer::start(request);
    let legal = request.candidates();
    let (data, helpers) = thread_data
        .split_first_mut()
        .filter(|_| !legal.is_empty())?;
    let (table, evaluator, team) = (
        table.begin_search(),
        Evaluator::new(rules.variant(), evaluation),
        Team::with_helpers(helpers.len()),
    );
    let (legal, evaluator, team) = (&legal, &evaluator, &team);
    let worker =
        move |data, timer| Worker::new(rules, request.game, table, evaluator, data, team, timer);

    let (last, timer) = thread::scope(|scope| {
        let mut turns = Turn::ring(1 + helpers.len()).into_iter();
        let mut leader = worker(data, Some(timer));
        leader.turn = turns.next();
        let mut root = leader.prepare(request, legal, tablebase_access);
        let _stop_helpers = StopHelpers(team);
        for (number, data) in helpers.iter_mut().enumerate() {
            let turn = turns.next();
            let help = move || {
                let mut helper = worker(data, None);
                helper.turn = turn.and_then(Turn::wait);
                let mut root = helper.prepare(request, legal, tablebase_access);
                helper.help(&mut root, request, number);
                if let Some(turn) = helper.turn {
                    turn.keep_passing();
                }
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, help) {
                log::warn!("searching with fewer threads: {error}");
            }
        }
        (leader.lead(&mut root, request, report), leader.timer)
    });
    timer?.wait_until_due();
    Some(last)
}
