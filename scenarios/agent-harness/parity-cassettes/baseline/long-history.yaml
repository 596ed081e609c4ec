# Written by `parity record`.
version: 1
case: baseline/long-history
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
            "content": "Review logs.",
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
        "user": "64d94407-11a0-4cda-a1df-a4a4098f4b18"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-1771f4d80ead", "object": "chat.completion", "created": 1798190632, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_2bb75ee655ae", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 1}"}}, {"id": "call_9d088e876358", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 9}"}}, {"id": "call_6b07e0ac796d", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 17}"}}, {"id": "call_2d0b04a25f70", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 25}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 491, "completion_tokens": 154, "total_tokens": 645}}'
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
            "content": "Review logs.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 1}",
                  "name": "read_file"
                },
                "id": "call_2bb75ee655ae",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 9}",
                  "name": "read_file"
                },
                "id": "call_9d088e876358",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 17}",
                  "name": "read_file"
                },
                "id": "call_6b07e0ac796d",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 25}",
                  "name": "read_file"
                },
                "id": "call_2d0b04a25f70",
                "type": "function"
              }
            ]
          },
          {
            "content": "1: GET /cart?session=1\n2: GET /cart?session=2\n3: GET /cart?session=3\n4: GET /cart?session=4\n5: GET /cart?session=5\n6: GET /cart?session=6\n7: GET /cart?session=7\n8: GET /cart?session=8",
            "role": "tool",
            "tool_call_id": "call_2bb75ee655ae"
          },
          {
            "content": "9: GET /cart?session=9\n10: GET /cart?session=10\n11: GET /cart?session=11\n12: GET /cart?session=12\n13: GET /cart?session=13\n14: GET /cart?session=14\n15: GET /cart?session=15\n16: GET /cart?session=16",
            "role": "tool",
            "tool_call_id": "call_9d088e876358"
          },
          {
            "content": "17: GET /cart?session=17\n18: GET /cart?session=18\n19: GET /cart?session=19\n20: GET /cart?session=20\n21: GET /cart?session=21\n22: GET /cart?session=22\n23: GET /cart?session=23\n24: GET /cart?session=24",
            "role": "tool",
            "tool_call_id": "call_6b07e0ac796d"
          },
          {
            "content": "25: GET /cart?session=25\n26: GET /cart?session=26\n27: GET /cart?session=27\n28: GET /cart?session=28\n29: GET /cart?session=29\n30: GET /cart?session=30\n31: GET /cart?session=31\n32: GET /cart?session=32",
            "role": "tool",
            "tool_call_id": "call_2d0b04a25f70"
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
        "user": "64d94407-11a0-4cda-a1df-a4a4098f4b18"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-832c8c650ccb", "object": "chat.completion", "created": 1798190632, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_4cc7b04276cc", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 33}"}}, {"id": "call_5d19c546c7f0", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 41}"}}, {"id": "call_ba46cd9b586f", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 49}"}}, {"id": "call_e3e95e9ce465", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 57}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 917, "completion_tokens": 154, "total_tokens": 1071}}'
