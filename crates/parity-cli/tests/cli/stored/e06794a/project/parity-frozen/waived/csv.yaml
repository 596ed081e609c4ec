# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/csv
from: legacy
command:
- ./legacy
fingerprint: 64d8dbd65d03b30b5a153ba624b76e3a
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    id,name,city
    1,Ann,Oslo
    2,Bo,Rome
    3,Cy,Lima
seal: sha256-b701f09181ac311b737f5301bd93518c9bbc33d2800337e9644c3080bf5d185c
