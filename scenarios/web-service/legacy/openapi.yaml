openapi: 3.0.3
info: { title: Bookshop, version: "1" }
paths:
  /login:
    post:
      summary: Log in, and get a session cookie
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [user, password]
              properties:
                user: { type: string, example: ann }
                password: { type: string, example: ann-pw }
      responses:
        "200": { description: The user }
        "401": { description: The name or the password is wrong }
  /books:
    get:
      summary: List the books
      responses:
        "200": { description: Each book with its price and its stock }
  /orders:
    post:
      summary: Place an order
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [book]
              properties:
                book: { type: integer, example: 7 }
                quantity: { type: integer, minimum: 1, default: 1 }
                note: { type: string, default: "" }
      responses:
        "201": { description: The order's id and its price }
        "400": { description: The order is not valid }
        "409": { description: The book is not in stock }
  /orders/{order_id}:
    parameters:
      - { name: order_id, in: path, required: true, schema: { type: integer, example: 1 } }
    get:
      summary: Show one of your orders
      responses:
        "200": { description: The order }
        "403": { description: It is another user's }
        "404": { description: There is no such order }
    patch:
      summary: Change an order's note
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [note]
              properties:
                note: { type: string }
      responses:
        "200": { description: The order }
    delete:
      summary: Cancel an order
      responses:
        "200": { description: The id of the order }
