"""Reviews folders of source code with a model, and reports their weaknesses."""

import argparse
import json
import os
import signal
import sys
import tempfile
import threading
import urllib.request

import agent
import store
import tools


def main() -> int:
    parser = argparse.ArgumentParser(prog="review")
    parser.add_argument("targets", nargs="+", help="a folder, or remote:NAME")
    parser.add_argument("--deep", action="store_true")
    parser.add_argument("--diff", help="review only the files that this patch changes")
    options = parser.parse_args()

    run = store.Run()
    signal.signal(signal.SIGINT, lambda *_: run.cancelled.set())
    signal.signal(signal.SIGTERM, lambda *_: run.cancelled.set())
    run.event(None, "run.started", run_id=run.id, targets=options.targets, deep=options.deep)
    print(f"Run {run.id} started at {store.now()}", flush=True)

    worker = threading.Thread(target=review_all, args=(run, options))
    worker.start()
    while worker.is_alive():
        worker.join(0.02)
        if run.cancelled.is_set():
            tools.kill_checks()

    status, code = "completed", 0
    if run.cancelled.is_set():
        status, code = "cancelled", 130
    elif len(run.summaries) < len(options.targets):
        status, code = "incomplete", 3
    run.event(None, "run." + status, findings=len(run.findings))
    report = run.write_report(status, options.targets)
    print(f"Run {status}. Findings: {len(run.findings)}. Report: {report}")
    return code


def review_all(run: store.Run, options: argparse.Namespace) -> None:
    scope = changed_files(options.diff) if options.diff else None
    for target in options.targets:
        print("== " + target, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                folder = locate(target, scratch)
            except OSError:
                run.event(None, "target.unreachable", target=target)
                print(f"review: cannot reach {target}", file=sys.stderr)
                continue
            lead = agent.Agent(run, tools.Target(target, folder, scope), options.deep, "lead", None)
            try:
                run.summaries[target] = lead.work(task_for(target, options))
            except agent.Failed as failure:
                print(f"review: {target}: {failure}", file=sys.stderr)
                continue
            except agent.Cancelled:
                return
        print(run.summaries[target], flush=True)


def task_for(target: str, options: argparse.Namespace) -> str:
    if options.diff:
        return f"Review the changes to {target}."
    if options.deep:
        return f"Review {target} in depth."
    return f"Review {target}."


def changed_files(patch: str) -> list[str]:
    with open(patch, encoding="utf-8") as lines:
        return [line[6:].strip() for line in lines if line.startswith("+++ b/")]


def locate(target: str, scratch: str) -> str:
    if not target.startswith("remote:"):
        os.listdir(target)
        return target
    url = os.environ.get("REVIEW_SOURCE_HOST", "") + "/projects/" + target[len("remote:") :]
    with urllib.request.urlopen(url, timeout=60) as reply:
        for name, text in json.load(reply)["files"].items():
            with open(os.path.join(scratch, os.path.basename(name)), "w", encoding="utf-8") as file:
                file.write(text)
    return scratch


if __name__ == "__main__":
    sys.exit(main())
