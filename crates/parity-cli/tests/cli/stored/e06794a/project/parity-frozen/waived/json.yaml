# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/json
from: legacy
command:
- ./legacy
fingerprint: 9418d3e54dfcbc49df78f89010bf5d70
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    {"n":1.0,"l":[1,2],"gone":true}
files:
- path: f.json
  content: |
    {"l":[{"k":1},{"k":2}]}
seal: sha256-bd80ff8b46f5495f519aedec5eb04529db55cb0d55ed9389cff8b39be685566e
