"""Joins coverage.py's data, and prints it with the files that no run imported. It must run on Python 2.7 too."""

import glob
import os

import coverage

folder = os.environ["COVERAGE_DIR"]
with open(os.environ["COVERAGE_SOURCES"]) as listing:
    sources = set(listing.read().splitlines())

measurement = coverage.Coverage(data_file=os.path.join(folder, "all"), config_file=False)
measurement.combine(glob.glob(os.path.join(folder, "*", "coverage.*")), strict=True)
loaded = measurement.get_data().measured_files()
files = {file for file in loaded if file in sources or "site-packages" not in file}
files.update(file for file in sources if file.endswith(".py"))
write = getattr(measurement, "lcov_report", measurement.xml_report)
write(sorted(files), outfile="-", ignore_errors=True)
