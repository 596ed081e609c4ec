property: The POSIX idioms that replace the bash-only ones mean the same in both shells

cases:
  - name: parameter-expansion
    argv: [-c, 'f=/a/b.tar.gz; echo "${f##*/} ${f%%.*} ${#f} ${none:-default}"']
  - name: arithmetic
    argv: [-c, 'echo $((7 / 2)) $((-7 % 3)) $((1 << 40)) $((0x1F))']
  - name: field-splitting
    argv: [-c, 'IFS=:; line=a::b:; set -- $line; printf "[%s]" "$@"']
  - name: printf-formats
    argv: [-c, 'printf "%05d|%-4s|%x|%b\n" -42 ab 255 "a\tb"']
  - name: here-document
    argv: [-c, "name=x; cat <<END\n$name $((1 + 1)) \\$kept\nEND"]
  - name: exit-trap-sees-status
    argv: [-c, 'trap ''echo "leaving with $?"'' EXIT; exit 4']
  - name: errexit-stops-at-failure
    argv: [-ec, 'echo before; false; echo after']
  - name: redirection
    argv: [-c, 'exec 3>log; echo one >&3; { echo two >&2; } 2>>log']
  - name: unknown-command-is-127
    argv: [-c, no-such-program]
    expect: { exit_code: 127 }
    compare: [exit_code, stdout]
