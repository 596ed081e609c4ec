needs: Go 1.20 or later, and a `build` that runs `go build`
instrument: export GOFLAGS="${GOFLAGS-} -cover -buildvcs=false"
env:
  GOCOVERDIR: ${COVERAGE_DIR}
data: covcounters.*
report: |
  cd "$COVERAGE_DIR"
  mkdir ../merged
  # The list of all runs would be too long for one argument.
  find . -mindepth 2 -type f -exec sh -c 'cp -n "$@" ../merged || true' sh {} +
  go tool covdata textfmt -i ../merged -o ../profile.txt
  go run "$RECIPE_DIR/report.go" <../profile.txt
