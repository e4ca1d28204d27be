#!/usr/bin/env bash
# Builds target/profiled/damka, optimised with a profile of its own work. It plays exactly as a plain build does.
# Needs llvm-profdata, on the path or from `rustup component add llvm-tools`, of the version that `rustc -vV` names.
set -euo pipefail
# shellcheck source=scripts/usage.sh
. "$(dirname "${BASH_SOURCE[0]}")/usage.sh"
[ $# -eq 0 ] || refuse_arguments

CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/package/profile.sh
. scripts/package/profile.sh
use_profile
cargo build --release "${profiled_build[@]}"
cp "$profiled_damka" target/profiled/
echo "$PWD/target/profiled/damka$exe"
