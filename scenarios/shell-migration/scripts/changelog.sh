#!/bin/sh
# Turns commit subjects on stdin into a changelog section. usage: changelog.sh VERSION
# shellcheck source-path=SCRIPTDIR
set -eu
. "${0%/*}/lib/text.sh"
. "${0%/*}/lib/version.sh"

is_version "${1:-}" || die 2 "name the version"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

while IFS= read -r subject || [ -n "$subject" ]; do
    case $subject in
        feat:*) heading=Added ;;
        fix:*) heading=Fixed ;;
        *) continue ;;
    esac
    printf -- '- %s\n' "$(trim "${subject#*:}")" >>"$work/$heading"
done

printf '## %s\n' "$1"
for section in "$work"/*; do
    [ -f "$section" ] || die 1 "no commit is worth a mention"
    printf '\n### %s\n\n' "${section##*/}"
    cat "$section"
done
