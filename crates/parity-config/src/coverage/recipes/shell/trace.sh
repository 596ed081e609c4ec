# shellcheck shell=bash
# Each bash that legacy starts reads this first, and then writes the place of each command to a file.

# A case's pipeline, and the script that its $PROGRAM names, are no part of legacy.
if [[ -f $0 && $0 != "${PROGRAM-}" ]]; then
    exec {BASH_XTRACEFD}>>"$COVERAGE_DIR/$$.trace"
    # The script may leave the folder from which its relative name was given.
    PS4=$'+\037'${PWD//[\\\$\`]/\\&}$'\037${BASH_SOURCE-}\037${PWD-}\037${LINENO}\037'
    set -x
fi
