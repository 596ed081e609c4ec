# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/effects
from: legacy
command:
- ./legacy
fingerprint: ef3cc9e4e977530d5aefe29ec9f492b7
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
seal: sha256-c5e052069b48b876c21fba9ba71b05567330b3a0fbd5ada65e51e9c38f39d855
