version: 1

layers:
  - name: static
    property: The code is formatted and lint-free
    steps:
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --all-targets -- -D warnings

  - name: tests
    property: The binary does what the manual says
    steps:
      - run: cargo test --locked

  - name: example
    property: This build passes the bash-to-dash example
    steps:
      - run: cargo run --locked -- run --config scenarios/shell-migration/parity.yaml
        reports: scenarios/shell-migration/.parity/junit.xml
