#!/usr/bin/env bash
# Has pydraughts 0.5.7 and py-draughts play games against damka.
# Each is imported as `draughts`, so each gets an environment of its own.
# Usage: check_clients.sh [ENGINE]    (by default, a build of the working tree)
set -euo pipefail
# shellcheck source=scripts/usage.sh
. "$(dirname "${BASH_SOURCE[0]}")/usage.sh"

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

if [ $# -eq 0 ]; then
    cargo build --quiet --bin damka --manifest-path "$root/Cargo.toml"
    set -- "${CARGO_TARGET_DIR:-$root/target}/debug/damka"
fi

for client in old_pydraughts py_draughts; do
    venv=$root/target/venv-$client
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --requirement "$root/scripts/check_clients/$client.txt"
    "$venv/bin/python" "$root/scripts/check_clients/$client.py" "$@"
done
