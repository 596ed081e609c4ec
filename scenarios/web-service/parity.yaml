version: 1

legacy:
  serve: ./.parity/legacy-venv/bin/python -B ./legacy/shop.py
  openapi: legacy/openapi.yaml
  reuse: true
  build: |
    test -x .parity/legacy-venv/bin/pip || python3 -m venv .parity/legacy-venv
    .parity/legacy-venv/bin/pip install --quiet --disable-pip-version-check -r legacy/requirements.txt

candidate:
  serve: ./.parity/candidate-venv/bin/python -B ./candidate/main.py
  openapi: candidate/openapi.json
  reuse: true
  build: |
    test -x .parity/candidate-venv/bin/pip || python3 -m venv .parity/candidate-venv
    .parity/candidate-venv/bin/pip install --quiet --disable-pip-version-check -r candidate/requirements.txt

databases:
  shop: { sqlite: shop.db, env: DATABASE, seed: [db/sqlite.sql, db/rows.sql] }

defaults:
  rules:
    - mask: ["$.audit[*].at", "$.orders[*].cancelled_at"]
      like: timestamp
      reason: Each side writes the time at which it ran

layers:
  - name: parity
    property: The FastAPI port answers as the Flask shop does, and leaves the same rows
    scenarios: scenarios/
