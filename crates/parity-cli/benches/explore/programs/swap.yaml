defaults:
  files:
    notes.txt: |
      The colour of the door is red.
      Colour charts are in the hall.
    list.txt: |
      brushes
      wall colour
cases:
  - { name: replaces, argv: [colour, color, notes.txt, list.txt] }
  - { name: keeps-a-backup, argv: [--backup, red, green, notes.txt] }
  - { name: counts, argv: [--dry-run, --ignore-case, colour, color, notes.txt] }
