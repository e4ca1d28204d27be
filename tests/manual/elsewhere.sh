#!/usr/bin/env bash
# Stands for programs that the examples name but that are tested elsewhere, or not ours.
# One of our scripts must know each option that it is given, or hand it to `damka match`.
set -eu

[[ $0 == scripts/* ]] || exit 0
known=$(cat "$PROJECT/$0")
case $0 in
scripts/cluster.sh) known+=$(cat "$PROJECT"/scripts/cluster/*.py && "$REAL_DAMKA" match --help) ;;
scripts/tournament.sh | scripts/tune.py) known+=$("$REAL_DAMKA" match --help) ;;
esac
for word; do
    if [[ $word == --* ]] && ! grep -qw -e "$word" <<<"$known"; then
        echo "$0 has no option $word" >&2
        exit 2
    fi
done
