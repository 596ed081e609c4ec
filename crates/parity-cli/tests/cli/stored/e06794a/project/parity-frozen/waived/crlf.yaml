# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/crlf
from: legacy
command:
- ./legacy
fingerprint: 1aeca0d130041f78161dfbb8ffaba79b
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: "a\r\nb\r\nc\r\n"
files:
- path: dos.txt
  content: "x\r\ny\r\n"
seal: sha256-3f74abdb8cc065032bf97c58799387e606ad84f60ee84b4baeadaf6e171c3c1e
