//! The result of a match, for people and as JSON.

mod rounds;

use std::fmt;
use std::path::Path;

use comfy_table::{CellAlignment, Table, presets};
use serde_json::{Value, json};

use super::schedule::Format;
use super::setup::Setup;
use super::statistics::{Faults, Pairing, Ranking, Rating, RunningSprt, Standings};
use crate::plural::counted;
pub(super) use rounds::describe_stage;

pub struct Summary<'a> {
    /// At least one.
    pub setups: Vec<&'a Setup>,
    pub standings: &'a Standings,
    pub complete: bool,
    pub games_file: Option<&'a Path>,
}

impl Summary<'_> {
    fn name(&self, engine: usize) -> &str {
        &self.standings.engines[engine].engine.name
    }

    /// What all the matches have in common, if they do.
    fn common<T: PartialEq>(&self, of: impl Fn(&Setup) -> Option<T>) -> Option<T> {
        let first = of(self.setups[0]);
        (self.setups.iter().all(|setup| of(setup) == first)).then_some(first?)
    }

    /// What a win gives in this variant.
    fn win(&self) -> f64 {
        self.setups[0].points_per_win().into()
    }

    /// Each tie-break's name, and its value for one engine.
    fn tie_breaks(&self, ranking: &Ranking, engine: usize) -> Vec<(String, f64)> {
        let columns = ranking.tie_breaks.iter();
        columns
            .map(|(it, values)| {
                (
                    it.to_string(),
                    it.on_scale(values[engine], self.win() / 2.0),
                )
            })
            .collect()
    }

    fn verdict_sentence(&self) -> Option<String> {
        let engines = self.standings.engines.iter();
        let names: Vec<_> = engines.map(|it| it.engine.name.clone()).collect();
        self.standings.verdict_sentence(&names)
    }

    pub fn json(&self) -> Value {
        let pairings = self.standings.pairings.iter().map(|pairing| {
            let pairs = &pairing.pentanomial;
            json!({
                "first": self.name(pairing.engines[0]),
                "second": self.name(pairing.engines[1]),
                "wins": pairing.wins,
                "draws": pairing.draws,
                "losses": pairing.losses,
                "score": pairing.score(),
                "pentanomial": pairs.0,
                "elo": pairs.elo(),
                "elo_error": pairs.elo_error(),
                "nelo": pairs.normalized_elo(),
                "nelo_error": pairs.normalized_elo_error(),
                "los": pairs.superiority(),
            })
        });
        let ratings = self.standings.ratings().unwrap_or_default();
        let (ranking, points) = (self.standings.ranking(), self.standings.event_points());
        let engines = (self.standings.engines.iter().enumerate()).map(|(index, conduct)| {
            json!({
                "name": conduct.engine.name,
                "command": conduct.engine.command,
                "limit": conduct.engine.limit,
                "games": conduct.games,
                "points": conduct.points,
                "event_points": self.win() * points[index][0],
                "most_points": self.win() * points[index][1],
                "tie_breaks": Value::from_iter(self.tie_breaks(&ranking, index)),
                "rank": ranking.order.iter().position(|&it| it == index).map(|place| place + 1),
                "rating": ratings.get(index).map(|rating| rating.elo),
                "rating_error": ratings.get(index).and_then(|rating| rating.error),
                "moves": conduct.moves,
                "mean_move_time": conduct.mean_move_time(),
                "faults": conduct.faults,
                "errors": conduct.errors.count,
                "first_error": conduct.errors.first,
            })
        });
        let sprt = self.standings.trial.as_ref().map(|trial| {
            let (sprt, [lower, upper]) = (trial.sprt, trial.sprt.limits());
            json!({
                "elo0": sprt.elo0,
                "elo1": sprt.elo1,
                "model": sprt.model,
                "alpha": sprt.alpha,
                "beta": sprt.beta,
                "pairs": trial.pairs.pairs(),
                "llr": trial.llr,
                "lower": lower,
                "upper": upper,
                "verdict": trial.verdict(),
                "sentence": self.verdict_sentence(),
            })
        });
        json!({
            "event": self.common(|setup| setup.billing.event.clone()),
            "site": self.common(|setup| setup.billing.site.clone()),
            "date": self.date(),
            "format": self.common(|setup| Some(setup.format)),
            "variant": self.setups[0].variant.name,
            "seed": self.common(|setup| Some(setup.seed)),
            "games": self.standings.games,
            "complete": self.complete,
            "pairings": Value::from_iter(pairings),
            "engines": Value::from_iter(engines),
            "points_per_win": self.setups[0].points_per_win(),
            "tie_breaks": Value::from_iter(ranking.tie_breaks.iter().map(|(it, _)| it.to_string())),
            "rounds": self.rounds_json(),
            "faults": self.standings.faults,
            "sprt": sprt,
        })
    }

    /// The day on which the first of the matches began.
    fn date(&self) -> Option<String> {
        let dates = self.setups.iter().map(|setup| setup.billing.date.clone());
        dates.min()?
    }

    /// `None` if neither the event nor its site has a name.
    fn title(&self) -> Option<String> {
        let event = self.common(|setup| setup.billing.event.clone());
        let site = self.common(|setup| setup.billing.site.clone());
        let date = self.date().filter(|_| event.is_some() || site.is_some());
        let parts: Vec<_> = [event, site, date].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    fn heading(&self) -> String {
        let mut parts = vec![format!(
            "{} of {} draughts",
            counted(self.standings.games, "game"),
            self.setups[0].variant.name
        )];
        let format = self.common(|setup| Some(setup.format).filter(|it| it.has_stages()));
        parts.extend(format.map(|it| it.to_string()));
        parts.extend(self.common(Setup::common_limit).map(|it| it.to_string()));
        parts.extend(self.common(|setup| Some(format!("seed {}", setup.seed))));
        parts.extend((self.setups.len() > 1).then(|| format!("{} matches", self.setups.len())));
        parts.extend((!self.complete).then(|| "unfinished".to_owned()));
        parts.join(", ")
    }

    fn write_pairing(&self, f: &mut fmt::Formatter<'_>, pairing: &Pairing) -> fmt::Result {
        let [first, second] = pairing.engines.map(|engine| self.name(engine));
        let share =
            (pairing.score().map(|it| format!(" ({:.1}%)", 100.0 * it))).unwrap_or_default();
        writeln!(f, "\n{first} against {second}: {}{share}", tally(pairing))?;
        writeln!(f, "  Elo {}", elo(pairing))?;
        let pairs = &pairing.pentanomial;
        if let (Some(elo), Some(error), Some(superiority)) = (
            pairs.normalized_elo(),
            pairs.normalized_elo_error(),
            pairs.superiority(),
        ) {
            writeln!(
                f,
                "  Normalized Elo {elo:+.1} +/- {error:.1}, likelihood of superiority {:.1}%",
                100.0 * superiority
            )?;
        }
        let counts = pairs.0.map(|count| count.to_string()).join(", ");
        let [draw, win, more, most] = [0.5, 1.0, 1.5, 2.0].map(|wins| wins * self.win());
        writeln!(
            f,
            "  Pairs with 0, {draw}, {win}, {more} and {most} points: {counts}"
        )
    }

    /// The engines by rank, each with its rating, its tie-breaks and its points against every other.
    fn crosstable(&self, ranking: &Ranking) -> Vec<Vec<String>> {
        let ratings = self.standings.ratings().unwrap_or_default();
        let (ranked, points) = (&ranking.order, self.standings.event_points());
        let out_of =
            |[points, most]: [f64; 2]| format!("{}/{}", self.win() * points, self.win() * most);

        let against = |engine, opponent| {
            let mut pairings = self.standings.pairings.iter();
            let found = pairings.find_map(|pairing| {
                let (points, games) = (pairing.points(), pairing.games() as f64);
                match pairing.engines {
                    sides if sides == [engine, opponent] => Some([points, games]),
                    sides if sides == [opponent, engine] => Some([games - points, games]),
                    _ => None,
                }
            });
            found.map_or("-".to_owned(), out_of)
        };
        // Tie-breaks are shown only if there is a tie.
        let has_tie = (ranked.windows(2)).any(|two| points[two[0]][0] == points[two[1]][0]);
        let shown = if has_tie { ranking.tie_breaks.len() } else { 0 };
        let mut head = Vec::from(["", "Elo", "+/-", "Points"].map(str::to_owned));
        head.extend(
            ranking.tie_breaks[..shown]
                .iter()
                .map(|(it, _)| it.abbreviation().to_owned()),
        );
        head.extend((1..=ranked.len()).map(|rank| rank.to_string()));
        let rows = (1..).zip(ranked).map(|(rank, &engine)| {
            let rating: Option<&Rating> = ratings.get(engine);
            let mut row = vec![
                format!("{rank} {}", self.name(engine)),
                rating.map_or("-".to_owned(), |it| format!("{:+.1}", tenths(it.elo))),
                (rating.and_then(|it| it.error)).map_or("-".to_owned(), |it| format!("{it:.1}")),
                out_of(points[engine]),
            ];
            let tie_breaks = self.tie_breaks(ranking, engine).into_iter().take(shown);
            row.extend(tie_breaks.map(|(_, value)| value.to_string()));
            row.extend(ranked.iter().map(|&opponent| against(engine, opponent)));
            row
        });
        std::iter::once(head).chain(rows).collect()
    }

    fn conduct(&self) -> Vec<Vec<String>> {
        let has_odds = self.setups.iter().any(|it| it.common_limit().is_none());
        let rows = self.standings.engines.iter().map(|conduct| {
            let mut row = vec![conduct.engine.name.clone()];
            row.extend(has_odds.then(|| conduct.engine.limit.to_string()));
            row.push(
                conduct
                    .mean_move_time()
                    .map_or("no moves".to_owned(), |seconds| {
                        format!("{:.1} ms a move", 1e3 * seconds)
                    }),
            );
            row.push(match conduct.errors.count {
                0 => faults(conduct.faults),
                errors => format!("{}, {}", counted(errors, "error"), faults(conduct.faults)),
            });
            row
        });
        rows.collect()
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(title) = self.title() {
            writeln!(f, "{title}")?;
        }
        writeln!(f, "{}", self.heading())?;
        let (scorecard, ranking) = (self.standings.scorecard(), self.standings.ranking());
        match scorecard {
            Some(scorecard) => self.write_rounds(f, scorecard)?,
            None => {
                (self.standings.pairings.iter()).try_for_each(|it| self.write_pairing(f, it))?
            }
        }
        if self.complete && scorecard.is_some_and(|it| it.format == Format::Knockout) {
            writeln!(f, "\n{} wins the knock-out.", self.name(ranking.order[0]))?;
        }
        if let (Some(trial), Some(sentence)) = (&self.standings.trial, self.verdict_sentence()) {
            write_trial(f, trial)?;
            writeln!(f, "  {sentence}")?;
        }
        if self.standings.engines.len() > 2 {
            write_table(f, self.crosstable(&ranking))?;
            if (self.standings.pairings.iter()).any(|pairing| pairing.pentanomial.is_sweep()) {
                writeln!(
                    f,
                    "A pairing won outright may hide a wider gap than these ratings and error bars show."
                )?;
            }
        }
        write_table(f, self.conduct())?;
        for conduct in &self.standings.engines {
            if let Some(error) = &conduct.errors.first {
                writeln!(f, "The first error of {}: {error}", conduct.engine.name)?;
            }
        }
        self.games_file.map_or(Ok(()), |path| {
            writeln!(f, "\nThe games are in {}", path.display())
        })
    }
}

