"""Reviews a folder of source code, in a hand-written loop on litellm."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import litellm

PROMPT = """You review source code for weaknesses.
Read a file before you judge it.
Report each weakness once, with its CWE number."""
MAX_TURNS = 10

folder = Path(sys.argv[1])
findings: list[str] = []


def list_files() -> str:
    return "\n".join(sorted(path.name for path in folder.iterdir()))


def read_file(path: str, line: int) -> str:
    return "\n".join((folder / path).read_text().splitlines()[line - 1 :])


def report_finding(path: str, line: int, cwe: int, title: str, evidence: str) -> str:
    findings.append(f"{path}:{line}: CWE-{cwe} {title} ({evidence})")
    return "noted"


def describe(name: str, description: str, **types: str) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "object", "properties": {key: {"type": types[key]} for key in types}}
    if types:
        schema["required"] = list(types)
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


FUNCTIONS: dict[str, Callable[..., str]] = {
    "list_files": list_files,
    "read_file": read_file,
    "report_finding": report_finding,
}
TOOLS = [
    describe("list_files", "List the files under review."),
    describe("read_file", "Read a file from a line on.", path="string", line="integer"),
    describe(
        "report_finding",
        "Report one weakness.",
        path="string",
        line="integer",
        cwe="integer",
        title="string",
        evidence="string",
    ),
]


def review() -> str:
    messages: list[Any] = [
        {"role": "system", "content": PROMPT},
        {"role": "user", "content": f"Review {folder}."},
    ]
    for _ in range(MAX_TURNS):
        reply = litellm.completion(model="openai/gpt-4.1", messages=messages, tools=TOOLS, temperature=0.2)
        message = reply.choices[0].message
        if not message.tool_calls:
            return str(message.content)
        messages.append(message)
        for call in message.tool_calls:
            result = FUNCTIONS[call.function.name](**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    sys.exit("the review took too many turns")


answer = review()
print(*sorted(findings), answer, sep="\n")
