"""The bookshop, ported to FastAPI."""

import hashlib
import hmac
import os
import secrets
from http import HTTPStatus
from typing import Annotated, Any

import uvicorn
from fastapi import Cookie, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from store import Store, now, open_store

app = FastAPI(title="Bookshop", openapi_url=None, redirect_slashes=False)
Db = Annotated[Store, Depends(open_store, scope="function")]


class Login(BaseModel):
    user: str
    password: str


class NewOrder(BaseModel):
    book: int
    quantity: int = Field(default=1, ge=1)
    note: str = ""


class Note(BaseModel):
    note: str


@app.exception_handler(HTTPException)
@app.exception_handler(RequestValidationError)
def refuse(_: Request, error: Exception) -> JSONResponse:
    status = error.status_code if isinstance(error, HTTPException) else 400
    return JSONResponse({"error": HTTPStatus(status).phrase}, status)


def current_user(db: Db, session: Annotated[str, Cookie()] = "") -> str:
    if row := db.run("SELECT owner FROM sessions WHERE token = ?", session):
        return str(row["owner"])
    raise HTTPException(401)


User = Annotated[str, Depends(current_user)]


def own_order(db: Db, user: User, order_id: int) -> dict[str, Any]:
    columns = "id, owner, book, quantity, cents, note"
    order = db.run(f"SELECT {columns} FROM orders WHERE id = ? AND cancelled_at IS NULL", order_id)
    if not order:
        raise HTTPException(404)
    if order["owner"] != user:
        raise HTTPException(403)
    return order


Order = Annotated[dict[str, Any], Depends(own_order)]


@app.post("/login")
def log_in(db: Db, login: Login, response: Response) -> dict[str, str]:
    row = db.run("SELECT salt, password_hash FROM users WHERE name = ?", login.user)
    given = hashlib.pbkdf2_hmac("sha256", login.password.encode(), row.get("salt", "").encode(), 10_000)
    if not hmac.compare_digest(given.hex(), row.get("password_hash", "")):
        raise HTTPException(401)
    token = secrets.token_hex(16)
    db.run("INSERT INTO sessions VALUES (?, ?)", token, login.user)
    db.commit()
    response.set_cookie("session", token, max_age=3600, httponly=True)
    return {"user": login.user}


@app.get("/books")
def list_books(db: Db) -> list[dict[str, Any]]:
    return db.all("SELECT id, title, cents, stock FROM books ORDER BY id")


@app.post("/orders", status_code=201)
def place_order(db: Db, user: User, new: NewOrder, response: Response) -> dict[str, Any]:
    book = db.run(
        "UPDATE books SET stock = stock - ? WHERE id = ? AND stock >= ? RETURNING cents",
        *(new.quantity, new.book, new.quantity),
    )
    if not book:
        raise HTTPException(409)
    order = db.run(
        "INSERT INTO orders (owner, book, quantity, cents, note) VALUES (?, ?, ?, ?, ?) RETURNING id, cents",
        *(user, new.book, new.quantity, new.quantity * book["cents"], new.note),
    )
    db.audit(user, "placed", order["id"])
    db.commit()
    response.headers["Location"] = f"/orders/{order['id']}"
    return order


@app.get("/orders/{order_id:int}")
def show_order(order: Order) -> dict[str, Any]:
    return order


@app.patch("/orders/{order_id:int}")
def change_note(db: Db, order: Order, change: Note) -> dict[str, Any]:
    db.run("UPDATE orders SET note = ? WHERE id = ?", change.note, order["id"])
    db.commit()
    return order | {"note": change.note}


@app.delete("/orders/{order_id:int}")
def cancel_order(db: Db, order: Order) -> dict[str, int]:
    db.run("UPDATE orders SET cancelled_at = ? WHERE id = ?", now(), order["id"])
    db.run("UPDATE books SET stock = stock + ? WHERE id = ?", order["quantity"], order["book"])
    db.audit(order["owner"], "cancelled", order["id"])
    db.commit()
    return {"cancelled": order["id"]}


if __name__ == "__main__":
    uvicorn.run(app, port=int(os.environ["PORT"]))
