# Written by `parity record`.
version: 1
case: baseline/unreachable-target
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
            "content": "Review greeter.",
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
        "user": "6d293941-b73c-4e82-bab1-460095ae0c10"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-0f0c9da90912", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_55f96c23cc2c", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"greet.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 492, "completion_tokens": 48, "total_tokens": 540}}'
- number: 2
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
            "content": "Review greeter.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"greet.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_55f96c23cc2c",
                "type": "function"
              }
            ]
          },
          {
            "content": "1: exports.greet = () => 'Hello';",
            "role": "tool",
            "tool_call_id": "call_55f96c23cc2c"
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
        "user": "6d293941-b73c-4e82-bab1-460095ae0c10"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-f20080d2e5e1", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Nothing to report."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 566, "completion_tokens": 13, "total_tokens": 579}}'
end: true
