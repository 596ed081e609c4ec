# Written by `parity accept`. A waiver covers only the difference that has its digest.
version: 1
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
