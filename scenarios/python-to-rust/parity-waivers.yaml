# Written by `parity accept`. A waiver covers only the differences whose digests it lists.
version: 2
waivers:
  - title: fractions differ in their last digits at `$.stamps` on stdout
    cause: 017bed2e
    reason: Legacy sums binary fractions, and the port whole cents
    class: legacy-bug
    examples:
      - in: tier2-ledger/sums-tenths, stdout, $.stamps
        legacy: '0.30000000000000004'
        candidate: '0.30'
    differences:
      tier2-ledger/sums-tenths: input=659cf40dfbf42914 e96d4c1527f449206cb474be1d8c6647
  - title: both fail, and word the error differently
    cause: 7ffb1863
    reason: The port answers any wrong use with its whole help
    class: intended
    examples:
      - in: tier3-errors/refuses-a-command, stderr, line 2
        legacy: Try 'spend --help' for help.\n
      - in: tier3-errors/refuses-a-command, stderr, line 4
        legacy: 'Error: No such command ''report''.\n'
        candidate: '  Keeps a ledger of expenses in ledger.csv.\n\nOptions:\n  --help  Show this message and e…'
    differences:
      tier3-errors/refuses-a-command: input=d9ebdc09a33e69af
        1d8b99275dfd17323d6b4ae5e4dea626 43735ca31e5ec6130031cb473c7dfe31
