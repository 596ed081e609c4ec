# shellcheck shell=bash

# Has each of these compilers add the flags in $1. A makefile would override CFLAGS, so they are wrapped on PATH.
wrap_compilers() {
    local flags=$1 name real
    shift
    mkdir -p "$RECIPE_DIR/bin"
    for name; do
        real=$(command -v "$name") || continue
        printf '#!/bin/sh\nPATH=%q exec %q "$@" %s\n' "$PATH" "$real" "$flags" >"$RECIPE_DIR/bin/$name"
        chmod +x "$RECIPE_DIR/bin/$name"
    done
    export PATH=$RECIPE_DIR/bin:$PATH CCACHE_DISABLE=1
    # Objects that were copied with the project must be made again.
    find "$PROJECT_ROOT" -type f \( -name '*.[cCfF]' -o -name '*.c[cpx]*' -o -name '*.[fF]9?' \) -exec touch {} +
}
