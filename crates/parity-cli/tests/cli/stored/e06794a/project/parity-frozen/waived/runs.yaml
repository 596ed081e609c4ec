# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/runs
from: legacy
command:
- ./legacy
fingerprint: 1548a11b9fec31268ceaef137c0c86ea
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    a
    b
    c
- ended: '2'
  stdout: |
    ended
seal: sha256-ab3d8949fd183a5744116300804193a13ee9bb18e0d4f925fe4ddbc68b96b817
