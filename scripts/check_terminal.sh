#!/usr/bin/env bash
# Plays `damka play` in a pseudo-terminal, by cursor, by mouse and by typing.
# Usage: check_terminal.sh [ENGINE]    (by default, a build of the working tree)
set -euo pipefail
# shellcheck source=scripts/usage.sh
. "$(dirname "${BASH_SOURCE[0]}")/usage.sh"

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/target/venv-terminal

[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    --requirement "$root/scripts/check_terminal.txt"

if [ $# -eq 0 ]; then
    cargo build --quiet --bin damka --manifest-path "$root/Cargo.toml"
    set -- "${CARGO_TARGET_DIR:-$root/target}/debug/damka"
fi
exec "$venv/bin/python" "$root/scripts/check_terminal.py" "$@"
