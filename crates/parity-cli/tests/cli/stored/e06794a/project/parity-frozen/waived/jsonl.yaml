# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/jsonl
from: legacy
command:
- ./legacy
fingerprint: 3823ca6114e9dcfa15810ba06e3c3b9c
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    {"e":"start"}
    {"e":"step","n":1}
    {"e":"lost"}
    {"e":"end"}
seal: sha256-34eb165726a3da6c303f0f2115f0ff1f16aa80bf7bfb461e7f78a3ec7fbe8690
