package v1beta2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AWSClusterStaticIdentity supplies access keys from a Secret.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=awsclusterstaticidentities,scope=Cluster,categories=cluster-api,shortName=awssi
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta2"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-aws"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
type AWSClusterStaticIdentity struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec AWSClusterStaticIdentitySpec `json:"spec"`
}

// AWSClusterStaticIdentityList is a list of AWSClusterStaticIdentity objects.
// +kubebuilder:object:root=true
type AWSClusterStaticIdentityList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AWSClusterStaticIdentity `json:"items"`
}

// AWSClusterStaticIdentitySpec says where the keys are, and who may use them.
type AWSClusterStaticIdentitySpec struct {
	AWSClusterIdentitySpec `json:",inline"`

	// SecretRef names a Secret in the controller's namespace, with the keys AccessKeyID, SecretAccessKey and optionally
	// SessionToken. The name cannot change; the Secret's content can.
	// +required
	SecretRef string `json:"secretRef"`
}

// AWSClusterRoleIdentity supplies the credentials of an IAM role, which another identity assumes.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=awsclusterroleidentities,scope=Cluster,categories=cluster-api,shortName=awsri
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta2"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-aws"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
type AWSClusterRoleIdentity struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec AWSClusterRoleIdentitySpec `json:"spec"`
}

// AWSClusterRoleIdentityList is a list of AWSClusterRoleIdentity objects.
// +kubebuilder:object:root=true
type AWSClusterRoleIdentityList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AWSClusterRoleIdentity `json:"items"`
}

// AWSClusterRoleIdentitySpec says which role to assume, how, and for whom.
type AWSClusterRoleIdentitySpec struct {
	AWSClusterIdentitySpec `json:",inline"`
	AWSRoleSpec            `json:",inline"`

	// ExternalID is the value that the role's trust policy asks of a third party.
	ExternalID string `json:"externalID,omitempty"`

	// SourceIdentityRef is the identity that assumes the role. It may be another role.
	SourceIdentityRef *AWSIdentityReference `json:"sourceIdentityRef,omitempty"`
}

// AWSRoleSpec is a role, and the terms of its sessions.
type AWSRoleSpec struct {
	// RoleArn is the ARN of the role.
	// +required
	RoleArn string `json:"roleARN"`

	// SessionName names the sessions, as CloudTrail shows them.
	SessionName string `json:"sessionName,omitempty"`

	// DurationSeconds is how long a session lasts: 900 if unset, and at most 3600 when a role assumes the role.
	// +kubebuilder:validation:Minimum=900
	// +kubebuilder:validation:Maximum=43200
	DurationSeconds int32 `json:"durationSeconds,omitempty"`

	// InlinePolicy is an IAM policy, in JSON, that narrows what a session may do.
	InlinePolicy string `json:"inlinePolicy,omitempty"`

	// PolicyARNs are managed policies, in the role's account, that narrow what a session may do.
	PolicyARNs []string `json:"policyARNs,omitempty"`
}
