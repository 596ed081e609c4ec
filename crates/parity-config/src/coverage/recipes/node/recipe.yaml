needs: '`node` 16 or later on PATH'
env:
  NODE_V8_COVERAGE: ${COVERAGE_DIR}
  NODE_OPTIONS: --require "${RECIPE_DIR}/sigterm.cjs" ${NODE_OPTIONS}
report: node "$RECIPE_DIR/report.cjs"
