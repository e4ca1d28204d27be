//! Captures: finding every chain of jumps, and keeping those that the variant's precedence allows.

use damka_protocol::Color;

use super::bits::{Bits, Square, Step};
use super::board::{LEFT, RIGHT};
use super::dispatch::Rules;
use super::moves::{Move, MoveStack};
use super::position::Position;
use super::variant::{Landing, Precedence, Removal, Variant};

/// Whether the side to move has a capture.
#[inline(always)]
pub fn can_capture<B: Bits>(variant: &Variant, position: &Position<B>) -> bool {
    let empty = position.empty(variant);
    let kings = position.own & position.kings;
    let mut found = (position.own ^ kings) & Hopper::man(variant, position).origins(variant, empty);
    if kings.any() {
        if variant.kings_fly {
            variant.capture_lines.each_step(
                #[inline(always)]
                |step| found |= flying_victims(kings, step, position.enemy, empty),
            );
        } else {
            found |= kings & Hopper::king(position).origins(variant, empty);
        }
    }
    found.any()
}

/// Pushes the legal captures.
#[inline(always)]
pub fn push_captures<R: Rules>(
    rules: R,
    position: &Position<R::Bits>,
    stack: &mut MoveStack<R::Bits>,
) {
    let variant = rules.variant();
    let mut chains = Chains {
        rules,
        position,
        start: stack.top(),
        stack,
        best_rank: 0,
        from: Square::default(),
        empty: R::Bits::NONE,
    };
    let kings = position.own & position.kings;
    chains.start_hops(position.own ^ kings, Hopper::man(variant, position));
    if kings.any() {
        if variant.kings_fly {
            for from in kings.squares() {
                chains.lift(from);
                chains.fly(R::Bits::of(from), R::Bits::NONE, R::Bits::NONE, 0);
            }
        } else {
            chains.start_hops(kings, Hopper::king(position));
        }
    }
}

/// The pieces that flying kings on `kings` can jump in one direction.
#[inline(always)]
pub fn flying_victims<B: Bits>(kings: B, step: Step, prey: B, empty: B) -> B {
    kings.slid(step, empty).shifted(step) & prey & empty.shifted(-step)
}

/// A kind of piece that jumps only its neighbours: a man, or a king that does not fly.
#[derive(Clone, Copy)]
pub struct Hopper<B> {
    prey: B,
    /// Every square or none: whether it may jump up the board, and down it.
    up: B,
    down: B,
}

impl<B: Bits> Hopper<B> {
    #[inline(always)]
    pub fn man(variant: &Variant, position: &Position<B>) -> Self {
        let white = B::all_if(position.turn == Color::White);
        let prey = if variant.men_capture_kings {
            position.enemy
        } else {
            position.enemy & !position.kings
        };
        Self {
            prey,
            up: white,
            down: !white,
        }
    }

    #[inline(always)]
    pub fn king(position: &Position<B>) -> Self {
        Self {
            prey: position.enemy,
            up: B::ALL,
            down: B::ALL,
        }
    }

    #[inline(always)]
    fn prey_towards(self, variant: &Variant, step: Step) -> B {
        match step {
            _ if variant.men_capture_backwards => self.prey,
            LEFT | RIGHT => self.prey,
            ..LEFT => self.prey & self.up,
            _ => self.prey & self.down,
        }
    }

    /// The squares from which it has a jump.
    #[inline(always)]
    fn origins(self, variant: &Variant, empty: B) -> B {
        let mut origins = B::NONE;
        variant.capture_lines.each_step(
            #[inline(always)]
            |step| {
                origins |= (self.prey_towards(variant, step) & empty.shifted(-step)).shifted(-step)
            },
        );
        origins
    }

    /// Where one jump from `at` can take it.
    #[inline(always)]
    pub fn landings(self, variant: &Variant, at: Square, empty: B) -> B {
        let mut landings = B::NONE;
        variant.capture_lines.each_step(
            #[inline(always)]
            |step| {
                landings |=
                    (B::of(at).shifted(step) & self.prey_towards(variant, step)).shifted(step)
            },
        );
        landings & empty
    }