fn write_trial(f: &mut fmt::Formatter<'_>, trial: &RunningSprt) -> fmt::Result {
    let (elo0, elo1) = (trial.sprt.elo0, trial.sprt.elo1);
    let (scale, pairs) = (
        trial.sprt.model.unit(),
        counted(trial.pairs.pairs(), "pair"),
    );
    let accepted = trial.verdict().map(|it| format!(", {it:?} accepted"));
    writeln!(
        f,
        "\nSPRT of {elo0} against {elo1} {scale}: {} after {pairs}{}",
        ratio(trial),
        accepted.unwrap_or_default()
    )
}

/// Starts with a blank line. The first column is aligned left and the others right.
fn write_table(f: &mut fmt::Formatter<'_>, rows: Vec<Vec<String>>) -> fmt::Result {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        if index == 0 {
            column.set_padding((0, 0));
        } else {
            column
                .set_padding((2, 0))
                .set_cell_alignment(CellAlignment::Right);
        }
    }
    writeln!(f, "\n{table}")
}

/// For the progress bar, which has room for one pairing.
pub fn running_score(standings: &Standings) -> String {
    let [only] = &standings.pairings[..] else {
        return String::new();
    };
    let mut parts = vec![tally(only)];
    parts.extend(standings.trial.as_ref().map(ratio));
    parts.extend(
        only.pentanomial
            .elo_error()
            .map(|_| format!("Elo {}", elo(only))),
    );
    parts.join(", ")
}

/// Rounded, so that a hair below zero does not print as -0.0.
fn tenths(figure: f64) -> f64 {
    (10.0 * figure).round() / 10.0 + 0.0
}

fn ratio(trial: &RunningSprt) -> String {
    let [lower, upper] = trial.sprt.limits();
    format!("LLR {:.2} ({lower:.2}, {upper:.2})", trial.llr)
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
