"""What a run leaves under runs/: its event log, findings, notes and report."""

import json
import os
import re
import threading
import time
import uuid
from typing import Any

Actor = dict[str, str]


def now() -> str:
    seconds = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03}Z"


class Run:
    def __init__(self) -> None:
        self.id = str(uuid.uuid4())
        self.folder = os.path.join("runs", self.id)
        self.cancelled = threading.Event()
        self.lock = threading.RLock()
        self.findings: list[dict[str, Any]] = []
        self.notes: dict[tuple[str, str], str] = {}
        self.summaries: dict[str, str] = {}
        os.makedirs(os.path.join(self.folder, "findings"))

    def append(self, name: str, text: str) -> None:
        """Passwords that the code under review holds never reach the disk."""
        with self.lock, open(os.path.join(self.folder, name), "a", encoding="utf-8") as file:
            file.write(re.sub(r"(?i)(password = ')[^']*", r"\1[redacted]", text) + "\n")

    def event(self, actor: Actor | None, event_type: str, **payload: Any) -> None:
        record = {
            "timestamp": now(),
            "trace_id": self.id,
            "event_type": event_type,
            "actor": actor or {"agent_id": self.id, "name": "run"},
            "payload": payload,
        }
        self.append("events.jsonl", json.dumps(record))

    def add_finding(self, actor: Actor, finding: dict[str, Any]) -> None:
        finding.update(id=str(uuid.uuid4()), agent_id=actor["agent_id"], created_at=now())
        self.findings.append(finding)
        self.append(f"findings/{finding['id']}.json", json.dumps(finding, indent=4, sort_keys=True))
        self.event(actor, "finding.created", finding_id=finding["id"], cwe=finding["cwe"])

    def save_note(self, actor: Actor, category: str, title: str, body: str) -> str:
        with self.lock:
            op = "update" if (category, title) in self.notes else "create"
            note_id = self.notes.setdefault((category, title), str(uuid.uuid4()))
            note = {"op": op, "note_id": note_id, "category": category, "title": title, "body": body}
            self.append("notes.jsonl", json.dumps({**note, "timestamp": now()}))
        self.event(actor, "note.saved", note_id=note_id)
        return op

    def write_report(self, status: str, targets: list[str]) -> str:
        lines = ["# Review", "", f"Run {self.id}: {status}."]
        for target in targets:
            lines += ["", "## " + target, "", self.summaries.get(target, "Not reviewed.")]
            for found in sorted(self.findings, key=lambda found: (found["path"], found["line"])):
                if found["target"] == target:
                    lines += ["", f"### {found['cwe']}: {found['title']}", ""]
                    lines += [f"{found['path']}, line {found['line']}: `{found['evidence']}`"]
        self.append("report.md", "\n".join(lines))
        return os.path.join(self.folder, "report.md")
