# Written by `parity accept`. A waiver covers only the difference that has its digest.
version: 1
waivers:
  - case: t/it
    target: exit_code
    legacy: '2'
    candidate: '3'
    digest: 98b7ed38ad1f3ff6e1f2dd4f0a0db990
    reason: Stored
    class: to-do
  - case: t/it
    target: stdout
    legacy: a\n
    candidate: b\n
    digest: 32d6b5177d626a62c612e3d020caec39
    reason: Stored
    class: to-do
  - case: t/it
    target: fs:gone
    legacy: x\n
    digest: ef15a76604181d88aa004c02ed13c982
    reason: Stored
    class: to-do
  - case: t/it
    target: jsonfs:f.json
    path: $.l[0]
    legacy: '1'
    digest: e9c753f96366685d4afe549195483207
    reason: Stored
    class: to-do
  - case: t/it
    target: jsonfs:f.json
    path: $.l[1]
    candidate: '{"k":null}'
    digest: cbb706d49f3cbf1e5abf17ff9c82e758
    reason: Stored
    class: to-do
  - case: t/it
    target: jsonfs:f.json
    path: $.n
    legacy: '1.0'
    candidate: '2'
    digest: 17b9687195201f61040e24a041c94e80
    reason: Stored
    class: to-do
