//! Tables of outcomes alone: their solver, their files, and play with them.

use std::fs;

use serde_json::Value;

use crate::Tables;
use crate::built_in::{BOARDS, play_out};
use crate::support::process::{Process, damka};

/// In English draughts, a win of the table `KKK-KK` that takes a while.
const THREE_KINGS: &str = "W:WK21,K22,K23:BK1,K5";

fn sliced(variant: &'static str, order: &str) -> Tables {
    let tables = Tables::empty(variant);
    tables.order(order);
    tables
}

/// Values that follow from their moves include every true win and loss, so equal counts mean equal tables.
#[test]
fn both_solvers_agree_on_every_position() {
    let counts = |mut census: Vec<Value>| {
        census.sort_by_key(|line| format!("{}{}", line["mover"], line["other"]));
        let keys = ["mover", "other", "wins", "draws", "losses", "sample"];
        let of_line = |line: &Value| keys.map(|key| line[key].clone());
        census.iter().map(of_line).collect::<Vec<_>>()
    };
    for variant in ["english", "russian", "losing", "breakthrough"] {
        let tables = sliced(variant, "--pieces 3 --counts 0");
        assert!(tables.file("mm-m.1.wdl").exists());
        let whole = Tables::built(variant, 3).verify();
        assert_eq!(counts(tables.verify()), counts(whole), "{variant}");
    }
}

/// With three pieces to take, the rules for choosing among captures come into play.
#[test]
fn a_sample_follows_from_its_moves_in_every_variant() {
    for (variant, squares, _) in BOARDS {
        let materials = match squares {
            32 => "KKm-K",
            50 => "KKK-K,Km-m",
            _ => "Km-m",
        };
        let tables = sliced(variant, &format!("--material {materials} --counts 0"));
        let verify = format!("tables verify --sample 2000 --material {materials}");
        let output = tables.run(&verify);
        assert_eq!(output.code, Some(0), "{variant}: {output:?}");
    }
}

#[test]
fn slices_of_version_2_still_open() {
    let tables = Tables::of_sample("tables-2", "international");
    let census = tables.verify();
    assert_eq!((census.len(), &census[3]["wins"]), (4, &736.into()));
    assert_eq!(tables.order("--pieces 2 --counts 0").0, 0);
}

#[test]
fn a_build_goes_on_from_the_slices_that_are_there() {
    let order = "--material mmm-mm --counts 0";
    let tables = sliced("breakthrough", order);
    let lost = ["mmm-mm.0.wdl", "mm-mmm.0.wdl", "mm-mm.0.wdl"].map(|name| tables.file(name));
    let contents = || lost.each_ref().map(|file| fs::read(file).unwrap());
    let before = contents();
    lost.iter().for_each(|file| fs::remove_file(file).unwrap());
    let message = tables.run("tables verify --sample 10").stderr;
    assert!(message.contains("mm-mm.0.wdl: it is missing"), "{message}");
    let intact = tables.run("tables verify --sample 10 --material mmm-m");
    assert_eq!(intact.code, Some(0), "{intact:?}");
    assert_eq!(tables.order(order).0, 3);
    assert!(contents() == before);
    let message = tables.run("tables build --material Km-m").failure(1);
    assert!(message.contains("does not occur"), "{message}");
}

#[test]
fn a_bad_slice_is_named_left_unused_and_built_again() {
    let order = "--material kkk-KK --counts 0";
    let tables = sliced("english", order);
    let found = tables.probe(THREE_KINGS);
    assert!(found["result"] == "win" && found["result_with_counts"].is_null());
    let path = tables.file("KKK-KK.0.wdl");
    let good = fs::read(&path).unwrap();
    let mut flipped = good.clone();
    // Only the blocks are harmed, so the damage shows when one is read.
    let blocks = u32::from_le_bytes(good[64..68].try_into().unwrap()) as usize;
    flipped[good.len() - 48 * blocks..]
        .iter_mut()
        .for_each(|byte| *byte ^= 1);
    let mut renumbered = good.clone();
    renumbered[48] = 1;
    for (bytes, flaw) in [
        (good[..good.len() - 1].to_vec(), "cut short"),
        (flipped, "damaged"),
        (renumbered, "other material"),
    ] {
        fs::write(&path, bytes).unwrap();
        let is_named = |text: &str| text.contains("KKK-KK.0.wdl") && text.contains(flaw);
        for command in [
            &format!("probe {THREE_KINGS}"),
            "verify --sample 10 --material KKK-KK",
        ] {
            let output = tables.run(&format!("tables {command}"));
            assert!(
                output.code == Some(1) && is_named(&output.stderr),
                "{output:?}"
            );
        }
        assert!(is_named(&tables.order(order).1), "{flaw}");
        assert!(fs::read(&path).unwrap() == good, "{flaw}");
    }
}

#[test]
fn a_win_without_distances_is_not_announced_but_is_won() {
    let tables = sliced("english", "--material KKK-KK --counts 0");
    let mut daemon = tables.daemon();
    daemon.set_position(THREE_KINGS, "");
    assert_eq!(daemon.analyse("depth=2").score(), 84.0);
    let (result, moves) = play_out(&mut daemon, THREE_KINGS, 20_000);
    assert_eq!(result, "white", "{moves}");
}

#[test]
fn a_win_without_distances_is_a_draw_once_the_search_sees_the_count_run_out() {
    let tables = sliced("english", "--material KKK-KK --counts 0");
    for (quiet_plies, score) in [(0, 84.0), (78, 0.01), (79, 0.01)] {
        let fen = format!("BB2/4/4/4/4/4/4/1WWW W {quiet_plies} 50 -");
        let mut command = damka(&["analyse", &fen, "--variant=english", "--depth=6", "--json"]);
        command.env("DAMKA_TABLES", tables.folder.path());
        let found = Process::start(&mut command).finish().json();
        assert_eq!(found["score"], score, "{quiet_plies}");
    }
}

#[test]
fn verify_gives_the_options_that_make_a_bad_file_again() {
    let (tables, order) = (Tables::empty("frisian"), "--pieces 3 --counts 0");
    tables.order(order);
    fs::write(tables.file("Km-K.0.wdl"), "cut").unwrap();
    let message = tables.run("tables verify").stderr;
    assert!(message.contains(order), "{message}");
    tables.order(order);
    tables.verify();

    let tables = Tables::built("international", 2);
    fs::write(tables.file("KKKK-K.dtm"), "cut").unwrap();
    let message = tables.run("tables verify --material KKKK-K").stderr;
    assert!(message.contains("KKKK-K --distances 5"), "{message}");
}

#[test]
fn the_largest_sets_are_planned_within_eight_gigabytes() {
    for (variant, pieces) in [("international", 6), ("english", 8)] {
        let estimate = format!("tables build --estimate --json --pieces {pieces}");
        let estimate = Tables::empty(variant).run(&estimate).json();
        assert!(estimate["memory"].as_u64().unwrap() <= 8_000_000_000);
    }
    let refused = Tables::empty("international").run("tables build --pieces 7");
    assert!(refused.failure(1).contains("ask for fewer pieces"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_that_memory_cannot_hold_does_not_start() {
    let tables = Tables::empty("english");
    let mut command = std::process::Command::new("sh");
    let script =
        "ulimit -v 2000000 && exec \"$0\" tables build --variant english --pieces 8 --dir \"$1\"";
    command.args(["-c", script, env!("CARGO_BIN_EXE_damka")]);
    let output = command.arg(tables.folder.path()).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("of memory to build"), "{message}");
    assert!(!tables.file("").exists());
}
