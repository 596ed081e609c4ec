"""One agent's conversation with the model. Helpers are tasks on the same loop."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import cast

from journal import AgentJournal, Stopwatch, new_id
from openai import APIConnectionError, APIStatusError, AsyncOpenAI, Omit, omit
from openai.types import ReasoningEffort
from openai.types.chat import (
    ChatCompletionFunctionToolParam,
    ChatCompletionMessage,
    ChatCompletionMessageFunctionToolCall,
    ChatCompletionMessageParam,
)
from pydantic_core import from_json
from settings import Settings
from toolbox import HELPER_TOOLS, LEAD_TOOLS, Context, Toolbox, ToolError
from workspace import Workspace


class GaveUp(Exception):
    """The agent cannot go on."""


@dataclass
class Conversation:
    client: AsyncOpenAI
    settings: Settings
    workspace: Workspace
    journal: AgentJournal
    parent_id: str | None = None
    messages: list[ChatCompletionMessageParam] = field(default_factory=list)

    @property
    def toolbox(self) -> Toolbox:
        return HELPER_TOOLS if self.parent_id else LEAD_TOOLS

    async def run(self, task: str) -> str:
        self.journal.emit("agent.started", {"parent_id": self.parent_id})
        self.messages = [{"role": "system", "content": self.settings.instructions()}]
        self._remember({"role": "user", "content": task})
        try:
            for _ in range(self.settings.max_turns):
                if (answer := await self._take_turn()) is not None:
                    self.journal.emit("agent.completed", {})
                    return answer
            raise GaveUp("too many turns")
        except GaveUp as reason:
            self.journal.emit("agent.failed", {"reason": str(reason)})
            raise

    async def _take_turn(self) -> str | None:
        if len(self.messages) > self.settings.history_limit:
            await self._compress()
        model = self.settings.helper_model if self.parent_id else self.settings.lead_model
        reply = await self._complete(model, self.messages, self.toolbox.definitions())
        spoken = reply.model_dump(include={"role", "content", "tool_calls"}, exclude_unset=True)
        self._remember(cast(ChatCompletionMessageParam, spoken))
        calls = [call for call in reply.tool_calls or [] if call.type == "function"]
        for call in calls:
            self._remember({"role": "tool", "tool_call_id": call.id, "content": await self._execute(call)})
        return None if calls else reply.content or ""

    def _remember(self, message: ChatCompletionMessageParam) -> None:
        self.messages.append(message)
        entry = {"message_id": new_id(), "role": message["role"], "content": message.get("content")}
        self.journal.emit("message.added", entry)

    async def _complete(
        self,
        model: str,
        messages: list[ChatCompletionMessageParam],
        tools: list[ChatCompletionFunctionToolParam] | Omit = omit,
    ) -> ChatCompletionMessage:
        watch = Stopwatch()
        try:
            completion = await self.client.chat.completions.create(
                model=model,
                messages=messages,
                tools=tools,
                user=self.journal.run.run_id,
                prompt_cache_key="review-1",
                reasoning_effort=cast(ReasoningEffort, self.settings.effort) or omit,
            )
        except APIStatusError as error:
            raise GaveUp(f"the model answered {error.status_code}") from error
        except APIConnectionError as error:
            raise GaveUp("the model did not answer") from error
        counts = {"prompt_tokens", "completion_tokens", "total_tokens"}
        usage = completion.usage.model_dump(include=counts) if completion.usage else None
        self.journal.emit("model.replied", {"model": model, "usage": usage, "duration_ms": watch.ms})
        return completion.choices[0].message

    async def _execute(self, call: ChatCompletionMessageFunctionToolCall) -> str:
        name, arguments = call.function.name, None
        with suppress(ValueError):
            arguments = from_json(call.function.arguments)
        self.journal.emit("tool.execution.started", {"call_id": call.id, "args": arguments}, tool=name)
        if not self.parent_id:
            print(f"-> {name}", flush=True)
        watch = Stopwatch()
        context = Context(self.workspace, self.journal, self._consult)
        try:
            result, is_error = await self.toolbox.parse(name, arguments).run(context), False
        except ToolError as error:
            result, is_error = f"error: {error}", True
        ending = {"call_id": call.id, "is_error": is_error, "duration_ms": watch.ms}
        self.journal.emit("tool.execution.completed", ending, tool=name)
        return result

    async def _consult(self, name: str, task: str) -> str:
        helper = replace(self, journal=self.journal.run.for_agent(name), parent_id=self.journal.agent_id)
        try:
            answer = await asyncio.create_task(helper.run(task), name=name)
        except GaveUp as reason:
            return f"{name} failed: {reason}"
        return f"{name}: {answer}"

    async def _compress(self) -> None:
        opening, rest = self.messages[:2], self.messages[2:]
        said = "".join(f"\n{text}" for message in rest if (text := message.get("content")))
        request: ChatCompletionMessageParam = {"role": "user", "content": f"Summarise this review.{said}"}
        summary = await self._complete(self.settings.helper_model, [request])
        self.messages = opening
        self.journal.emit("history.compressed", {"dropped": len(rest)})
        self._remember({"role": "user", "content": f"So far: {summary.content}"})
