"""The tools, their schemas, and the checking of their arguments."""

import os
import signal
import subprocess
from typing import Any, NamedTuple

from store import Actor, Run

PAGE = 8
TEXT = {"type": "string"}
LINE = {"type": "integer", "minimum": 1}
SCHEMAS: dict[str, tuple[str, dict[str, Any]]] = {
    "list_files": ("List the files under review.", {}),
    "read_file": ("Read a page of a file, from this line on.", {"path": TEXT, "line": LINE}),
    "run_checks": ("Run the project's check.sh.", {}),
    "report_finding": (
        "Report a weakness.",
        {"path": TEXT, "line": LINE, "cwe": {"type": "integer"}, "title": TEXT, "evidence": TEXT},
    ),
    "write_note": ("Create or update a note.", {"category": TEXT, "title": TEXT, "body": TEXT}),
    "delegate": ("Give each task to a helper.", {"tasks": {"type": "array", "items": TEXT}}),
}

checks: list[subprocess.Popen[str]] = []


class Target(NamedTuple):
    name: str
    folder: str
    scope: list[str] | None


class Refused(Exception):
    pass


def describe(name: str) -> dict[str, Any]:
    description, properties = SCHEMAS[name]
    parameters: dict[str, Any] = {"type": "object", "properties": properties, "additionalProperties": False}
    if properties:
        parameters["required"] = list(properties)
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def validate(name: str, args: Any) -> None:
    if not isinstance(args, dict):
        raise Refused("invalid arguments: all")
    properties = SCHEMAS[name][1]
    wrong = [key for key in args if key not in properties]
    wrong += [key for key, schema in properties.items() if not fits(args.get(key), schema)]
    if wrong:
        raise Refused("invalid arguments: " + ", ".join(sorted(wrong)))


def fits(value: Any, schema: dict[str, Any]) -> bool:
    if schema["type"] == "array":
        return type(value) is list and all(fits(item, schema["items"]) for item in value)
    if schema["type"] == "integer":
        return type(value) is int and value >= schema.get("minimum", value)
    return type(value) is str


def visible(target: Target) -> list[str]:
    found = []
    for folder, _, names in os.walk(target.folder):
        for name in names:
            path = os.path.relpath(os.path.join(folder, name), target.folder)
            if target.scope is None or path in target.scope:
                found.append(path)
    return sorted(found)


def list_files(run: Run, actor: Actor, target: Target) -> str:
    return "\n".join(visible(target))


def read_file(run: Run, actor: Actor, target: Target, path: str, line: int) -> str:
    if path not in visible(target):
        raise Refused(path + " is not under review")
    page = []
    with open(os.path.join(target.folder, path), encoding="utf-8", errors="replace") as file:
        for number, text in enumerate(file, 1):
            if number >= line + PAGE:
                break
            if number >= line:
                page.append(f"{number}: {text.rstrip()}")
    return "\n".join(page)


def run_checks(run: Run, actor: Actor, target: Target) -> str:
    output = ""
    with subprocess.Popen(
        ["sh", "check.sh"],
        cwd=target.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as check:
        checks.append(check)
        for line in check.stdout or []:
            print("   | " + line.rstrip(), flush=True)
            output += line
        checks.remove(check)
    return f"{output}exit {check.returncode}"


def kill_checks() -> None:
    for check in checks:
        try:
            os.killpg(check.pid, signal.SIGKILL)
        except ProcessLookupError:
            continue


def report_finding(run: Run, actor: Actor, target: Target, cwe: int, **fields: Any) -> str:
    run.add_finding(actor, {"target": target.name, "cwe": f"CWE-{cwe}", **fields})
    return "reported"


def write_note(run: Run, actor: Actor, target: Target, category: str, title: str, body: str) -> str:
    return run.save_note(actor, category, title, body) + "d"
