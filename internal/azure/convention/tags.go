// Package convention holds the names and tags that CAPZ gives things. Other programs and running clusters rely on them.
package convention

import (
	"encoding/json"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/resource"
)

const (
	tagPrefix = "sigs.k8s.io_cluster-api-provider-azure_"
	// RoleTag says what a resource is for.
	RoleTag = tagPrefix + "role"
)

// Cluster is the name of a Cluster API Cluster.
type Cluster string

// OwnerKey is the tag that marks what was made for the cluster.
func (c Cluster) OwnerKey() string { return tagPrefix + "cluster_" + string(c) }

// Provided returns the tag that hands a resource to the cluster's cloud provider.
func (c Cluster) Provided() client.Tags {
	return client.Tags{"kubernetes.io_cluster_" + string(c): resource.Owned}
}

// Tags returns a resource's tags. An empty role or name is left out, and the user's tags replace none of the others.
func (c Cluster) Tags(role, name string, users client.Tags, fixed ...client.Tags) resource.Tags {
	builtIn := client.Tags{c.OwnerKey(): resource.Owned}
	if role != "" {
		builtIn[RoleTag] = role
	}
	if name != "" {
		builtIn["Name"] = name
	}
	return resource.Tags{All: users.With(fixed...).With(builtIn), Removable: users.Keys(), OwnedKey: c.OwnerKey()}
}

// AppliedTags returns the keys in one of CAPZ's annotations of the tags that it last applied.
func AppliedTags(annotation string) []string {
	var applied client.Tags
	_ = json.Unmarshal([]byte(annotation), &applied) // A missing or damaged one names no tag.
	return applied.Keys()
}
