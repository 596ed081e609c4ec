# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/requests
from: legacy
command:
- ./legacy
fingerprint: 297ae089c884977eb5e8003cb2127a9a
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    200 hi
services:
  requests:
    api: |
      {"method":"POST","path":"/v1/note","headers":{"x-mode":"old"},"body":{"n":1}}
      {"method":"GET","path":"/v1/skipped"}
      {"method":"POST","path":"/v1/sum","body":{"n":1}}
  routes:
  - api GET /v1/skipped
  - api POST /v1/note
  - api POST /v1/sum
seal: sha256-baa4a8eb3b3296063223b09eb31831eadb0a639e3eb7c2daaaedc2e200d0d369
