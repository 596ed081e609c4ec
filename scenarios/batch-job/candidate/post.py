"""Adds one day's payments to the ledger, and writes the balances for the analysts and for the bank."""

import csv
import gzip
import sqlite3
import sys

SCHEMA = (
    "CREATE TABLE IF NOT EXISTS balances "
    "(account INTEGER PRIMARY KEY, name TEXT NOT NULL, cents INTEGER NOT NULL)"
)
POST = """INSERT INTO balances VALUES (:account, :name, :cents)
    ON CONFLICT (account) DO UPDATE SET cents = cents + excluded.cents"""


def main(day: str) -> None:
    ledger = sqlite3.connect("ledger.db")
    with ledger, open(day, newline="", encoding="utf-8") as payments:
        ledger.execute(SCHEMA)
        ledger.executemany(POST, csv.DictReader(payments))
    balances = ledger.execute("SELECT account, name, cents FROM balances ORDER BY account").fetchall()
    ledger.close()

    with gzip.open("balances.csv.gz", "wt", newline="", encoding="utf-8") as export:
        csv.writer(export).writerows([("account", "name", "cents"), *balances])
    with open("bank.dat", "w", encoding="ascii") as bank:
        bank.writelines(f"{account:06}{name:<20}{cents:+010}\n" for account, name, cents in balances)


if __name__ == "__main__":
    main(sys.argv[1])
