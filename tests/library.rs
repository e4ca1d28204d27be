//! The library as another crate sees it, above all when it is misused. Ordinary use is in the doc examples.

use std::time::Duration;

use damka::{
    Control, Engine, Game, Limits, Options, OptionsError, PdnReader, Record, Request, SearchError,
    Variant,
};

fn small() -> Options {
    Options::default().with_table_size(16)
}

fn nodes(engine: &mut Engine, game: &Game) -> u64 {
    let request = Request::analyse(game, Limits::depth(9));
    engine.search(&request, |_| ()).unwrap().nodes()
}

#[test]
fn every_variant_is_played_written_and_read_back() {
    let mut engine = Engine::new(small()).unwrap();
    for variant in Variant::all() {
        let mut game = Game::start(variant);
        while game.outcome().is_none() && game.moves().len() < 60 {
            let request = Request::play(&game, Limits::depth(1));
            let best = engine.search(&request, |_| ()).unwrap().best_move();
            let text = game.write_move(best).unwrap();
            assert_eq!(game.parse_move(&text).unwrap(), best, "{variant} {text}");
            let (route, captured) = (game.route(best).unwrap(), game.captured(best).unwrap());
            assert_eq!(game.piece_on(route[0]).unwrap().color, game.turn());
            assert_eq!(route.len(), captured.len().max(1) + 1);
            game.play(best);
        }
        let pdn = Record::new(&game).to_string();
        let read = PdnReader::new(pdn.as_bytes(), None)
            .next()
            .unwrap()
            .unwrap();
        assert_eq!(read.game().unwrap().variant(), variant);
        assert!(read.game().unwrap().moves().eq(game.moves()), "{pdn}");
        let again = Game::from_fen(variant, &game.fen_with_counts()).unwrap();
        assert_eq!(again.fen(), game.fen());
    }
}

#[test]
fn a_move_from_another_board_is_refused_everywhere() {
    let foreign = Game::start(Variant::named("canadian").unwrap()).legal_moves()[0];
    let mut game = Game::start(Variant::named("english").unwrap());
    assert!(game.write_move(foreign).is_err());
    assert!(game.route(foreign).is_err());
    assert!(game.captured(foreign).is_err());
    let message = game.try_play(foreign).unwrap_err().to_string();
    assert!(message.contains(&game.fen()), "{message}");
    assert_eq!(game.undo(), None);
}

#[test]
fn there_are_no_squares_beyond_the_board() {
    for variant in Variant::all() {
        let (game, size) = (Game::start(variant), variant.board_size());
        for line in size..=u8::MAX {
            for other in [0, 1, line] {
                assert_eq!(game.square_at(line, other), None);
                assert_eq!(game.square_at(other, line), None);
            }
        }
    }
}

#[test]
fn tags_that_would_spoil_the_record_are_refused() {
    let game = Game::start(Variant::international());
    for name in ["FEN", "GameType", "Result", "", "two words", "A]"] {
        assert!(Record::new(&game).with_tag(name, "x").is_err(), "{name}");
    }
}

#[test]
fn refused_options_change_nothing() {
    let game = Game::start(Variant::international());
    let mut engine = Engine::new(small()).unwrap();
    let weak = || small().with_weights("none").unwrap();
    for options in [
        weak().with_threads(0),
        weak().with_table_size(64),
        weak().with_skill(11),
    ] {
        assert!(Engine::new(options.clone()).is_err());
        let refusal = engine.set_options(options);
        assert!(matches!(refusal, Err(OptionsError::OutOfRange { .. })));
    }
    let expected = nodes(&mut Engine::new(small()).unwrap(), &game);
    assert_eq!(nodes(&mut engine, &game), expected);
}

#[test]
fn only_a_change_of_scores_clears_what_was_learned() {
    let game = Game::start(Variant::international());
    let (mut engine, mut untouched) =
        (Engine::new(small()).unwrap(), Engine::new(small()).unwrap());
    let first = nodes(&mut engine, &game);
    nodes(&mut untouched, &game);
    let second = nodes(&mut untouched, &game);
    assert_ne!(first, second);
    let options = engine.options().clone().with_skill(3);
    engine.set_options(options).unwrap();
    assert_eq!(nodes(&mut engine, &game), second);

    let weak = small().with_weights("none").unwrap();
    let expected = nodes(&mut Engine::new(weak.clone()).unwrap(), &game);
    engine.set_options(weak).unwrap();
    assert_eq!(nodes(&mut engine, &game), expected);
}

#[test]
fn a_search_that_cannot_be_answered_says_why() {
    let game = Game::start(Variant::international());
    let search = |options, game, limits| {
        let mut engine = Engine::new(options).unwrap();
        engine.search(&Request::play(game, limits), |_| ())
    };
    let endless = search(small(), &game, Limits::NONE);
    assert!(matches!(endless, Err(SearchError::Endless)));

    let blocked = Game::from_fen(game.variant(), "W:W46:B37,41").unwrap();
    let over = search(small(), &blocked, Limits::depth(1));
    assert!(matches!(over, Err(SearchError::NoMove)));

    for options in [
        small().with_weights("src/eval/trained/small/english.weights"),
        small().with_book_path("tests/data/english-1.book"),
    ] {
        let error = search(options.unwrap(), &game, Limits::depth(1)).unwrap_err();
        assert!(
            error
                .to_string()
                .ends_with("for english, not international")
        );
    }
}

#[test]
fn a_search_is_stopped_from_its_callback() {
    let (game, control) = (Game::start(Variant::international()), Control::new());
    let request = Request::analyse(&game, Limits::NONE).with_control(&control);
    let report = Engine::new(small()).unwrap().search(&request, |report| {
        if report.depth() == 5 {
            control.stop();
        }
    });
    assert_eq!(report.unwrap().depth(), 5);
}

#[test]
fn an_empty_clock_still_gets_a_move() {
    let game = Game::start(Variant::international());
    let limits = Limits::clock(Duration::ZERO, Duration::from_secs(1000), None);
    let mut engine = Engine::new(small().with_book(false)).unwrap();
    let report = engine
        .search(&Request::play(&game, limits), |_| ())
        .unwrap();
    // The increment comes after the move, so none of it may be spent.
    assert_eq!(report.depth(), 1);
    assert!(game.legal_moves().contains(&report.best_move()));
}

#[test]
#[should_panic(expected = "in the callback")]
fn a_panic_in_the_callback_ends_the_other_threads() {
    let game = Game::start(Variant::international());
    let mut engine = Engine::new(small().with_threads(2)).unwrap();
    let request = Request::analyse(&game, Limits::depth(5));
    let _ = engine.search(&request, |_| panic!("in the callback"));
}

#[test]
fn a_reader_ends_after_its_input_has_failed() {
    struct Broken;
    impl std::io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::Error::other("broken"))
        }
    }
    let mut games = PdnReader::new(Broken, None);
    assert!(games.next().unwrap().is_err());
    assert!(games.next().is_none());
}
