property: bump.sh prints and writes the same, and refuses the same input

x-bump: &bump "${PROJECT_ROOT}/scripts/bump.sh"

defaults:
  setup: echo 1.9.3 > VERSION

cases:
  - name: bumps-patch
    argv: [*bump, patch]
  - name: bumps-minor-past-nine
    argv: [*bump, minor]
  - name: bumps-major
    argv: [*bump, major]
  - name: dry-run-writes-nothing
    argv: [*bump, -n, major]
    compare: [exit_code, stdout, "fs:VERSION"]
  - name: reads-another-file
    setup:
      - mkdir -p "my app"
      - printf '  2.0.0 \n\n' > "my app/version.txt"
    cwd: my app
    argv: [*bump, -f, version.txt, patch]
  - name: refuses-unknown-option
    argv: [*bump, -x, patch]
  - name: refuses-option-without-value
    argv: [*bump, -f]
  - name: refuses-unknown-part
    argv: [*bump, epoch]
  - name: refuses-leading-zero
    setup: echo 1.08.0 > VERSION
    argv: [*bump, minor]
