#!/bin/sh
# Installs a folder of programs as a version, and points `current` at it. usage: install.sh FOLDER
# shellcheck source-path=SCRIPTDIR
set -eu
. "${0%/*}/lib/text.sh"
. "${0%/*}/lib/version.sh"

[ -f "${1:-}/VERSION" ] || die 2 "name a folder that has a VERSION"
prefix=${PREFIX:-$HOME/.releases}
version=$(trim "$(cat "$1/VERSION")")
if [ -L "$prefix/current" ] && ! is_newer "$version" "$(readlink "$prefix/current")"; then
    die 1 "$version is not newer than what is installed"
fi

mkdir -p "$prefix/$version"
programs=
for program in "$1"/bin/*; do
    [ -f "$program" ] || continue
    cp "$program" "$prefix/$version/"
    chmod +x "$prefix/$version/${program##*/}"
    programs="${programs:+$programs, }$(json_string "${program##*/}")"
done
ln -sfn "$version" "$prefix/current"
cat >"$prefix/manifest.json" <<JSON
{"version": $(json_string "$version"), "programs": [$programs]}
JSON
printf 'installed %s in %s (process %d)\n' "$version" "$prefix" "$$"
