//! Stored tables: released formats, bad files, and builds that break off.

use std::fs;

use crate::Tables;

/// Won in 17 plies, and in the table `m-m`.
const RACE: &str = "W:W31:B4";

#[test]
fn tables_of_version_1_still_open() {
    let tables = Tables::of_sample("tables-1", "international");
    assert_eq!(tables.verify().len(), 4);
    assert_eq!(tables.probe(RACE)["plies"], 17);
    assert_eq!(tables.build(2).0, 0);
}

#[test]
fn a_bad_file_is_named_left_unused_and_built_again() {
    let tables = Tables::built("international", 2);
    let path = tables.file("m-m.wdl");
    let good = fs::read(&path).unwrap();
    let flipped = |place: usize| {
        let mut bytes = good.clone();
        bytes[place] ^= 2;
        bytes
    };
    let other_rules = fs::read(Tables::built("killer", 2).file("m-m.wdl")).unwrap();
    for (bytes, flaw) in [
        (Vec::new(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"\n"].concat(), "damaged"),
        (flipped(100), "damaged"),
        (flipped(good.len() - 60), "damaged"),
        (flipped(9), "format version 513"),
        (b"<html>Not found</html>".to_vec(), "not one of damka's"),
        (fs::read(tables.file("K-m.wdl")).unwrap(), "other material"),
        (other_rules, "other rules"),
    ] {
        fs::write(&path, bytes).unwrap();
        let is_named = |text: &str| text.contains("m-m.wdl") && text.contains(flaw);

        let probed = tables.run(&format!("tables probe {RACE}"));
        assert!(is_named(&probed.stderr), "{flaw}: {probed:?}");
        assert!(probed.stdout[0].ends_with("win in 17 plies"), "{probed:?}");
        let verified = tables.run("tables verify");
        assert!(
            verified.code == Some(1) && is_named(&verified.stderr),
            "{verified:?}"
        );
        let searched = tables.run(&format!("analyse {RACE} --depth 1"));
        assert!(
            searched.code == Some(0) && is_named(&searched.stderr),
            "{searched:?}"
        );
        assert!(searched.stdout[1].contains("win in 17"), "{searched:?}");

        assert!(is_named(&tables.build(2).1), "{flaw}");
        assert_eq!(fs::read(&path).unwrap(), good, "{flaw}");
    }
}

#[test]
fn no_changed_byte_is_believed() {
    let tables = Tables::built("international", 2);
    let path = tables.file("K-K.wdl");
    let good = fs::read(&path).unwrap();
    for place in 0..good.len() {
        let mut bytes = good.clone();
        bytes[place] ^= 0x81;
        fs::write(&path, bytes).unwrap();
        let message = tables.run("tables probe W:WK1:BK50").stderr;
        assert!(message.contains("K-K.wdl"), "byte {place}: {message}");
    }
}

#[test]
fn a_killed_build_goes_on_to_the_same_files() {
    let (whole, broken) = (Tables::built("english", 4), Tables::empty("english"));
    let build = broken.start("tables build --pieces 4");
    for _ in 0..60_000 {
        if broken.file("KK-K.wdl").exists() {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    drop(build);
    let (written, messages) = broken.build(4);
    assert!(!messages.contains("warning"), "{messages}");
    let files: Vec<_> = fs::read_dir(whole.file("")).unwrap().flatten().collect();
    assert!(
        written > 0 && written + 12 < files.len() as u64,
        "{written} were built again"
    );
    for file in files {
        let resumed = broken.file("").join(file.file_name());
        assert!(
            fs::read(file.path()).unwrap() == fs::read(resumed).unwrap(),
            "{file:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_leaves_no_half_table() {
    let tables = Tables::built("english", 2);
    let count = || fs::read_dir(tables.file("")).unwrap().count();
    let before = count();
    std::os::unix::fs::symlink("/dev/full", tables.file("KK-K.part")).unwrap();
    let message = tables.run("tables build --pieces 3").failure(1);
    assert!(message.contains("No space left"), "{message}");
    assert_eq!(count(), before);
}

#[test]
fn verify_finds_wrong_values_under_good_checksums() {
    let tables = Tables::built("international", 2);
    let mut bytes = fs::read(tables.file("m-m.dtc")).unwrap();
    let checksum = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes();
    let end = (12..bytes.len() - 4)
        .find(|&end| bytes[end..end + 4] == checksum(&bytes[..end]))
        .unwrap();
    let name = bytes.windows(4).position(|it| it == b".dtc").unwrap();
    bytes[name..name + 4].copy_from_slice(b".dtm");
    let sum = checksum(&bytes[..end]);
    bytes[end..end + 4].copy_from_slice(&sum);
    fs::write(tables.file("m-m.dtm"), bytes).unwrap();
    let verified = tables.run("tables verify");
    assert_eq!(verified.code, Some(1));
    let complaint = "m-m.wdl and .dtm do not follow";
    assert!(verified.stderr.contains(complaint), "{verified:?}");
    let sampled = tables.run("tables verify --sample 200 --json");
    assert!(sampled.stderr.contains(complaint), "{sampled:?}");
    assert!(sampled.stdout[0].contains("\"sample\":true"), "{sampled:?}");
}

#[test]
fn a_second_build_is_refused_but_an_estimate_is_not() {
    let tables = Tables::built("english", 2);
    let lock = fs::File::open(tables.file("lock")).unwrap();
    lock.lock().unwrap();
    let message = tables.run("tables build --pieces 3").failure(1);
    assert!(message.contains("another build"), "{message}");
    let estimate = tables.run("tables build --pieces 3 --estimate --json");
    assert!(estimate.json()["bytes"].as_u64().unwrap() > 0);
}

#[test]
fn the_advice_on_a_missing_file_is_a_whole_command() {
    let tables = Tables::built("english", 2);
    fs::remove_file(tables.file("K-K.wdl")).unwrap();
    let message = tables.run("tables verify").stderr;
    let advice = "`damka tables build --pieces 2 --variant english`";
    assert!(message.contains(advice), "{message}");
}

#[test]
fn an_unfinished_set_is_neither_verified_nor_given_to_the_referee() {
    let tables = Tables::built("english", 2);
    for extension in ["wdl", "dtc", "dtm"] {
        fs::remove_file(tables.file(&format!("m-m.{extension}"))).unwrap();
    }
    for command in ["tables verify", "match a b --adjudicate-tables 5"] {
        let output = tables.run(command);
        assert_eq!(output.code, Some(1));
        assert!(output.stderr.contains("lacks tables"), "{output:?}");
    }
}

/// A mapping that is read-only and shared is the system's one copy of the file, however many engines have it.
#[test]
#[cfg(target_os = "linux")]
fn engines_share_the_files_that_they_use() {
    let tables = Tables::built("international", 2);
    for mut daemon in [tables.daemon(), tables.daemon()] {
        daemon.set_position(RACE, "");
        daemon.analyse("depth=1");
        let maps = fs::read_to_string(format!("/proc/{}/maps", daemon.process.id())).unwrap();
        let mapped: Vec<_> = maps.lines().filter(|it| it.ends_with("/m-m.wdl")).collect();
        assert!(
            matches!(mapped[..], [only] if only.contains(" r--s ")),
            "{maps}"
        );
    }
}
