"""Answers in the shapes of OpenAI's and Anthropic's APIs until its input ends. It prints its port.

Each reply has a text and two tool calls. It counts 120 tokens in, 100 of them cached, and 30 out.
Given a certificate and a key, it speaks TLS.
"""

import json
import ssl
import sys
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

Json = dict[str, Any]
WORDS = ["Voi", "là."]
CALLS = [("call_a", ['{"city"', ': "Oslo"}']), ("call_b", ['{"ci', 'ty": "Lima"}'])]

CHAT = {"id": "chatcmpl-1", "created": 1, "model": "m", "system_fingerprint": "fp_1"}
CHAT_USAGE = {
    "prompt_tokens": 120,
    "completion_tokens": 30,
    "total_tokens": 150,
    "prompt_tokens_details": {"cached_tokens": 100, "audio_tokens": 0},
    "completion_tokens_details": {"reasoning_tokens": 10},
}


def chat_call(call_id: str, arguments: str) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": "weather", "arguments": arguments}}


def chat() -> Json:
    calls = [chat_call(call_id, "".join(pieces)) for call_id, pieces in CALLS]
    message = {"role": "assistant", "content": "".join(WORDS), "refusal": None, "tool_calls": calls}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "tool_calls"}
    return CHAT | {"object": "chat.completion", "choices": [choice], "usage": CHAT_USAGE}


def chat_events() -> Iterator[Json]:
    chunk = CHAT | {"object": "chat.completion.chunk", "usage": None}
    deltas = [{"role": "assistant", "content": ""}, *({"content": word} for word in WORDS)]
    for index, (call_id, pieces) in enumerate(CALLS):
        deltas.append({"tool_calls": [{"index": index} | chat_call(call_id, "")]})
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]} for piece in pieces]
    for delta in [*deltas, {}]:
        reason = None if delta else "tool_calls"
        yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
    yield chunk | {"choices": [], "usage": CHAT_USAGE}


def response() -> Json:
    part = {"type": "output_text", "text": "".join(WORDS), "annotations": []}
    output = [
        {"type": "reasoning", "id": "rs_1", "summary": []},
        {"type": "message", "id": "msg_1", "status": "completed", "role": "assistant", "content": [part]},
    ]
    for call_id, pieces in CALLS:
        call = {"call_id": call_id, "name": "weather", "arguments": "".join(pieces)}
        output.append({"type": "function_call", "id": f"fc_{call_id}", "status": "completed"} | call)
    usage = {
        "input_tokens": 120,
        "input_tokens_details": {"cached_tokens": 100},
        "output_tokens": 30,
        "output_tokens_details": {"reasoning_tokens": 10},
        "total_tokens": 150,
    }
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    return head | {"output": output, "usage": usage}


def response_events() -> Iterator[Json]:
    whole = response()
    begun = whole | {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    for index, item in enumerate(whole["output"]):
        at = {"output_index": index, "item_id": item["id"]}
        blank = {"message": {"content": []}, "function_call": {"arguments": ""}}.get(item["type"], {})
        yield {"type": "response.output_item.added", "output_index": index, "item": item | blank}
        if item["type"] == "message":
            at["content_index"], part = 0, item["content"][0]
            yield at | {"type": "response.content_part.added", "part": part | {"text": ""}}
            for word in WORDS:
                yield at | {"type": "response.output_text.delta", "delta": word, "logprobs": []}
            yield at | {"type": "response.output_text.done", "text": part["text"], "logprobs": []}
            yield at | {"type": "response.content_part.done", "part": part}
        elif item["type"] == "function_call":
            for piece in dict(CALLS)[item["call_id"]]:
                yield at | {"type": "response.function_call_arguments.delta", "delta": piece}
            yield at | {"type": "response.function_call_arguments.done", "arguments": item["arguments"]}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": whole}


def message() -> Json:
    content = [{"type": "text", "text": "".join(WORDS)}]
    for call_id, pieces in CALLS:
        call = {"id": call_id, "name": "weather", "input": json.loads("".join(pieces))}
        content.append({"type": "tool_use"} | call)
    cache = {"cache_creation_input_tokens": 5, "cache_read_input_tokens": 100}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "tool_use"}
    return head | {"content": content, "usage": {"input_tokens": 15, "output_tokens": 30} | cache}


def message_events() -> Iterator[Json]:
    whole = message()
    begun = {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": whole | begun}
    yield {"type": "ping"}
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            blank, deltas = {"text": ""}, [{"type": "text_delta", "text": word} for word in WORDS]
        else:
            pieces = ["", *dict(CALLS)[block["id"]]]
            blank = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        yield {"type": "content_block_start", "index": index, "content_block": block | blank}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": whole["usage"]}
    yield {"type": "message_stop"}


APIS = {
    "/v1/chat/completions": (chat, chat_events),
    "/v1/responses": (response, response_events),
    "/v1/messages": (message, message_events),
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        whole, events = APIS[self.path]
        if request.get("stream"):
            kind, chunks = "text/event-stream; charset=utf-8", []
            for event in events():
                name = f"event: {event['type']}\n" if "type" in event else ""
                chunks.append(f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n")
            chunks += ["data: [DONE]\n\n"] if whole is chat else []
        else:
            kind, chunks = "application/json", [json.dumps(whole(), indent=2)]
        has_key = (self.headers["Authorization"] or self.headers["X-Api-Key"] or "").endswith("key-for-tests")
        self.send_response_only(200 if has_key else 401)
        self.send_header("Content-Type", kind)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in map(str.encode, [*chunks, ""]):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
if len(sys.argv) > 1:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*sys.argv[1:])
    server.socket = context.wrap_socket(server.socket, server_side=True)
Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
