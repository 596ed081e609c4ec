cases:
  - name: prints-an-object
    argv: [users.0]
    stdin: |
      {"users": [{"id": 1042, "name": "Ada", "admin": true, "tags": ["ops", "dev"]}, {"id": 1043, "name": "Alan"}]}

  - name: prints-a-string
    argv: [--raw, server.host, config.json]
    files: &config
      config.json: |
        {
          "server": { "host": "example.org", "port": 8080 },
          "retries": 3
        }

  - name: has-a-default
    argv: [--default, "5", retries, config.json]
    files: *config
