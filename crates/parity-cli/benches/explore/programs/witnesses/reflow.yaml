cases:
  - { name: width-in-bytes, argv: [--width, "13"], stdin: "crème brûlée\n" }
  - { name: exact-fit, argv: [--width, "7"], stdin: "one two\n" }
  - { name: unterminated-line, stdin: "one\ntwo" }
