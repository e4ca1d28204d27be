# shellcheck shell=bash
# Sourced with a script's arguments: answers --help with the comment at the head of that script.

usage_text=$(sed -n '1,/^set /s/^# //p' "$0")

refuse_arguments() {
    echo "$usage_text" >&2
    exit 2
}

case ${1-} in
-h | --help)
    echo "$usage_text"
    exit
    ;;
esac
