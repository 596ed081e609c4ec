# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/files
from: legacy
command:
- ./legacy
fingerprint: 135132898e03e97689df3a7a1ea8121b
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
files:
- path: changed
  content: |
    old
- path: emptied
  content: |
    full
- path: empty-missing
- path: missing
  content: |
    x
seal: sha256-b8e2172b358da0cb88ca9b707431800bdfaa878ae882afec064c48bbebe45a8b
