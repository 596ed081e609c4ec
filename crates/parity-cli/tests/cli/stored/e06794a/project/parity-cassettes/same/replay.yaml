# Written by `parity record`.
version: 1
case: same/replay
exchanges:
- number: 1
  service: api
  request:
    method: POST
    path: /v1/chat
    query:
      v: '2'
    json: |
      {
        "mode": "old"
      }
  response:
    status: 200
    body: hi
- number: 2
  service: api
  request:
    method: PUT
    path: /v1/blob
    body:
      base64: AP8=
  response:
    status: 201
    body: stored
alternatives:
- service: api
  instead_of: 1
  reason: The mode is spelt anew
  request:
    method: POST
    path: /v1/chat
    query:
      v: '2'
    json: |
      {
        "mode": "new"
      }
  response:
    status: 200
    body: hi
end: true
