//! Files of self-play games.

use crate::Desk;

#[test]
fn the_games_depend_on_the_seed_and_not_on_the_jobs() {
    let desk = Desk::new();
    for (file, seed, jobs) in [("a", 1, 1), ("b", 1, 3), ("c", 2, 1)] {
        let options = format!("--games 250 --out {file} --seed {seed} --jobs {jobs}");
        assert_eq!(desk.play(&options).json()["games"], 300);
    }
    assert!(desk.read("a") == desk.read("b"));
    assert!(desk.read("a")[100..] != desk.read("c")[100..]);
}

#[test]
fn a_file_cut_anywhere_is_completed_to_the_same_bytes() {
    let desk = Desk::new();
    desk.play("--games 200 --out whole").json();
    let whole = desk.read("whole");
    let header = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    for (length, added) in [
        (header, 200),
        (header + 5, 200),
        (header + 500, 200),
        (whole.len() - 1, 100),
        (whole.len(), 0),
    ] {
        desk.write("cut", &whole[..length]);
        assert_eq!(desk.play("--games 200 --out cut").json()["added"], added);
        assert!(desk.read("cut") == whole, "cut to {length}");
    }
}

#[test]
fn a_file_that_holds_something_else_is_named_and_kept() {
    let desk = Desk::new();
    let mut damaged = desk.read("old.games");
    damaged[1000] ^= 1;
    desk.write("damaged", damaged);
    desk.write("notes", "my notes\n");
    desk.write("later", "{\"damka-games\":2}\n");
    for (file, cause) in [
        ("damaged", "damaged at byte"),
        ("notes", "not a file of self-play games"),
        ("old.weights", "not a file of self-play games"),
        ("later", "version 2"),
    ] {
        let before = desk.read(file);
        for output in [
            desk.play(&format!("--out {file}")),
            desk.run(&format!("train fit {file} --out new")),
        ] {
            let message = output.failure(1);
            assert!(
                message.contains(file) && message.contains(cause),
                "{message}"
            );
        }
        assert!(desk.read(file) == before);
    }
    let message = desk.play("--out old.games --seed 9").failure(1);
    assert!(message.contains("was begun with --seed"), "{message}");
}

#[test]
fn games_of_version_1_are_replayed_whole() {
    let epochs = Desk::new().fit("old.games --from none --epochs 1 --out new");
    assert_eq!(epochs[1]["positions"], 7422);
}

#[test]
fn tables_that_are_not_there_are_refused_at_once() {
    let message = Desk::new().play("--bb-size 5 --out new").failure(1);
    assert!(message.contains("lacks tables"), "{message}");
}

#[test]
fn a_folder_of_tables_is_not_passed_over() {
    let message = Desk::new().play("--games 100 --dir . --out new").failure(1);
    assert!(message.contains("--dir needs --bb-size"), "{message}");
}
