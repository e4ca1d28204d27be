//! Seeded random games, with all that PDN can hold, survive printing and reading in every variant.

use damka_protocol::pdn::{GameText, Item, Ply};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::{Dialect, PdnReader};
use crate::game::Game;
use crate::rules::VARIANTS;

const WORDS: [&str; 14] = [
    "good",
    " ",
    "\n",
    "2-0",
    "*",
    "(",
    ")",
    "[%eval 0.1]",
    "\"",
    "\\",
    "%",
    "é",
    "Фадеев",
    "32-28",
];

fn prose(random: &mut Random) -> String {
    (0..random.random_range(0..6))
        .map(|_| *WORDS.choose(random).unwrap())
        .collect()
}

/// Plays on in `game`, and returns what was played.
fn random_line(game: &mut Game, plies: usize, random: &mut Random) -> Vec<Item> {
    let dialect = Dialect::of(game.variant());
    let (mut items, mut resumes) = (Vec::new(), true);
    for _ in 0..plies {
        let (mut before, legal) = (game.without_history(), game.legal_moves());
        let Some(&played) = legal.choose(random) else {
            break;
        };
        let number = dialect.move_number(game.turn(), game.move_number(), resumes);
        let mut ply = Ply::new(number, dialect.move_text(game, played, &legal));
        ply.mark = (*["", "", "", "", "!", "?!", "(?)"].choose(random).unwrap()).to_owned();
        items.push(Item::Move(ply));
        game.play(played);
        resumes = false;
        match random.random_range(0..20) {
            0 | 1 => items.push(Item::Comment(prose(random))),
            2 => items.push(Item::Glyph(random.random_range(0..140))),
            3 => items.push(Item::LineComment(" to the end { of the line".to_owned())),
            4 | 5 if plies > 3 => {
                items.push(Item::Variation(random_line(&mut before, plies / 4, random)));
                resumes = true;
            }
            _ => {}
        }
    }
    items
}

#[test]
fn games_survive_printing_and_reading() {
    let mut random = Random::seed_from_u64(1);
    let mut long_captures = 0;
    for variant in &VARIANTS {
        let dialect = Dialect::of(variant);
        let mut games = Vec::new();
        for index in 0..60 {
            let (mut game, mut text) = (Game::start(variant), GameText::default());
            text.set_tag("Event", prose(&mut random).replace('\n', " "));
            text.set_tag("Result", "*");
            let (name, value) = dialect.tag();
            text.set_tag(name, value);
            if index % 2 == 1 {
                random_line(&mut game, index / 2, &mut random);
                text.set_tag("FEN", dialect.fen(&game).to_string());
                // A FEN does not hold the Frisian king counts.
                let number = game.move_number();
                game = game.with_turn(game.turn());
                game.now.move_number = number;
            }
            text.body = random_line(&mut game, 120, &mut random);
            long_captures += text
                .plies()
                .filter(|ply| ply.text.squares().len() > 2)
                .count();
            games.push((text, game));
        }
        let file: String = games.iter().map(|(text, _)| text.to_string()).collect();
        let read: Vec<_> = PdnReader::new(file.as_bytes(), None)
            .map(Result::unwrap)
            .collect();
        assert_eq!(read.len(), games.len(), "{}", variant.name);
        for (read, (text, game)) in read.iter().zip(&games) {
            assert_eq!(&read.text, text, "{text}");
            assert!(read.warnings.is_empty(), "{text}{:?}", read.warnings);
            let replayed = read.game.as_ref().unwrap();
            assert!(
                replayed.variant() == variant && replayed.moves().eq(game.moves()),
                "{text}"
            );
        }
    }
    assert!(long_captures > 0);
}
