//! The search for captures: it follows every chain of jumps, and keeps those that the variant's precedence allows.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::bits::{Bits, Square, Step};
use super::capture::{Hopper, crowning_in_passing, flying_landings, flying_victims};
use super::dispatch::Rules;
use super::position::Position;
use super::stack::MoveStack;
use super::variant::{Landing, Precedence, Removal};

/// Pushes the legal captures, given the men and the kings that have a jump.
pub fn push_chains<R: Rules>(
    rules: R,
    men: R::Bits,
    kings: R::Bits,
    position: Position<R::Bits>,
    stack: &mut MoveStack<R::Bits>,
) {
    rules.run(
        #[inline(always)]
        move || {
            let (variant, position) = (rules.variant(), &position);
            let mut chains = Chains {
                rules,
                position,
                start: stack.top(),
                stack,
                best_rank: 0,
                from: Square::default(),
                empty: R::Bits::NONE,
                branches: 0,
                followed: None,
            };
            for from in men.squares() {
                chains.lift(from);
                chains.hop(from, Hopper::man(variant, position), R::Bits::NONE, 0);
            }
            for from in kings.squares() {
                chains.lift(from);
                if variant.kings_fly {
                    chains.take_off();
                } else {
                    chains.hop(from, Hopper::king(position), R::Bits::NONE, 0);
                }
            }
        },
    );
}

/// The search for the captures of one position.
struct Chains<'a, R: Rules> {
    rules: R,
    position: &'a Position<R::Bits>,
    stack: &'a mut MoveStack<R::Bits>,
    /// Where this position's list begins on the stack. All its moves have `best_rank`.
    start: usize,
    best_rank: u64,
    /// The piece being tried, and the empty squares once it is lifted.
    from: Square,
    empty: R::Bits,
    /// How often the search has branched, and beyond [`FEW_BRANCHES`] where it has been with this piece.
    branches: u32,
    followed: Option<HashSet<Junction, FixedState>>,
}

/// Noting where routes meet costs more than following this many branches twice.
const FEW_BRANCHES: u32 = 256;

/// All that the rest of a capture depends on: the pieces taken, the lowest square to go on from, how many
/// such squares a flying king has, and its last direction or the order in which a hopper met kings.
type Junction = (u128, u8, u8, u32);

