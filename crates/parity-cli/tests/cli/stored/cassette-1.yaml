# Written by `parity record`.
version: 1
case: t/only
note: From a mock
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
        "mode": "old",
        "to": "scrubbed-987988c6a9e4@example.invalid"
      }
  response:
    status: 200
    headers:
      content-type: text/plain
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
    body: <SANDBOX_ROOT>/out
alternatives:
- service: api
  instead_of: 1
  reason: The mode has a new name
  request:
    method: POST
    path: /v1/chat
    query:
      v: '2'
    json: |
      {
        "mode": "new",
        "to": "scrubbed-987988c6a9e4@example.invalid"
      }
end: true
