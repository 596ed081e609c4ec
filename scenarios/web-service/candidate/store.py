"""The shop's database, which is a file of SQLite's or a URL of PostgreSQL's."""

import os
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

DATABASE = os.environ["DATABASE"]


class Store:
    def __init__(self) -> None:
        self.connection: Any
        if DATABASE.startswith("postgres"):
            import psycopg.rows

            self.connection = psycopg.connect(DATABASE, row_factory=psycopg.rows.dict_row)
            self.marker = "%s"
        else:
            # FastAPI may run a request's dependencies and its handler in different threads.
            self.connection = sqlite3.connect(DATABASE, check_same_thread=False)
            self.connection.row_factory = sqlite3.Row
            self.marker = "?"

    def all(self, sql: str, *values: object) -> list[dict[str, Any]]:
        cursor = self.connection.execute(sql.replace("?", self.marker), values)
        return [dict(row) for row in cursor] if cursor.description else []

    def run(self, sql: str, *values: object) -> dict[str, Any]:
        """Gives the first row, which is empty if there is none."""
        return next(iter(self.all(sql, *values)), {})

    def audit(self, actor: str, action: str, order_id: int) -> None:
        self.run("INSERT INTO audit VALUES (?, ?, ?, ?)", now(), actor, action, order_id)

    def commit(self) -> None:
        self.connection.commit()


def now() -> str:
    return datetime.now(UTC).isoformat()


def open_store() -> Iterator[Store]:
    store = Store()
    try:
        yield store
    finally:
        store.connection.close()
