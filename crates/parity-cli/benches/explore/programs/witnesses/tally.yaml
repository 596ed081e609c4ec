cases:
  - { name: carriage-return, argv: [--by, city], stdin: "name,city\r\nAda,London\r\n" }
  - { name: doubled-quote, argv: [--by, item], stdin: "item\n\"12\"\" ruler\"\n" }
  - { name: negative-remainder, argv: [--by, item, --sum, amount], stdin: "item,amount\nrefund,-12.50\n" }
  - { name: short-row, argv: [--by, city], stdin: "name,city\nAda\n" }
