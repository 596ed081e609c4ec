#!/bin/sh
# Tests the library's functions.
# shellcheck source-path=SCRIPTDIR disable=SC2317
here=$(dirname "$0")
. "$here/junit.sh"
. "$here/../scripts/lib/text.sh"
. "$here/../scripts/lib/version.sh"

accepts_versions() { is_version 0.1.0 && is_version 10.20.30; }
rejects_other_text() { ! is_version 1.2 && ! is_version 1.2.3.4 && ! is_version v1.2.3 && ! is_version 1.08.0; }
bumping_resets_lower_parts() { same "$(bump_version 1.2.3 major) $(bump_version 1.2.3 minor)" "2.0.0 1.3.0"; }
orders_versions_by_number() { is_newer 1.10.0 1.9.9 && ! is_newer 1.9.9 1.10.0 && ! is_newer 1.0.0 1.0.0; }
trims_both_ends() { same "$(trim '  a  b	')" 'a  b'; }
escapes_json() { same "$(json_string 'a "b" \c')" '"a \"b\" \\c"'; }

run_tests lib accepts_versions rejects_other_text bumping_resets_lower_parts orders_versions_by_number \
    trims_both_ends escapes_json
