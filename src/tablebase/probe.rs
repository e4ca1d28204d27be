//! What the tables know of a position or a move, and what that is worth under the draw counts.
//!
//! Large tables may be solved without the limit on king moves. That only gives a loser more
//! moves, so a win stands if the limit cannot bind the winner. All else is claimed only if it can bind neither side.

use super::built_in::{LONG, is_derived};
use super::material::Material;
use super::settle::Settler;
use super::tables::{Contents, Tablebase};
use super::value::{Measure, Value, Wdl, final_value};
use crate::game;
use crate::rules::{
    Bits, Capturers, DrawCounts, Job, MoveStack, Position, Rules, Variant, dispatch, generate,
    legal_moves,
};

/// No table holds a distance this long.
const UNBOUNDED: u16 = 1 << 10;

/// The positions that may be expanded to settle a doubt: by a probe, at the root of a search, and below it.
const PROBE_EFFORT: u32 = 1 << 20;
const ROOT_EFFORT: u32 = 1 << 15;
const NODE_EFFORT: u32 = 1 << 5;

/// Whether a win or loss survives the draw counts, from where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    /// There is only the outcome, with no distance to set against the counts.
    Uncounted,
    /// The distance is too long for the counts, but they may restart on the way.
    Doubtful,
    /// The loser can hold out until a count draws the game.
    Spoilt,
}

/// What the tablebases know of a position, for the side to move.
#[derive(Clone, Copy, Debug)]
pub struct ProbeResult {
    pub(crate) outcome: Wdl,
    /// A draw is sure.
    pub(crate) certainty: Certainty,
    /// Plies to the next restart of the counts, or to the end.
    pub(crate) restart: Option<u16>,
    /// Plies to the end, with the counts left aside.
    pub(crate) end: Option<u16>,
    /// Whether the counts that are running would last until then.
    pub(crate) end_is_in_reach: bool,
}

impl ProbeResult {
    pub(crate) const DRAW: Self = Self {
        outcome: Wdl::Draw,
        certainty: Certainty::Sure,
        restart: None,
        end: None,
        end_is_in_reach: false,
    };

    /// The outcome with best play if no rule limited the number of moves.
    pub fn without_move_limits(&self) -> Wdl {
        self.outcome
    }

    /// The outcome with best play under the variant's draw counts, from where they stand in the game.
    /// `None` if the tables cannot tell whether the win comes in time.
    pub fn under_rules(&self) -> Option<Wdl> {
        match self.certainty {
            Certainty::Sure => Some(self.outcome),
            Certainty::Uncounted | Certainty::Doubtful => None,
            Certainty::Spoilt => Some(Wdl::Draw),
        }
    }

    /// Plies to the end of a win or loss, if they are known and no draw count can run out first.
    pub fn sure_end(&self) -> Option<u16> {
        self.end
            .filter(|_| self.certainty == Certainty::Sure && self.end_is_in_reach)
    }

    /// Greater for the better of two moves. A best one keeps a sure win sure.
    pub(crate) fn rank(&self) -> i32 {
        const BAND: i32 = 1 << 12;
        let (band, plies) = match (self.certainty, self.sure_end()) {
            (_, Some(plies)) => (5, Some(plies)),
            (Certainty::Sure, None) => (4, self.restart),
            (Certainty::Uncounted, None) => (3, None),
            (Certainty::Doubtful, None) => (2, self.restart),
            (Certainty::Spoilt, None) => (1, self.restart),
        };
        self.outcome.sign() * (band * BAND - plies.map_or(BAND - 1, i32::from))
    }
}

