//! Built tables and the Frisian limit on king moves.

use std::fs;

use crate::Tables;

/// Without the limit this is a win.
const HELD_BY_THE_LIMIT: &str = "W:WK46,28:BK43";

#[test]
fn tables_of_version_3_still_open() {
    let tables = Tables::of_sample("tables-3", "frisian");
    let output = tables.run("tables verify --material Km-K");
    assert_eq!(output.code, Some(0), "{output:?}");
    assert_eq!(tables.order("--material Km-K --distances 0").0, 0);
}

#[test]
fn built_tables_know_the_limit() {
    let tables = Tables::built("frisian", 3);
    let wins = |tables: &Tables| {
        let census = tables.verify();
        let mut lines = census
            .iter()
            .filter(|it| it["mover"] == "Km" && it["other"] == "K");
        let wins = lines.next().unwrap()["wins"].as_u64().unwrap();
        assert!(lines.next().is_none());
        wins
    };
    let without = Tables::empty("frisian");
    without.order("--pieces 3 --king-runs 0");
    assert!(wins(&tables) < wins(&without));
    for tables in [&tables, &without] {
        assert_eq!(tables.probe(HELD_BY_THE_LIMIT)["result"], "draw");
        assert_eq!(tables.probe("W:WK34,27:BK1")["plies"], 39);
    }

    // Tables that leave out the limit are of no more use once a build has added those that know it.
    fs::write(without.file("Km-K.wdl"), "").unwrap();
    without.build(3);
    assert_eq!(wins(&without), wins(&tables));
}

#[test]
fn a_table_that_leaves_out_the_limit_does_not_pass_for_one_that_knows_it() {
    let tables = Tables::empty("frisian");
    tables.order("--material mm-m --king-runs 0 --distances 0");
    fs::rename(tables.file("mm-m.wdl"), tables.file("mm-m.runs.wdl")).unwrap();
    let message = tables.run("tables probe W:W31,32:B4").stderr;
    assert!(
        message.contains("mm-m.runs.wdl: it was built for other"),
        "{message}"
    );
}

#[test]
fn a_probe_reads_the_tables_that_know_the_limit() {
    let tables = Tables::built("frisian", 3);
    fs::write(tables.file("Km-K.runs.dtm"), "cut").unwrap();
    let message = tables.run("tables probe W:WK34,27:BK1").stderr;
    assert!(message.contains("Km-K.runs.dtm"), "{message}");
}

#[test]
fn only_variants_with_the_limit_take_the_option() {
    let refused = Tables::empty("english").run("tables build --pieces 3 --king-runs 3");
    assert!(refused.failure(1).contains("has none"));
}
