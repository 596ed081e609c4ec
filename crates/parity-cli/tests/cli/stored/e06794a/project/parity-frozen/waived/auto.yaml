# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/auto
from: legacy
command:
- ./legacy
fingerprint: bd2faf6091a6e8059f4557bc67231def
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    {"n":1.0,"l":[1,2],"gone":true}
files:
- path: f.json
  content: |
    {"l":[{"k":1},{"k":2}]}
seal: sha256-dbf6609595efe4bee211cf0e28232574aef380e8a848f34923cffe0d59608c99
