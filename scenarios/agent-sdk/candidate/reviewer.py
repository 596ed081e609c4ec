"""Reviews a folder of source code with the openai-agents SDK, which speaks the Responses API."""

import sys
from pathlib import Path

from agents import Agent, ModelSettings, Runner, function_tool

INSTRUCTIONS = """You review source code for weaknesses.
Read a file before you judge it.
Report each weakness once, with its CWE number."""

folder = Path(sys.argv[1])
findings: list[str] = []


@function_tool
def list_files() -> str:
    """List the files under review."""
    return "\n".join(sorted(path.name for path in folder.iterdir()))


@function_tool
def read_file(path: str, line: int) -> str:
    """Read a file from a line on."""
    return "\n".join((folder / path).read_text().splitlines()[line - 1 :])


@function_tool
def report_finding(path: str, line: int, cwe: int, title: str, evidence: str) -> str:
    """Report one weakness."""
    findings.append(f"{path}:{line}: CWE-{cwe} {title} ({evidence})")
    return "noted"


reviewer = Agent(
    name="reviewer",
    model="gpt-4.1",
    instructions=INSTRUCTIONS,
    tools=[list_files, read_file, report_finding],
    model_settings=ModelSettings(temperature=0.2),
)
result = Runner.run_sync(reviewer, f"Review {folder}.")
print(*sorted(findings), result.final_output, sep="\n")
