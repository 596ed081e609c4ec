# shellcheck shell=sh
# A small test runner, which writes JUnit XML to $JUNIT_FILE.

# run_tests CLASS FUNCTION...
run_tests() {
    class=$1
    shift
    failures=0
    mkdir -p "${JUNIT_FILE%/*}"
    {
        printf '<testsuite name="%s">\n' "$class"
        for name; do
            printf '<testcase classname="%s" name="%s">' "$class" "$name"
            if ! message=$("$name" 2>&1); then
                failures=$((failures + 1))
                printf '<failure>%s</failure>' "$(printf '%s' "$message" | sed 's/&/\&amp;/g; s/</\&lt;/g')"
            fi
            printf '</testcase>\n'
        done
        printf '</testsuite>\n'
    } >"$JUNIT_FILE"
    printf '%d of %d tests failed\n' "$failures" "$#"
    [ "$failures" -eq 0 ]
}

# same ACTUAL EXPECTED
same() {
    [ "$1" = "$2" ] || {
        printf 'expected "%s", got "%s"\n' "$2" "$1"
        return 1
    }
}
