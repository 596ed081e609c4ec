#!/bin/sh
# Adds one day's payments to the ledger, and writes the balances for the analysts and for the bank.
set -eu

sqlite3 -bail ledger.db <<SQL
CREATE TABLE IF NOT EXISTS balances (account INTEGER PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL);
.import --csv --schema temp '$1' payments
INSERT INTO balances SELECT account, name, sum(cents) FROM payments GROUP BY account
    ON CONFLICT (account) DO UPDATE SET cents = cents + excluded.cents;
SQL

sqlite3 -csv -header ledger.db 'SELECT account, name, cents FROM balances ORDER BY name' >balances.csv
gzip -f balances.csv
sqlite3 ledger.db "SELECT printf('%06d%-20s%+010d', account, name, cents) FROM balances ORDER BY account" >bank.dat
