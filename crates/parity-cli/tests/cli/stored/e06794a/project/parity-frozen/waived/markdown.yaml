# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/markdown
from: legacy
command:
- ./legacy
fingerprint: 82677018f800463476b2fb3a10459013
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    # Title

    Old words

    - one
    - two
seal: sha256-d5cdd57a19511c5260453c8cb6c6709126060f129aa34f96923f6bef5f224a28
