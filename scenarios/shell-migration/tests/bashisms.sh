#!/bin/sh
# Fails on syntax that bash accepts and dash rejects or misreads. usage: bashisms.sh FILE...
set -eu

status=0
grep -nE \
    -e '\[\[ ' -e '&>' -e '<<<' -e '^ *(function|source|declare|shopt) ' -e 'echo -[en]' \
    -e '[$][{][A-Za-z_0-9]+(//?|\^|,|:[0-9])' -e '[$](RANDOM|BASH)' -e '[{][0-9]+[.][.][0-9]+[}]' \
    -- "$@" || status=$?
# grep exits 1 only when it read every file and found nothing.
[ "$status" -eq 1 ] || exit 1
printf '%d scripts are free of bashisms\n' "$#"
