package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
)

// AzureClusterIdentity supplies the credentials with which clusters call Azure.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=azureclusteridentities,scope=Namespaced,categories=cluster-api
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta1"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-azure"
// +kubebuilder:metadata:labels="clusterctl.cluster.x-k8s.io/move-hierarchy="
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type AzureClusterIdentity struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   AzureClusterIdentitySpec   `json:"spec"`
	Status AzureClusterIdentityStatus `json:"status,omitzero"`
}

// GetConditions returns the conditions in the status.
func (i *AzureClusterIdentity) GetConditions() clusterv1beta1.Conditions { return i.Status.Conditions }

// SetConditions replaces the conditions in the status.
func (i *AzureClusterIdentity) SetConditions(conditions clusterv1beta1.Conditions) {
	i.Status.Conditions = conditions
}

// AzureClusterIdentityList is a list of AzureClusterIdentity objects.
// +kubebuilder:object:root=true
type AzureClusterIdentityList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AzureClusterIdentity `json:"items"`
}

// AzureClusterIdentitySpec says where a credential comes from, and who may use it.
type AzureClusterIdentitySpec struct {
	// Type is the sort of credential. It cannot change.
	// +required
	Type IdentityType `json:"type"`

	// ResourceID is deprecated and has no effect: clientID picks a managed identity.
	ResourceID string `json:"resourceID,omitempty"`

	// ClientID is the ID of the application or of the managed identity.
	// +required
	ClientID string `json:"clientID"`

	// ClientSecret names a Secret whose key clientSecret holds the password, or the certificate and its key.
	ClientSecret corev1.SecretReference `json:"clientSecret,omitzero"`

	// CertPath is a file of the controller that holds the certificate and its key, in place of the Secret.
	CertPath string `json:"certPath,omitempty"`

	// UserAssignedIdentityCredentialsPath is the controller's JSON file for the type UserAssignedIdentityCredential.
	UserAssignedIdentityCredentialsPath string `json:"userAssignedIdentityCredentialsPath,omitempty"`

	// UserAssignedIdentityCredentialsCloudType is that file's cloud: public (the default), china or usgovernment.
	UserAssignedIdentityCredentialsCloudType string `json:"userAssignedIdentityCredentialsCloudType,omitempty"`

	// TenantID is the ID of the Microsoft Entra tenant.
	// +required
	TenantID string `json:"tenantID"`

	// AllowedNamespaces may use the identity. Absent means none, and an empty object means all.
	// +nullable
	AllowedNamespaces *AllowedNamespaces `json:"allowedNamespaces,omitempty"`
}

// IdentityType is a sort of credential. ManualServicePrincipal is an old name of ServicePrincipal.
// +kubebuilder:validation:Enum=ServicePrincipal;UserAssignedMSI;ManualServicePrincipal;ServicePrincipalCertificate;WorkloadIdentity;UserAssignedIdentityCredential
type IdentityType string

// The values of IdentityType.
const (
	ServicePrincipal               IdentityType = "ServicePrincipal"
	UserAssignedMSI                IdentityType = "UserAssignedMSI"
	ManualServicePrincipal         IdentityType = "ManualServicePrincipal"
	ServicePrincipalCertificate    IdentityType = "ServicePrincipalCertificate"
	WorkloadIdentity               IdentityType = "WorkloadIdentity"
	UserAssignedIdentityCredential IdentityType = "UserAssignedIdentityCredential"
)

// AllowedNamespaces selects namespaces by name or by label. Either is enough.
type AllowedNamespaces struct {
	// NamespaceList names namespaces. An empty list, unlike an absent one, allows none by itself.
	// +nullable
	NamespaceList []string `json:"list,omitzero"`

	// Selector matches the labels of namespaces. An empty one matches none.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// AzureClusterIdentityStatus is what is known of an identity.
type AzureClusterIdentityStatus struct {
	// Conditions tell the state of the identity.
	Conditions clusterv1beta1.Conditions `json:"conditions,omitempty"`
}
