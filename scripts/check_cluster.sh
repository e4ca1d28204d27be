#!/usr/bin/env bash
# Checks cluster.sh on loopback clusters, with a build of the working tree.
set -euo pipefail
# shellcheck source=scripts/usage.sh
. "$(dirname "${BASH_SOURCE[0]}")/usage.sh"
[ $# -eq 0 ] || refuse_arguments

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cargo build --quiet --bin damka --manifest-path "$root/Cargo.toml"
# Sets up the environment.
"$root/scripts/cluster.sh" --help >/dev/null
exec "$root/target/venv-cluster/bin/python" "$root/scripts/check_cluster.py" \
    "${CARGO_TARGET_DIR:-$root/target}/debug/damka"
