//! Captures: who has one, single jumps, and routes that need no search.

use damka_protocol::Color;

use super::bits::{Bits, Square, Step};
use super::board::{LEFT, RIGHT};
use super::chains::push_chains;
use super::dispatch::Rules;
use super::position::Position;
use super::stack::MoveStack;
use super::variant::{Landing, Variant};

/// Who can capture in a position.
#[derive(Clone, Copy)]
pub struct Capturers<B> {
    men: B,
    kings: B,
    /// The squares from which a man would have a jump.
    origins: B,
}

impl<B: Bits> Capturers<B> {
    #[inline(always)]
    pub fn find(variant: &Variant, position: &Position<B>) -> Self {
        let empty = position.empty(variant);
        let kings = position.own & position.kings;
        let origins = Hopper::man(variant, position).origins(variant, empty);
        let mut armed = B::NONE;
        if kings.any() {
            if variant.kings_fly {
                for king in kings.squares() {
                    let mut can_jump = false;
                    variant.capture_lines.each_step(
                        #[inline(always)]
                        |step| {
                            let exposed = position.enemy & empty.shifted(-step);
                            can_jump |= B::meets(king, step, empty, exposed);
                        },
                    );
                    armed |= B::of(king) & B::all_if(can_jump);
                }
            } else {
                armed = kings & Hopper::king(position).origins(variant, empty);
            }
        }
        Self {
            men: (position.own ^ kings) & origins,
            kings: armed,
            origins,
        }
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        (self.men | self.kings).any()
    }

    /// Pushes the legal captures, of which there must be one.
    #[inline(always)]
    pub fn push_captures<R: Rules<Bits = B>>(
        self,
        rules: R,
        position: &Position<B>,
        stack: &mut MoveStack<B>,
    ) {
        let (variant, start) = (rules.variant(), stack.top());
        if self.kings.any() || !self.push_plain_routes(variant, position, stack) {
            stack.truncate(start);
            push_chains(rules, self.men, self.kings, *position, stack);
        }
    }

    /// Most captures are by men whose routes do not fork, and need no search. Gives up, and says so, at any other.
    #[inline(always)]
    fn push_plain_routes(
        self,
        variant: &Variant,
        position: &Position<B>,
        stack: &mut MoveStack<B>,
    ) -> bool {
        let (hopper, empty) = (Hopper::man(variant, position), position.empty(variant));
        let crowning = crowning_in_passing(variant, position);
        let (mut men, start, mut most) = (self.men, stack.top(), 1);
        loop {
            let from = men ^ men.without_lowest();
            let (mut captured, mut to) = hopper.jumps(variant, from, empty);
            if captured.without_lowest().any() {
                return false;
            }
            let mut pieces = 1;
            if (to & (self.origins | crowning)).any() {
                loop {
                    let (victims, landings) =
                        hopper.without(captured).jumps(variant, to, empty | from);
                    if (to & crowning | victims.without_lowest()).any() {
                        return false;
                    }
                    if victims.is_empty() {
                        break;
                    }
                    (to, captured) = (landings, captured | victims);
                    pieces += u32::from(variant.precedence.counts_pieces());
                }
                if pieces > most {
                    most = pieces;
                    stack.truncate(start);
                }
            }
            if variant.precedence.counts_kings() && (captured & position.kings).any() {
                return false;
            }
            if pieces == most {
                stack.push_capture(men.lowest(), to, captured);
            }
            men = men.without_lowest();
            if men.is_empty() {
                return true;
            }
        }
    }
}

/// The squares on which a man turns into a king in the middle of a capture.
#[inline(always)]
pub fn crowning_in_passing<B: Bits>(variant: &Variant, position: &Position<B>) -> B {
    if variant.crowns_in_passing {
        B::narrow(variant.board.crowning_row(position.turn))
    } else {
        B::NONE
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
    /// The colour of a man, which in some variants cannot jump backwards.
    facing: Option<Color>,
}

impl<B: Bits> Hopper<B> {
    #[inline(always)]
    pub fn man(variant: &Variant, position: &Position<B>) -> Self {
        let prey = if variant.men_capture_kings {
            position.enemy
        } else {
            position.enemy & !position.kings
        };
        Self {
            prey,
            facing: Some(position.turn),
        }
    }

    #[inline(always)]
    pub fn king(position: &Position<B>) -> Self {
        Self {
            prey: position.enemy,
            facing: None,
        }
    }

    /// One branch on the colour costs less than testing all directions and masking half of them.
    #[inline(always)]
    fn each_step(self, variant: &Variant, mut visit: impl FnMut(Step)) {
        let lines = variant.capture_lines;
        match self.facing.filter(|_| !variant.men_capture_backwards) {
            None => lines.each_step(visit),
            Some(Color::White) => lines.each_step(
                #[inline(always)]
                |step| {
                    if step <= RIGHT {
                        visit(step)
                    }
                },
            ),
            Some(Color::Black) => lines.each_step(
                #[inline(always)]
                |step| {
                    if step >= LEFT {
                        visit(step)
                    }
                },
            ),
        }
    }

    /// The squares from which it has a jump.
    #[inline(always)]
    fn origins(self, variant: &Variant, empty: B) -> B {
        let mut origins = B::NONE;
        self.each_step(
            variant,
            #[inline(always)]
            |step| origins |= (self.prey & empty.shifted(-step)).shifted(-step),
        );
        origins
    }

    /// The pieces that it can jump from the one square of `at`, and where it lands if there is only one.
    #[inline(always)]
    fn jumps(self, variant: &Variant, at: B, empty: B) -> (B, B) {
        // Shifting is the quicker way in one word, and looking up in two.
        if B::WIDTH > 64 {
            let victims = self.victims(variant, at.lowest(), empty);
            return (victims, B::of(at.lowest().over(victims.lowest())));
        }
        let (mut victims, mut landings) = (B::NONE, B::NONE);
        self.each_step(
            variant,
            #[inline(always)]
            |step| {
                let victim = at.shifted(step) & self.prey & empty.shifted(-step);
                victims |= victim;
                landings |= victim.shifted(step);
            },
        );
        (victims, landings)
    }

    /// The pieces that it can jump from `at`.
    #[inline(always)]
    pub fn victims(self, variant: &Variant, at: Square, empty: B) -> B {
        let mut victims = B::NONE;
        self.each_step(
            variant,
            #[inline(always)]
            |step| victims |= self.prey & empty.shifted(-step) & B::beside(at, step),
        );
        victims
    }

    #[inline(always)]
    pub fn without(self, captured: B) -> Self {
        Self {
            prey: self.prey & !captured,
            ..self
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
