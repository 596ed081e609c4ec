cases:
  - { name: negative-as-option, argv: [add, 2024-03-15, "-7"] }
  - { name: leading-zero-is-octal, argv: [add, 2024-03-15, "010"] }
  - { name: month-overflow, argv: [add, 2024-01-31, "1", --unit, months] }
