"""Sums a timesheet by project."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from typing import NoReturn

HELP = """\
Usage: hours [OPTIONS] < TIMESHEET

Sums a timesheet by project, with the longest first. Each line is a date, a duration,
a project and perhaps a note. A negative duration corrects an earlier line.

  2024-03-04 1:30 website new front page

Options:
  --month YYYY-MM  Count only this month
  --round MINUTES  Round each project to the nearest multiple of this
  --top N          List only the first N projects. The total still counts all
  --help           Print this help
"""

VALID = {"--month": r"\d{4}-\d\d", "--round": r"[1-9]\d{0,3}", "--top": r"\d{1,4}"}
COMMENT = re.compile(rb"\s*(#|\Z)")
ENTRY = re.compile(rb"\s*(\d{4}-\d\d)-\d\d\s+(-?)(\d{1,4}):([0-5]\d)\s+(\S+)")


def main() -> None:
    options = parse_options(sys.argv[1:])
    step = int(options.get("--round", 1))
    top = int(options.get("--top", 0))

    projects = read_timesheet(sys.stdin.buffer, options.get("--month"))
    rows = sorted(((round(minutes / step) * step, name) for name, minutes in projects.items()), reverse=True)
    for minutes, name in rows[:top] if top else rows:
        print_row(minutes, name)
    print_row(sum(minutes for minutes, _ in rows), b"total")


def parse_options(arguments: list[str]) -> dict[str, str]:
    options = {}
    words = iter(arguments)
    for option in words:
        if option == "--help":
            print(HELP, end="")
            sys.exit(0)
        if option not in VALID:
            fail(2, f"unknown option '{option}'")
        value = next(words, None)
        if value is None:
            fail(2, f"{option} needs a value")
        if not re.fullmatch(VALID[option], value, re.ASCII):
            fail(2, f"invalid value '{value}' for {option}")
        options[option] = value
    return options


def read_timesheet(lines: Iterable[bytes], only_month: str | None) -> Counter[bytes]:
    """Project names stay bytes, since timesheets come in any encoding."""
    projects: Counter[bytes] = Counter()
    for number, line in enumerate(lines, start=1):
        if COMMENT.match(line):
            continue
        entry = ENTRY.match(line)
        if entry is None:
            fail(1, f"line {number}: expected a date, a duration and a project")
        month, sign, hours, minutes, name = entry.groups()
        if only_month is None or month.decode() == only_month:
            projects[name] += (-1 if sign else 1) * (int(hours) * 60 + int(minutes))
    return projects


def print_row(minutes: int, name: bytes) -> None:
    duration = b"%d:%02d" % divmod(minutes, 60)
    sys.stdout.buffer.write(b"%7s  %s\n" % (duration, name))


def fail(status: int, message: str) -> NoReturn:
    sys.stderr.buffer.write(os.fsencode(f"hours: {message}\n"))
    sys.exit(status)


if __name__ == "__main__":
    main()
