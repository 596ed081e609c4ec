"""The records of a run, and each agent's view of them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from time import perf_counter_ns
from uuid import uuid4

from pydantic import BaseModel, Field
from pydantic_core import to_json

PASSWORD = re.compile(r"(?<=password = ')[^']*", re.IGNORECASE)


def new_id() -> str:
    return str(uuid4())


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Stopwatch:
    def __init__(self) -> None:
        self._start = perf_counter_ns()

    @property
    def ms(self) -> int:
        return (perf_counter_ns() - self._start) // 1_000_000


class Finding(BaseModel):
    id: str = Field(default_factory=new_id)
    created_at: str = Field(default_factory=timestamp)
    agent_id: str
    target: str
    path: str
    line: int
    cwe: str
    title: str
    evidence: str


class Journal:
    def __init__(self, parent: Path) -> None:
        self.run_id = new_id()
        self.root = AgentJournal(self, self.run_id, "run")
        self.findings: list[Finding] = []
        self.note_ids: dict[tuple[str, str], str] = {}
        self._home = parent / self.run_id
        (self._home / "findings").mkdir(parents=True)

    def for_agent(self, name: str) -> "AgentJournal":
        return AgentJournal(self, new_id(), name)

    def write(self, name: str, text: str) -> Path:
        path = self._home / name
        with path.open("a", encoding="utf-8") as out:
            print(PASSWORD.sub("[redacted]", text), file=out)
        return path

    def log(self, name: str, record: Mapping[str, object]) -> None:
        self.write(name, to_json({**record, "timestamp": timestamp()}).decode())


@dataclass(frozen=True)
class AgentJournal:
    run: Journal
    agent_id: str
    name: str

    def emit(self, kind: str, payload: Mapping[str, object], tool: str | None = None) -> None:
        actor = {"name": self.name, "agent_id": self.agent_id} | ({"tool_name": tool} if tool else {})
        event = {"event_type": kind, "actor": actor, "payload": payload, "trace_id": self.run.run_id}
        self.run.log("events.jsonl", event)

    def report(self, finding: Finding) -> None:
        self.run.findings.append(finding)
        self.run.write(f"findings/{finding.id}.json", finding.model_dump_json(indent=2))
        self.emit("finding.created", {"cwe": finding.cwe, "finding_id": finding.id})

    def note(self, category: str, title: str, body: str) -> bool:
        """Returns whether the note is new."""
        known = self.run.note_ids.get((category, title))
        note_id = self.run.note_ids[category, title] = known or new_id()
        entry = {"note_id": note_id, "category": category, "title": title, "body": body}
        self.run.log("notes.jsonl", entry | {"op": "update" if known else "create"})
        self.emit("note.saved", {"note_id": note_id})
        return known is None
