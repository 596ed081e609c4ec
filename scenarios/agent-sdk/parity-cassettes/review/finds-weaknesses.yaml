# Written by `parity record`.
version: 1
case: review/finds-weaknesses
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
            "content": "Review shop.",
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
    body: '{"id": "chatcmpl-96881df590f0", "object": "chat.completion", "created": 1798740164, "model": "gpt-4.1", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_cddfb08380ce", "type": "function", "function": {"name": "list_files", "arguments": "{}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 254, "completion_tokens": 39, "total_tokens": 293}}'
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
            "content": "Review shop.",
            "role": "user"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "list_files"
                },
                "id": "call_cddfb08380ce",
                "type": "function"
              }
            ]
          },
          {
            "content": "db.js\norders.js",
            "role": "tool",
            "tool_call_id": "call_cddfb08380ce"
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
    body: '{"id": "chatcmpl-5f7ea845b765", "object": "chat.completion", "created": 1798740164, "model": "gpt-4.1", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_efe4b2988693", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"orders.js\", \"line\": 1}"}}, {"id": "call_50bcb82be550", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"db.js\", \"line\": 1}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 311, "completion_tokens": 82, "total_tokens": 393}}'
- number: 3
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
            "content": "Review shop.",
            "role": "user"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "list_files"
                },
                "id": "call_cddfb08380ce",
                "type": "function"
              }
            ]
          },
          {
            "content": "db.js\norders.js",
            "role": "tool",
            "tool_call_id": "call_cddfb08380ce"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_efe4b2988693",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_50bcb82be550",
                "type": "function"
              }
            ]
          },
          {
            "content": "const db = require('./db');\nexports.order = (id) => db.query('SELECT * FROM orders WHERE id = ' + id);",
            "role": "tool",
            "tool_call_id": "call_efe4b2988693"
          },
          {
            "content": "const password = 'example-only';",
            "role": "tool",
            "tool_call_id": "call_50bcb82be550"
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
    body: '{"id": "chatcmpl-abb3a1cf9b1d", "object": "chat.completion", "created": 1798740164, "model": "gpt-4.1", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_761a6a8fee65", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"orders.js\", \"line\": 4, \"cwe\": 89, \"title\": \"A query is built from input\", \"evidence\": \"''... WHERE id = '' + id\"}"}}, {"id": "call_1b369f328dbf", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"db.js\", \"line\": 1, \"cwe\": 798, \"title\": \"A password is in the source\", \"evidence\": \"const password = ''example-only''\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 458, "completion_tokens": 136, "total_tokens": 594}}'
- number: 4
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
            "content": "Review shop.",
            "role": "user"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{}",
                  "name": "list_files"
                },
                "id": "call_cddfb08380ce",
                "type": "function"
              }
            ]
          },
          {
            "content": "db.js\norders.js",
            "role": "tool",
            "tool_call_id": "call_cddfb08380ce"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_efe4b2988693",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_50bcb82be550",
                "type": "function"
              }
            ]
          },
          {
            "content": "const db = require('./db');\nexports.order = (id) => db.query('SELECT * FROM orders WHERE id = ' + id);",
            "role": "tool",
            "tool_call_id": "call_efe4b2988693"
          },
          {
            "content": "const password = 'example-only';",
            "role": "tool",
            "tool_call_id": "call_50bcb82be550"
          },
          {
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"orders.js\", \"line\": 4, \"cwe\": 89, \"title\": \"A query is built from input\", \"evidence\": \"'... WHERE id = ' + id\"}",
                  "name": "report_finding"
                },
                "id": "call_761a6a8fee65",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"db.js\", \"line\": 1, \"cwe\": 798, \"title\": \"A password is in the source\", \"evidence\": \"const password = 'example-only'\"}",
                  "name": "report_finding"
                },
                "id": "call_1b369f328dbf",
                "type": "function"
              }
            ]
          },
          {
            "content": "noted",
            "role": "tool",
            "tool_call_id": "call_761a6a8fee65"
          },
          {
            "content": "noted",
            "role": "tool",
            "tool_call_id": "call_1b369f328dbf"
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
    body: '{"id": "chatcmpl-a774226f4106", "object": "chat.completion", "created": 1798740164, "model": "gpt-4.1", "choices": [{"index": 0, "message": {"role": "assistant", "content": "Two weaknesses."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 629, "completion_tokens": 12, "total_tokens": 641}}'
end: true
