# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/extract
from: legacy
command:
- ./legacy
fingerprint: 749a542c8686e90eef7bcecd6b2528b8
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    Findings
    a.py:1: E501
    b.py:7: F401
seal: sha256-cdc7266011d0e79e81bcd194c45be24772a1f44fbbf8e7b032d9666e05edd862
