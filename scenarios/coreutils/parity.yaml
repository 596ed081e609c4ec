version: 1

# Each case's argv begins with the tool's name. `env` finds GNU's on the PATH, and `busybox` runs its own applet.
legacy:
  command: env
  probe: $PROGRAM sort --version | grep -q 'GNU coreutils'
  version: { run: $PROGRAM sort --version, is: 9.1 }
candidate:
  command: busybox
  probe: $PROGRAM true
  version: { run: $PROGRAM --help, is: 1.35 }

layers:
  - name: parity
    property: The commands that our scripts use act under BusyBox as they do under GNU coreutils
    scenarios: scenarios/

defaults:
  timeout: 20
  env: { LC_ALL: C, TZ: UTC }

rule_sets:
  usage-text:
    - match: "^Try '\\w+ --help' for more information\\.\\n"
      replace: ""
      reason: GNU follows a usage error with a pointer to --help. The error itself is still compared
    - match: '^BusyBox v[^\n]* multi-call binary\.\n\nUsage: [\s\S]*'
      replace: ""
      reason: BusyBox follows a usage error with its build's name and the applet's whole help
