"""The Markdown report."""

from collections.abc import Iterator
from operator import attrgetter

from journal import Finding, Journal


def render(journal: Journal, outcome: str, targets: list[str], verdicts: dict[str, str]) -> str:
    blocks = ["# Review", f"Run {journal.run_id}: {outcome}."]
    for target in targets:
        own = [finding for finding in journal.findings if finding.target == target]
        blocks.extend(_section(target, verdicts.get(target), own))
    return "\n\n".join(blocks)


def _section(target: str, verdict: str | None, findings: list[Finding]) -> Iterator[str]:
    yield f"## {target}"
    yield "Not reviewed." if verdict is None else verdict
    for finding in sorted(findings, key=attrgetter("path", "line")):
        yield f"### {finding.cwe}: {finding.title}"
        yield f"{finding.path}, line {finding.line}: `{finding.evidence}`"
