cases:
  - { name: absent-file, argv: [add, Buy milk] }
  - { name: ids-sorted-as-text, argv: [list], files: { todo.txt: "9 [ ] Buy milk\n10 [ ] Call the bank\n" } }
  - { name: no-truncation, argv: [remove, "1"], files: { todo.txt: "1 [ ] Buy milk\n2 [ ] Call the bank\n" } }
