# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: t/only
from: legacy
command:
- ./legacy
fingerprint: ccfd7b4279996f27ae901be1cb858af0
origin: 7d662e1451fe0d19842711df2bf7fa20
runs:
- ended: '0'
  stdout: |
    made-up-other-2
services:
  requests:
    api: |
      {"method":"POST","path":"/v1/model","query":{"api_key":"scrubbed-b39aa6bb84d0"},"body":{}}
      {"method":"POST","path":"/v1/chat","body":{"note":"made-up-other-2"}}
  routes:
  - api POST /v1/chat
  - api POST /v1/model
  usage:
    input_tokens: 0
    cached_tokens: 0
    output_tokens: 0
  tool_calls: |
    {"name":"read","arguments":{}}
    {"name":"","arguments":{}}
seal: sha256-882cfbd5b09b3ba0dc959914573017f2c79ba7bc4da7106ac9e870c75c45ab17
