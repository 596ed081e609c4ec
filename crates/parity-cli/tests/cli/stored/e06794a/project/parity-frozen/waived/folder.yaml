# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/folder
from: legacy
command:
- ./legacy
fingerprint: bc8cd6834b014173f7fc2efc90f78267
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
files:
- path: missing
  kind: folder
- path: tree
  kind: folder
- path: tree/leaf
  content: |
    x
- path: was-folder
  kind: folder
seal: sha256-a517c760c3df93f0b1f0de8830aa39e33b6f26e2c7c41bccbfb7434bc71b51a0
