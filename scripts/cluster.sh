#!/usr/bin/env bash
# Plays a match on a Dask cluster. See --help, and docs/cluster.md.
set -euo pipefail

scripts=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$scripts/../target/venv-cluster
requirements=$scripts/cluster/requirements.txt

# The copy marks a finished installation, so later runs need no network.
if ! cmp -s "$requirements" "$venv/requirements.txt"; then
    echo "installing Dask in target/venv-cluster" >&2
    python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$requirements" >&2
    cp "$requirements" "$venv/requirements.txt"
fi
if [ "${1-}" = --self-play ]; then
    exec "$venv/bin/python" "$scripts/cluster/self_play.py" "${@:2}"
fi
exec "$venv/bin/python" "$scripts/cluster/play_match.py" "$@"
