//! Fitting weights, and using them.

use crate::Desk;
use crate::support::daemon::Daemon;
use crate::support::process::Process;

#[test]
fn a_fit_learns_and_can_be_repeated() {
    let desk = Desk::new();
    desk.play("--games 1000 --out games").json();
    let epochs = desk.fit("games --from none --out a");
    let loss = |epoch: usize| epochs[epoch]["target_loss"].as_f64().unwrap();
    assert!(loss(4) < loss(0) / 3.0, "{epochs:?}");
    desk.fit("games --from none --out b");
    assert!(desk.read("a") == desk.read("b"));

    // Rounding loses nothing that a later fit would have to learn again.
    let later = desk.fit("games --from a --epochs 1 --out c");
    assert_eq!(later[0]["target_loss"], epochs[4]["target_loss"]);

    let score = |fen: &str| {
        let words = format!("analyse {fen} --variant english --weights a --depth 1 --json");
        desk.run(&words).json()["score"].as_f64().unwrap()
    };
    // Two men up in a middlegame. So few games seldom show such a lead on a full board.
    assert!(score("W:W21-23,25,27,28,30,31:B2,3,6,7,9,12") > 0.5);
    assert!(score("B:W21-23,25,27,28,30,31:B2,3,6,7,9,12") < -0.5);
}

#[test]
fn detours_teach_what_the_games_do_not_whatever_the_jobs() {
    let desk = Desk::new();
    desk.play("--games 600 --out games").json();
    let first = desk.fit("games --from none --out start");
    assert!(first[0].get("detour_loss").unwrap().is_null());
    let fit = |options: &str| desk.fit(&format!("games --from start --epochs 1 {options}"));
    let (without, with) = (
        fit("--detour-depth 0 --out plain"),
        fit("--jobs 1 --out one"),
    );
    let number = |epoch: &serde_json::Value, key: &str| epoch[key].as_f64().unwrap();
    assert!(number(&with[1], "positions") > 1.5 * number(&without[1], "positions"));
    assert!(number(&with[1], "detour_loss") < number(&with[0], "detour_loss"));
    fit("--jobs 3 --out three");
    assert!(desk.read("one") == desk.read("three"));
}

#[test]
fn a_relatives_weights_score_the_detours_themselves() {
    let desk = Desk::new();
    desk.run("train play --variant russian --games 100 --nodes 1 --out games")
        .lines();
    let english = desk.read("old.weights");
    let name = english.windows(7).position(|it| it == b"english").unwrap();
    desk.write(
        "renamed",
        [&english[..name], b"russian", &english[name + 7..]].concat(),
    );
    desk.fit("games --from old.weights --epochs 1 --out a");
    desk.fit("games --from renamed --epochs 1 --out b");
    assert!(desk.read("a") == desk.read("b"));
}

#[test]
fn every_variant_trains_and_plays_alike_on_both_processor_paths() {
    let desk = Desk::new();
    let (_, parameters) = Daemon::start().handshake();
    for variant in parameters[0]["values"].split(' ') {
        let options = format!("--variant {variant} --games 100 --nodes 1 --out {variant}");
        desk.run(&format!("train play {options}")).lines();
        desk.fit(&format!("{variant} --from none --epochs 1 --out first"));
        desk.fit(&format!(
            "{variant} --from first --detour-depth 1 --epochs 1 --out new"
        ));
        let bench = |weights: &str, cpu: &str| {
            let words = format!("bench --depth 4 --variant {variant} --weights {weights}");
            let process = Process::start(desk.command(&words).env("DAMKA_CPU", cpu));
            process.finish().count()
        };
        assert_eq!(bench("new", ""), bench("new", "portable"), "{variant}");
        let hand_written = bench("none", "");
        assert_ne!(bench("new", ""), hand_written, "{variant}");
        assert_ne!(bench("built-in", ""), hand_written, "{variant}");
    }
}

