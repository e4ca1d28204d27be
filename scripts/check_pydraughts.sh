#!/usr/bin/env bash
# Has pydraughts, a real Hub client, play damka in every variant and read its annotated games.
# Usage: check_pydraughts.sh [ENGINE]    (by default, a build of the working tree)
set -euo pipefail
# shellcheck source=scripts/usage.sh
. "$(dirname "${BASH_SOURCE[0]}")/usage.sh"

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/target/venv-pydraughts

[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    --requirement "$root/scripts/requirements.txt"

if [ $# -eq 0 ]; then
    cargo build --quiet --bin damka --manifest-path "$root/Cargo.toml"
    set -- "${CARGO_TARGET_DIR:-$root/target}/debug/damka"
fi
exec "$venv/bin/python" "$root/scripts/check_pydraughts.py" "$@"
