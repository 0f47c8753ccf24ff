// Package convention holds the names and tags that CAPA gives things. Other programs and running clusters rely on them.
package convention

import (
	"encoding/json"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
)

// Tags that CAPA and the cloud provider read, and their values.
const (
	RoleTag        = infrav1.NameAWSClusterAPIRole
	AssociationTag = infrav1.NameAWSProviderPrefix + "association"
	MachineTag     = "MachineName"
	PublicLBTag    = "kubernetes.io/role/elb"
	InternalLBTag  = "kubernetes.io/role/internal-elb"

	Owned = "owned"
)

// LastAppliedTags is the annotation in which CAPA keeps the additional tags that it last wrote.
const LastAppliedTags = "sigs.k8s.io/cluster-api-provider-aws-last-applied-tags"

// Cluster is the name of a Cluster API Cluster.
type Cluster string

// OwnerKey is the tag that marks what was made for the cluster.
func (c Cluster) OwnerKey() string { return infrav1.NameAWSProviderOwned + string(c) }

// ProviderKey is the tag by which the cluster's cloud provider finds things.
func (c Cluster) ProviderKey() string {
	return infrav1.NameKubernetesAWSCloudProviderPrefix + string(c)
}

// Owns reports whether tags say that a resource was made for a cluster of this name.
func (c Cluster) Owns(tags client.Tags) bool { return tags[c.OwnerKey()] == Owned }

// Provided returns the tag that hands a resource to the cluster's cloud provider.
func (c Cluster) Provided() client.Tags { return client.Tags{c.ProviderKey(): Owned} }

// Tags returns a resource's tags. The user's may replace the name, but not the owner, the role or the fixed ones.
func (c Cluster) Tags(role, name string, users client.Tags, fixed ...client.Tags) resource.Tags {
	all := client.Tags{}
	if name != "" {
		all["Name"] = name
	}
	all = all.With(users).With(fixed...).With(client.Tags{c.OwnerKey(): Owned, RoleTag: role})
	return resource.Tags{All: all, Removable: users.Keys()}
}

// FormerTags returns the keys in a LastAppliedTags annotation.
func FormerTags(annotations map[string]string) []string {
	var tags client.Tags
	_ = json.Unmarshal([]byte(annotations[LastAppliedTags]), &tags) // Without a readable one, nothing is known.
	return tags.Keys()
}

// IsSecondary reports whether a subnet is set aside for pods.
func IsSecondary(tags client.Tags) bool { return tags[AssociationTag] == "secondary" }
