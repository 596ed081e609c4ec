# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/text
from: legacy
command:
- ./legacy
fingerprint: 8be925198c6fa5c6134668ad95833041
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    a
    b
    c
    d
    e
    f
  stderr: |
    no such key
seal: sha256-d9b978be49a338162c671991498f9e85c9d2c0dbfe360c3c31be7d1cdae94847
