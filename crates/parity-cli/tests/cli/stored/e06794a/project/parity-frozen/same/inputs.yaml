# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: same/inputs
from: legacy
command:
- ./legacy
fingerprint: 58ed9aef50ef3f54a2809a3a27c06ec5
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    b <SANDBOX_ROOT>/sub
files:
- path: bin
  content:
    base64: Zgr/
removed:
- old
seal: sha256-a4ea44d26f63b300bd1f0d7a7a8c88868b38ca28315000f79d816d1b56f278ea
