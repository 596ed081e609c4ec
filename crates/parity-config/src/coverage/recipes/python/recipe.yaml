needs: coverage.py in the Python that runs legacy, as from `pip install coverage`
env:
  PYTHONPATH: ${RECIPE_DIR}:${PYTHONPATH}
data: coverage.*
report: |
  pythons=("$COVERAGE_DIR"/*/python)
  "$(readlink "${pythons[0]}")" "$RECIPE_DIR/report.py"
