needs: Perl, and bash 4.1 or later to run the script, as in `bash ./legacy.sh`
env:
  BASH_ENV: ${RECIPE_DIR}/trace.sh
report: perl "$RECIPE_DIR/report.pl"
