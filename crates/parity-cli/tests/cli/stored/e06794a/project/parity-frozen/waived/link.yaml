# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/link
from: legacy
command:
- ./legacy
fingerprint: 389d5fa0115ae7c2e63077522a224817
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
files:
- path: missing
  kind: link
  content: here
- path: moved
  kind: link
  content: here
- path: was-link
  kind: link
  content: here
seal: sha256-ff4c86143e4b4b42cee6ce3ffb0ca081e8c5c572170a7c04faff5f0a95d65b94
