# Written by `parity record`.
version: 1
case: t/only
exchanges:
- number: 1
  service: api
  request:
    method: POST
    path: /v1/model
    query:
      api_key: scrubbed-b39aa6bb84d0
    json: |
      {}
  response:
    status: 200
    body: '{"object": "response", "output": [{"type": "shell_call", "call_id": "c1", "action": {"commands": ["ls"]}}, {"type": "function_call", "call_id": "c2", "name": "read", "arguments": "{}"}]}'
- number: 2
  service: api
  request:
    method: POST
    path: /v1/chat
    json: |
      {
        "note": "made-up-other-2"
      }
  response:
    status: 200
    body: '{"choices": [{"message": {"tool_calls": [{"id": "c3", "type": "custom", "custom": {"name": "sql", "input": "select 1"}}]}}]}'
end: true