impl<R: Rules> Chains<'_, R> {
    #[inline(always)]
    fn lift(&mut self, from: Square) {
        self.from = from;
        self.followed = None;
        self.empty = self.position.empty(self.rules.variant()) | R::Bits::of(from);
    }

    /// Whether another route has already led here. Among many pieces, routes far outnumber moves.
    #[inline(always)]
    fn has_followed(&mut self, captured: R::Bits, at: Square, squares: u32, route: u32) -> bool {
        self.branches = self.branches.saturating_add(1);
        self.branches > FEW_BRANCHES && !self.note((captured.widen(), at.0, squares as u8, route))
    }

    #[cold]
    #[inline(never)]
    fn note(&mut self, junction: Junction) -> bool {
        self.followed.get_or_insert_default().insert(junction)
    }

    /// Goes on with a man or a short king that stands on `at`. Only a fork in the route costs a call.
    #[inline(always)]
    fn hop(
        &mut self,
        mut at: Square,
        hopper: Hopper<R::Bits>,
        mut captured: R::Bits,
        mut order: u32,
    ) {
        let variant = self.rules.variant();
        loop {
            if crowning_in_passing(variant, self.position).has(at) {
                return self.fly(R::Bits::of(at), R::Bits::of(at), captured, 0);
            }
            // Short jumps never land on a jumped piece's square, so removal makes no difference here.
            let victims = hopper.victims(variant, at, self.empty) & !captured;
            if victims.is_empty() {
                return self.keep(R::Bits::of(at), captured, order);
            }
            for victim in victims.without_lowest().squares() {
                let taken = R::Bits::of(victim);
                let order = self.order_after(order, taken);
                self.fork(at.over(victim), hopper, captured | taken, order);
            }
            let taken = victims ^ victims.without_lowest();
            at = at.over(victims.lowest());
            captured |= taken;
            order = self.order_after(order, taken);
        }
    }

    fn fork(&mut self, at: Square, hopper: Hopper<R::Bits>, captured: R::Bits, order: u32) {
        self.rules.run(
            #[inline(always)]
            move || {
                if !self.has_followed(captured, at, 0, order) {
                    self.hop(at, hopper, captured, order);
                }
            },
        );
    }

    /// The first jumps of a flying king, which one square makes cheaper to find than [`Chains::fly`] does.
    #[inline(always)]
    fn take_off(&mut self) {
        let (variant, from, empty) = (self.rules.variant(), self.from, self.empty);
        variant.capture_lines.each_step(
            #[inline(always)]
            |step| {
                if R::Bits::meets(
                    from,
                    step,
                    empty,
                    self.position.enemy & empty.shifted(-step),
                ) {
                    let victim = R::Bits::blocker(from, step, empty);
                    let (landings, stops) =
                        flying_landings(variant, self.position, victim.lowest(), step, empty);
                    self.fly(landings, stops, victim, step);
                }
            },
        );
    }

    /// Goes on with a flying king from all its `landings` at once: which of them it turns on does
    /// not change the move. If it has no further jump, it ends on one of `stops`.
    fn fly(&mut self, landings: R::Bits, stops: R::Bits, captured: R::Bits, last_step: Step) {
        self.rules.run(
            #[inline(always)]
            move || {
                let variant = self.rules.variant();
                let (empty, may_reverse) = match variant.removal {
                    // The piece just taken is in the way.
                    Removal::AtEnd => (self.empty, false),
                    Removal::AtOnce { may_reverse } => (self.empty | captured, may_reverse),
                };
                let (first, squares) = (landings.lowest(), landings.count());
                if self.has_followed(captured, first, squares, last_step as u32) {
                    return;
                }
                let prey = self.position.enemy & !captured;
                let mut goes_on = false;
                variant.capture_lines.each_step(
                    #[inline(always)]
                    |step| {
                        if !may_reverse && step == -last_step {
                            return;
                        }
                        let victims = if step == last_step && variant.landing != Landing::Behind {
                            // The landings already reach as far as the king can slide.
                            landings.shifted(step) & prey & empty.shifted(-step)
                        } else {
                            flying_victims(landings, step, prey, empty)
                        };
                        for victim in victims.squares() {
                            goes_on = true;
                            let (landings, stops) =
                                flying_landings(variant, self.position, victim, step, empty);
                            self.fly(landings, stops, captured | R::Bits::of(victim), step);
                        }
                    },
                );
                if !goes_on {
                    self.keep(stops, captured, 0);
                }
            },
        );
    }

    /// One bit for each piece taken, set for a king: of two equally long captures, the greater met kings earlier.
    #[inline(always)]
    fn order_after(&self, order: u32, victim: R::Bits) -> u32 {
        match self.rules.variant().precedence {
            Precedence::MostPiecesThenEarliestKings => {
                order << 1 | u32::from((victim & self.position.kings).any())
            }
            _ => 0,
        }
    }

    /// Adds a finished capture for each of `stops`, unless one with precedence is listed.
    #[inline(always)]
    fn keep(&mut self, mut stops: R::Bits, captured: R::Bits, order: u32) {
        let pieces = u64::from(captured.count());
        let kings = u64::from((captured & self.position.kings).count());
        let with_king = u64::from(self.position.kings.has(self.from));
        let rank = match self.rules.variant().precedence {
            Precedence::Free => 0,
            Precedence::WithKing => with_king,
            Precedence::MostPieces => pieces,
            Precedence::MostPiecesThenKings => pieces << 8 | kings,
            Precedence::MostPiecesThenEarliestKings => {
                pieces << 48 | with_king << 40 | kings << 32 | u64::from(order)
            }
            Precedence::Value => (100 * pieces + 99 * kings) << 1 | with_king,
        };
        if rank < self.best_rank {
            return;
        }
        let top = if rank > self.best_rank {
            self.start
        } else {
            self.stack.top()
        };
        self.stack.truncate(top);
        self.best_rank = rank;
        // Another route may have led to the same move.
        if pieces > 1 {
            for listed in self.stack.list(self.start..top) {
                let same = (listed.captured == captured) & (listed.from() == self.from);
                stops &= !(R::Bits::of(listed.to()) & R::Bits::all_if(same));
            }
        }
        while stops.any() {
            self.stack.push_capture(self.from, stops, captured);
            stops = stops.without_lowest();
        }
    }
}
