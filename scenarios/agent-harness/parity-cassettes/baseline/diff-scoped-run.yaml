# Written by `parity record`.
version: 1
case: baseline/diff-scoped-run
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
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Scope\nOnly these files changed: page.js",
            "role": "system"
          },
          {
            "content": "Review the changes to shop.",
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
        "user": "3e79a1cb-e744-42be-a0f9-02eec1f36be1"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-3a086104186c", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_9ec891128d78", "type": "function", "function": {"name": "list_files", "arguments": "{}"}}, {"id": "call_1aa50897d176", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"page.js\", \"line\": 1}"}}, {"id": "call_51dc006e9c24", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"db.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 506, "completion_tokens": 107, "total_tokens": 613}}'
- number: 2
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Scope\nOnly these files changed: page.js",
            "role": "system"
          },
          {
            "content": "Review the changes to shop.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "list_files"
                },
                "id": "call_9ec891128d78",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"page.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_1aa50897d176",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_51dc006e9c24",
                "type": "function"
              }
            ]
          },
          {
            "content": "page.js",
            "role": "tool",
            "tool_call_id": "call_9ec891128d78"
          },
          {
            "content": "1: exports.heading = (name) =>\n2:   '<h1>' + name + '</h1>';",
            "role": "tool",
            "tool_call_id": "call_1aa50897d176"
          },
          {
            "content": "error: db.js is not under review",
            "role": "tool",
            "tool_call_id": "call_51dc006e9c24"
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
        "user": "3e79a1cb-e744-42be-a0f9-02eec1f36be1"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-d23089fa31c3", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_3bc9df4cd3e9", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"page.js\", \"line\": 2, \"cwe\": 79, \"title\": \"A name is not escaped\", \"evidence\": \"''<h1>'' + name\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 692, "completion_tokens": 70, "total_tokens": 762}}'
- number: 3
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Scope\nOnly these files changed: page.js",
            "role": "system"
          },
          {
            "content": "Review the changes to shop.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "list_files"
                },
                "id": "call_9ec891128d78",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"page.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_1aa50897d176",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_51dc006e9c24",
                "type": "function"
              }
            ]
          },
          {
            "content": "page.js",
            "role": "tool",
            "tool_call_id": "call_9ec891128d78"
          },
          {
            "content": "1: exports.heading = (name) =>\n2:   '<h1>' + name + '</h1>';",
            "role": "tool",
            "tool_call_id": "call_1aa50897d176"
          },
          {
            "content": "error: db.js is not under review",
            "role": "tool",
            "tool_call_id": "call_51dc006e9c24"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"page.js\", \"line\": 2, \"cwe\": 79, \"title\": \"A name is not escaped\", \"evidence\": \"'<h1>' + name\"}",
                  "name": "report_finding"
                },
                "id": "call_3bc9df4cd3e9",
                "type": "function"
              }
            ]
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_3bc9df4cd3e9"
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
        "user": "3e79a1cb-e744-42be-a0f9-02eec1f36be1"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-72163d7600d4", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": "The change adds one weakness."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 782, "completion_tokens": 16, "total_tokens": 798}}'
end: true
