defaults:
  files: { notes.txt: "version 1.5 has 125 fixes\n" }
cases:
  - { name: unescaped-pattern, argv: ["1.5", "1.6", notes.txt] }
  - { name: first-match-only, argv: [" ", _, notes.txt] }
  - { name: status-of-last-file, argv: [fixes, changes, absent.txt, notes.txt] }
  - { name: backup-in-dry-run, argv: [--dry-run, --backup, fixes, changes, notes.txt] }
