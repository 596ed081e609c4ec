package main

import (
	"fmt"

	"github.com/spf13/pflag"
)

const word = "usage"

func main() {
	help := pflag.Bool("help", false, "")
	pflag.Parse()
	fmt.Println(word, *help)
}
