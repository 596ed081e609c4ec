"""Takes a turn with a real client for each API[:stream] named, and prints what the client made of it."""

import json
import os
import sys
from typing import Any

MESSAGES = [{"role": "user", "content": os.environ.get("PROMPT", "Où?")}]
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
Turn = tuple[str, list[tuple[str, Any]], int]


def chat(streamed: bool) -> Turn:
    from openai import OpenAI

    api = OpenAI().chat.completions
    tool = {"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}
    request = {"model": "m", "messages": MESSAGES, "tools": [tool]}
    if streamed:
        from openai.lib.streaming.chat import ChatCompletionStreamState

        state = ChatCompletionStreamState()
        for chunk in api.create(**request, stream=True, stream_options={"include_usage": True}):
            state.handle_chunk(chunk)
        reply = state.get_final_completion()
    else:
        reply = api.create(**request)
    message = reply.choices[0].message
    calls = [(call.function.name, json.loads(call.function.arguments)) for call in message.tool_calls or []]
    return message.content or "", calls, reply.usage.completion_tokens


def responses(streamed: bool) -> Turn:
    from openai import OpenAI

    api = OpenAI().responses
    tool = {"type": "function", "name": "weather", "parameters": SCHEMA}
    request = {"model": "m", "input": MESSAGES, "tools": [tool]}
    if streamed:
        with api.stream(**request) as events:
            text = "".join(event.delta for event in events if event.type == "response.output_text.delta")
            reply = events.get_final_response()
    else:
        reply = api.create(**request)
        text = reply.output_text
    calls = [(item.name, json.loads(item.arguments)) for item in reply.output if item.type == "function_call"]
    return text, calls, reply.usage.output_tokens


def messages(streamed: bool) -> Turn:
    from anthropic import Anthropic

    api = Anthropic().messages
    tool = {"name": "weather", "input_schema": SCHEMA}
    request = {"model": "m", "max_tokens": 100, "messages": MESSAGES, "tools": [tool]}
    if streamed:
        with api.stream(**request) as events:
            reply = events.get_final_message()
    else:
        reply = api.create(**request)
    text = "".join(block.text for block in reply.content if block.type == "text")
    calls = [(block.name, block.input) for block in reply.content if block.type == "tool_use"]
    return text, calls, reply.usage.output_tokens


for argument in sys.argv[1:]:
    name, _, mode = argument.partition(":")
    try:
        text, calls, tokens = {"chat": chat, "responses": responses, "messages": messages}[name](bool(mode))
        print(f"{argument} {text!r} {calls} {tokens}")
    except Exception as error:
        if not hasattr(error, "status_code"):
            raise
        print(f"{argument} {type(error).__name__}: {error}")
