//! Depth, node and time limits, in every spelling that clients use.

use crate::WOLDOUBY;
use crate::support::daemon::Daemon;

fn in_middle_game() -> Daemon {
    let mut daemon = Daemon::start();
    daemon.set_position(WOLDOUBY, "");
    daemon
}

#[test]
fn deepens_to_the_depth_asked_for() {
    for depth in [1, 2, 11] {
        let search = in_middle_game().think(&format!("depth={depth}"));
        let depths: Vec<_> = search.infos.iter().map(|i| i.number("depth")).collect();
        assert!(depths.is_sorted(), "{depths:?}");
        assert_eq!(depths.last(), Some(&f64::from(depth)));
    }
}

#[test]
fn keeps_to_a_node_limit() {
    for limit in [1.0, 1000.0, 100_000.0] {
        let search = in_middle_game().think(&format!("nodes={limit}"));
        assert!(
            search.info().number("nodes") <= limit + 2048.0,
            "{search:?}"
        );
    }
}

#[test]
fn level_lines_add_up() {
    for levels in [
        "depth=5\nlevel move-time=100000",
        "move-time=100000\nlevel depth=5",
        "depth=5\nlevel nodes=1000000000000\nlevel time=100000",
        "depth=9\nlevel depth=5",
    ] {
        let search = in_middle_game().think(levels);
        assert_eq!(&search.info()["depth"], "5", "{levels}");
    }
    let search = in_middle_game().think("nodes=1000\nlevel depth=90");
    assert!(search.info().number("depth") < 90.0);
}

#[test]
fn limits_do_not_leak_into_the_next_search() {
    let mut daemon = in_middle_game();
    daemon.think("nodes=10");
    daemon.set_position(WOLDOUBY, "");
    assert_eq!(&daemon.think("depth=10").info()["depth"], "10");
}

#[test]
fn set_param_keeps_the_position_and_the_limits() {
    let mut daemon = in_middle_game();
    let legal = daemon.legal();
    daemon.send("level depth=4");
    for (name, value) in [("tt-size", "18"), ("threads", "1"), ("variant", "normal")] {
        daemon.set(name, value);
    }
    daemon.send("go think");
    let search = daemon.expect_search();
    assert_eq!(&search.info()["depth"], "4");
    assert!(legal.contains(&search.best().to_owned()));
}

#[test]
fn every_clock_yields_a_legal_move() {
    let mut daemon = in_middle_game();
    let legal = daemon.legal();
    for level in [
        "move-time=0.02",
        "move-time=0",
        "move-time=.02",
        "move-time=\"0,02\"",
        "time=1",
        "time=0",
        "time=-3",
        "time=0.5 inc=0.01",
        "time=-0.9 inc=0.9",
        "time=-0.95 inc=1",
        "time=0.5 inc=-0.1",
        "time=9.999999999996123e-06",
        "moves=1 time=0.05",
        "moves=0 time=0.05",
        "moves=75 time=1,200 inc=0,010",
        "time=1e300 depth=3",
        "depth=03",
        "depth = 3 handicap=3 private",
        "depth=0",
        "nodes=0",
    ] {
        daemon.set_position(WOLDOUBY, "");
        let search = daemon.think(level);
        assert!(legal.contains(&search.best().to_owned()), "{level}");
    }
    assert!(daemon.quit().is_empty());
}

#[test]
fn the_increment_may_be_spent_on_this_move() {
    let search = in_middle_game().think("time=0 inc=100000 depth=12");
    assert_eq!(&search.info()["depth"], "12");
}

#[test]
fn go_alone_repeats_the_last_limits() {
    let mut daemon = in_middle_game();
    daemon.think("depth=6");
    daemon.send("pos start\ngo");
    assert_eq!(&daemon.expect_search().info()["depth"], "6");
}
