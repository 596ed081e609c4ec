# Written by `parity record`.
version: 1
case: review/survives-a-rate-limit
note: Recorded from the scripted server in ../agent-harness/model/, and not from a real model
exchanges:
- number: 1
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "You review source code for weaknesses.\nRead a file before you judge it.\nReport each weakness once, with its CWE number.",
            "role": "system"
          },
          {
            "content": "Review greeter.",
            "role": "user"
          }
        ],
        "model": "gpt-4.1",
        "temperature": 0.2,
        "tools": [
          {
            "function": {
              "description": "List the files under review.",
              "name": "list_files",
              "parameters": {
                "properties": {},
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Read a file from a line on.",
              "name": "read_file",
              "parameters": {
                "properties": {
                  "line": {
                    "type": "integer"
                  },
                  "path": {
                    "type": "string"
                  }
                },
                "required": [
                  "path",
                  "line"
                ],
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Report one weakness.",
              "name": "report_finding",
              "parameters": {
                "properties": {
                  "cwe": {
                    "type": "integer"
                  },
                  "evidence": {
                    "type": "string"
                  },
                  "line": {
                    "type": "integer"
                  },
                  "path": {
                    "type": "string"
                  },
                  "title": {
                    "type": "string"
                  }
                },
                "required": [
                  "path",
                  "line",
                  "cwe",
                  "title",
                  "evidence"
                ],
                "type": "object"
              }
            },
            "type": "function"
          }
        ]
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-73d8987bfba6", "object": "chat.completion", "created": 1798740164, "model": "gpt-4.1", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_21a62817015e", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"greet.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 255, "completion_tokens": 48, "total_tokens": 303}}'
- number: 2
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "You review source code for weaknesses.\nRead a file before you judge it.\nReport each weakness once, with its CWE number.",
            "role": "system"
          },
          {
            "content": "Review greeter.",
            "role": "user"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"greet.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_21a62817015e",
                "type": "function"
              }
            ]
          },
          {
            "content": "console.log('Hello');",
            "role": "tool",
            "tool_call_id": "call_21a62817015e"
          }
        ],
        "model": "gpt-4.1",
        "temperature": 0.2,
        "tools": [
          {
            "function": {
              "description": "List the files under review.",
              "name": "list_files",
              "parameters": {
                "properties": {},
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Read a file from a line on.",
              "name": "read_file",
              "parameters": {
                "properties": {
                  "line": {
                    "type": "integer"
                  },
                  "path": {
                    "type": "string"
                  }
                },
                "required": [
                  "path",
                  "line"
                ],
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Report one weakness.",
              "name": "report_finding",
              "parameters": {
                "properties": {
                  "cwe": {
                    "type": "integer"
                  },
                  "evidence": {
                    "type": "string"
                  },
                  "line": {
                    "type": "integer"
                  },
                  "path": {
                    "type": "string"
                  },
                  "title": {
                    "type": "string"
                  }
                },
                "required": [
                  "path",
                  "line",
                  "cwe",
                  "title",
                  "evidence"
                ],
                "type": "object"
              }
            },
            "type": "function"
          }
        ]
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-4c8bb61a1dec", "object": "chat.completion", "created": 1798740164, "model": "gpt-4.1", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Nothing to report."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 322, "completion_tokens": 13, "total_tokens": 335}}'
end: true
