# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/executable
from: legacy
command:
- ./legacy
fingerprint: 003cf5e4557794d54e7e17bd66abc857
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
files:
- path: both
  content: |
    one
- path: gains
  content: |
    run
- path: loses
  kind: executable
  content: |
    run
seal: sha256-f4aec06b8193799b5a57dfdafefdbd9ffe0016515506b1b484816bc79d8d74ef
