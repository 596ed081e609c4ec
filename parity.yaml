version: 1

# The last release. book/src/releasing.md says when it moves on.
legacy:
  ref: e06794a259f2966ba7ec7db6791d98191eceae9b
  command: ./target/debug/parity
  build: &build cargo build --locked --bin parity --target-dir target
candidate:
  command: ./target/debug/parity
  build: *build

layers:
  - name: static
    property: The code is formatted and lint-free
    steps:
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --all-targets -- -D warnings

  - name: tests
    property: The binary does what the manual says
    steps:
      - name: cargo test
        run: mkdir -p .parity && cargo test --locked --no-fail-fast 2>&1 | tee .parity/tests.txt
        reports: .parity/tests.txt

  - name: example
    property: This build passes the bash-to-dash example
    steps:
      - run: cargo run --locked -- run --config scenarios/shell-migration/parity.yaml
        reports: scenarios/shell-migration/.parity/junit.xml

  - name: release
    property: What the last release did, this build still does
    scenarios: scenarios/parity-itself/scenarios/

inventory: scenarios/parity-itself/features.csv
defaults:
  cwd: project
  fixtures: { project: scenarios/parity-itself/project }
  # On a runner, parity would fence its output with a random word, and look for a pull request's base.
  pipeline: env -u GITHUB_ACTIONS -u GITHUB_EVENT_NAME -u GITHUB_REPOSITORY "$PROGRAM"
