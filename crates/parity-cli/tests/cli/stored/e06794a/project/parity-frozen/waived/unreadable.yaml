# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/unreadable
from: legacy
command:
- ./legacy
fingerprint: 00e1cddb7662e9563a668cdf3425c76a
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    {"n":1}
seal: sha256-2127581a1b5708c5187538afe6900d03242e39e69dfd9685993746a334505682
