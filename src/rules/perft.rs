//! Counting the leaves of the game tree, to check and to time the move generator.

use std::hint::black_box;

use super::bits::Bits;
use super::dispatch::{Job, Rules, dispatch};
use super::generate::generate;
use super::moves::MoveStack;
use super::position::Position;
use super::variant::Variant;

/// The number of move sequences of exactly `depth` plies. Draw rules are left aside.
pub fn perft(variant: &'static Variant, position: &Position<u128>, depth: u32) -> u64 {
    struct Perft<'a>(&'a Position<u128>, u32);

    impl Job for Perft<'_> {
        type Output = u64;

        fn run<R: Rules>(self, rules: R) -> u64 {
            leaves(rules, &self.0.resized(), self.1, &mut MoveStack::default())
        }
    }

    if depth == 0 {
        1
    } else {
        dispatch(variant, Perft(position, depth))
    }
}

fn leaves<R: Rules>(
    rules: R,
    position: &Position<R::Bits>,
    depth: u32,
    stack: &mut MoveStack<R::Bits>,
) -> u64 {
    rules.run(
        #[inline(always)]
        move || {
            let list = generate(rules, position, stack);
            if depth == 1 {
                return discard(stack, list.start);
            }
            let mut count = 0;
            if depth == 2 {
                let position = *position;
                for index in list.clone() {
                    generate(
                        rules,
                        &position.play(rules.variant(), stack.get(index)),
                        stack,
                    );
                    count += discard(stack, list.end);
                }
            } else {
                for index in list.clone() {
                    count += leaves(
                        rules,
                        &position.play(rules.variant(), stack.get(index)),
                        depth - 1,
                        stack,
                    );
                }
            }
            stack.truncate(list.start);
            count
        },
    )
}

/// Counts and drops the list from `start` on, after making sure that it was really built.
#[inline(always)]
fn discard<B: Bits>(stack: &mut MoveStack<B>, start: usize) -> u64 {
    let count = stack.top() - start;
    black_box(&mut *stack);
    stack.truncate(start);
    count as u64
}
