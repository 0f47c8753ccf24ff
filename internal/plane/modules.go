//go:build modules

package plane

// k8s.io/kubernetes requires these modules at v0.0.0, which does not exist. No build uses this file, but
// "go mod tidy" reads it and so keeps the real versions in go.mod, without which "go list -m all" fails.
import (
	_ "k8s.io/cri-streaming/pkg/streaming"
	_ "k8s.io/sample-apiserver/pkg/apis/wardle"
)
