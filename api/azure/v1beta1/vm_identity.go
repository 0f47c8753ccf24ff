package v1beta1

import "cmp"

// VMIdentitySpec is the managed identity of a machine's VM or of a pool's scale set.
type VMIdentitySpec struct {
	// Identity is the sort of managed identity.
	// +kubebuilder:default=None
	Identity VMIdentity `json:"identity,omitempty"`

	// UserAssignedIdentities are the identities for UserAssigned. The first goes into azure.json.
	UserAssignedIdentities []UserAssignedIdentity `json:"userAssignedIdentities,omitempty"`

	// SystemAssignedIdentityRole is the role that a SystemAssigned identity gets.
	SystemAssignedIdentityRole *SystemAssignedIdentityRole `json:"systemAssignedIdentityRole,omitempty"`

	// RoleAssignmentName is deprecated, and is moved into systemAssignedIdentityRole.name.
	RoleAssignmentName string `json:"roleAssignmentName,omitempty"`
}

// VMIdentity is a sort of managed identity.
// +kubebuilder:validation:Enum=None;SystemAssigned;UserAssigned
type VMIdentity string

// The values of VMIdentity.
const (
	VMIdentityNone           VMIdentity = "None"
	VMIdentitySystemAssigned VMIdentity = "SystemAssigned"
	VMIdentityUserAssigned   VMIdentity = "UserAssigned"
)

// UserAssignedIdentity names a managed identity that exists already.
type UserAssignedIdentity struct {
	// ProviderID is its resource ID, with or without azure:// in front.
	// +required
	ProviderID string `json:"providerID"`
}

// SystemAssignedIdentityRole is the role assignment of a system-assigned identity.
type SystemAssignedIdentityRole struct {
	// Name is the assignment's GUID, which never changes. Each machine and pool gets its own, so a template cannot set
	// it.
	Name string `json:"name,omitempty"`

	// DefinitionID is the resource ID of the role. The default is Contributor.
	DefinitionID string `json:"definitionID,omitempty"`

	// Scope is where the role holds. The default is the cluster's whole subscription.
	Scope string `json:"scope,omitempty"`
}

// ContributorRoleID is the GUID of Azure's built-in role Contributor.
const ContributorRoleID = "b24988ac-6180-42a0-ab88-20f7382dd24c"

// DefaultTo fills in an empty scope and role: Contributor of the whole subscription.
func (r *SystemAssignedIdentityRole) DefaultTo(subscriptionID string) {
	subscription := "/subscriptions/" + subscriptionID + "/"
	r.Scope = cmp.Or(r.Scope, subscription)
	r.DefinitionID = cmp.Or(r.DefinitionID, subscription+"providers/Microsoft.Authorization/roleDefinitions/"+ContributorRoleID)
}
