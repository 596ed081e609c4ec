"""Starts coverage.py in each Python that legacy starts. It must run on Python 2.7 too."""

import os
import sys

import coverage

folder = os.environ["COVERAGE_DIR"]
root = os.path.join(os.environ["PROJECT_ROOT"], "")
with open(os.environ["COVERAGE_SOURCES"]) as listing:
    elsewhere = {os.path.dirname(line) for line in listing if not line.startswith(root)}

measurement = coverage.Coverage(
    data_file=os.path.join(folder, "coverage"),
    data_suffix=True,
    auto_data=True,
    config_file=False,
    include=[os.path.join(place, "*") for place in elsewhere | {root}],
)
try:
    # They save the data of a server that is stopped, and of a process that skips the usual exit.
    measurement.set_option("run:sigterm", True)
    measurement.set_option("run:patch", ["_exit", "execv"])
except coverage.CoverageException:
    pass  # It is older than that option.
measurement.set_option("run:disable_warnings", ["no-data-collected"])
measurement.start()

try:
    # The report is made by the same Python, which can parse the same source.
    os.symlink(sys.executable, os.path.join(folder, "python"))
except OSError:
    pass  # Another process of this run was first.

# This module hides any other of its name, which legacy may rely on.
sys.path.remove(os.path.dirname(__file__))
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = this
