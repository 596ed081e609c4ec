# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/fifo
from: legacy
command:
- ./legacy
fingerprint: 411ecd4dbb2ff234d4d273244f1d6954
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    made
files:
- path: pipe
  kind: fifo
seal: sha256-832807e7f817390b00247d4e2adf426b5333490ac42a61d9e49fbff253312f71
