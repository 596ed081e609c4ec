#!/bin/sh
# Runs the scripts one after another, as a release does.
# shellcheck source-path=SCRIPTDIR disable=SC2317
here=$(cd "$(dirname "$0")" && pwd)
. "$here/junit.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

script() {
    file=$here/../scripts/$1.sh
    shift
    PREFIX=$PWD/installed dash "$file" "$@"
}

# Enters a new project at version 1.9.0.
new_project() {
    cd "$(mktemp -d "$work/XXXXXX")" && mkdir bin && echo 1.9.0 >VERSION && echo 'echo hello' >bin/greet
}

cuts_and_installs_a_release() {
    new_project && script bump minor && script install . &&
        same "$(echo 'feat: greet' | script changelog "$(cat VERSION)" | head -n 1)" '## 1.10.0' &&
        same "$(installed/current/greet)" hello
}

upgrade_keeps_the_old_version() {
    new_project && script install . && script bump patch && script install . &&
        same "$(readlink installed/current)" 1.9.1 && [ -x installed/1.9.0/greet ]
}

refuses_to_install_twice() {
    new_project && script install . && ! script install .
}

run_tests release cuts_and_installs_a_release upgrade_keeps_the_old_version refuses_to_install_twice
