# Written by `parity record`.
version: 1
case: baseline/sub-agents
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
            "content": "Review big-shop.",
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
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-1112f58f40c0", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_7cf0bc849c20", "type": "function", "function": {"name": "delegate", "arguments": "{\"tasks\": [\"Look at orders.js.\", \"Look at db.js.\", \"Look at the pictures.\"]}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 492, "completion_tokens": 59, "total_tokens": 551}}'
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
            "content": "Look at the pictures.",
            "role": "user"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-7fe476093c6b", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_6431cff68300", "type": "function", "function": {"name": "list_files", "arguments": "{}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 428, "completion_tokens": 39, "total_tokens": 467}}'
- number: 3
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
            "content": "Look at db.js.",
            "role": "user"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-476e1e2467ed", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_9b90e199d33c", "type": "function", "function": {"name": "list_files", "arguments": "{}"}}, {"id": "call_1833c68569dc", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"db.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 426, "completion_tokens": 73, "total_tokens": 499}}'
- number: 4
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
            "content": "Look at orders.js.",
            "role": "user"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-befba2b8b4a1", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_ca4ee553754d", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"orders.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 427, "completion_tokens": 48, "total_tokens": 475}}'
- number: 5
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
            "content": "Look at orders.js.",
            "role": "user"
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
                "id": "call_ca4ee553754d",
                "type": "function"
              }
            ]
          },
          {
            "content": "1: const { db } = require('./db');\n2: \n3: exports.order = (id) =>\n4:   db.query('SELECT * FROM orders WHERE id = ' + id);",
            "role": "tool",
            "tool_call_id": "call_ca4ee553754d"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-8fa579e4a258", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_d377ba033d85", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"orders.js\", \"line\": 4, \"cwe\": 89, \"title\": \"A query is built from input\", \"evidence\": \"''... WHERE id = '' + id\"}"}}, {"id": "call_e06969c5a20f", "type": "function", "function": {"name": "write_note", "arguments": "{\"category\": \"progress\", \"title\": \"Orders\", \"body\": \"One query is unsafe.\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 524, "completion_tokens": 121, "total_tokens": 645}}'
- number: 6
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
            "content": "Look at db.js.",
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
                "id": "call_9b90e199d33c",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_1833c68569dc",
                "type": "function"
              }
            ]
          },
          {
            "content": "check.sh\ndb.js\norders.js\npage.js",
            "role": "tool",
            "tool_call_id": "call_9b90e199d33c"
          },
          {
            "content": "1: const password = 'example-only';\n2: exports.db = require('./driver').connect({ user: 'shop', password });",
            "role": "tool",
            "tool_call_id": "call_1833c68569dc"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-f48456b1c7e1", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_5ea0bd4ef151", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"db.js\", \"line\": 1, \"cwe\": 798, \"title\": \"A password is in the source\", \"evidence\": \"const password = ''example-only''\"}"}}, {"id": "call_9a82ef755584", "type": "function", "function": {"name": "write_note", "arguments": "{\"category\": \"progress\", \"title\": \"Database\", \"body\": \"It has a password.\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 571, "completion_tokens": 123, "total_tokens": 694}}'
- number: 7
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
            "content": "Look at the pictures.",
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
                "id": "call_6431cff68300",
                "type": "function"
              }
            ]
          },
          {
            "content": "check.sh\ndb.js\norders.js\npage.js",
            "role": "tool",
            "tool_call_id": "call_6431cff68300"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 400
    headers:
      content-type: application/json
    body: '{"error": {"type": "invalid_request_error", "message": "The script refuses."}}'
- number: 8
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
            "content": "Look at db.js.",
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
                "id": "call_9b90e199d33c",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_1833c68569dc",
                "type": "function"
              }
            ]
          },
          {
            "content": "check.sh\ndb.js\norders.js\npage.js",
            "role": "tool",
            "tool_call_id": "call_9b90e199d33c"
          },
          {
            "content": "1: const password = 'example-only';\n2: exports.db = require('./driver').connect({ user: 'shop', password });",
            "role": "tool",
            "tool_call_id": "call_1833c68569dc"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1, \"cwe\": 798, \"title\": \"A password is in the source\", \"evidence\": \"const password = 'example-only'\"}",
                  "name": "report_finding"
                },
                "id": "call_5ea0bd4ef151",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Database\", \"body\": \"It has a password.\"}",
                  "name": "write_note"
                },
                "id": "call_9a82ef755584",
                "type": "function"
              }
            ]
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_5ea0bd4ef151"
          },
          {
            "content": "created",
            "role": "tool",
            "tool_call_id": "call_9a82ef755584"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-aa5e40484f5d", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Found a password."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 733, "completion_tokens": 13, "total_tokens": 746}}'
- number: 9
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
            "content": "Look at orders.js.",
            "role": "user"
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
                "id": "call_ca4ee553754d",
                "type": "function"
              }
            ]
          },
          {
            "content": "1: const { db } = require('./db');\n2: \n3: exports.order = (id) =>\n4:   db.query('SELECT * FROM orders WHERE id = ' + id);",
            "role": "tool",
            "tool_call_id": "call_ca4ee553754d"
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
                "id": "call_d377ba033d85",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"category\": \"progress\", \"title\": \"Orders\", \"body\": \"One query is unsafe.\"}",
                  "name": "write_note"
                },
                "id": "call_e06969c5a20f",
                "type": "function"
              }
            ]
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_d377ba033d85"
          },
          {
            "content": "created",
            "role": "tool",
            "tool_call_id": "call_e06969c5a20f"
          }
        ],
        "model": "small",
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
          }
        ],
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-27e1585e7989", "object": "chat.completion", "created": 1798190631, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Found an injection."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 685, "completion_tokens": 13, "total_tokens": 698}}'
- number: 10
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
            "content": "Review big-shop.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"tasks\": [\"Look at orders.js.\", \"Look at db.js.\", \"Look at the pictures.\"]}",
                  "name": "delegate"
                },
                "id": "call_7cf0bc849c20",
                "type": "function"
              }
            ]
          },
          {
            "content": "helper-1: Found an injection.\nhelper-2: Found a password.\nhelper-3 failed: the model answered 400",
            "role": "tool",
            "tool_call_id": "call_7cf0bc849c20"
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
        "user": "4b9193a9-cac1-486b-8414-6b1f3c7d5939"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-fdbf9affd1e7", "object": "chat.completion", "created": 1798190631, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Two weaknesses. The pictures were not reviewed."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 594, "completion_tokens": 20, "total_tokens": 614}}'
end: true
