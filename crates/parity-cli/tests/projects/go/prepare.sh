# shellcheck shell=bash
mkdir -p vendor/github.com/spf13
cp -RL /usr/share/gocode/src/github.com/spf13/pflag vendor/github.com/spf13/
rm vendor/github.com/spf13/pflag/{go.mod,*_test.go}
printf '%s\n' '# github.com/spf13/pflag v1.0.5' '## explicit; go 1.20' github.com/spf13/pflag >vendor/modules.txt
