//! The legal moves of a position: its captures if it has any, or else its quiet moves.

use std::any::Any;
use std::cell::Cell;
use std::ops::Range;

use damka_protocol::Color;

use super::bits::{Bits, Square, Step};
use super::board::{DOWN, DOWN_LEFT, DOWN_RIGHT, LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT};
use super::capture::Capturers;
use super::dispatch::{Job, Rules, dispatch};
use super::moves::Move;
use super::position::Position;
use super::stack::MoveStack;
use super::variant::Variant;

/// Pushes the legal moves, always in the same order, and says where they lie on the stack.
#[inline(always)]
pub fn generate<R: Rules>(
    rules: R,
    position: &Position<R::Bits>,
    stack: &mut MoveStack<R::Bits>,
) -> Range<usize> {
    let variant = rules.variant();
    let start = stack.top();
    if position.is_broken_through(variant) {
        return start..start;
    }
    let capturers = Capturers::find(variant, position);
    if capturers.any() {
        capturers.push_captures(rules, position, stack);
    } else {
        push_quiet_moves(variant, position, stack);
    }
    start..stack.top()
}

/// For a position without captures.
#[inline(always)]
fn push_quiet_moves<B: Bits>(variant: &Variant, position: &Position<B>, stack: &mut MoveStack<B>) {
    let empty = position.empty(variant);
    let men = position.own & !position.kings;
    stack.push_quiet(
        #[inline(always)]
        |moves| {
            if men.any() && variant.board.dark_only {
                let [first, second] = diagonal_steps(position.turn);
                let destinations = [men.shifted(first) & empty, men.shifted(second) & empty];
                moves.push_two_steps([first, second], destinations);
            } else if men.any() {
                each_man_step(
                    variant,
                    position.turn,
                    #[inline(always)]
                    |step| moves.push_steps(step, men.shifted(step) & empty),
                );
            }
            for from in position.free_kings(variant).squares() {
                let reach = king_reach(variant, from, empty);
                if variant.kings_fly {
                    moves.push_many_from(from, reach);
                } else {
                    moves.push_from(from, reach);
                }
            }
        },
    );
}

/// Where a quiet move can take a king.
#[inline(always)]
pub fn king_reach<B: Bits>(variant: &Variant, from: Square, empty: B) -> B {
    let mut reach = B::NONE;
    variant.board.move_lines().each_step(
        #[inline(always)]
        |step| {
            if !variant.kings_fly {
                reach |= B::beside(from, step) & empty;
            } else if step > 0 {
                reach |= B::rays(from, step, empty);
            }
        },
    );
    reach
}

/// Whether a position without captures has a move, for less than the cost of listing them.
#[inline(always)]
pub fn has_quiet_move<B: Bits>(variant: &Variant, position: &Position<B>) -> bool {
    let men = position.own & !position.kings;
    let empty = position.empty(variant);
    let mut reach = B::NONE;
    each_man_step(
        variant,
        position.turn,
        #[inline(always)]
        |step| reach |= men.shifted(step),
    );
    if (reach & empty).is_empty() {
        let kings = position.free_kings(variant);
        variant.board.move_lines().each_step(
            #[inline(always)]
            |step| reach |= kings.shifted(step),
        );
    }
    (reach & empty).any()
}

/// The steps of a man of `color`. Men are never on their last row, so rotating them by one is safe too.
#[inline(always)]
pub fn each_man_step(variant: &Variant, color: Color, mut visit: impl FnMut(Step)) {
    if variant.board.dark_only {
        let [first, second] = diagonal_steps(color);
        visit(first);
        visit(second);
    } else {
        visit(if color == Color::White { UP } else { DOWN });
        visit(LEFT);
        visit(RIGHT);
    }
}

#[inline(always)]
fn diagonal_steps(color: Color) -> [Step; 2] {
    match color {
        Color::White => [UP_LEFT, UP_RIGHT],
        Color::Black => [DOWN_RIGHT, DOWN_LEFT],
    }
}

/// The legal moves, for code off the hot path. They come from the generator that the search uses.
pub fn legal_moves(variant: &'static Variant, position: &Position<u128>) -> Vec<Move<u128>> {
    thread_local! {
        /// The last call's stack, of either width: making one costs more than listing the moves.
        static SPARE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
    }

    struct List<'a>(&'a Position<u128>);

    impl Job for List<'_> {
        type Output = Vec<Move<u128>>;

        fn run<R: Rules>(self, rules: R) -> Self::Output {
            let spare = SPARE.take().and_then(|spare| spare.downcast().ok());
            let mut stack: Box<MoveStack<R::Bits>> = spare.unwrap_or_default();
            stack.truncate(0);
            let list = rules.run(
                #[inline(always)]
                || generate(rules, &self.0.resized(), &mut stack),
            );
            let legal = stack.list(list).map(|found| found.resized()).collect();
            SPARE.set(Some(stack));
            legal
        }
    }

    dispatch(variant, List(position))
}
