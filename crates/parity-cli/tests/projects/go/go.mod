module example.com/app

go 1.20

require github.com/spf13/pflag v1.0.5
