cases:
  - { name: integer-as-double, argv: [id], stdin: '{"id": 1234567890123456789}' }
  - { name: html-escapes, argv: [team], stdin: '{"team": "R&D"}' }
  - { name: falsy-default, argv: [--default, "5", retries], stdin: '{"retries": 0}' }
