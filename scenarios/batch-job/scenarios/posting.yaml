defaults:
  files:
    monday.csv: { file: payments/monday.csv }
    tuesday.csv: { file: payments/tuesday.csv }
  compare:
    - exit_code
    - stdout
    - stderr
    - files
    - { target: "fs:ledger.db", as: sqlite }
    - target: fs:balances.csv.gz
      as: csv
      rules: [{ unordered: $, key: account, reason: The analysts load the export into a table }]
    - target: fs:bank.dat
      as:
        fixed:
          - { name: account, width: 6, type: zoned }
          - { name: name, width: 20 }
          - { name: balance, width: 10, type: zoned, scale: 2 }

cases:
  - name: posts-one-day
    argv: [monday.csv]

  - name: carries-the-balances-over
    cross: true
    runs:
      - argv: [monday.csv]
      - argv: [tuesday.csv]
