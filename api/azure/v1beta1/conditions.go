package v1beta1

import clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"

// The conditions that every kind has, and the reasons that fit any condition.
const (
	ReadyCondition  clusterv1beta1.ConditionType = "Ready"
	PausedCondition clusterv1beta1.ConditionType = "Paused"

	CreatingReason       = "Creating"
	UpdatingReason       = "Updating"
	DeletingReason       = "Deleting"
	DeletedReason        = "Deleted"
	FailedReason         = "Failed"
	DeletionFailedReason = "DeletionFailed"
	PausedReason         = "Paused"
	NotPausedReason      = "NotPaused"
)

// The conditions of an AzureCluster, and their particular reasons.
const (
	NetworkInfrastructureReadyCondition clusterv1beta1.ConditionType = "NetworkInfrastructureReady"
	ResourceGroupReadyCondition         clusterv1beta1.ConditionType = "ResourceGroupReady"
	VNetReadyCondition                  clusterv1beta1.ConditionType = "VNetReady"
	SecurityGroupsReadyCondition        clusterv1beta1.ConditionType = "SecurityGroupsReady"
	RouteTablesReadyCondition           clusterv1beta1.ConditionType = "RouteTablesReady"
	PublicIPsReadyCondition             clusterv1beta1.ConditionType = "PublicIPsReady"
	NATGatewaysReadyCondition           clusterv1beta1.ConditionType = "NATGatewaysReady"
	SubnetsReadyCondition               clusterv1beta1.ConditionType = "SubnetsReady"
	VnetPeeringReadyCondition           clusterv1beta1.ConditionType = "VnetPeeringReady"
	LoadBalancersReadyCondition         clusterv1beta1.ConditionType = "LoadBalancersReady"
	PrivateDNSZoneReadyCondition        clusterv1beta1.ConditionType = "PrivateDNSZoneReady"
	PrivateDNSLinkReadyCondition        clusterv1beta1.ConditionType = "PrivateDNSLinkReady"
	PrivateDNSRecordReadyCondition      clusterv1beta1.ConditionType = "PrivateDNSRecordReady"
	PrivateEndpointsReadyCondition      clusterv1beta1.ConditionType = "PrivateEndpointsReady"
	BastionHostReadyCondition           clusterv1beta1.ConditionType = "BastionHostReady"

	NamespaceNotAllowedByIdentityReason = "NamespaceNotAllowedByIdentity"
	ExternallyManagedControlPlaneReason = "ExternallyManagedControlPlane"
)

// The conditions of an AzureMachine, and their particular reasons. It also has PublicIPsReadyCondition.
const (
	VMRunningCondition              clusterv1beta1.ConditionType = "VMRunning"
	NetworkInterfacesReadyCondition clusterv1beta1.ConditionType = "NetworkInterfacesReady"
	DisksReadyCondition             clusterv1beta1.ConditionType = "DisksReady"
	InboundNATRulesReadyCondition   clusterv1beta1.ConditionType = "InboundNATRulesReady"
	AvailabilitySetReadyCondition   clusterv1beta1.ConditionType = "AvailabilitySetReady"
	BootstrapSucceededCondition     clusterv1beta1.ConditionType = "BootstrapSucceeded"
	VMIdentitiesReadyCondition      clusterv1beta1.ConditionType = "VMIdentitiesReady"
	RoleAssignmentReadyCondition    clusterv1beta1.ConditionType = "RoleAssignmentReady"

	WaitingForClusterInfrastructureReason = "WaitingForClusterInfrastructure"
	WaitingForBootstrapDataReason         = "WaitingForBootstrapData"
	UserAssignedIdentityMissingReason     = "UserAssignedIdentityMissing"
	BootstrapInProgressReason             = "BootstrapInProgress"
	BootstrapFailedReason                 = "BootstrapFailed"
)

// The conditions of an AzureMachinePool, and their particular reasons.
const (
	ScaleSetRunningCondition         clusterv1beta1.ConditionType = "ScaleSetRunning"
	ScaleSetDesiredReplicasCondition clusterv1beta1.ConditionType = "ScaleSetDesiredReplicas"
	ScaleSetModelUpdatedCondition    clusterv1beta1.ConditionType = "ScaleSetModelUpdated"

	ScaleSetCreatingReason        = "ScaleSetCreating"
	ScaleSetDeletingReason        = "ScaleSetDeleting"
	ScaleSetProvisionFailedReason = "ScaleSetProvisionFailed"
	ScaleSetScalingUpReason       = "ScaleSetScalingUp"
	ScaleSetScalingDownReason     = "ScaleSetScalingDown"
	ScaleSetModelOutOfDateReason  = "ScaleSetModelOutOfDate"
)

// The condition that only an AzureMachinePoolMachine has, and its reasons.
const (
	NodeHealthyCondition clusterv1beta1.ConditionType = "NodeHealthy"

	NodeProvisioningReason     = "NodeProvisioning"
	NodeNotFoundReason         = "NodeNotFound"
	NodeConditionsFailedReason = "NodeConditionsFailed"
)

// The values of status.failureReason.
const (
	InvalidConfigurationFailure = "InvalidConfiguration"
	CreateFailure               = "CreateError"
	UpdateFailure               = "UpdateError"
	UnsupportedChangeFailure    = "UnsupportedChange"
)

// ProvisioningState is the state of a resource in Azure Resource Manager.
type ProvisioningState string

// The values of ProvisioningState.
const (
	Creating  ProvisioningState = "Creating"
	Deleting  ProvisioningState = "Deleting"
	Failed    ProvisioningState = "Failed"
	Migrating ProvisioningState = "Migrating"
	Succeeded ProvisioningState = "Succeeded"
	Updating  ProvisioningState = "Updating"
	Canceled  ProvisioningState = "Canceled"
	Deleted   ProvisioningState = "Deleted"
)

// Futures are operations that Azure has not finished.
type Futures []Future

// Future is an operation that Azure has not finished.
type Future struct {
	// Type is the HTTP method that began it: PUT, PATCH or DELETE.
	// +required
	Type string `json:"type"`

	// ResourceGroup holds the resource.
	ResourceGroup string `json:"resourceGroup,omitempty"`

	// ServiceName tells the type of the resource.
	// +required
	ServiceName string `json:"serviceName"`

	// Name is the resource's name.
	// +required
	Name string `json:"name"`

	// Data is the token with which to resume polling, in base64.
	// +required
	Data string `json:"data"`
}
