// Package config holds the manifests that install Capstan in a cluster, under CAPA's names.
package config

import (
	"bytes"
	"embed"
	"io/fs"
)

//go:generate go tool -modfile=../tools/go.mod controller-gen crd paths=../api/... output:dir=crd
//go:generate go tool -modfile=../tools/go.mod controller-gen rbac:roleName=capa-manager-role webhook paths=../internal/... output:rbac:dir=rbac output:webhook:dir=webhook

//go:embed crd rbac webhook install
var files embed.FS

// The generator cannot put metadata on the ClusterRole and the webhook configurations, so Manifests adds it.
const (
	providerLabel = "  labels:\n    cluster.x-k8s.io/provider: infrastructure-aws\n"
	injectCA      = "  annotations:\n    cert-manager.io/inject-ca-from: capa-system/capa-serving-cert\n"
)

// Manifests returns a stream of YAML documents in the order in which to apply them, CRDs first.
func Manifests() []byte {
	return bytes.Join([][]byte{
		read("crd"),
		read("install"),
		addMetadata(read("rbac"), providerLabel),
		addMetadata(read("webhook"), injectCA+providerLabel),
	}, nil)
}

// read joins a folder's files by name. Each starts with a document separator.
func read(folder string) []byte {
	var stream []byte
	for _, name := range must(fs.Glob(files, folder+"/*.yaml")) {
		stream = append(stream, must(files.ReadFile(name))...)
	}
	return stream
}

func addMetadata(stream []byte, lines string) []byte {
	const key = "\nmetadata:\n"
	return bytes.ReplaceAll(stream, []byte(key), []byte(key+lines))
}

// must is for reading embedded files, which cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