impl Tablebase {
    /// The outcome of any position, with an upper bound on the plies to the next restart of the counts.
    /// This is quick, and mostly all that a search needs. Nothing if the tables do not know.
    #[inline(always)]
    pub fn bound<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
    ) -> Option<Value> {
        let bound = self.bound_in_files(rules, position, stack)?;
        (self.stands(rules.variant(), Material::of(position), bound.outcome())).then_some(bound)
    }

    /// Whether the win or loss that has this `bound` survives the counts.
    #[inline(always)]
    pub fn certainty<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        bound: Value,
        counts: DrawCounts,
        stack: &mut MoveStack<R::Bits>,
    ) -> Certainty {
        if bound.plies() <= counts.plies_left(rules.variant()) {
            return Certainty::Sure;
        }
        if let Contents::Unknown = self.contents(Material::of(position), Measure::Restart) {
            return Certainty::Uncounted;
        }
        let restart = self.value(rules, position, Measure::Restart, stack);
        match self.certainty_by_distance(Material::of(position), counts, restart.map(Value::plies))
        {
            Certainty::Doubtful => {
                Settler::new(self, NODE_EFFORT).certainty(&position.resized(), counts)
            }
            certainty => certainty,
        }
    }

    /// The plies to the end of a won or lost position, if they are known.
    pub fn end<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
    ) -> Option<u16> {
        let material = Material::of(position);
        let is_over = position.own.is_empty() || position.enemy.is_empty();
        if !is_over && !self.stands(self.variant, material, Wdl::Draw) {
            return None;
        }
        Some(self.value(rules, position, Measure::End, stack)?.plies())
    }

    /// Whether an outcome holds under the limit on king moves. If a draw does, so do distances.
    #[inline(always)]
    fn stands(&self, variant: &Variant, material: Material, outcome: Wdl) -> bool {
        variant.king_run_limit.is_none()
            || (outcome == Wdl::Loss || !material.mover.can_be_mixed())
                && (outcome == Wdl::Win || !material.other.can_be_mixed())
            || self.knows_king_runs(material)
    }

    #[inline(always)]
    fn certainty_by_distance(
        &self,
        material: Material,
        counts: DrawCounts,
        restart: Option<u16>,
    ) -> Certainty {
        let variant = self.variant;
        match restart {
            Some(plies) if plies <= counts.plies_left(variant) => Certainty::Sure,
            Some(_) if self.stands(variant, material, Wdl::Draw) && counts.run_as_one(variant) => {
                Certainty::Spoilt
            }
            Some(_) => Certainty::Doubtful,
            None => Certainty::Uncounted,
        }
    }

    /// [`Tablebase::bound`], without checking that the result holds under the limit on king moves.
    fn bound_in_files<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        stack: &mut MoveStack<R::Bits>,
    ) -> Option<Value> {
        rules.run(
            #[inline(always)]
            move || {
                let (variant, material) = (rules.variant(), Material::of(position));
                if let Some(value) = value_at_end(variant, position) {
                    return Some(value);
                }
                if material.pieces() > self.pieces {
                    return None;
                }
                if !Capturers::find(variant, position).any() {
                    match self.contents(material, Measure::Outcome) {
                        Contents::Derived => {}
                        Contents::BuiltIn(_) if is_derived(variant, &self.ranks, position) => {}
                        contents => {
                            let (number, longest) =
                                self.read(contents, Measure::Outcome, position)?;
                            let plies = if number < LONG { longest } else { UNBOUNDED };
                            let outcome = Wdl::ALL[usize::from(number % LONG)];
                            return Some(Value::new(outcome, plies.min(UNBOUNDED)));
                        }
                    }
                }
                let list = generate(rules, position, stack);
                let mut best = Some(if list.is_empty() {
                    Value::stuck(variant)
                } else {
                    Value::LOST
                });
                for place in list.clone() {
                    let played = stack.get(place);
                    let after = position.play(variant, played);
                    let value = (self.bound_in_files(rules, &after, stack)).map(|reply| {
                        Measure::Restart.of_move(variant, position, played, &after, reply)
                    });
                    if value > Some(Value::DRAW) {
                        best = value;
                        break;
                    }
                    best = best.zip(value).map(|(best, value)| best.max(value));
                }
                stack.truncate(list.start);
                best
            },
        )
    }

    /// The outcome with its exact distance, without checking that it holds under the limit on king moves.
    #[inline(never)]
    pub(super) fn value<R: Rules>(
        &self,
        rules: R,
        position: &Position<R::Bits>,
        measure: Measure,
        stack: &mut MoveStack<R::Bits>,
    ) -> Option<Value> {
        let variant = rules.variant();
        let bound = self.bound_in_files(rules, position, stack)?;
        let outcome = bound.outcome();
        if outcome == Wdl::Draw || value_at_end(variant, position).is_some() {
            return Some(bound);
        }
        let start = stack.top();
        let list = rules.run(
            #[inline(always)]
            || generate(rules, position, stack),
        );
        let moves: Vec<_> = stack.list(list).collect();
        stack.truncate(start);
        if moves.first().is_none_or(|first| !first.is_capture()) {
            match self.contents(Material::of(position), measure) {
                Contents::BuiltIn(_) if outcome == Wdl::Win => {}
                contents => {
                    return Some(Value::new(
                        outcome,
                        self.read(contents, measure, position)?.0,
                    ));
                }
            }
        }
        let mut best = None;
        for played in moves {
            let after = position.play(variant, played);
            // A winner's other moves do not matter, and asking for their distances could go in circles.
            if self.bound_in_files(rules, &after, stack)?.outcome().sign() == -outcome.sign() {
                let reply = self.value(rules, &after, measure, stack)?;
                best = best.max(Some(
                    measure.of_move(variant, position, played, &after, reply),
                ));
            }
        }
        Some(best.unwrap_or(Value::stuck(variant)))
    }

    /// Whether the tables for a position are there, whatever can be claimed from them.
    pub fn holds(&self, position: &game::Position) -> bool {
        let counts = DrawCounts::new(self.variant, position);
        dispatch(self.variant, Probe(self, position, counts)).is_some()
    }

    /// All that the tables know of a position, even one with a capture due. `None` if they do not hold it.
    pub fn probe(&self, position: &game::Position, counts: DrawCounts) -> Option<ProbeResult> {
        let mut found = self.look_up(position, counts)?;
        if found.certainty == Certainty::Doubtful {
            found.certainty = Settler::new(self, PROBE_EFFORT).certainty(position, counts);
        }
        Some(found)
    }

    /// [`Tablebase::probe`], without settling a doubt.
    fn look_up(&self, position: &game::Position, counts: DrawCounts) -> Option<ProbeResult> {
        let found = dispatch(self.variant, Probe(self, position, counts))?;
        let is_over = position.own.is_empty() || position.enemy.is_empty();
        (is_over || self.stands(self.variant, Material::of(position), found.outcome))
            .then_some(found)
    }

    /// The legal moves, the best first. Those of which nothing is known rank as draws.
    pub fn probe_moves(
        &self,
        position: &game::Position,
        counts: DrawCounts,
    ) -> Vec<(game::Move, Option<ProbeResult>)> {
        let mut judged = self.look_up_moves(position, counts);
        self.settle_moves(
            position,
            counts,
            &mut judged,
            Settler::new(self, PROBE_EFFORT),
            |_| false,
        );
        judged
    }

    /// Settles the doubts among `judged` moves only until one is as good as the position allows, and sorts them again.
    /// It gives up once `is_late`.
    pub fn settle_best(
        &self,
        position: &game::Position,
        counts: DrawCounts,
        judged: &mut [(game::Move, Option<ProbeResult>)],
        is_late: &mut dyn FnMut() -> bool,
    ) {
        let settler = Settler::new(self, ROOT_EFFORT).until(is_late);
        let is_enough = |probed: &ProbeResult| match probed.outcome {
            Wdl::Win => probed.certainty == Certainty::Sure,
            _ => probed.under_rules() == Some(Wdl::Draw),
        };
        self.settle_moves(position, counts, judged, settler, is_enough);
    }

    fn settle_moves(
        &self,
        position: &game::Position,
        counts: DrawCounts,
        judged: &mut [(game::Move, Option<ProbeResult>)],
        mut settler: Settler,
        is_enough: impl Fn(&ProbeResult) -> bool,
    ) {
        for (played, probed) in &mut *judged {
            let Some(probed) = probed else { continue };
            if probed.certainty == Certainty::Doubtful {
                let after = position.play(self.variant, *played);
                let counts = counts.after(self.variant, position, *played, &after);
                probed.certainty = settler.certainty(&after, counts);
            }
            if is_enough(probed) {
                break;
            }
        }
        best_first(judged);
    }

    /// [`Tablebase::probe_moves`], without settling doubts.
    pub fn look_up_moves(
        &self,
        position: &game::Position,
        counts: DrawCounts,
    ) -> Vec<(game::Move, Option<ProbeResult>)> {
        let moves = legal_moves(self.variant, position).into_iter();
        let mut judged: Vec<_> = moves
            .map(|played| (played, self.probe_move(position, counts, played)))
            .collect();
        best_first(&mut judged);
        judged
    }

    fn probe_move(
        &self,
        position: &game::Position,
        counts: DrawCounts,
        played: game::Move,
    ) -> Option<ProbeResult> {
        let variant = self.variant;
        let after = position.play(variant, played);
        let reply = self.look_up(&after, counts.after(variant, position, played, &after))?;
        let earlier = |measure: Measure, plies| {
            let reply = Value::new(reply.outcome, plies);
            measure.of_move(variant, position, played, &after, reply)
        };
        Some(ProbeResult {
            outcome: earlier(Measure::Outcome, 0).outcome(),
            restart: (reply.restart).map(|plies| earlier(Measure::Restart, plies).plies()),
            end: reply.end.map(|plies| plies + 1),
            ..reply
        })
    }
}

