//! Move generation by trying every route, square by square.

use std::collections::BTreeMap;

use super::board::Square;
use super::variants::Direction;
use super::{Board, Names, Piece, Side};

#[derive(Clone)]
pub struct Move {
    /// The piece as it stood before the move.
    pub piece: Piece,
    /// The origin, then each landing square.
    pub route: Vec<Square>,
    /// In the order taken.
    pub taken: Vec<(Square, Piece)>,
    pub after: Board,
}

impl Move {
    pub fn destination(&self) -> Square {
        *self.route.last().unwrap()
    }

    pub fn crowns(&self) -> bool {
        self.after.at(self.destination()) != Some(self.piece)
    }

    pub fn is_reversible(&self) -> bool {
        self.taken.is_empty() && (self.piece.king || self.route[0].0 == self.destination().0)
    }

    /// The Hub form, with the captured squares ascending.
    pub fn hub(&self) -> String {
        self.hub_in(self.after.variant.names)
    }

    pub fn hub_in(&self, names: Names) -> String {
        let name = |square| self.after.name(square, names);
        let mut squares: Vec<_> = self.taken.iter().map(|&(square, _)| name(square)).collect();
        squares.sort();
        squares.splice(..0, [name(self.route[0]), name(self.destination())]);
        let texts: Vec<_> = squares.into_iter().map(|(_, text)| text).collect();
        texts.join(if self.taken.is_empty() { "-" } else { "x" })
    }
}

impl Board {
    /// The legal moves by their Hub form, which merges the routes that make one move.
    pub fn moves(&self) -> BTreeMap<String, Move> {
        if self.first_king().is_some() {
            return BTreeMap::new();
        }
        let mut steps = Vec::new();
        let mut captures = Vec::new();
        for origin in self.squares() {
            let Some(piece) = self.at(origin).filter(|piece| piece.side == self.turn) else {
                continue;
            };
            let mut lifted = Move {
                piece,
                route: vec![origin],
                taken: Vec::new(),
                after: self.clone(),
            };
            lifted.after.put(origin, None);
            if self.king_runs[self.turn as usize] != Some((origin, self.variant.longest_king_run)) {
                steps.extend(all_steps(&lifted));
            }
            captures.extend(all_captures(&lifted, piece, None));
        }
        let precedence = self.variant.precedence;
        let highest = captures.iter().map(precedence).max();
        captures.retain(|capture| Some(precedence(capture)) == highest);
        let legal = if captures.is_empty() { steps } else { captures };
        legal.into_iter().map(|each| (each.hub(), each)).collect()
    }

    pub fn perft(&self, depth: usize) -> u64 {
        if depth == 0 {
            return 1;
        }
        let below = |each: &Move| each.after.perft(depth - 1);
        self.moves().values().map(below).sum()
    }

    /// The squares from `from` to the edge, in a direction as the side to move sees it.
    fn ray(&self, from: Square, (forwards, right): Direction) -> Vec<Square> {
        let down = if self.turn == self.variant.top { 1 } else { -1 };
        (1..)
            .map(|far| (from.0 + far * forwards * down, from.1 + far * right))
            .take_while(|&square| self.contains(square))
            .collect()
    }

    /// The empty squares at the head of a ray: all of them in flight, else at most one.
    fn open<'a>(&self, ray: &'a [Square], flies: bool) -> &'a [Square] {
        let empty = ray.iter().take_while(|&&s| self.at(s).is_none()).count();
        &ray[..if flies { empty } else { empty.min(1) }]
    }
}

fn all_steps(lifted: &Move) -> Vec<Move> {
    let (board, piece) = (&lifted.after, lifted.piece);
    let rules = board.variant;
    let directions = if piece.king {
        rules.king_steps
    } else {
        rules.man_steps
    };
    let mut moves = Vec::new();
    for &direction in directions {
        let ray = board.ray(lifted.destination(), direction);
        for &square in board.open(&ray, piece.king && rules.kings_fly) {
            let mut step = lifted.clone();
            step.route.push(square);
            moves.push(put_down(step, piece));
        }
    }
    moves
}

/// Every complete capture that goes on from `so_far` with at least one more jump.
fn all_captures(so_far: &Move, piece: Piece, came: Option<Direction>) -> Vec<Move> {
    let board = &so_far.after;
    let rules = board.variant;
    let flies = piece.king && rules.kings_fly;
    let directions = if piece.king {
        rules.king_jumps
    } else {
        rules.man_jumps
    };
    let mut moves = Vec::new();
    for &direction in directions {
        if !rules.may_reverse && came == Some((-direction.0, -direction.1)) {
            continue;
        }
        let ray = board.ray(so_far.destination(), direction);
        let run_up = if flies { board.open(&ray, true) } else { &[] };
        let [target, behind @ ..] = &ray[run_up.len()..] else {
            continue;
        };
        let Some(victim) = board.at(*target) else {
            continue;
        };
        if victim.side == piece.side
            || so_far.taken.contains(&(*target, victim))
            || (victim.king && !piece.king && !rules.men_take_kings)
        {
            continue;
        }

        let mut going_on = Vec::new();
        let mut ending = Vec::new();
        for (gap, &landing) in board.open(behind, flies).iter().enumerate() {
            let mut jump = so_far.clone();
            jump.route.push(landing);
            jump.taken.push((*target, victim));
            if rules.removes_at_once {
                jump.after.put(*target, None);
            }
            let mut piece = piece;
            piece.king |= rules.crowns_in_passing && board.is_crowning_row(landing, piece.side);
            if gap == 0 || !(rules.halts_behind)(victim, false) {
                going_on.extend(all_captures(&jump, piece, Some(direction)));
            }
            if gap == 0 || !(rules.halts_behind)(victim, true) {
                ending.push(put_down(jump, piece));
            }
        }
        // A piece that can go on from some landing square must.
        moves.extend(if going_on.is_empty() {
            ending
        } else {
            going_on
        });
    }
    moves
}

/// Completes a move: clears what was taken, crowns, and passes the turn.
fn put_down(mut finished: Move, mut piece: Piece) -> Move {
    let destination = finished.destination();
    for &(square, _) in &finished.taken {
        finished.after.put(square, None);
    }
    piece.king |= finished.after.is_crowning_row(destination, piece.side);
    finished.after.put(destination, Some(piece));
    finished.after.turn = piece.side.other();
    if finished.after.variant.longest_king_run > 0 {
        count_king_runs(&mut finished);
    }
    finished
}

/// A run goes on with a quiet move by the same king. It ends with that king, or with its side's men.
fn count_king_runs(finished: &mut Move) {
    let destination = finished.destination();
    let board = &mut finished.after;
    let run = &mut board.king_runs[finished.piece.side as usize];
    let earlier = run
        .filter(|run| run.0 == finished.route[0])
        .map_or(0, |run| run.1);
    *run = (finished.piece.king && finished.taken.is_empty()).then_some((destination, earlier + 1));
    for side in [Side::White, Side::Black] {
        let has_a_man = board.kings(side) < board.pieces(side).len();
        board.king_runs[side as usize] = board.king_runs[side as usize]
            .filter(|run| has_a_man && board.at(run.0) == Some(Piece { side, king: true }));
    }
}
