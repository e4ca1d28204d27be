#!/usr/bin/env bash
# Installs the last commit twice, from its git URL and from packaged crates, and uses each from an empty folder.
# It takes two release builds.
set -euo pipefail
# shellcheck source=tests/external/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
[ $# -eq 0 ] || refuse_arguments

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone --quiet "$root" clone
export CARGO_TARGET_DIR=$work/target

use() (
    export HOME=$work/home-$1 PATH=$work/$1/bin:$PATH
    mkdir "$HOME" && cd "$HOME"
    damka analyse --moves "32-28 18-23 37-32" --depth 10 | grep 23-29
    damka match damka damka --games 4 --nodes 5000 --out results --json | grep '"faults":{"crash":0,"stall":0,"illegal":0,"time":0},"sprt"' >/dev/null
    damka report results --html results.html
)

cargo install --locked --git "file://$work/clone" damka --root from-git
use from-git

(cd clone && cargo package --locked --workspace --no-verify)
rm -rf clone
for crate in target/package/*.crate; do
    # The most that crates.io takes.
    [ "$(wc -c <"$crate")" -lt $((10 << 20)) ]
    tar -xzf "$crate"
done
# The registry does not have our other crates yet, so only their entries in the lock file may change.
crates=(damka-protocol damka-tables-diagonal damka-tables-orthogonal damka-weights-{small,medium,large})
patches=()
for crate in "${crates[@]}"; do
    patches+=(--config "patch.crates-io.$crate.path='$(echo "$work/$crate"-*)'")
done
(cd damka-[0-9]* && cargo update "${patches[@]}" "${crates[@]}" && cargo install --locked "${patches[@]}" --path . --root ../from-crates)
use from-crates
echo "Both work."