fn best_first(judged: &mut [(game::Move, Option<ProbeResult>)]) {
    judged.sort_by_key(|(_, probed)| -probed.map_or(0, |probed| probed.rank()));
}

struct Probe<'a>(&'a Tablebase, &'a game::Position, DrawCounts);

impl Job for Probe<'_> {
    type Output = Option<ProbeResult>;

    fn run<R: Rules>(self, rules: R) -> Self::Output {
        let Self(tablebase, position, counts) = self;
        let (variant, position) = (rules.variant(), &position.resized());
        let stack = &mut MoveStack::with_capacity(256);
        let outcome = tablebase.bound_in_files(rules, position, stack)?.outcome();
        if outcome == Wdl::Draw {
            return Some(ProbeResult::DRAW);
        }
        let restart = (tablebase.value(rules, position, Measure::Restart, stack)).map(Value::plies);
        let end = tablebase.end(rules, position, stack);
        Some(ProbeResult {
            outcome,
            certainty: tablebase.certainty_by_distance(Material::of(position), counts, restart),
            restart,
            end,
            end_is_in_reach: end.is_some_and(|plies| plies <= counts.plies_left(variant)),
        })
    }
}

/// [`final_value`], also for positions that can only be set up.
#[inline(always)]
fn value_at_end<B: Bits>(variant: &Variant, position: &Position<B>) -> Option<Value> {
    match final_value(variant, position) {
        // The side with the first king has the move.
        Some(value) if (position.own & position.kings).any() => Some(value.reversed()),
        None if position.enemy.is_empty() => Some(Value::stuck(variant).reversed()),
        value => value,
    }
}
