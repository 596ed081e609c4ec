defaults:
  files:
    todo.txt: |
      1 [x] Buy milk
      2 [ ] Call the bank
      3 [ ] Water the plants
cases:
  - { name: lists, argv: [list] }
  - { name: adds, argv: [add, Book the train] }
  - { name: finishes, argv: [done, "2"] }
