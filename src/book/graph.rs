//! A book as a graph of positions, in the form in which it is checked and grown.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use crate::eval::{Score, further_away};
use crate::game::{Game, Move};
use crate::rules::Variant;

/// Values are backed up through at most so many positions, which bounds the recursion.
const LONGEST_LINE: usize = 1000;

#[derive(Clone, Copy)]
pub struct BookMove {
    pub played: Move,
    pub score: Score,
    /// Whether a longer search has checked the score.
    pub is_confirmed: bool,
}

impl BookMove {
    pub fn unconfirmed(played: Move, score: Score) -> Self {
        Self {
            played,
            score,
            is_confirmed: false,
        }
    }
}

pub struct Graph {
    pub variant: &'static Variant,
    nodes: BTreeMap<String, Node>,
}

pub struct Node {
    pub game: Game,
    /// The best first, and at least one.
    pub edges: Vec<Edge>,
}

pub struct Edge {
    pub played: Move,
    pub score: Score,
    pub is_confirmed: bool,
    /// The key of the next position in which there is a choice, unless the game ends first.
    pub target: Option<String>,
    /// How far away that position is.
    pub plies: usize,
}

/// What names a position in a book: its Hub string, which is short and of one length for each board.
pub fn key(game: &Game) -> String {
    game.hub_position().to_string()
}

/// Plays on for as long as the moves are forced. `None` if the game ends.
pub fn next_choice(mut game: Game) -> Option<Game> {
    while game.outcome().is_none() {
        match game.legal_moves()[..] {
            [only] => game.play_unchecked(only),
            _ => return Some(game),
        }
    }
    None
}

impl Graph {
    pub fn new(variant: &'static Variant) -> Self {
        let nodes = BTreeMap::new();
        Self { variant, nodes }
    }

    pub fn positions(&self) -> usize {
        self.nodes.len()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.nodes.get(key)
    }

    /// In the order of their keys.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.nodes.iter().map(|(key, node)| (key.as_str(), node))
    }

    /// The position that a key names. It has no history, so it is the same by whatever moves it was reached.
    pub fn set_up(&self, key: &str) -> Game {
        Game::from_fen(self.variant, key).expect("the key was made from a legal position")
    }

    /// Lists a move, or gives it a new score.
    pub fn add(&mut self, game: &Game, entry: BookMove) {
        let played = entry.played;
        let name = key(game);
        if !self.nodes.contains_key(&name) {
            let (game, edges) = (self.set_up(&name), Vec::new());
            self.nodes.insert(name.clone(), Node { game, edges });
        }
        let node = self.nodes.get_mut(&name).expect("it is there by now");
        let next = next_choice(node.game.after(played));
        node.edges.retain(|edge| edge.played != played);
        node.edges.push(Edge {
            played,
            score: entry.score,
            is_confirmed: entry.is_confirmed,
            target: next.as_ref().map(key),
            plies: 1 + next.map_or(0, |next| next.moves().len()),
        });
        node.sort();
    }

    /// Gives each move that leads to a position of the book the negamax value of that position.
    pub fn back_up(&mut self) {
        let mut values = HashMap::new();
        let scores: Vec<Vec<Score>> = (self.nodes.values())
            .map(|node| {
                let score = |edge| self.backed_up(edge, &mut values, 0);
                node.edges.iter().map(score).collect()
            })
            .collect();
        for (node, scores) in self.nodes.values_mut().zip(scores) {
            (node.edges.iter_mut().zip(scores)).for_each(|(edge, score)| edge.score = score);
            node.sort();
        }
    }

    fn backed_up<'a>(
        &'a self,
        edge: &'a Edge,
        values: &mut HashMap<&'a str, Score>,
        depth: usize,
    ) -> Score {
        let target = edge.target.as_deref().filter(|_| depth < LONGEST_LINE);
        let Some((key, node)) = target.and_then(|key| Some((key, self.get(key)?))) else {
            return edge.score;
        };
        if !values.contains_key(key) {
            // A line that comes back here is a draw by repetition.
            values.insert(key, 0);
            let scores = (node.edges.iter()).map(|edge| self.backed_up(edge, values, depth + 1));
            let best = scores.max().unwrap_or_default();
            values.insert(key, best);
        }
        edge.score_from(values[key])
    }

    /// Whether the move leads to a position of the book. If not, it is a leaf.
    pub fn is_expanded(&self, edge: &Edge) -> bool {
        (edge.target.as_ref()).is_some_and(|key| self.get(key).is_some())
    }

    /// The fewest plies in which the book's moves reach each position from the start.
    pub fn plies(&self) -> HashMap<&str, usize> {
        let start = [key(&Game::start(self.variant))];
        self.distances(&start, |_, _, edge| Some(edge.plies))
    }

    /// The cheapest way from any of `roots` to each position of the book, by Dijkstra's algorithm. `cost` is
    /// given a position's key and node, and gives nothing for a move that is not to be followed.
    pub fn distances(
        &self,
        roots: &[String],
        cost: impl Fn(&str, &Node, &Edge) -> Option<usize>,
    ) -> HashMap<&str, usize> {
        let mut waiting: BinaryHeap<_> = roots.iter().map(|key| Reverse((0, key))).collect();
        let mut found = HashMap::new();
        while let Some(Reverse((distance, key))) = waiting.pop() {
            if let Some((key, node)) = self.nodes.get_key_value(key)
                && !found.contains_key(key.as_str())
            {
                found.insert(key.as_str(), distance);
                for edge in &node.edges {
                    let step = cost(key, node, edge).zip(edge.target.as_ref());
                    waiting.extend(step.map(|(cost, target)| Reverse((distance + cost, target))));
                }
            }
        }
        found
    }
}

impl Edge {
    /// The move's score, given that of its target.
    pub fn score_from(&self, target: Score) -> Score {
        score_before(target, self.plies)
    }
}

/// A score as the side to move saw it so many plies earlier, when the end of a decided game was further away.
pub fn score_before(score: Score, plies: usize) -> Score {
    let score = further_away(score, plies);
    if plies.is_multiple_of(2) {
        score
    } else {
        -score
    }
}

impl Node {
    /// Ties are settled by the move alone, so a book does not depend on the order in which it was grown.
    fn sort(&mut self) {
        self.edges.sort_by_key(|edge| {
            let played = edge.played;
            (-edge.score, played.from(), played.to(), played.captured)
        });
    }
}
