property: install.sh leaves the same files, links and manifest

defaults:
  argv: ["${PROJECT_ROOT}/scripts/install.sh", app]
  setup: |
    mkdir -p app/bin
    echo 1.10.0 > app/VERSION
    echo 'echo hello' > app/bin/greet
    echo 'echo quoted' > 'app/bin/say "hi"'
  stdout_normalize_patterns:
    - { match: 'process \d+', replace: process N }

cases:
  - name: installs-under-home
    compare: [exit_code, stdout, stderr, "fs:home/.releases"]
  - name: writes-the-manifest
    compare: [exit_code, "jsonfs:home/.releases/manifest.json"]
  - name: obeys-prefix
    env: { PREFIX: "${SANDBOX_ROOT}/opt/my tools" }
  - name: upgrades
    setup: |
      mkdir -p app/bin home/.releases/1.9.0
      echo 1.10.0 > app/VERSION
      ln -s 1.9.0 home/.releases/current
  - name: refuses-a-downgrade
    setup: |
      mkdir -p app home/.releases/2.0.0
      echo 1.10.0 > app/VERSION
      ln -s 2.0.0 home/.releases/current
  - name: refuses-a-folder-without-version
    setup: mkdir app
