# shellcheck shell=sh
# Messages and strings.

# die STATUS MESSAGE
die() {
    printf '%s: %s\n' "${0##*/}" "$2" >&2
    exit "$1"
}

trim() {
    set -- "${1#"${1%%[![:space:]]*}"}"
    printf '%s\n' "${1%"${1##*[![:space:]]}"}"
}

json_string() {
    printf '"%s"\n' "$(printf '%s' "$1" | sed 's/[\\"]/\\&/g')"
}