    #[inline(always)]
    pub fn without(self, captured: B) -> Self {
        Self {
            prey: self.prey & !captured,
            ..self
        }
    }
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
}

impl<R: Rules> Chains<'_, R> {
    #[inline(always)]
    fn lift(&mut self, from: Square) {
        self.from = from;
        self.empty = self.position.empty(self.rules.variant()) | R::Bits::of(from);
    }

    #[inline(always)]
    fn start_hops(&mut self, pieces: R::Bits, hopper: Hopper<R::Bits>) {
        let variant = self.rules.variant();
        let origins = hopper.origins(variant, self.position.empty(variant));
        // Most captures are single jumps, which these sets reveal without a call.
        let may_go_on = origins | self.crowning_in_passing();
        for from in (pieces & origins).squares() {
            self.lift(from);
            for to in hopper.landings(variant, from, self.empty).squares() {
                let victim = R::Bits::of(from.midway(to));
                let order = self.order_after(0, victim);
                if may_go_on.has(to) {
                    self.hop(to, hopper, victim, order);
                } else {
                    self.keep(to, victim, 1, order);
                }
            }
        }
    }

    /// Goes on with a man or a short king that has landed on `at`.
    fn hop(&mut self, at: Square, hopper: Hopper<R::Bits>, captured: R::Bits, order: u32) {
        self.rules.run(
            #[inline(always)]
            move || {
                if self.crowning_in_passing().has(at) {
                    return self.fly(R::Bits::of(at), R::Bits::of(at), captured, 0);
                }
                // Short jumps never land on a jumped piece's square, so removal makes no difference here.
                let landings =
                    hopper
                        .without(captured)
                        .landings(self.rules.variant(), at, self.empty);
                if landings.is_empty() {
                    self.keep(at, captured, captured.count(), order);
                }
                for to in landings.squares() {
                    let victim = R::Bits::of(at.midway(to));
                    self.hop(
                        to,
                        hopper,
                        captured | victim,
                        self.order_after(order, victim),
                    );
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
                    Removal::AtEnd => (self.empty, true),
                    Removal::AtOnce { may_reverse } => (self.empty | captured, may_reverse),
                };
                let prey = self.position.enemy & !captured;
                let mut goes_on = false;
                variant.capture_lines.each_step(
                    #[inline(always)]
                    |step| {
                        if !may_reverse && step == -last_step {
                            return;
                        }
                        for victim in flying_victims(landings, step, prey, empty).squares() {
                            goes_on = true;
                            let (landings, stops) =
                                flying_landings(variant, self.position, victim, step, empty);
                            self.fly(landings, stops, captured | R::Bits::of(victim), step);
                        }
                    },
                );
                if !goes_on {
                    for to in stops.squares() {
                        self.keep(to, captured, captured.count(), 0);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn crowning_in_passing(&self) -> R::Bits {
        let variant = self.rules.variant();
        if variant.crowns_in_passing {
            R::Bits::narrow(variant.board.crowning_row(self.position.turn))
        } else {
            R::Bits::NONE
        }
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

    /// Adds a finished capture of `count` pieces, unless one with precedence or its twin is listed.
    #[inline(always)]
    fn keep(&mut self, to: Square, captured: R::Bits, count: u32, order: u32) {
        let pieces = u64::from(count);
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
        let capture = Move {
            captured,
            from: self.from,
            to,
        };
        if count < 2 || !self.stack[self.start..top].contains(&capture) {
            self.stack.push(capture);
        }
    }
}

/// After a flying king jumps `victim`: the squares that it may go on from, and those that it may end on.
#[inline(always)]
pub fn flying_landings<B: Bits>(
    variant: &Variant,
    position: &Position<B>,
    victim: Square,
    step: Step,
    empty: B,
) -> (B, B) {
    let behind = B::of(victim).shifted(step);
    let beyond = B::ray(victim, step, empty);
    match variant.landing {
        Landing::Behind => (behind, behind),
        Landing::BehindLastKing if position.kings.has(victim) => (beyond, behind),
        Landing::BehindLastKing | Landing::Anywhere => (beyond, beyond),
    }
}
