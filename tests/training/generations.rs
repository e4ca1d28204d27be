//! The whole loop of `train loop`.

use crate::Desk;

const LOOP: &str = "train loop work --games 100 --nodes 20 --epochs 1 --test-games 2";

#[test]
fn the_loop_starts_from_a_relatives_weights_and_repeats_no_finished_step() {
    let desk = Desk::new();
    let run = |options| desk.run(&format!("{LOOP} --from old.weights {options}"));
    assert!(run("").failure(1).contains("no weights for the board"));
    let message = run("--variant italian --bb-size 6").failure(1);
    assert!(message.contains("lacks tables"), "{message}");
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
fn the_loop_keeps_the_built_in_weights_that_it_began_with() {
    let desk = Desk::new();
    let words = format!("{LOOP} --variant english --from built-in --generations 1");
    assert!(desk.run(&words).stdout[0].ends_with("0.weights"));
    let bench = |weights| {
        let words = format!("bench --variant english --depth 6 --json --weights {weights}");
        desk.run(&words).json()["nodes"].as_u64().unwrap()
    };
    assert_eq!(bench("work/0.weights"), bench("built-in"));

    // Folders of 0.1.0 have no such copy.
    for name in ["0.weights", "1.json"] {
        std::fs::remove_file(desk.path("work").join(name)).unwrap();
    }
    assert!(desk.run(&words).stdout[0].contains("against built-in"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_loop_that_is_killed_leaves_no_step_running() {
    use crate::support::process::Process;

    let desk = Desk::new();
    let words = "train loop work --variant english --nodes 1000000000 --jobs 1";
    let process = Process::start(&mut desk.command(words));
    assert!(process.read().unwrap().starts_with("Generation 1"));
    let has_begun = (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        desk.path("work/1-000.games").exists()
    });
    assert!(has_begun);
    let mut kill = std::process::Command::new("kill");
    assert!(
        kill.arg(process.id().to_string())
            .status()
            .unwrap()
            .success()
    );
    // The step shares the loop's output, which ends only when both are gone.
    assert_eq!(process.read(), None);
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
