cases:
  - name: fills-its-input
    argv: [--width, "40"]
    stdin: |
      The meeting has moved to Thursday afternoon because the room is taken.
      Please bring your notes.

      Lunch is provided.

  - name: quotes-a-file
    argv: [--prefix, "> ", reply.txt]
    files:
      reply.txt: |
        Thanks for the report.
        We could reproduce the problem, and the next release will have a fix for it.
