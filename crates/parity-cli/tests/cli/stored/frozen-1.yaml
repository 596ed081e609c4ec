# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: t/only
from: legacy
command:
- ./legacy
fingerprint: 4002210666a4a49899704a5524b6f52e
origin: 1ddb2fe5a5d956660cb6948a2a67b393
runs:
- ended: '0'
  stdout: |
    a <SANDBOX_ROOT>/sub
files:
- path: bin
  content:
    base64: /w==
removed:
- old
seal: sha256-95059f46acec1e9edf967ad53bbd8891c74a1af895a49311c4cfe3eecd9b88b0
