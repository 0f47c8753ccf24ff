// Package api is the root of the Kubernetes types that Capstan serves. Each group and version has a package below it.
package api

//go:generate go tool -modfile=../tools/go.mod controller-gen object paths=./...
