//! `damka bench`, whose node count is the fingerprint of the search and the shipped weights.

mod support;

use support::process::{Process, damka};

/// What `damka bench --depth 10` counts. Update it only in a commit that means to change the search or the weights.
const NODES_AT_DEPTH_10: u64 = 400_849;

#[test]
fn bench_counts_the_pinned_nodes_on_both_processor_paths() {
    // Without the variable, damka takes the fastest path that the processor has.
    for path in [None, Some("portable")] {
        let mut command = damka(&["bench", "--depth", "10"]);
        command.envs(path.map(|path| ("DAMKA_CPU", path)));
        let line = Process::start(&mut command).finish().last_line();
        let [nodes, "nodes", speed, "nps"] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("not a bench line: {line}");
        };
        assert!(speed.parse::<u64>().is_ok(), "{line}");
        assert_eq!(nodes.parse(), Ok(NODES_AT_DEPTH_10), "{path:?}");
    }
}
