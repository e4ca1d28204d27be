//! The hand-written terms of the evaluation, in hundredths of a man.

use damka_protocol::Color;

use super::Score;
use super::placement::Placement;
use crate::rules::{Bits, Goal, Position, Variant, each_man_step};

const MAN: Score = 100;
const FLYING_KING: Score = 260;
const SHORT_KING: Score = 140;
/// The first flying king holds off the enemy's men, which further ones add little to.
const FIRST_FLYING_KING: Score = 50;
const LONG_DIAGONAL: Score = 12;
const SHORT_KING_INLAND: Score = 5;
/// For each step between a short king of the side ahead and the nearest enemy.
const PURSUIT: Score = 3;

/// On a full board and on an empty one; a position gets a mix.
type Phased = (Score, Score);
const ADVANCE: Phased = (-1, 4);
const CENTRE: Phased = (3, 2);
const GUARD: Phased = (12, 0);
/// For each friend that stands directly behind a man.
const SUPPORT: Phased = (3, 1);
const MOBILITY: Phased = (1, 3);
/// For each man by which one wing outnumbers the other, after the first.
const IMBALANCE: Phased = (-4, -3);

/// A man that no enemy man can stop, by its rows from crowning, as a share in 16 of what crowning gains.
const RUNAWAY: [Score; 4] = [0, 11, 8, 6];

#[inline(always)]
pub fn for_white<B: Bits>(
    variant: &Variant,
    placements: &[Placement<B>; 2],
    position: &Position<B>,
) -> Score {
    let white = Side::new(variant, placements, position, Color::White);
    let black = Side::new(variant, placements, position, Color::Black);
    let full = 2 * variant.board.most_pieces as Score;
    let pieces = white.count + black.count;

    let material = white.material() - black.material();
    let (white_men, black_men) = (white.men_terms(), black.men_terms());
    let opening = white_men.0 - black_men.0 + material;
    // The same lead is worth more on an emptier board, which makes the side ahead exchange.
    let ending = white_men.1 - black_men.1 + material * 5 / 4;
    let mut score = (opening * pieces + ending * (full - pieces)) / full;
    if variant.goal == Goal::GiveAway {
        return score;
    }
    score += white.runaways() - black.runaways();
    if position.kings.is_empty() {
        return score;
    }
    score += white.king_terms(material > 0) - black.king_terms(material < 0);
    if score > 0 {
        score / white.drawishness(&black)
    } else {
        score / black.drawishness(&white)
    }
}

struct Side<'a, B> {
    variant: &'a Variant,
    placement: &'a Placement<B>,
    color: Color,
    men: B,
    kings: B,
    enemies: B,
    enemy_kings: B,
    empty: B,
    count: Score,
}

impl<'a, B: Bits> Side<'a, B> {
    #[inline(always)]
    fn new(
        variant: &'a Variant,
        placements: &'a [Placement<B>; 2],
        position: &Position<B>,
        color: Color,
    ) -> Self {
        let (pieces, enemies) = (position.pieces(color), position.pieces(color.opponent()));
        Self {
            variant,
            placement: &placements[color as usize],
            color,
            men: pieces & !position.kings,
            kings: pieces & position.kings,
            enemies,
            enemy_kings: enemies & position.kings,
            empty: position.empty(variant),
            count: pieces.count() as Score,
        }
    }

    #[inline(always)]
    fn crowning_gain(&self) -> Score {
        match self.variant.goal {
            Goal::FirstKing => 10 * MAN,
            _ if self.variant.kings_fly => FLYING_KING - MAN,
            _ => SHORT_KING - MAN,
        }
    }

    #[inline(always)]
    fn material(&self) -> Score {
        self.count * MAN + self.kings.count() as Score * self.crowning_gain()
    }

    #[inline(always)]
    fn men_terms(&self) -> Phased {
        let (placement, men) = (self.placement, self.men);
        let (mut support, mut mobility) = (0, 0);
        each_man_step(
            self.variant,
            self.color,
            #[inline(always)]
            |step| {
                support += (men.shifted(step) & men).count() as Score;
                mobility += (men.shifted(step) & self.empty).count() as Score;
            },
        );
        let wings = (men & placement.left_wing)
            .count()
            .abs_diff((men & placement.right_wing).count());
        let terms = [
            (ADVANCE, placement.advance.sum(men)),
            (CENTRE, placement.centre.sum(men)),
            (GUARD, (men & placement.guards).count() as Score),
            (SUPPORT, support),
            (MOBILITY, mobility),
            (IMBALANCE, wings.saturating_sub(1) as Score),
        ];
        let mut sum = (0, 0);
        for (weight, count) in terms {
            sum = (sum.0 + weight.0 * count, sum.1 + weight.1 * count);
        }
        sum
    }

    #[inline(always)]
    fn runaways(&self) -> Score {
        let mut sixteenths = 0;
        for man in (self.men & self.placement.outposts).squares() {
            if (self.placement.cones[man.index() % 128] & self.enemies).is_empty() {
                let rows_left = Score::from(self.variant.board.size)
                    - 1
                    - self.placement.advance.sum(B::of(man));
                sixteenths += RUNAWAY[rows_left as usize % RUNAWAY.len()];
            }
        }
        sixteenths * self.crowning_gain() / if self.enemy_kings.any() { 32 } else { 16 }
    }

    #[inline(always)]
    fn king_terms(&self, ahead: bool) -> Score {
        if self.variant.kings_fly {
            let on_long_diagonal = self.variant.board.dark_only
                && (self.kings & B::narrow(self.variant.board.long_diagonal)).any();
            return Score::from(self.kings.any()) * FIRST_FLYING_KING
                + Score::from(on_long_diagonal) * LONG_DIAGONAL;
        }
        let mut score = SHORT_KING_INLAND * self.placement.inland.sum(self.kings);
        if ahead && self.enemies.count() <= 4 {
            for king in self.kings.squares() {
                let mut nearest = self.variant.board.size;
                for enemy in self.enemies.squares() {
                    nearest = nearest.min(self.variant.board.distance(king, enemy));
                }
                score += PURSUIT * Score::from(self.variant.board.size - nearest);
            }
        }
        score
    }

    /// What to divide this side's lead by: a flying king is hard to catch.
    #[inline(always)]
    fn drawishness(&self, defender: &Self) -> Score {
        if !self.variant.kings_are_elusive() || defender.kings.is_empty() {
            1
        } else if self.count < Score::from(self.variant.board.size / 2) - 1 {
            8
        } else if self.count <= defender.count + 1 {
            2
        } else {
            1
        }
    }
}
