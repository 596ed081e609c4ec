needs: >-
  `llvm-profdata` and `llvm-cov` of the compiler's version, as from `rustup component add llvm-tools`, and a `build`
  that runs `cargo`, or finds `clang` on PATH
instrument: |
  . "$RECIPE_DIR/compilers.sh"
  wrap_compilers '-fprofile-instr-generate -fcoverage-mapping' clang clang++
  export RUSTFLAGS="${RUSTFLAGS-} -C instrument-coverage"
  unset CARGO_TARGET_DIR
env:
  LLVM_PROFILE_FILE: ${COVERAGE_DIR}/%p-%m.profraw
report: |
  if command -v rustc >/dev/null; then PATH=$(rustc --print target-libdir)/../bin:$PATH; fi
  find "$COVERAGE_DIR" -name '*.profraw' -size +0 >"$COVERAGE_DIR/../profiles"
  llvm-profdata merge --sparse --input-files "$COVERAGE_DIR/../profiles" --output "$COVERAGE_DIR/../all"
  llvm-cov export --format=lcov --instr-profile "$COVERAGE_DIR/../all" "$(head -n 1 "$COVERAGE_PATHS")" |
    sed -E 's/^(FN(DA)?:[0-9]+,)[^,]*[:;]/\1/' |
    "$(command -v llvm-cxxfilt || command -v c++filt || command -v cat)" |
    sed -E '/^FN.*\{closure#[0-9]+\}$/d; /^FN/ s/\[[0-9a-f]{8,}\]//g'
