cases:
  - name: logs-in
    http:
      - post: /login
        json: { user: ann, password: wrong }
        expect: { status: 401 }
      - get: /orders/1
        expect: { status: 401 }
      - &ann-logs-in
        post: /login
        json: { user: ann, password: ann-pw }
        expect: { status: 200 }
      - get: /orders/1

  - name: orders-a-book
    http:
      - *ann-logs-in
      - post: /orders
        json: { book: 7, quantity: 2, note: For the train }
        save: { id: $.body.id }
        expect: { status: 201 }
      - get: /orders/${id}
      - get: /books

  - name: orders-without-a-note
    http:
      - *ann-logs-in
      - post: /orders
        json: { book: 8 }

  - name: refuses-bad-orders
    http:
      - *ann-logs-in
      - post: /orders
        json: { book: 7, quantity: 0 }
      - post: /orders
        json: { book: 8, quantity: 2 }

  - name: changes-a-note
    http:
      - *ann-logs-in
      - patch: /orders/1
        json: { note: Wrap it }

  - name: cancels-an-order
    http:
      - *ann-logs-in
      - delete: /orders/1
      - get: /orders/1

  - name: keeps-orders-private
    http:
      - *ann-logs-in
      - post: /login
        json: { user: bob, password: bob-pw }
        client: bob
      - get: /orders/1
        client: bob
      - get: /orders/1
