# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/moved
from: legacy
command:
- ./legacy
fingerprint: 1fedb0528d9d60e67f7155e2ba9cfd05
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    a
    b
    a
    c
    d
    e
    a
    f
seal: sha256-86064869eee721c17c05a267c8294be4c7244d538bd831c91ac226c355eea8d3
