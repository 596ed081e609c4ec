needs: GCC 9 or later with its `gcov`, Perl, and a `build` that finds `cc`, `gcc`, `c++`, `g++` or `gfortran` on PATH
instrument: |
  . "$RECIPE_DIR/compilers.sh"
  wrap_compilers --coverage cc gcc c++ g++ gfortran
env:
  GCOV_PREFIX: ${COVERAGE_DIR}
report: |
  cd "$COVERAGE_DIR/.."
  for run in "$COVERAGE_DIR"/*; do
    if [ -d merged ]; then gcov-tool merge -o next merged "$run" >&2 && rm -r merged && mv next merged; else mv "$run" merged; fi
  done
  # What the build itself ran does not count.
  find copy -name '*.gcda' -delete
  cp -R "merged$PWD/copy/." copy
  find copy -name '*.gcno' -exec gcov --json-format --stdout {} + | perl "$RECIPE_DIR/report.pl"
