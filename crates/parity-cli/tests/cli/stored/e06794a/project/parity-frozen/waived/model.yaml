# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/model
from: legacy
command:
- ./legacy
fingerprint: 4937387bf0fac5a153325e58546a2de3
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    asked
services:
  requests:
    api: |
      {"method":"POST","path":"/v1/chat/completions","body":{"messages":[],"model":"m"}}
  routes:
  - api POST /v1/chat/completions
  usage:
    input_tokens: 7
    cached_tokens: 0
    output_tokens: 4
  tool_calls: |
    {"name":"search","arguments":{"q":"a"}}
seal: sha256-740d41a80e83f3273a78ec35571e8ae7495ce91eeb9f5276e5331a6ecd6e5a63
