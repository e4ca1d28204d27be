//! The result of a match, for people and as JSON.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use crate::arena::{Conditions, Entrant, Faults, Pairing, Standings};

pub struct Summary<'a> {
    pub entrants: &'a [Entrant],
    pub conditions: &'a Conditions,
    pub standings: &'a Standings,
    /// The games on the schedule.
    pub planned: u64,
    pub seed: u64,
    pub games_file: Option<&'a Path>,
}

impl Summary<'_> {
    fn names(&self, pairing: &Pairing) -> [&str; 2] {
        pairing
            .entrants
            .map(|entrant| self.entrants[entrant].name.as_str())
    }

    pub fn json(&self) -> Value {
        let pairings = self.standings.pairings.iter().map(|pairing| {
            let [first, second] = self.names(pairing);
            json!({
                "first": first,
                "second": second,
                "wins": pairing.wins,
                "draws": pairing.draws,
                "losses": pairing.losses,
                "score": pairing.score(),
                "pentanomial": pairing.pentanomial.0,
                "elo": pairing.pentanomial.elo(),
                "elo_error": pairing.pentanomial.elo_error(),
            })
        });
        let engines =
            self.entrants
                .iter()
                .zip(&self.standings.conduct)
                .map(|(entrant, conduct)| {
                    json!({
                        "name": entrant.name,
                        "command": entrant.command,
                        "moves": conduct.moves,
                        "mean_move_time": conduct.mean_move_time(),
                        "faults": conduct.faults,
                    })
                });
        json!({
            "variant": self.conditions.variant.name,
            "seed": self.seed,
            "games": self.standings.games,
            "complete": self.standings.games == self.planned,
            "pairings": Value::from_iter(pairings),
            "engines": Value::from_iter(engines),
            "faults": self.standings.faults,
        })
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (games, Conditions { variant, limit, .. }) = (self.standings.games, self.conditions);
        let noun = if games == 1 { "game" } else { "games" };
        writeln!(
            f,
            "{games} {noun} of {} draughts, {limit}, seed {}",
            variant.name, self.seed
        )?;
        for pairing in &self.standings.pairings {
            let [first, second] = self.names(pairing);
            let share = pairing
                .score()
                .map(|score| format!(" ({:.1}%)", 100.0 * score))
                .unwrap_or_default();
            writeln!(f, "\n{first} against {second}: {}{share}", tally(pairing))?;
            writeln!(f, "  Elo {}", elo(pairing))?;
            writeln!(
                f,
                "  Pairs with 0, 0.5, 1, 1.5 and 2 points: {}",
                pairing
                    .pentanomial
                    .0
                    .map(|count| count.to_string())
                    .join(", ")
            )?;
        }
        let width = self
            .entrants
            .iter()
            .map(|entrant| entrant.name.chars().count())
            .max()
            .unwrap_or(0);
        writeln!(f)?;
        for (entrant, conduct) in self.entrants.iter().zip(&self.standings.conduct) {
            let pace = conduct
                .mean_move_time()
                .map_or("no moves".to_owned(), |seconds| {
                    format!("{:.1} ms a move", 1e3 * seconds)
                });
            writeln!(
                f,
                "{:width$}  {pace:>16}  {}",
                entrant.name,
                faults(conduct.faults)
            )?;
        }
        self.games_file.map_or(Ok(()), |path| {
            writeln!(f, "\nThe games are in {}", path.display())
        })
    }
}

/// For the progress bar, which has room for one pairing.
pub fn running_score(standings: &Standings) -> String {
    match &standings.pairings[..] {
        [only] if only.pentanomial.elo_error().is_some() => {
            format!("{}, Elo {}", tally(only), elo(only))
        }
        [only] => tally(only),
        _ => String::new(),
    }
}

fn tally(pairing: &Pairing) -> String {
    format!("+{} ={} -{}", pairing.wins, pairing.draws, pairing.losses)
}

fn elo(pairing: &Pairing) -> String {
    let pairs = &pairing.pentanomial;
    match (pairs.elo(), pairs.elo_error()) {
        (Some(elo), Some(error)) => format!("{elo:+.1} +/- {error:.1} (95%)"),
        (Some(elo), None) => format!("{elo:+.1}, error bar unavailable"),
        (None, _) if pairs.pairs() == 0 => "unavailable: no pair of games is complete".to_owned(),
        (None, _) => "unavailable: one side won every pair outright".to_owned(),
    }
}

fn faults(faults: Faults) -> String {
    let Faults {
        crash,
        stall,
        illegal,
        time,
    } = faults;
    if faults == Faults::default() {
        "no faults".to_owned()
    } else {
        format!("faults: {crash} crash, {stall} stall, {illegal} illegal, {time} time")
    }
}
