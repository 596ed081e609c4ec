# Written by `parity record`.
version: 1
case: waived/requests
exchanges:
- number: 1
  service: api
  request:
    method: POST
    path: /v1/note
    json: |
      {
        "n": 1
      }
  response:
    status: 200
    body: hi
- number: 2
  service: api
  request:
    method: GET
    path: /v1/skipped
  response:
    status: 200
    body: hi
- number: 3
  service: api
  request:
    method: POST
    path: /v1/sum
    json: |
      {
        "n": 1
      }
  response:
    status: 200
    body: hi
end: true
