//! Runs the shell examples of the manual and of `--help`, with `small.sh` standing between them and damka.

#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use support::process::{Process, run};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const GAME: &str = "1. 32-28 18-23 2. 37-32 23-29 *\n";

fn pages() -> Vec<PathBuf> {
    let root = Path::new(ROOT);
    let docs = fs::read_dir(root.join("docs")).unwrap();
    (docs.map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "protocol/README.md"].map(|name| root.join(name)))
        .collect()
}

/// Gives the folder the files, engines and other programs that examples take for granted.
fn furnish(folder: &Path) {
    let root = Path::new(ROOT);
    let link = |target: &str, name: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(root.join(target), path).unwrap();
    };
    let engines =
        "bin/damka bin/dame damka mine new/damka old/damka scan/scan_linux ../scan/scan_linux";
    for engine in engines.split(' ') {
        link("tests/manual/small.sh", engine);
    }
    let scripts = ["scripts", "scripts/bench"].into_iter().flat_map(|folder| {
        let entries = fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        files.map(move |file| format!("{folder}/{}", file.file_name().display()))
    });
    let tools = ["cargo", "dask", "ssh", "git"].map(|name| format!("bin/{name}"));
    for program in scripts.chain(tools) {
        link("tests/manual/elsewhere.sh", &program);
    }
    link(
        "src/eval/trained/small/russian.weights",
        "work/best.weights",
    );
    link("tests/data/journal-1.jsonl", "long/journal.jsonl");
    for name in ["game.pdn", "games.pdn", "old.pdn", "masters.pdn"] {
        fs::write(folder.join(name), GAME).unwrap();
    }
    for name in ["positions.txt", "openings.fen"] {
        fs::write(folder.join(name), "W:W31-50:B1-20\n").unwrap();
    }
    let suite = "fen\tmoves\nW:W32,50:B1\t32-28\n";
    fs::write(folder.join("combinations.tsv"), suite).unwrap();
    fs::write(folder.join("scan/scan.ini"), "").unwrap();
}

/// Runs examples one after the other in a new folder. On a failure it gives the commands and messages that led there.
fn failure_of(examples: &str) -> Option<String> {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("here");
    furnish(&folder);
    let path = format!("{}/bin:{}", folder.display(), env!("PATH"));
    let script =
        format!("set -e -o pipefail\ntrap 'echo \"at: $BASH_COMMAND\" >&2' ERR\n{examples}");
    let mut shell = Command::new("bash");
    (shell.args(["-c", &script]).current_dir(folder).env_clear())
        .envs([("PATH", path.as_str()), ("PROJECT", ROOT)])
        .env("REAL_DAMKA", env!("CARGO_BIN_EXE_damka"))
        .env("HOME", home.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let output = (Process::start(&mut shell).allow(Duration::from_secs(600))).finish();
    (output.code != Some(0)).then_some(output.stderr)
}

#[test]
fn the_examples_of_each_page_run() {
    let (mut failures, mut count) = (String::new(), 0);
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```sh\n").skip(1);
        let blocks: Vec<_> = blocks.map(|it| it.split_once("```").unwrap().0).collect();
        count += blocks.len();
        if let Some(failure) = failure_of(&blocks.concat()) {
            failures += &format!("{}\n{failure}\n", page.display());
        }
    }
    assert!(count > 30 && failures.is_empty(), "{failures}");
}

/// The examples of a command and of those below it.
fn help_examples(command: &[&str]) -> Vec<String> {
    let help = run(&[command, &["--help"]].concat()).lines();
    let section = |title: &'static str| {
        let lines = help.iter().skip_while(move |it| !it.starts_with(title));
        lines.skip(1).take_while(|line| line.starts_with("  "))
    };
    let own: Vec<_> = section("Example").map(String::as_str).collect();
    let own = own.join("\n");
    assert!(own.contains("damka"), "{command:?} has no example");
    let names = section("Commands:").filter_map(|line| line.split_whitespace().next());
    let below = (names.filter(|&name| name != "help"))
        .flat_map(|name| help_examples(&[command, &[name]].concat()));
    std::iter::once(own).chain(below).collect()
}

#[test]
fn each_command_has_examples_that_run() {
    let examples = help_examples(&[]);
    assert!(examples.len() > 20);
    let prepared = |examples: &String| {
        let before = if examples.contains("damka report") {
            "for day in monday tuesday; do damka match damka damka --seed ${#day} --out $day; done"
        } else if examples.contains("--from 1.weights") {
            "for n in 1 2; do damka train play --games 2 --seed $n --out $n.games; done
            cp $PROJECT/src/eval/trained/medium/international.weights 1.weights"
        } else if examples.contains("damka tables") {
            "damka tables build --pieces 4"
        } else {
            ""
        };
        format!("{before}\n{examples}")
    };
    let failures = examples.iter().filter_map(|it| failure_of(&prepared(it)));
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_stale_example_fails() {
    for stale in [
        "damka analyse --dept 3",
        "damka serve --colour red",
        "damka moves --moves 32-29",
        "damka match damka damka --tc nonsense",
        "damka tables build --pieces 99",
        "scripts/train.py work --bb 2",
        "scripts/gone.sh",
    ] {
        assert!(failure_of(stale).is_some(), "{stale}");
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1);
        for link in links.map(|rest| rest.split_once(')').unwrap().0) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                file => page.with_file_name(file),
            };
            let anchor = |line: &str| {
                let title = line.trim_start_matches('#').trim().to_lowercase();
                let title = title.replace(' ', "-");
                title.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
            };
            let has_heading = |text: String| {
                (text.lines()).any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let leads_there = target.exists()
                && (heading.is_empty() || fs::read_to_string(target).is_ok_and(has_heading));
            if !link.starts_with("http") && !leads_there {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
