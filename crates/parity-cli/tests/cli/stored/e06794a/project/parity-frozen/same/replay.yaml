# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: same/replay
from: legacy
command:
- ./legacy
fingerprint: 5e027292cc4a03ccbffc4aae55ade9ad
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    200 hi
    201 stored
services:
  requests:
    api: |
      {"method":"POST","path":"/v1/chat","query":{"v":"2"},"body":{"mode":"old"}}
      {"method":"PUT","path":"/v1/blob","base64":"AP8="}
  routes:
  - api POST /v1/chat
  - api PUT /v1/blob
seal: sha256-ac6e836c1bdc703c0e8d154ba982d5e73b5d6b5787360464e180f9fb9f8ee81b
