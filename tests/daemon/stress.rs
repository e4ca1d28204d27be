//! Commands in any order, to an engine with several threads.

use std::collections::VecDeque;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::WOLDOUBY;
use crate::support::daemon::{Daemon, Line};

/// Among them a forced move, a quick win and a finished game. Each is legal under both variants.
const POSITIONS: [&str; 6] = [
    "start",
    WOLDOUBY,
    "W:W28,45:B6,23",
    "W:WK46,K47,K48,K49:BK4",
    "W:W6,11,18,22,28:B17,32,36,37,43",
    "W:W46:B37,41",
];
const VARIANTS: [&str; 2] = ["normal", "frisian"];
const SIGNALS: [&str; 3] = ["stop", "ponder-hit", "new-game"];
/// Only the last does not end by itself.
const LEVELS: [&str; 6] = [
    "depth=1",
    "depth=7",
    "nodes=3000",
    "move-time=0.002",
    "time=0.05 inc=0.001",
    "infinite",
];
const SETTINGS: [(&str, &[&str]); 7] = [
    ("threads", &["1", "2", "3", "5"]),
    ("tt-size", &["16", "17"]),
    ("multi-pv", &["1", "3"]),
    ("book", &["true", "false"]),
    ("skill", &["3", "10", "10"]),
    ("weights", &["none", "built-in"]),
    ("player", &["search", "search", "random"]),
];

/// What the daemon owes: for each `go` one of these moves, and a `pong` for each `ping`.
#[derive(Default)]
struct Debts<'a> {
    searches: VecDeque<&'a [String]>,
    pings: u32,
    moves_paid: u32,
}

impl Debts<'_> {
    fn pay(&mut self, line: &Line) {
        match &*line.word {
            "info" => assert!(!self.searches.is_empty(), "{line:?} outside a search"),
            "pong" => self.pings = self.pings.checked_sub(1).expect("a ping"),
            "done" => {
                let legal = self.searches.pop_front().expect("a go");
                let is_legal = line.get("move").map_or(legal.is_empty(), |played| {
                    self.moves_paid += 1;
                    legal.iter().any(|it| it == played)
                });
                assert!(is_legal, "{line:?} is not among {legal:?}");
            }
            _ => panic!("unexpected {line:?}"),
        }
    }

    fn collect(&mut self, daemon: &mut Daemon) {
        while !self.are_paid() {
            self.pay(&daemon.read());
        }
    }

    fn are_paid(&self) -> bool {
        self.searches.is_empty() && self.pings == 0
    }
}

/// Returns how many moves were played.
fn stress(seed: u64, legal: &[[Vec<String>; POSITIONS.len()]]) -> u32 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut daemon, mut debts) = (Daemon::start(), Debts::default());
    let (mut variant, mut position) = (0, 0);
    daemon.send("set-param name=tt-size value=16\nset-param name=threads value=2");
    for _ in 0..random.random_range(1..400) {
        match random.random_range(0..22) {
            0..5 => {
                let mode = ["think", "ponder", "analyze"].choose(&mut random).unwrap();
                daemon.send(&format!("go {mode}"));
                debts.searches.push_back(&legal[variant][position]);
            }
            5..9 => daemon.send(SIGNALS.choose(&mut random).unwrap()),
            9..11 => daemon.send(&format!("level {}", LEVELS.choose(&mut random).unwrap())),
            11..13 => {
                let (name, values) = SETTINGS.choose(&mut random).unwrap();
                daemon.set(name, values.choose(&mut random).unwrap());
            }
            13 => {
                position = random.random_range(0..POSITIONS.len());
                daemon.set_position(POSITIONS[position], "");
            }
            14 => {
                variant = random.random_range(0..VARIANTS.len());
                daemon.set("variant", VARIANTS[variant]);
            }
            15 => {
                daemon.send("ping");
                debts.pings += 1;
            }
            // The answer shows that a search has begun, so that the next commands meet one that is running.
            16..19 => {
                daemon.send("ping");
                debts.pings += 1;
                while debts.pings > 0 {
                    debts.pay(&daemon.read());
                }
            }
            19 => {
                daemon.send("stop");
                debts.collect(&mut daemon);
            }
            // With no `stop`. The first search uses up what earlier `level` lines have left.
            _ => {
                let level = LEVELS[..LEVELS.len() - 1].choose(&mut random).unwrap();
                let go = ["go think", "go analyze", "go ponder\nponder-hit"];
                let go = go.choose(&mut random).unwrap();
                daemon.send(&format!("go think\nstop\nlevel {level}\n{go}"));
                debts.searches.extend([&*legal[variant][position]; 2]);
                debts.collect(&mut daemon);
            }
        }
    }
    daemon.quit().iter().for_each(|line| debts.pay(line));
    assert!(debts.are_paid(), "seed {seed}");
    debts.moves_paid
}

/// `DAMKA_STRESS_SEEDS` makes it longer.
#[test]
fn every_go_gets_one_legal_answer_whatever_the_order_of_commands() {
    let legal = VARIANTS.map(|variant| {
        let mut daemon = Daemon::playing(variant);
        POSITIONS.map(|position| {
            daemon.set_position(position, "");
            daemon.legal()
        })
    });
    let seeds = std::env::var("DAMKA_STRESS_SEEDS").map_or(12, |it| it.parse().unwrap());
    let moves: u32 = (0..seeds).map(|seed| stress(seed, &legal)).sum();
    assert!(moves > 100);
}
