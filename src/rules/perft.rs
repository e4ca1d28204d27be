//! Counting the leaves of the game tree, to check and to time the move generator.

use std::hint::black_box;
use std::ops::Range;

use super::dispatch::{Job, Rules, dispatch};
use super::generate::generate;
use super::position::Position;
use super::stack::MoveStack;
use super::variant::Variant;

/// The number of move sequences of exactly `depth` plies. Draw rules are left aside.
pub fn perft(variant: &'static Variant, position: &Position<u128>, depth: u32) -> u64 {
    struct Perft<'a>(&'a Position<u128>, u32);

    impl Job for Perft<'_> {
        type Output = u64;

        fn run<R: Rules>(self, rules: R) -> u64 {
            let (position, mut stacks) = (self.0.resized(), <[MoveStack<_>; 2]>::default());
            let list = generate(rules, &position, &mut stacks[0]);
            match self.1 {
                1 => list.len() as u64,
                depth => leaves(rules, position, list, depth, &mut stacks),
            }
        }
    }

    if depth == 0 {
        1
    } else {
        dispatch(variant, Perft(position, depth))
    }
}

/// For a depth of two or more, and a position whose moves are `list` on the first stack. The second stack is for the
/// last ply, so that the list before it can be read in one go.
fn leaves<R: Rules>(
    rules: R,
    position: Position<R::Bits>,
    list: Range<usize>,
    depth: u32,
    stacks: &mut [MoveStack<R::Bits>; 2],
) -> u64 {
    rules.run(
        #[inline(always)]
        move || {
            let (variant, mut count) = (rules.variant(), 0);
            for index in list.clone() {
                let [path, last] = &mut *stacks;
                let next = position.play(variant, path.get(index));
                let replies = generate(rules, &next, path);
                match depth {
                    2 => count += replies.len() as u64,
                    3 => {
                        for reply in path.list(replies) {
                            last.truncate(0);
                            count += generate(rules, &next.play(variant, reply), last).end as u64;
                            // Otherwise the compiler might count the moves without listing them.
                            black_box(&mut *last);
                        }
                    }
                    _ => count += leaves(rules, next, replies, depth - 1, stacks),
                }
                stacks[0].truncate(list.end);
            }
            count
        },
    )
}
