needs: '`JACOCO_LIB` set to the folder that holds `jacocoagent.jar` and `jacococli.jar`, and Perl'
env:
  JAVA_TOOL_OPTIONS: ${JAVA_TOOL_OPTIONS} "-javaagent:${JACOCO_LIB}/jacocoagent.jar=destfile=${COVERAGE_DIR}/jacoco.exec"
report: |
  classes=()
  while IFS= read -r path; do classes+=(--classfiles "$path"); done <"$COVERAGE_PATHS"
  # Files of this format are joined by putting one after another.
  find "$COVERAGE_DIR" -name jacoco.exec -exec cat {} + >"$COVERAGE_DIR/../all.exec"
  java -jar "$JACOCO_LIB/jacococli.jar" report "$COVERAGE_DIR/../all.exec" "${classes[@]}" --quiet --xml "$COVERAGE_DIR/../all.xml" >&2
  perl "$RECIPE_DIR/report.pl" <"$COVERAGE_DIR/../all.xml"
