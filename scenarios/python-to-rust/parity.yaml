version: 1

legacy:
  command: ./.parity/legacy-venv/bin/python ./legacy/spend.py
  artifact: legacy
  env:
    PYTHONDONTWRITEBYTECODE: '1'
  build:
    cwd: legacy
    run: |
      test -x ../.parity/legacy-venv/bin/pip || python3 -m venv ../.parity/legacy-venv
      ../.parity/legacy-venv/bin/pip install --quiet --disable-pip-version-check -r requirements.txt

candidate:
  command: ./target/release/spend
  artifact: target/release/spend
  build: cargo build --release --bin spend --target-dir target

# They run in this order, and one that does not pass stops the rest.
layers:
  - name: static
    property: The candidate is well-formed
    steps:
      - name: rustfmt
        run: cargo fmt --all --check
      - name: clippy
        run: cargo clippy --all-targets -- -D warnings

  - name: unit
    property: The candidate passes its own tests
    steps:
      - name: cargo test
        run: |
          mkdir -p .parity
          cargo test --no-fail-fast 2>&1 | tee .parity/unit.txt
        reports: .parity/unit.txt

  - name: parity
    property: The candidate behaves like legacy
    scenarios: scenarios/

  - name: explore
    property: No variation of the cases tells the two apart
    explore: { for: 10m }
    skip: { unless_event: nightly }

inventory: features.csv
