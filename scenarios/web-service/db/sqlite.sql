CREATE TABLE users (name text PRIMARY KEY, salt text NOT NULL, password_hash text NOT NULL);
CREATE TABLE sessions (token text PRIMARY KEY, owner text NOT NULL REFERENCES users);
CREATE TABLE books (id integer PRIMARY KEY, title text NOT NULL, cents integer NOT NULL, stock integer NOT NULL);
CREATE TABLE orders (
    id integer PRIMARY KEY AUTOINCREMENT,
    owner text NOT NULL REFERENCES users,
    book integer NOT NULL REFERENCES books,
    quantity integer NOT NULL,
    cents integer NOT NULL,
    note text,
    cancelled_at text
);
CREATE TABLE audit (at text NOT NULL, actor text NOT NULL, action text NOT NULL, order_id integer NOT NULL);
