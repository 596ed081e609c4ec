"""The loop between the model and the tools. Helpers run in threads."""

import json
import os
import time
import urllib.error
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import store
import tools

MODEL = os.environ.get("REVIEW_MODEL", "large")
HELPER_MODEL = os.environ.get("REVIEW_HELPER_MODEL", "small")
HISTORY_LIMIT = int(os.environ.get("REVIEW_HISTORY_LIMIT", "40"))
MAX_TURNS = 30

PROMPT = """# Role
You review source code for weaknesses.

# Evidence
Report only what you have read, with its CWE number."""
DEEP = "\n\n# Depth\nRun the checks, and keep notes as you go."


class Failed(Exception):
    pass


class Cancelled(Exception):
    pass


class Agent:
    def __init__(
        self, run: store.Run, target: tools.Target, deep: bool, name: str, parent: str | None
    ) -> None:
        self.run = run
        self.target = target
        self.deep = deep
        self.parent = parent
        self.actor = {"agent_id": str(uuid.uuid4()), "name": name}
        self.tools = [tool for tool in tools.SCHEMAS if parent is None or tool != "delegate"]
        self.history: list[dict[str, Any]] = []

    def work(self, task: str) -> str:
        self.run.event(self.actor, "agent.started", parent_id=self.parent)
        prompt = PROMPT + (DEEP if self.deep else "")
        if self.target.scope is not None:
            prompt += "\n\n# Scope\nOnly these files changed: " + ", ".join(self.target.scope)
        self.history.append({"role": "system", "content": prompt})
        self.add({"role": "user", "content": task})
        try:
            answer = self.loop()
        except Failed as failure:
            self.run.event(self.actor, "agent.failed", reason=str(failure))
            raise
        self.run.event(self.actor, "agent.completed")
        return answer

    def loop(self) -> str:
        for _ in range(MAX_TURNS):
            if len(self.history) > HISTORY_LIMIT:
                self.compress()
            offered = [tools.describe(name) for name in self.tools]
            reply = self.ask(HELPER_MODEL if self.parent else MODEL, self.history, tools=offered)
            if not reply.get("tool_calls"):
                self.add({"role": "assistant", "content": reply["content"]})
                return str(reply["content"])
            self.add({"role": "assistant", "content": reply["content"], "tool_calls": reply["tool_calls"]})
            for call in reply["tool_calls"]:
                self.add({"role": "tool", "tool_call_id": call["id"], "content": self.use(call)})
        raise Failed("too many turns")

    def add(self, message: dict[str, Any]) -> None:
        self.history.append(message)
        self.run.event(
            self.actor,
            "message.added",
            message_id=str(uuid.uuid4()),
            role=message["role"],
            content=message["content"],
        )

    def ask(self, model: str, messages: list[dict[str, Any]], **more: Any) -> Any:
        body = {"model": model, "messages": messages, "user": self.run.id, "prompt_cache_key": "review-1"}
        if os.environ.get("REVIEW_EFFORT"):
            body["reasoning_effort"] = os.environ["REVIEW_EFFORT"]
        request = urllib.request.Request(
            os.environ["OPENAI_BASE_URL"] + "/chat/completions",
            json.dumps({**body, **more}).encode(),
            {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"},
        )
        started = time.monotonic()
        try:
            with urllib.request.urlopen(request, timeout=120) as response:
                reply = json.load(response)
        except urllib.error.HTTPError as error:
            raise Failed(f"the model answered {error.code}") from error
        except OSError as error:
            raise Failed("the model did not answer") from error
        self.stop_if_cancelled()
        usage = {key: reply["usage"][key] for key in ("prompt_tokens", "completion_tokens", "total_tokens")}
        self.run.event(self.actor, "model.replied", model=model, usage=usage, duration_ms=since(started))
        return reply["choices"][0]["message"]

    def use(self, call: dict[str, Any]) -> str:
        name = call["function"]["name"]
        try:
            args = json.loads(call["function"]["arguments"])
        except ValueError:
            args = None
        actor = {**self.actor, "tool_name": name}
        self.run.event(actor, "tool.execution.started", call_id=call["id"], args=args)
        if self.parent is None:
            print("-> " + name, flush=True)
        started = time.monotonic()
        try:
            if name not in self.tools:
                raise tools.Refused("no such tool")
            tools.validate(name, args)
            if name == "delegate":
                output = self.delegate(args["tasks"])
            else:
                output = getattr(tools, name)(self.run, self.actor, self.target, **args)
            failed = False
        except tools.Refused as refusal:
            output, failed = f"error: {refusal}", True
        self.stop_if_cancelled()
        self.run.event(
            actor, "tool.execution.completed", call_id=call["id"], is_error=failed, duration_ms=since(started)
        )
        return output

    def delegate(self, tasks: list[str]) -> str:
        def help_with(number: int, task: str) -> str:
            name = f"helper-{number}"
            helper = Agent(self.run, self.target, self.deep, name, self.actor["agent_id"])
            try:
                return f"{name}: {helper.work(task)}"
            except Failed as failure:
                return f"{name} failed: {failure}"

        with ThreadPoolExecutor() as pool:
            return "\n".join(pool.map(help_with, range(1, len(tasks) + 1), tasks))

    def compress(self) -> None:
        old = self.history[2:]
        text = "\n".join(["Summarise this review."] + [m["content"] for m in old if m["content"]])
        summary = self.ask(HELPER_MODEL, [{"role": "user", "content": text}])["content"]
        del self.history[2:]
        self.run.event(self.actor, "history.compressed", dropped=len(old))
        self.add({"role": "user", "content": "So far: " + summary})

    def stop_if_cancelled(self) -> None:
        if self.run.cancelled.is_set():
            raise Cancelled


def since(started: float) -> int:
    return int((time.monotonic() - started) * 1000)
