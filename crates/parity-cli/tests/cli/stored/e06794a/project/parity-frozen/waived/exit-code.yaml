# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/exit-code
from: legacy
command:
- ./legacy
fingerprint: a74b8f5ab856398ad5e62be0e037813f
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '2'
  stdout: |
    ended
seal: sha256-f7605e7301ac3040158b58481673b403ac4ab845e3e337f2b37b8a854b843209
