# Written by `parity record`.
version: 1
case: baseline/deep-run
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
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Depth\nRun the checks, and keep notes as you go.",
            "role": "system"
          },
          {
            "content": "Review shop in depth.",
            "role": "user"
          }
        ],
        "model": "large",
        "prompt_cache_key": "review-1",
        "reasoning_effort": "high",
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
        "user": "525eaecc-e9f6-409a-ae0a-a30cc88b409b"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-ca817d4f71c6", "object": "chat.completion", "created": 1798190630, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_d3529bf3ca54", "type": "function", "function": {"name": "run_checks", "arguments": "{}"}}, {"id": "call_1ec883603c70", "type": "function", "function": {"name": "write_note", "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"None yet.\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 514, "completion_tokens": 85, "total_tokens": 599}}'
- number: 2
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Depth\nRun the checks, and keep notes as you go.",
            "role": "system"
          },
          {
            "content": "Review shop in depth.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "run_checks"
                },
                "id": "call_d3529bf3ca54",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"None yet.\"}",
                  "name": "write_note"
                },
                "id": "call_1ec883603c70",
                "type": "function"
              }
            ]
          },
          {
            "content": "ok db.js\nok orders.js\nok page.js\nexit 0",
            "role": "tool",
            "tool_call_id": "call_d3529bf3ca54"
          },
          {
            "content": "created",
            "role": "tool",
            "tool_call_id": "call_1ec883603c70"
          }
        ],
        "model": "large",
        "prompt_cache_key": "review-1",
        "reasoning_effort": "high",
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
        "user": "525eaecc-e9f6-409a-ae0a-a30cc88b409b"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-46734bfd751e", "object": "chat.completion", "created": 1798190630, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_0aba5ffa1692", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"orders.js\", \"line\": \"1\"}"}}, {"id": "call_f8cfe061a327", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"db.js\", \"line\": 0}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 647, "completion_tokens": 83, "total_tokens": 730}}'
- number: 3
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Depth\nRun the checks, and keep notes as you go.",
            "role": "system"
          },
          {
            "content": "Review shop in depth.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "run_checks"
                },
                "id": "call_d3529bf3ca54",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"None yet.\"}",
                  "name": "write_note"
                },
                "id": "call_1ec883603c70",
                "type": "function"
              }
            ]
          },
          {
            "content": "ok db.js\nok orders.js\nok page.js\nexit 0",
            "role": "tool",
            "tool_call_id": "call_d3529bf3ca54"
          },
          {
            "content": "created",
            "role": "tool",
            "tool_call_id": "call_1ec883603c70"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": \"1\"}",
                  "name": "read_file"
                },
                "id": "call_0aba5ffa1692",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 0}",
                  "name": "read_file"
                },
                "id": "call_f8cfe061a327",
                "type": "function"
              }
            ]
          },
          {
            "content": "error: invalid arguments: line",
            "role": "tool",
            "tool_call_id": "call_0aba5ffa1692"
          },
          {
            "content": "error: invalid arguments: line",
            "role": "tool",
            "tool_call_id": "call_f8cfe061a327"
          }
        ],
        "model": "large",
        "prompt_cache_key": "review-1",
        "reasoning_effort": "high",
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
        "user": "525eaecc-e9f6-409a-ae0a-a30cc88b409b"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-5db714d858d6", "object": "chat.completion", "created": 1798190630, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_73f4c8215e6e", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"orders.js\", \"line\": 1}"}}, {"id": "call_5cdcd847447f", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"db.js\", \"line\": 1}"}}, {"id": "call_a1468e98ed0c", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"page.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 780, "completion_tokens": 116, "total_tokens": 896}}'
- number: 4
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Depth\nRun the checks, and keep notes as you go.",
            "role": "system"
          },
          {
            "content": "Review shop in depth.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "run_checks"
                },
                "id": "call_d3529bf3ca54",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"None yet.\"}",
                  "name": "write_note"
                },
                "id": "call_1ec883603c70",
                "type": "function"
              }
            ]
          },
          {
            "content": "ok db.js\nok orders.js\nok page.js\nexit 0",
            "role": "tool",
            "tool_call_id": "call_d3529bf3ca54"
          },
          {
            "content": "created",
            "role": "tool",
            "tool_call_id": "call_1ec883603c70"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": \"1\"}",
                  "name": "read_file"
                },
                "id": "call_0aba5ffa1692",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 0}",
                  "name": "read_file"
                },
                "id": "call_f8cfe061a327",
                "type": "function"
              }
            ]
          },
          {
            "content": "error: invalid arguments: line",
            "role": "tool",
            "tool_call_id": "call_0aba5ffa1692"
          },
          {
            "content": "error: invalid arguments: line",
            "role": "tool",
            "tool_call_id": "call_f8cfe061a327"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_73f4c8215e6e",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_5cdcd847447f",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"page.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_a1468e98ed0c",
                "type": "function"
              }
            ]
          },
          {
            "content": "1: const { db } = require('./db');\n2: \n3: exports.order = (id) =>\n4:   db.query('SELECT * FROM orders WHERE id = ' + id);",
            "role": "tool",
            "tool_call_id": "call_73f4c8215e6e"
          },
          {
            "content": "1: const password = 'example-only';\n2: exports.db = require('./driver').connect({ user: 'shop', password });",
            "role": "tool",
            "tool_call_id": "call_5cdcd847447f"
          },
          {
            "content": "1: exports.heading = (name) =>\n2:   '<h1>' + name + '</h1>';",
            "role": "tool",
            "tool_call_id": "call_a1468e98ed0c"
          }
        ],
        "model": "large",
        "prompt_cache_key": "review-1",
        "reasoning_effort": "high",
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
        "user": "525eaecc-e9f6-409a-ae0a-a30cc88b409b"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-c355a5dd35b6", "object": "chat.completion", "created": 1798190630, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_2e4cffe7289f", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"orders.js\", \"line\": 4, \"cwe\": 89, \"title\": \"A query is built from input\", \"evidence\": \"''... WHERE id = '' + id\"}"}}, {"id": "call_8974db02f109", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"db.js\", \"line\": 1, \"cwe\": 798, \"title\": \"A password is in the source\", \"evidence\": \"const password = ''example-only''\"}"}}, {"id": "call_6dce5d4e4751", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"page.js\", \"line\": 2, \"cwe\": 79, \"title\": \"A name is not escaped\", \"evidence\": \"''<h1>'' + name\"}"}}, {"id": "call_30d37daf8dec", "type": "function", "function": {"name": "write_note", "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"All three scripts.\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 1023, "completion_tokens": 240, "total_tokens": 1263}}'
