# shellcheck shell=sh
# Versions of the form MAJOR.MINOR.PATCH.

is_version() {
    case $1 in
        *[!0-9.]* | .* | *. | *..* | *.*.*.* | 0[0-9]* | *.0[0-9]*) return 1 ;;
        *.*.*) return 0 ;;
        *) return 1 ;;
    esac
}

# Sets major, minor and patch.
split_version() {
    major=${1%%.*}
    patch=${1##*.}
    minor=${1#*.}
    minor=${minor%.*}
}

# bump_version VERSION PART
bump_version() {
    split_version "$1"
    case $2 in
        major) printf '%d.0.0\n' "$((major + 1))" ;;
        minor) printf '%d.%d.0\n' "$major" "$((minor + 1))" ;;
        patch) printf '%d.%d.%d\n' "$major" "$minor" "$((patch + 1))" ;;
        *) return 1 ;;
    esac
}

# Succeeds when the first version is later than the second.
is_newer() {
    split_version "$2"
    set -- "$1" "$major" "$minor" "$patch"
    split_version "$1"
    [ "$((major != $2 ? major > $2 : minor != $3 ? minor > $3 : patch > $4))" -eq 1 ]
}
