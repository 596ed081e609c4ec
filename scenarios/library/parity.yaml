version: 1

legacy:
  command: ./.parity/legacy-venv/bin/python ./legacy/driver.py
  build: |
    test -x .parity/legacy-venv/bin/pip || python3 -m venv .parity/legacy-venv
    .parity/legacy-venv/bin/pip install --quiet --disable-pip-version-check -r legacy/requirements.txt

candidate:
  command: ./target/debug/driver
  build: cargo build --quiet --target-dir target

layers:
  - name: parity
    property: pep440_rs reads and compares versions as packaging does
    scenarios: scenarios/
