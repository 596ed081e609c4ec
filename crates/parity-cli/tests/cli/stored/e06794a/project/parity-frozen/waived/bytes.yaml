# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/bytes
from: legacy
command:
- ./legacy
fingerprint: 3139ee8f04e38427c8799b306c0ece26
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout:
    base64: YQBi
files:
- path: blob
  content:
    base64: /wE=
seal: sha256-3fdfe244377dfc737e98ca44883d90b1ee0b2b07caed065eacae3801ebeff73f
