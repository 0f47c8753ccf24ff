package v1beta2

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AWSClusterControllerIdentityName is the only name that an AWSClusterControllerIdentity may have.
const AWSClusterControllerIdentityName = "default"

// AWSIdentityKind is a kind that supplies AWS credentials.
// +kubebuilder:validation:Enum=AWSClusterControllerIdentity;AWSClusterRoleIdentity;AWSClusterStaticIdentity
type AWSIdentityKind string

// The values of AWSIdentityKind.
const (
	ControllerIdentityKind    AWSIdentityKind = "AWSClusterControllerIdentity"
	ClusterRoleIdentityKind   AWSIdentityKind = "AWSClusterRoleIdentity"
	ClusterStaticIdentityKind AWSIdentityKind = "AWSClusterStaticIdentity"
)

// AWSIdentityReference names an identity.
type AWSIdentityReference struct {
	// Name is the identity's name.
	// +kubebuilder:validation:MinLength=1
	// +required
	Name string `json:"name"`

	// Kind is the identity's kind.
	// +required
	Kind AWSIdentityKind `json:"kind"`
}

// String returns the kind and the name, with a slash between them.
func (r AWSIdentityReference) String() string { return string(r.Kind) + "/" + r.Name }

// IdentityChain is an identity, followed by its source, the source of that, and so on. It is never empty.
// +kubebuilder:object:generate=false
type IdentityChain []AWSIdentityReference

// Last returns the last link.
func (c IdentityChain) Last() AWSIdentityReference { return c[len(c)-1] }

// Loops reports whether the last link repeats an earlier one.
func (c IdentityChain) Loops() bool { return slices.Contains(c[:len(c)-1], c.Last()) }

// String returns the links, with arrows between them.
func (c IdentityChain) String() string {
	links := make([]string, len(c))
	for i, ref := range c {
		links[i] = ref.String()
	}
	return strings.Join(links, " -> ")
}

// AWSClusterControllerIdentity says which namespaces may use the controller's own credentials.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=awsclustercontrolleridentities,scope=Cluster,categories=cluster-api,shortName=awsci
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta2"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-aws"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
type AWSClusterControllerIdentity struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec AWSClusterControllerIdentitySpec `json:"spec"`
}

// AWSClusterControllerIdentityList is a list of AWSClusterControllerIdentity objects.
// +kubebuilder:object:root=true
type AWSClusterControllerIdentityList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AWSClusterControllerIdentity `json:"items"`
}

// AWSClusterControllerIdentitySpec is the spec of the controller's identity. It cannot change.
type AWSClusterControllerIdentitySpec struct {
	AWSClusterIdentitySpec `json:",inline"`
}

// AWSClusterIdentitySpec is what all kinds of identity have in common.
type AWSClusterIdentitySpec struct {
	// AllowedNamespaces may use the identity. Absent means none, and an empty object means all.
	// +nullable
	AllowedNamespaces *AllowedNamespaces `json:"allowedNamespaces,omitempty"`
}

// AllowedNamespaces selects namespaces by name or by label. Either is enough.
type AllowedNamespaces struct {
	// NamespaceList names namespaces. An empty list, unlike an absent one, allows none by itself.
	// +nullable
	NamespaceList []string `json:"list,omitzero"`

	// Selector matches the labels of namespaces. An empty one counts as absent.
	Selector metav1.LabelSelector `json:"selector,omitzero"`
}