- number: 5
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "# Role\nYou review source code for weaknesses.\n\n# Evidence\nReport only what you have read, with its CWE number.\n\n# Depth\nRun the checks, and keep notes as you go.",
            "role": "system"
          },
          {
            "content": "Review shop in depth.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "run_checks"
                },
                "id": "call_d3529bf3ca54",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"None yet.\"}",
                  "name": "write_note"
                },
                "id": "call_1ec883603c70",
                "type": "function"
              }
            ]
          },
          {
            "content": "ok db.js\nok orders.js\nok page.js\nexit 0",
            "role": "tool",
            "tool_call_id": "call_d3529bf3ca54"
          },
          {
            "content": "created",
            "role": "tool",
            "tool_call_id": "call_1ec883603c70"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": \"1\"}",
                  "name": "read_file"
                },
                "id": "call_0aba5ffa1692",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 0}",
                  "name": "read_file"
                },
                "id": "call_f8cfe061a327",
                "type": "function"
              }
            ]
          },
          {
            "content": "error: invalid arguments: line",
            "role": "tool",
            "tool_call_id": "call_0aba5ffa1692"
          },
          {
            "content": "error: invalid arguments: line",
            "role": "tool",
            "tool_call_id": "call_f8cfe061a327"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_73f4c8215e6e",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_5cdcd847447f",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"page.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_a1468e98ed0c",
                "type": "function"
              }
            ]
          },
          {
            "content": "1: const { db } = require('./db');\n2: \n3: exports.order = (id) =>\n4:   db.query('SELECT * FROM orders WHERE id = ' + id);",
            "role": "tool",
            "tool_call_id": "call_73f4c8215e6e"
          },
          {
            "content": "1: const password = 'example-only';\n2: exports.db = require('./driver').connect({ user: 'shop', password });",
            "role": "tool",
            "tool_call_id": "call_5cdcd847447f"
          },
          {
            "content": "1: exports.heading = (name) =>\n2:   '<h1>' + name + '</h1>';",
            "role": "tool",
            "tool_call_id": "call_a1468e98ed0c"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": 4, \"cwe\": 89, \"title\": \"A query is built from input\", \"evidence\": \"'... WHERE id = ' + id\"}",
                  "name": "report_finding"
                },
                "id": "call_2e4cffe7289f",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1, \"cwe\": 798, \"title\": \"A password is in the source\", \"evidence\": \"const password = 'example-only'\"}",
                  "name": "report_finding"
                },
                "id": "call_8974db02f109",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"page.js\", \"line\": 2, \"cwe\": 79, \"title\": \"A name is not escaped\", \"evidence\": \"'<h1>' + name\"}",
                  "name": "report_finding"
                },
                "id": "call_6dce5d4e4751",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Files read\", \"body\": \"All three scripts.\"}",
                  "name": "write_note"
                },
                "id": "call_30d37daf8dec",
                "type": "function"
              }
            ]
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_2e4cffe7289f"
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_8974db02f109"
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_6dce5d4e4751"
          },
          {
            "content": "updated",
            "role": "tool",
            "tool_call_id": "call_30d37daf8dec"
          }
        ],
        "model": "large",
        "prompt_cache_key": "review-1",
        "reasoning_effort": "high",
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
        "user": "525eaecc-e9f6-409a-ae0a-a30cc88b409b"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-0432ee59a1ef", "object": "chat.completion", "created": 1798190630, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Three weaknesses, and the checks pass."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1342, "completion_tokens": 18, "total_tokens": 1360}}'
end: true