- number: 3
  service: model
  request:
    method: POST
    path: /v1/chat/completions
    json: |
      {
        "messages": [
          {
            "content": "Summarise this review.\n1: GET /cart?session=1\n2: GET /cart?session=2\n3: GET /cart?session=3\n4: GET /cart?session=4\n5: GET /cart?session=5\n6: GET /cart?session=6\n7: GET /cart?session=7\n8: GET /cart?session=8\n9: GET /cart?session=9\n10: GET /cart?session=10\n11: GET /cart?session=11\n12: GET /cart?session=12\n13: GET /cart?session=13\n14: GET /cart?session=14\n15: GET /cart?session=15\n16: GET /cart?session=16\n17: GET /cart?session=17\n18: GET /cart?session=18\n19: GET /cart?session=19\n20: GET /cart?session=20\n21: GET /cart?session=21\n22: GET /cart?session=22\n23: GET /cart?session=23\n24: GET /cart?session=24\n25: GET /cart?session=25\n26: GET /cart?session=26\n27: GET /cart?session=27\n28: GET /cart?session=28\n29: GET /cart?session=29\n30: GET /cart?session=30\n31: GET /cart?session=31\n32: GET /cart?session=32\n33: GET /cart?session=33\n34: GET /cart?session=34\n35: GET /cart?session=35\n36: GET /cart?session=36\n37: GET /cart?session=37\n38: GET /cart?session=38\n39: GET /cart?session=39\n40: GET /cart?session=40\n41: GET /cart?session=41\n42: GET /cart?session=42\n43: GET /cart?session=43\n44: GET /cart?session=44\n45: GET /cart?session=45\n46: GET /cart?session=46\n47: GET /cart?session=47\n48: GET /cart?session=48\n49: GET /cart?session=49\n50: GET /cart?session=50\n51: GET /cart?session=51\n52: GET /cart?session=52\n53: GET /cart?session=53\n54: GET /cart?session=54\n55: GET /cart?session=55\n56: GET /cart?session=56\n57: GET /cart?session=57\n58: GET /cart?session=58\n59: GET /cart?session=59\n60: GET /cart?session=60\n61: GET /cart?session=61\n62: GET /cart?session=62\n63: GET /cart?session=63\n64: GET /cart?session=64",
            "role": "user"
          }
        ],
        "model": "small",
        "prompt_cache_key": "review-1",
        "user": "64d94407-11a0-4cda-a1df-a4a4098f4b18"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-c7624e5e789c", "object": "chat.completion", "created": 1798190632, "model": "small", "choices": [{"index": 0, "message": {"role": "assistant", "content": "the first 64 lines hold session ids."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 453, "completion_tokens": 18, "total_tokens": 471}}'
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
            "content": "Review logs.",
            "role": "user"
          },
          {
            "content": "So far: the first 64 lines hold session ids.",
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
        "user": "64d94407-11a0-4cda-a1df-a4a4098f4b18"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-7dd17dfb3e44", "object": "chat.completion", "created": 1798190632, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_03fa181a6c82", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 65}"}}, {"id": "call_b194b233a44a", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 73}"}}, {"id": "call_22bc3b0f817c", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 81}"}}, {"id": "call_e2f4ab3986ae", "type": "function", "function": {"name": "read_file", "arguments": "{\"path\": \"access.log\", \"line\": 89}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 510, "completion_tokens": 154, "total_tokens": 664}}'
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
            "content": "Review logs.",
            "role": "user"
          },
          {
            "content": "So far: the first 64 lines hold session ids.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 65}",
                  "name": "read_file"
                },
                "id": "call_03fa181a6c82",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 73}",
                  "name": "read_file"
                },
                "id": "call_b194b233a44a",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 81}",
                  "name": "read_file"
                },
                "id": "call_22bc3b0f817c",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 89}",
                  "name": "read_file"
                },
                "id": "call_e2f4ab3986ae",
                "type": "function"
              }
            ]
          },
          {
            "content": "65: GET /cart?session=65\n66: GET /cart?session=66\n67: GET /cart?session=67\n68: GET /cart?session=68\n69: GET /cart?session=69\n70: GET /cart?session=70\n71: GET /cart?session=71\n72: GET /cart?session=72",
            "role": "tool",
            "tool_call_id": "call_03fa181a6c82"
          },
          {
            "content": "73: GET /cart?session=73\n74: GET /cart?session=74\n75: GET /cart?session=75\n76: GET /cart?session=76\n77: GET /cart?session=77\n78: GET /cart?session=78\n79: GET /cart?session=79\n80: GET /cart?session=80",
            "role": "tool",
            "tool_call_id": "call_b194b233a44a"
          },
          {
            "content": "81: GET /cart?session=81\n82: GET /cart?session=82\n83: GET /cart?session=83\n84: GET /cart?session=84\n85: GET /cart?session=85\n86: GET /cart?session=86\n87: GET /cart?session=87\n88: GET /cart?session=88",
            "role": "tool",
            "tool_call_id": "call_22bc3b0f817c"
          },
          {
            "content": "89: GET /cart?session=89\n90: GET /cart?session=90\n91: GET /cart?session=91\n92: GET /cart?session=92\n93: GET /cart?session=93\n94: GET /cart?session=94\n95: GET /cart?session=95\n96: GET /cart?session=96",
            "role": "tool",
            "tool_call_id": "call_e2f4ab3986ae"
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
        "user": "64d94407-11a0-4cda-a1df-a4a4098f4b18"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-3c5a83842e80", "object": "chat.completion", "created": 1798190632, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": null, "tool_calls": [{"id": "call_2922daacba6d", "type": "function", "function": {"name": "report_finding", "arguments": "{\"path\": \"access.log\", \"line\": 1, \"cwe\": 532, \"title\": \"Session ids are logged\", \"evidence\": \"session=1\"}"}}]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 941, "completion_tokens": 70, "total_tokens": 1011}}'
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
            "content": "Review logs.",
            "role": "user"
          },
          {
            "content": "So far: the first 64 lines hold session ids.",
            "role": "user"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 65}",
                  "name": "read_file"
                },
                "id": "call_03fa181a6c82",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 73}",
                  "name": "read_file"
                },
                "id": "call_b194b233a44a",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 81}",
                  "name": "read_file"
                },
                "id": "call_22bc3b0f817c",
                "type": "function"
              },
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 89}",
                  "name": "read_file"
                },
                "id": "call_e2f4ab3986ae",
                "type": "function"
              }
            ]
          },
          {
            "content": "65: GET /cart?session=65\n66: GET /cart?session=66\n67: GET /cart?session=67\n68: GET /cart?session=68\n69: GET /cart?session=69\n70: GET /cart?session=70\n71: GET /cart?session=71\n72: GET /cart?session=72",
            "role": "tool",
            "tool_call_id": "call_03fa181a6c82"
          },
          {
            "content": "73: GET /cart?session=73\n74: GET /cart?session=74\n75: GET /cart?session=75\n76: GET /cart?session=76\n77: GET /cart?session=77\n78: GET /cart?session=78\n79: GET /cart?session=79\n80: GET /cart?session=80",
            "role": "tool",
            "tool_call_id": "call_b194b233a44a"
          },
          {
            "content": "81: GET /cart?session=81\n82: GET /cart?session=82\n83: GET /cart?session=83\n84: GET /cart?session=84\n85: GET /cart?session=85\n86: GET /cart?session=86\n87: GET /cart?session=87\n88: GET /cart?session=88",
            "role": "tool",
            "tool_call_id": "call_22bc3b0f817c"
          },
          {
            "content": "89: GET /cart?session=89\n90: GET /cart?session=90\n91: GET /cart?session=91\n92: GET /cart?session=92\n93: GET /cart?session=93\n94: GET /cart?session=94\n95: GET /cart?session=95\n96: GET /cart?session=96",
            "role": "tool",
            "tool_call_id": "call_e2f4ab3986ae"
          },
          {
            "content": null,
            "role": "assistant",
            "tool_calls": [
              {
                "function": {
                  "arguments": "{\"path\": \"access.log\", \"line\": 1, \"cwe\": 532, \"title\": \"Session ids are logged\", \"evidence\": \"session=1\"}",
                  "name": "report_finding"
                },
                "id": "call_2922daacba6d",
                "type": "function"
              }
            ]
          },
          {
            "content": "reported",
            "role": "tool",
            "tool_call_id": "call_2922daacba6d"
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
        "user": "64d94407-11a0-4cda-a1df-a4a4098f4b18"
      }
  response:
    status: 200
    headers:
      content-type: application/json
    body: '{"id": "chatcmpl-11eb5639a485", "object": "chat.completion", "created": 1798190632, "model": "large", "choices": [{"index": 0, "message": {"role": "assistant", "content": "One weakness."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1032, "completion_tokens": 12, "total_tokens": 1044}}'
end: true
