"""Holds one conversation for each connection, until its input ends. It prints its port.

A connection sends the endpoint, the client, `whole` or `stream`, and a regression to plant.
It gets the tools that were called, the answer, and the tokens that the client counted.
"""

import asyncio
import json
import logging
import sys
import warnings
from dataclasses import dataclass, field
from typing import Any

import agents
import anthropic
import litellm
import openai
from agents.extensions.models.litellm_model import LitellmModel

KEY = "key-for-tests"
TOOLS = {"read_file": ("Read a file.", "path"), "search": ("Search the notes.", "title")}
Outcome = tuple[str, int, int]


@dataclass
class Task:
    url: str
    client: str
    mode: str
    regression: str
    calls: list[str] = field(default_factory=list)

    @property
    def prompt(self) -> str:
        return "".join(f"Rule {n}.\n" for n in range(1, 201) if (n, self.regression) != (150, "line"))

    @property
    def tools(self) -> list[str]:
        return [name for name in TOOLS if (name, self.regression) != ("search", "tool")]

    @property
    def temperature(self) -> float:
        return 0.7 if self.regression == "temperature" else 0.2

    @property
    def retries(self) -> int:
        return 0 if self.regression == "retry" else 2

    def use(self, name: str, argument: str) -> str:
        self.calls.append(f"{name}({argument})")
        return "nothing" if (argument, self.regression) == ("a", "result") else f"found {argument}"


def described(name: str, key: str) -> dict[str, Any]:
    description, parameter = TOOLS[name]
    schema = {"type": "object", "properties": {parameter: {"type": "string"}}, "required": [parameter]}
    return {"name": name, "description": description, key: schema}


async def loop(task: Task) -> Outcome:
    messages: list[Any] = [{"role": "system", "content": task.prompt}, {"role": "user", "content": "Go"}]
    tools = [{"type": "function", "function": described(name, "parameters")} for name in task.tools]
    sent = received = 0
    while True:
        reply = await litellm.acompletion(
            "openai/m", messages, tools=tools, temperature=0.2, max_tokens=99, base_url=task.url, api_key=KEY
        )
        sent, received = sent + reply.usage.prompt_tokens, received + reply.usage.completion_tokens
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content, sent, received
        messages.append(message)
        for call in message.tool_calls:
            result = task.use(call.function.name, *json.loads(call.function.arguments).values())
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


async def with_sdk(task: Task) -> Outcome:
    async def read_file(path: str) -> str:
        """Read a file."""
        return task.use("read_file", path)

    async def search(title: str) -> str:
        """Search the notes."""
        return task.use("search", title)

    def swap(call: Any) -> Any:
        items = call.model_data.input
        places = [at for at, item in enumerate(items) if item.get("type") == "function_call"]
        if places and task.regression == "swap":
            items[places[0]], items[places[1]] = items[places[1]], items[places[0]]
        return call.model_data

    # Strict validation refuses a reply that lacks a field which the API's description requires.
    api = openai.AsyncOpenAI(
        base_url=task.url, api_key=KEY, max_retries=task.retries, _strict_response_validation=True
    )
    settings = agents.ModelSettings(temperature=task.temperature, max_tokens=99, include_usage=True)
    model: agents.Model = agents.OpenAIResponsesModel("m", api)
    if task.client == "sdk-chat":
        model = agents.OpenAIChatCompletionsModel("m", api)
    elif task.client == "sdk-litellm":
        model = LitellmModel("openai/m", task.url, KEY)
        settings.extra_args = {"max_retries": task.retries}
    functions = {"read_file": read_file, "search": search}
    tools: list[Any] = [agents.function_tool(functions[name]) for name in task.tools]
    agent = agents.Agent("a", instructions=task.prompt, model=model, tools=tools, model_settings=settings)
    options: dict[str, Any] = {
        "run_config": agents.RunConfig(call_model_input_filter=swap),
        "auto_previous_response_id": task.client == "sdk-previous",
    }
    result: Any
    if task.mode == "stream":
        result = agents.Runner.run_streamed(agent, "Go", **options)
        async for _ in result.stream_events():
            pass
    else:
        result = await agents.Runner.run(agent, "Go", **options)
    usage = result.context_wrapper.usage
    return result.final_output, usage.input_tokens, usage.output_tokens


async def with_anthropic(task: Task) -> Outcome:
    api = anthropic.AsyncAnthropic(
        base_url=task.url, api_key=KEY, max_retries=task.retries, _strict_response_validation=True
    ).messages
    messages: list[Any] = [{"role": "user", "content": "Go"}]
    request: dict[str, Any] = {"model": "m", "max_tokens": 99, "system": task.prompt, "messages": messages}
    request["tools"] = [described(name, "input_schema") for name in task.tools]
    request["extra_body"] = {"temperature": task.temperature}
    sent = received = 0
    while True:
        reply: Any
        if task.mode == "stream":
            async with api.stream(**request) as events:
                reply = await events.get_final_message()
        else:
            reply = await api.create(**request)
        sent += reply.usage.input_tokens + reply.usage.cache_read_input_tokens
        received += reply.usage.output_tokens
        if reply.stop_reason != "tool_use":
            return reply.content[0].text, sent, received
        results = [
            {"type": "tool_result", "tool_use_id": it.id, "content": task.use(it.name, *it.input.values())}
            for it in reply.content
            if it.type == "tool_use"
        ]
        if task.regression == "swap":
            reply.content[1:] = reply.content[:0:-1]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    url, client, mode, regression = (await reader.readline()).decode().split()
    task = Task(url, client, mode, regression)
    try:
        answer, sent, received = await {"loop": loop, "anthropic": with_anthropic}.get(client, with_sdk)(task)
        writer.write(f"{sorted(task.calls)} {answer!r} {sent} {received}\n".encode())
    except (openai.APIError, anthropic.APIError, agents.AgentsException) as error:
        writer.write(f"{error!r}\n".encode())
    finally:
        writer.close()


async def main() -> None:
    server = await asyncio.start_server(converse, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)
litellm.suppress_debug_info = True
asyncio.run(main())
