"""A small bookshop in Flask."""

import hashlib
import hmac
import os
import secrets
import sqlite3
from datetime import UTC, datetime
from typing import Any

from flask import Flask, Response, abort, g, jsonify, request
from werkzeug.exceptions import HTTPException

DATABASE = os.environ["DATABASE"]
IS_POSTGRES = DATABASE.startswith("postgres")
ORDER = "id, owner, book, quantity, cents, note"

app = Flask(__name__)


def connect() -> Any:
    if IS_POSTGRES:
        import psycopg

        return psycopg.connect(DATABASE)
    return sqlite3.connect(DATABASE)


def query(sql: str, *values: object) -> list[dict[str, Any]]:
    if "db" not in g:
        g.db = connect()
    cursor = g.db.execute(sql.replace("?", "%s") if IS_POSTGRES else sql, values)
    names = [column[0] for column in cursor.description or []]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []


@app.teardown_appcontext
def close(_: BaseException | None) -> None:
    if "db" in g:
        g.db.close()


@app.errorhandler(HTTPException)
def refuse(error: HTTPException) -> tuple[Response, int]:
    return jsonify(error=error.name), error.code or 500


def body() -> dict[str, Any]:
    found = request.get_json(silent=True)
    return found if isinstance(found, dict) else abort(400)


def user() -> str:
    rows = query("SELECT owner FROM sessions WHERE token = ?", request.cookies.get("session", ""))
    return str(rows[0]["owner"]) if rows else abort(401)


def own_order(order_id: int) -> dict[str, Any]:
    owner = user()
    rows = query(f"SELECT {ORDER} FROM orders WHERE id = ? AND cancelled_at IS NULL", order_id)
    if not rows:
        abort(404)
    return rows[0] if rows[0]["owner"] == owner else abort(403)


def now() -> str:
    return datetime.now(UTC).isoformat()


def audit(action: str, order: dict[str, Any]) -> None:
    query("INSERT INTO audit VALUES (?, ?, ?, ?)", now(), order["owner"], action, order["id"])


@app.post("/login")
def log_in() -> Response:
    name, password = body().get("user"), body().get("password")
    if not isinstance(name, str) or not isinstance(password, str):
        abort(400)
    for row in query("SELECT salt, password_hash FROM users WHERE name = ?", name):
        given = hashlib.pbkdf2_hmac("sha256", password.encode(), row["salt"].encode(), 10_000).hex()
        if hmac.compare_digest(given, row["password_hash"]):
            token = secrets.token_hex(16)
            query("INSERT INTO sessions VALUES (?, ?)", token, name)
            g.db.commit()
            response = jsonify(user=name)
            response.set_cookie("session", token, max_age=3600, httponly=True, samesite="Lax")
            return response
    abort(401)


@app.get("/books")
def list_books() -> Response:
    return jsonify(query("SELECT id, title, cents, stock FROM books ORDER BY id"))


@app.post("/orders")
def place_order() -> tuple[Response, int, dict[str, str]]:
    owner = user()
    book, quantity, note = body().get("book"), body().get("quantity", 1), body().get("note", "")
    if type(book) is not int or type(quantity) is not int or quantity < 1 or not isinstance(note, str):
        abort(400)
    taken = query(
        "UPDATE books SET stock = stock - ? WHERE id = ? AND stock >= ? RETURNING cents",
        quantity,
        book,
        quantity,
    )
    if not taken:
        abort(409)
    [order] = query(
        f"INSERT INTO orders (owner, book, quantity, cents, note) VALUES (?, ?, ?, ?, ?) RETURNING {ORDER}",
        *(owner, book, quantity, quantity * taken[0]["cents"], note),
    )
    audit("placed", order)
    g.db.commit()
    return jsonify(id=order["id"], cents=order["cents"]), 201, {"Location": f"/orders/{order['id']}"}


@app.get("/orders/<int:order_id>")
def show_order(order_id: int) -> Response:
    return jsonify(own_order(order_id))


@app.patch("/orders/<int:order_id>")
def change_note(order_id: int) -> Response:
    order, note = own_order(order_id), body().get("note")
    if not isinstance(note, str):
        abort(400)
    query("UPDATE orders SET note = ? WHERE id = ?", note, order_id)
    g.db.commit()
    return jsonify(order | {"note": note})


@app.delete("/orders/<int:order_id>")
def cancel_order(order_id: int) -> Response:
    order = own_order(order_id)
    query("UPDATE orders SET cancelled_at = ? WHERE id = ?", now(), order_id)
    query("UPDATE books SET stock = stock + ? WHERE id = ?", order["quantity"], order["book"])
    audit("cancelled", order)
    g.db.commit()
    return jsonify(cancelled=order_id)


if __name__ == "__main__":
    app.run(port=int(os.environ["PORT"]))
