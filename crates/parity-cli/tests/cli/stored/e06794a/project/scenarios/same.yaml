cases:
  - name: inputs
    argv: [inputs]
    env: { A: b }
    stdin: { hex: ff }
    files: { old: x }
    fixtures: fixture
    setup: "true"
    cwd: sub
  - { name: tree, argv: [tree] }
  - { name: replay, argv: [replay] }
