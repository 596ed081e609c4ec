property: Each bash habit that breaks under dash is written down, with what to use instead

cases:
  - name: echo-with-backslashes
    argv: [-c, 'echo "C:\temp"']
    known_gap: dash's `echo` expands backslashes. Use `printf '%s\n'`.
  - name: echo-dash-e
    argv: [-c, 'echo -e "one\ntwo"']
    known_gap: dash's `echo` prints `-e` as a word. Use `printf`.
  - name: brace-expansion
    argv: [-c, 'mkdir build-{debug,release}']
    known_gap: dash makes one folder with braces in its name. List the names.
  - name: double-brackets
    argv: [-c, 'if [[ abc == a* ]]; then echo yes; else echo no; fi']
    known_gap: dash has no `[[`, and takes the `else` branch. Use `case`.
  - name: redirect-both-streams
    argv: [-c, 'echo saved &>log; wait']
    known_gap: dash reads `&>` as a background job and an empty file. Use `>log 2>&1`.
  - name: substring
    argv: [-c, 'commit=0123456789; echo "${commit:0:7}"']
    known_gap: dash has no substrings. Use `printf '%.7s'`.
