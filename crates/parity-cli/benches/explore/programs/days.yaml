cases:
  - { name: adds-days, argv: [add, 2024-03-15, "30", --weekday] }
  - { name: adds-months, argv: [add, 2023-11-20, "3", --unit, months] }
  - { name: counts-days, argv: [between, 2024-01-01, 2024-12-25] }
