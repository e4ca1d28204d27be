//! The squares that a capture lands on. Moves do not hold them, so they are rebuilt for notation.

use std::collections::HashSet;
use std::ops::ControlFlow;

use foldhash::fast::FixedState;

use super::bits::{Bits, Square, Step};
use super::capture::{Hopper, flying_landings, flying_victims};
use super::moves::Move;
use super::position::Position;
use super::variant::{Precedence, Removal, Variant};

/// The origin and every landing square of a legal move. Between two jumps along one line a king
/// lands directly behind the first piece, as PDN asks.
pub fn route(variant: &Variant, position: &Position<u128>, played: Move<u128>) -> Vec<Square> {
    let ranks_routes = variant.precedence == Precedence::MostPiecesThenEarliestKings;
    let kings_met = |route: &[Square]| -> Vec<bool> {
        route
            .windows(2)
            .map(|jump| position.kings.has(jump[0].midway(jump[1])))
            .collect()
    };
    let mut best = Vec::new();
    each_route(variant, position, played, &mut |route| {
        if best.is_empty() || kings_met(route) > kings_met(&best) {
            best = route.to_vec();
        }
        if ranks_routes {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    best
}

/// How well some squares, as a player wrote them, describe a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    /// The ends are right, and any squares between them are landed on in that order.
    Partial,
    /// They are a whole route.
    Whole,
}

pub fn route_fit(
    variant: &Variant,
    position: &Position<u128>,
    played: Move<u128>,
    written: &[Square],
) -> Fit {
    if written.first() != Some(&played.from()) || written.last() != Some(&played.to()) {
        return Fit::None;
    }
    let mut fits = written.len() == 2;
    if !fits {
        each_route(variant, position, played, &mut |route| {
            let mut rest = route.iter();
            fits = written
                .iter()
                .all(|square| rest.any(|landing| landing == square));
            if fits {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
    }
    match fits {
        false => Fit::None,
        true if written.len() > played.captured.count() as usize => Fit::Whole,
        true => Fit::Partial,
    }
}

type Visitor<'a> = dyn FnMut(&[Square]) -> ControlFlow<()> + 'a;

fn each_route(
    variant: &Variant,
    position: &Position<u128>,
    played: Move<u128>,
    visit: &mut Visitor,
) {
    if !played.is_capture() {
        let _ = visit(&[played.from(), played.to()]);
        return;
    }
    let mut walk = Walk {
        variant,
        position,
        played,
        route: Vec::new(),
        routes_found: 0,
        dead_ends: HashSet::default(),
        visit,
    };
    let _ = walk.land(played.from(), position.kings.has(played.from()), 0, 0);
}

struct Walk<'a, 'v> {
    variant: &'a Variant,
    position: &'a Position<u128>,
    played: Move<u128>,
    route: Vec<Square>,
    routes_found: u64,
    /// The arguments of [`Walk::land`] from which no route was found. Very many ways can lead to each.
    dead_ends: HashSet<(u8, bool, u128, Step), FixedState>,
    visit: &'a mut Visitor<'v>,
}

/// One jump: the piece taken, the square landed on and, for a flying king, the direction.
type Jump = (Square, Square, Step);

impl Walk<'_, '_> {
    fn land(&mut self, at: Square, king: bool, captured: u128, last_step: Step) -> ControlFlow<()> {
        let (junction, found_before) = ((at.0, king, captured, last_step), self.routes_found);
        if self.dead_ends.contains(&junction) {
            return ControlFlow::Continue(());
        }
        self.route.push(at);
        if captured == self.played.captured && at == self.played.to() {
            self.routes_found += 1;
            (self.visit)(&self.route)?;
        }
        let king = king
            || self.variant.crowns_in_passing
                && self.variant.board.crowning_row(self.position.turn).has(at);
        for (victim, to, step) in self.jumps(at, king, captured, last_step) {
            self.land(to, king, captured | u128::of(victim), step)?;
        }
        self.route.pop();
        if self.routes_found == found_before {
            self.dead_ends.insert(junction);
        }
        ControlFlow::Continue(())
    }

    /// The jumps from `at` over pieces that the move has still to take, nearer landings first.
    fn jumps(&self, at: Square, king: bool, captured: u128, last_step: Step) -> Vec<Jump> {
        let (variant, position) = (self.variant, self.position);
        let prey = self.played.captured & !captured;
        let mut empty = position.empty(variant) | u128::of(self.played.from());
        if !(king && variant.kings_fly) {
            let hopper = if king {
                Hopper::king(position)
            } else {
                Hopper::man(variant, position)
            };
            return hopper
                .without(!prey)
                .victims(variant, at, empty)
                .squares()
                .map(|victim| (victim, at.over(victim), 0))
                .collect();
        }
        if variant.removal != Removal::AtEnd {
            empty |= captured;
        }
        let mut jumps = Vec::new();
        variant.capture_lines.each_step(|step| {
            if step == -last_step && variant.removal == (Removal::AtOnce { may_reverse: false }) {
                return;
            }
            for victim in flying_victims(u128::of(at), step, prey, empty).squares() {
                let (landings, _) = flying_landings(variant, position, victim, step, empty);
                let mut landings: Vec<_> = landings.squares().collect();
                landings.sort_by_key(|to| to.0.abs_diff(victim.0));
                jumps.extend(landings.into_iter().map(|to| (victim, to, step)));
            }
        });
        jumps
    }
}
