# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/leftovers
from: legacy
command:
- ./legacy
fingerprint: 27e14fcf51f50656f1df629a2284aaed
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    started
seal: sha256-0df557fab9c471b3b8bb4fb6ff5865a0beb4609b9cda20102d79dcb4d404a183
