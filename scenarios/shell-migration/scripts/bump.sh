#!/bin/sh
# Raises the version in a file. usage: bump.sh [-n] [-f FILE] major|minor|patch
# shellcheck source-path=SCRIPTDIR
set -eu
. "${0%/*}/lib/text.sh"
. "${0%/*}/lib/version.sh"

file=VERSION
dry_run=false
while getopts :nf: option; do
    case $option in
        n) dry_run=true ;;
        f) file=$OPTARG ;;
        :) die 2 "-$OPTARG needs a value" ;;
        *) die 2 "unknown option -$OPTARG" ;;
    esac
done
shift "$((OPTIND - 1))"
[ "$#" -eq 1 ] || die 2 "name one of major, minor and patch"
[ -f "$file" ] || die 1 "there is no $file"

old=$(trim "$(cat "$file")")
is_version "$old" || die 1 "$file holds '$old', which is not a version"
new=$(bump_version "$old" "$1") || die 2 "cannot bump '$1'"
"$dry_run" || printf '%s\n' "$new" >"$file"
printf '%s -> %s\n' "$old" "$new"
