# Written by `parity accept`. A waiver covers only the difference that has its digest.
version: 1
waivers:
  - case: t/only
    target: stdout
    path: $.at
    legacy: '"/orders/order-0001"'
    candidate: '"/orders/order-7777"'
    digest: 507601d8e683b18de8329ac265f17991
    reason: The ids have another form
    class: to-do
  - case: t/only
    target: stdout
    path: $.parent.id
    legacy: '"order-0001"'
    candidate: '"order-8888"'
    digest: 5fc6647deccef541985339c47c63c0da
    reason: The ids have another form
    class: to-do
  - case: t/only
    target: stderr
    legacy: made order-0001\n
    candidate: made order-7777\n
    digest: f3c562f1ce073d2f3b34c8a47aa3701b
    reason: The ids have another form
    class: to-do
