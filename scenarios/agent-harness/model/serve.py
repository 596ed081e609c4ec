"""Runs a command while a scripted model listens on loopback, at the address in SCRIPTED_MODEL."""

import json
import os
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from threading import Thread
from typing import Any

from script import SCRIPT, Call, Turn


def next_turn(messages: list[dict[str, Any]]) -> Turn:
    asked = max(at for at, message in enumerate(messages) if message["role"] == "user")
    turns = SCRIPT.get(messages[asked]["content"].splitlines()[0], [])
    taken = sum(message["role"] == "assistant" for message in messages[asked:])
    return turns[taken] if taken < len(turns) else 404


def tool_call(call: Call) -> dict[str, object]:
    function = {"name": call[0], "arguments": json.dumps(call[1])}
    return {"id": f"call_{token_hex(6)}", "type": "function", "function": function}


def completion(request: dict[str, Any], turn: list[Call] | str) -> dict[str, object]:
    """Its ids and its time are new in each reply, as a real model's are."""
    message: dict[str, object] = {"role": "assistant", "content": turn}
    if isinstance(turn, list):
        message |= {"content": None, "tool_calls": [tool_call(call) for call in turn]}
    reason = "tool_calls" if isinstance(turn, list) else "stop"
    sent, received = len(json.dumps(request)) // 4, len(json.dumps(message)) // 4
    return {
        "id": f"chatcmpl-{token_hex(6)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received},
    }


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turn = next_turn(request["messages"])
        if isinstance(turn, int):
            self.answer(turn, {"error": {"type": "invalid_request_error", "message": "The script refuses."}})
        else:
            self.answer(200, completion(request, turn))

    def answer(self, status: int, body: object) -> None:
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: serve.py COMMAND...")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"SCRIPTED_MODEL": address}))
