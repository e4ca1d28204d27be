//! The whole loop of `train loop`.

use crate::Desk;

const LOOP: &str = "train loop work --games 100 --nodes 20 --epochs 1 --test-games 2";

#[test]
fn the_loop_starts_from_a_relatives_weights_and_repeats_no_finished_step() {
    let desk = Desk::new();
    let run = |options| desk.run(&format!("{LOOP} --from old.weights {options}"));
    assert!(run("").failure(1).contains("no weights for the board"));
    assert!(!desk.path("work").exists());

    let first = run("--variant italian --generations 1").stdout;
    assert!(first[1].contains("Added 100") && first.last().unwrap().ends_with("dropped"));
    let again = run("--variant italian --generations 3 --patience 1");
    assert!(again.stderr.contains("No generation passed"));
    assert_eq!(again.stdout, first[first.len() - 1..]);
    let message = run("--variant russian").failure(1);
    assert!(message.contains("--variant italian"), "{message}");
}

#[test]
fn the_loop_makes_detours_unless_told_not_to() {
    let has_detours = |options| {
        let words = format!("{LOOP} --variant english --from old.weights --generations 1{options}");
        (Desk::new().run(&words).stdout.iter()).any(|line| line.ends_with("on detours"))
    };
    assert!(has_detours("") && !has_detours(" --detour-depth 0"));
}

#[test]
fn a_generation_that_passed_is_kept_and_plays_the_next() {
    let desk = Desk::new();
    let run = |count| desk.run(&format!("{LOOP} --variant english --generations {count}"));
    assert_eq!(run(1).code, Some(0));
    let mut verdict: serde_json::Value = serde_json::from_slice(&desk.read("work/1.json")).unwrap();
    verdict["sprt"]["verdict"] = "H1".into();
    desk.write("work/1.json", verdict.to_string());
    let lines = run(2).stdout;
    assert!(lines[0].ends_with("kept") && lines[1].ends_with("1.weights"));
    assert!(desk.read("work/best.weights") == desk.read("work/1.weights"));
}

#[test]
fn a_test_that_was_cut_short_under_other_terms_starts_again() {
    let desk = Desk::new();
    let run = || desk.run(&format!("{LOOP} --variant english --generations 1"));
    assert_eq!(run().code, Some(0));
    std::fs::remove_file(desk.path("work/1.json")).unwrap();
    let other = include_str!("../data/journal-1.jsonl");
    desk.write("work/1.match/journal.jsonl", other);
    assert!(run().stdout[0].ends_with("dropped"));
}

#[test]
fn settings_of_version_1_still_bind_their_folder() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("work")).unwrap();
    let sample = include_str!("../data/training-settings-1.json");
    desk.write("work/settings.json", sample);
    let other = desk.run("train loop work --variant italian --games 100 --nodes 30");
    assert!(other.failure(1).contains("was begun with --nodes 20;"));
    let same = desk.run(&format!("{LOOP} --variant italian --generations 1"));
    assert!(same.code == Some(0) && same.stdout[0].starts_with("Generation 1"));
}
