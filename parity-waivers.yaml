# Written by `parity accept`. A waiver covers only the difference that has its digest.
version: 2
waivers:
  - case: gate/freezes
    target: jsonfs:project/.parity/report.json
    path: $.definition_sha256
    legacy: '"b5f2d712bef740c4c1f66c65e6c7406b641a3a9b202e7609963300449bcbae8e"'
    candidate: '"c146392b2819a411e77625f7d68e2b1827e7d3fc732f2781f024af9c2283b0fd"'
    digest: 1849a14f932f82697173481f252bf2e1
    reason: Frozen results are of version 2
    class: intended
    owner: maintainers
  - case: gate/freezes
    target: fs:project/parity-frozen/greeting/by-default.yaml
    legacy: 'version: 1\n'
    candidate: 'version: 2\n'
    digest: 37314ab17098a75223e9e6e4c46002af
    reason: Frozen results are of version 2
    class: intended
    owner: maintainers
  - case: gate/freezes
    target: fs:project/parity-frozen/greeting/by-default.yaml
    legacy: 'seal: sha256-17cd65c3669884c51c7f328ace2a7bb53cd71fbde9fb943d2a50ddd37f029fa5\n'
    candidate: 'seal: sha256-723e98071b75b54a27a243619460f545c7045492d3f1edb9888dfc9be62202b3\n'
    digest: 10e80da5e1352d219545e5ec39bc602f
    reason: Frozen results are of version 2
    class: intended
    owner: maintainers
  - case: gate/freezes
    target: fs:project/parity-frozen/greeting/by-name.yaml
    legacy: 'version: 1\n'
    candidate: 'version: 2\n'
    digest: c26f345c50400e5f9564d23156285594
    reason: Frozen results are of version 2
    class: intended
    owner: maintainers
  - case: gate/freezes
    target: fs:project/parity-frozen/greeting/by-name.yaml
    legacy: 'seal: sha256-7ad606abb900c38f0505429042b616e78ef13fa466709a4d6497bbeddd627375\n'
    candidate: 'seal: sha256-3e96222fbc5c8fe6670262ad48dcf5e8360b27cee70becbd20c847bb9d8fb94c\n'
    digest: 253d901c4dd8ef10e48dfa8807efad88
    reason: Frozen results are of version 2
    class: intended
    owner: maintainers
  - title: the text differs at `$.cases[*].differences[*].group` in `.json` files
    cause: 2c1da248
    reason: Causes follow the sort of change, and have plain titles
    class: intended
    owner: maintainers
    examples:
      - in: gate/fails, jsonfs:project/.parity/report.json, $.cases[1].differences[0].group
        legacy: '"578dcee7"'
        candidate: '"837915ef"'
    differences:
      gate/fails: input=787c9883b3a13eab 2280f2e55f8e923ab546e3b792a46566
      gate/freezes: input=82fb4681cfc4f2e7 2280f2e55f8e923ab546e3b792a46566
      gate/merges: input=076c93d1d76d7e67 2280f2e55f8e923ab546e3b792a46566
  - title: the text differs at `$.groups[*].title` in `.json` files
    cause: 575213a2
    reason: Causes follow the sort of change, and have plain titles
    class: intended
    owner: maintainers
    examples:
      - in: gate/fails, jsonfs:project/.parity/report.json, $.groups[0].title
        legacy: '"`stdout`: `world` becomes `nobody`"'
        candidate: '"the text differs on stdout"'
    differences:
      gate/fails: input=787c9883b3a13eab 07283863aa2d075efb7d5887edb0a6a6
      gate/freezes: input=82fb4681cfc4f2e7 07283863aa2d075efb7d5887edb0a6a6
      gate/merges: input=076c93d1d76d7e67 07283863aa2d075efb7d5887edb0a6a6
  - title: the text differs at `$.groups[*].id` in `.json` files
    cause: 5878c093
    reason: Causes follow the sort of change, and have plain titles
    class: intended
    owner: maintainers
    examples:
      - in: gate/fails, jsonfs:project/.parity/report.json, $.groups[0].id
        legacy: '"578dcee7"'
        candidate: '"837915ef"'
    differences:
      gate/fails: input=787c9883b3a13eab 5c7cb30b9bd45b8d2c1f319b3920b583
      gate/freezes: input=82fb4681cfc4f2e7 5c7cb30b9bd45b8d2c1f319b3920b583
      gate/merges: input=076c93d1d76d7e67 5c7cb30b9bd45b8d2c1f319b3920b583
  - title: the text differs at `$.groups[*].example.difference.group` in `.json` files
    cause: c42f80e1
    reason: Causes follow the sort of change, and have plain titles
    class: intended
    owner: maintainers
    examples:
      - in: gate/fails, jsonfs:project/.parity/report.json, $.groups[0].example.difference.group
        legacy: '"578dcee7"'
        candidate: '"837915ef"'
    differences:
      gate/fails: input=787c9883b3a13eab 5f75432831d2660f1abe83d95b21343c
      gate/freezes: input=82fb4681cfc4f2e7 5f75432831d2660f1abe83d95b21343c
      gate/merges: input=076c93d1d76d7e67 5f75432831d2660f1abe83d95b21343c
  - title: the text differs in `.yaml` files
    cause: 6b6e2290
    reason: Waivers are of version 2
    class: intended
    owner: maintainers
    examples:
      - in: gate/accepts, fs:project/parity-waivers.yaml, line 1
        legacy: '…ver covers only the difference that has its digest.\nversion: 1\n'
        candidate: '…ver covers only the differences whose digests it lists.\nversion: 2\n'
      - in: gate/accepts, fs:project/parity-waivers.yaml, line 4
        legacy: '  - case: greeting/by-default\n    target: stdout\n    legacy: hello world\n\n    candidat…'
        candidate: '  - title: the text differs on stdout\n    cause: 837915ef\n'
    differences:
      gate/accepts: input=a7905f16bd6bfc72
        da971f321c57aa7fefc6457a441aef77 1a05d7f6b87d962d8bf3c3512800ae32
  - title: the candidate adds lines in `.yaml` files
    cause: 37000c7d
    reason: Waivers are of version 2
    class: intended
    owner: maintainers
    examples:
      - in: gate/accepts, fs:project/parity-waivers.yaml, line 11
        candidate: '    examples:\n      - in: greeting/by-default, stdout, line 1\n        legacy: hello worl…'
    differences:
      gate/accepts: input=a7905f16bd6bfc72 bc74b82c1c5459d83bdab7167d746345
  - title: the candidate drops text from a line or a string at `$.cases[*].waivers[*].target` in `.json` files
    cause: 879b5cfd
    reason: Waivers are of version 2
    class: intended
    owner: maintainers
    examples:
      - in: gate/accepts, jsonfs:project/.parity/report.json, $.cases[1].waivers[0].target
        legacy: '"stdout"'
        candidate: '""'
    differences:
      gate/accepts: input=a7905f16bd6bfc72 cb092f12e541cfe63de0aa0601b18c77
  - title: the text differs at `$.definition_sha256` in `.json` files
    cause: afed4217
    reason: Waivers are of version 2
    class: intended
    owner: maintainers
    examples:
      - in: gate/accepts, jsonfs:project/.parity/report.json, $.definition_sha256
        legacy: '"bd675a137e9fbaff2185d7e1fee6f437603410cc70c206090f4e93bc22132b5f"'
        candidate: '"ae70544653871d6377dc317a994ff81b77ce5406fc1636024d740cf2948c4ccc"'
    differences:
      gate/accepts: input=a7905f16bd6bfc72 b7538a77be27ae2dcf3a23647f86ac85
  - title: 'the candidate leaves out a record with `kind: changed` at `$.differences` on stdout'
    cause: 3e14fea1
    reason: Text that is compared as bytes is explained by lines
    class: intended
    owner: maintainers
    examples:
      - in: saved/formats[bytes], stdout, $.differences[0]
        legacy: '{"candidate":"end\", \"id\": \"x\", \"text\": \"all do","kind":"changed","legacy":"start\"…'
    differences:
      saved/formats[bytes]: input=3d849e37c337ef8b f29b4e974d558ad7c426164bdfadbe9e
  - title: messages are worded differently at `$.warnings` in `.json` files
    cause: f90e0b4b
    reason: Confinement covers processes and IPC too
    class: intended
    owner: maintainers
    examples:
      - in: gate/fails, jsonfs:project/.parity/report.json, $.warnings[0]
        legacy: …cannot confine file metadata, so such side effects really happen"
        candidate: …cannot confine file metadata, processes, IPC, so such side effects really happen"
    differences:
      gate/fails: input=787c9883b3a13eab 0f7d4431eb6f09bf9fdf8c51c8f7a716
      gate/passes: input=800fa1a92b2667ac 0f7d4431eb6f09bf9fdf8c51c8f7a716
      gate/accepts: input=a7905f16bd6bfc72 0f7d4431eb6f09bf9fdf8c51c8f7a716
      gate/freezes: input=82fb4681cfc4f2e7 7aa8a0fab7c70ab1a9044302859de274
      gate/merges: input=076c93d1d76d7e67 0f7d4431eb6f09bf9fdf8c51c8f7a716
  - title: the text differs at `$.trace.candidate.sha256` on stdout
    cause: 87ec61b0
    reason: Under `tolerance` and `fuzzy`, a table is now hashed as it is streamed
    class: intended
    owner: maintainers
    examples:
      - in: 'saved/rules[RULE={ tolerance: $..cost, abs: 0.01 }], stdout, $.trace.candidate.sha256'
        legacy: '"3c3c707dc031c7241f6445f3ca07806a7bb65559380733ae0e55d544ab95ab8e"'
        candidate: '"fc32c79486cc3a7448b6afb6a0a25afdca3138cde8e444484a6fa7c339604dd4"'
      - in: 'saved/rules[RULE={ fuzzy: $..text, min: 0.8 }], stdout, $.trace.candidate.sha256'
        legacy: '"3c3c707dc031c7241f6445f3ca07806a7bb65559380733ae0e55d544ab95ab8e"'
        candidate: '"0eec275d5cb544bd13f19513a808d5ff943d2d5a78fa0be95b4c3f1cb623cf3e"'
    differences:
      'saved/rules[RULE={ tolerance: $..cost, abs: 0.01 }]': input=656d5ae9f738c24a 9bab4b48d5ed25e791c5f33ead5ea5e9
      'saved/rules[RULE={ fuzzy: $..text, min: 0.8 }]': input=2ef283f2e3970f15 29afe4f0b89ad875dd55ba5e65c0ef4a
  - title: the text differs at `$.trace.legacy.sha256` on stdout
    cause: cece509e
    reason: Under `tolerance` and `fuzzy`, a table is now hashed as it is streamed
    class: intended
    owner: maintainers
    examples:
      - in: 'saved/rules[RULE={ tolerance: $..cost, abs: 0.01 }], stdout, $.trace.legacy.sha256'
        legacy: '"8e435f5c19260bf259daee46855e189679de5a3bb234418943b56eea83100fd1"'
        candidate: '"98d23da41593a0f1d7afff5b8f9d592d3576e7c57b276a60c5b0120843370622"'
      - in: 'saved/rules[RULE={ fuzzy: $..text, min: 0.8 }], stdout, $.trace.legacy.sha256'
        legacy: '"8e435f5c19260bf259daee46855e189679de5a3bb234418943b56eea83100fd1"'
        candidate: '"d22159c9b43f6aa9a77b41a000eae5e354fffd208a92d9f5808192b36deb858d"'
    differences:
      'saved/rules[RULE={ tolerance: $..cost, abs: 0.01 }]': input=656d5ae9f738c24a 012fac464ae4e8747063d2fcd31ef1d8
      'saved/rules[RULE={ fuzzy: $..text, min: 0.8 }]': input=2ef283f2e3970f15 ac8e6614c6578a90bcfacfe213689822