#[test]
fn weights_of_each_version_give_the_scores_that_they_gave() {
    // Each has one move, which leaves a quiet position.
    let desk = Desk::new();
    desk.write("2.weights", include_bytes!("../data/english-2.weights"));
    for (file, fen, score) in [
        ("old.weights", "W:W21:B3,K4", -0.95),
        ("old.weights", "B:WK31,30,32:B4", -1.01),
        ("2.weights", "W:W21:B3,K4", -1.01),
        ("2.weights", "B:WK31,30,32:B4", -1.08),
    ] {
        let words = format!(
            "analyse {fen} --variant english --weights {file} --bb-size 0 --depth 1 --json"
        );
        assert_eq!(desk.run(&words).json()["score"], score, "{fen}");
    }
}

#[test]
fn a_fit_refuses_what_does_not_belong_together() {
    let desk = Desk::new();
    let words = "train play --games 100 --nodes 1 --out big";
    desk.run(words).lines();
    desk.write("cut", &desk.read("big")[..200]);
    for (options, cause) in [
        ("old.games big --out new", "big holds international games"),
        ("big --from old.weights --out new", "another board"),
        ("big --out old.games", "other than weights"),
        ("big --out .", "is a folder"),
        ("big cut --out new", "cut holds no games"),
        ("big --out nowhere/new", "cannot write nowhere/new"),
    ] {
        let message = desk.run(&format!("train fit {options}")).failure(1);
        assert!(message.contains(cause), "{message}");
    }
    let message = desk.run("analyse --weights old.weights").failure(1);
    assert!(message.contains("for english"), "{message}");
}

#[test]
fn the_daemon_names_bad_weights_and_searches_with_no_others() {
    let desk = Desk::new();
    let whole = desk.read("old.weights");
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    desk.write("flipped", flipped);
    desk.write("short", &whole[..whole.len() - 1]);
    desk.write("later", "{\"damka-weights\":3}\n");
    let process = Process::start(&mut desk.command("--variant english"));
    let mut daemon = Daemon { process };
    let nodes = |daemon: &mut Daemon| {
        daemon.send("new-game\npos start\nlevel depth=7\ngo think");
        daemon.expect_search().info().number("nodes")
    };
    let built_in = nodes(&mut daemon);
    daemon.set("weights", "old.weights");
    let own = nodes(&mut daemon);
    assert_ne!(own, built_in);
    for (file, cause) in [
        ("flipped", "damaged"),
        ("short", "cut short"),
        ("later", "version 3"),
        ("old.games", "not a file of weights"),
        ("missing", "os error 2"),
    ] {
        daemon.set("weights", file);
        let message = daemon.expect_error();
        assert!(
            message.contains(file) && message.contains(cause),
            "{message}"
        );
        daemon.send("go think");
        assert!(daemon.expect_error().contains(cause));
        assert_eq!(daemon.read().text, "done");
    }
    daemon.set("weights", "built-in");
    assert_eq!(nodes(&mut daemon), built_in);
}

#[test]
fn the_shipped_weights_beat_the_hand_written_terms() {
    let engine = format!(
        "--engine cmd={} option.tt-size=16",
        env!("CARGO_BIN_EXE_damka")
    );
    let words = format!(
        "match {engine} {engine} option.weights=none --games 20 --nodes 2000 --no-save --json"
    );
    let output = Desk::new().run(&words);
    let result: serde_json::Value = serde_json::from_str(&output.stdout.concat()).unwrap();
    assert!(
        result["pairings"][0]["score"].as_f64().unwrap() > 0.6,
        "{result}"
    );
}

#[test]
fn a_fit_is_written_though_nobody_reads_its_progress() {
    let (desk, (_, unread)) = (Desk::new(), std::io::pipe().unwrap());
    let mut fit = desk.command("train fit old.games --from none --epochs 1 --out new");
    assert_eq!(Process::start(fit.stdout(unread)).finish().code, Some(0));
    assert!(desk.path("new").exists());
}
