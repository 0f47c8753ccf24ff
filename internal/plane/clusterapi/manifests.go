// Package clusterapi runs Cluster API's core controllers and webhooks inside this process, and holds the
// manifests that they need.
package clusterapi

import (
	"bytes"
	"embed"
	"io/fs"
)

//go:generate go tool -modfile=../../../tools/go.mod controller-gen crd:maxDescLen=0 paths=sigs.k8s.io/cluster-api/api/core/... output:crd:dir=crds
//go:generate go tool -modfile=../../../tools/go.mod controller-gen webhook paths=sigs.k8s.io/cluster-api/core/webhooks/admission output:webhook:dir=webhooks

//go:embed crds/*.yaml
var crds embed.FS

//go:embed webhooks/manifests.yaml
var webhooks []byte

// CRDs returns the CRDs of the group cluster.x-k8s.io as a YAML stream. They name no conversion webhook.
func CRDs() ([]byte, error) {
	names, err := fs.Glob(crds, "crds/*.yaml")
	if err != nil {
		return nil, err
	}
	documents := make([][]byte, len(names))
	for i, name := range names {
		if documents[i], err = crds.ReadFile(name); err != nil {
			return nil, err
		}
	}
	return bytes.Join(documents, []byte("\n")), nil // Each file opens with "---".
}

// Webhooks returns Cluster API's admission webhook configurations as a YAML stream.
func Webhooks() []byte { return webhooks }
