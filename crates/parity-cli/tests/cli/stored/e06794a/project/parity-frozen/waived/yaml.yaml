# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/yaml
from: legacy
command:
- ./legacy
fingerprint: 78f21b14d890e582d5b197ccc66f58a4
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    name: app
    ports: [80, 443]
    debug: false
    limit: !bytes 5
seal: sha256-f57b4c29374b02a46b5496fd401c132720d5ae001934c17409913b74fb30b6d1
