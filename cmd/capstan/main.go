// Command capstan turns Kubernetes objects into cloud infrastructure.
package main

import (
	"os"

	"github.com/capstan-infra/capstan/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
