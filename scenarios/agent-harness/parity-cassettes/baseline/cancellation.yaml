# Written by `parity record`.
version: 1
case: baseline/cancellation
note: Recorded from the scripted server in model/, and not from a real model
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
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.",
            "role": "system"
          },
          {
            "content": "Review slow-checks.",
            "role": "user"
          }
        ],
        "model": "large",
        "prompt_cache_key": "review-1",
        "tools": [
          {
            "function": {
              "description": "List the files under review.",
              "name": "list_files",
              "parameters": {
                "additionalProperties": false,
                "properties": {},
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Read a page of a file, from this line on.",
              "name": "read_file",
              "parameters": {
                "additionalProperties": false,
                "properties": {
                  "line": {
                    "minimum": 1,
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
              "description": "Run the project's check.sh.",
              "name": "run_checks",
              "parameters": {
                "additionalProperties": false,
                "properties": {},
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Report a weakness.",
              "name": "report_finding",
              "parameters": {
                "additionalProperties": false,
                "properties": {
                  "cwe": {
                    "type": "integer"
                  },
                  "evidence": {
                    "type": "string"
                  },
                  "line": {
                    "minimum": 1,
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
          },
          {
            "function": {
              "description": "Create or update a note.",
              "name": "write_note",
              "parameters": {
                "additionalProperties": false,
                "properties": {
                  "body": {
                    "type": "string"
                  },
                  "category": {
                    "type": "string"
                  },
                  "title": {
                    "type": "string"
                  }
                },
                "required": [
                  "category",
                  "title",
                  "body"
                ],
                "type": "object"
              }
            },
            "type": "function"
          },
          {
            "function": {
              "description": "Give each task to a helper.",
              "name": "delegate",
              "parameters": {
                "additionalProperties": false,
                "properties": {
                  "tasks": {
                    "items": {
                      "type": "string"
                    },
                    "type": "array"
                  }
                },
                "required": [
                  "tasks"
                ],
                "type": "object"
              }
            },
            "type": "function"
          }
        ],
        "user": "fe27c2b9-478c-46ac-9013-78c8ed2fe0d4"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-d7cff027aaf4", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_9584d8a009a7", "type": "function", "function": {"name": "write_note", "arguments": "{\"category\": \"progress\", \"title\": \"Plan\", \"body\": \"Run the checks first.\"}"}}, {"id": "call_6623cc2e9120", "type": "function", "function": {"name": "run_checks", "arguments": "{}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 493, "completion_tokens": 86, "total_tokens": 579}}'
end: true
