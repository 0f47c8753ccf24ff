package v1beta2

import clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"

// The conditions that several kinds have, each followed by its reasons.
const (
	ReadyCondition       clusterv1beta1.ConditionType = "Ready"
	DeletingReason                                    = "Deleting"
	DeletedReason                                     = "Deleted"
	DeletingFailedReason                              = "DeletingFailed"

	PausedCondition clusterv1beta1.ConditionType = "Paused"
	PausedReason                                 = "Paused"
	NotPausedReason                              = "NotPaused"
)

// The conditions of an AWSCluster's network, each followed by its reasons.
const (
	VpcReadyCondition             clusterv1beta1.ConditionType = "VpcReady"
	VpcCreationStartedReason                                   = "VpcCreationStarted"
	VpcReconciliationFailedReason                              = "VpcReconciliationFailed"

	SecondaryCidrsReadyCondition            clusterv1beta1.ConditionType = "SecondaryCidrsReady"
	SecondaryCidrReconciliationFailedReason                              = "SecondaryCidrReconciliationFailed"

	SubnetsReadyCondition             clusterv1beta1.ConditionType = "SubnetsReady"
	SubnetsReconciliationFailedReason                              = "SubnetsReconciliationFailed"

	InternetGatewayReadyCondition clusterv1beta1.ConditionType = "InternetGatewayReady"
	InternetGatewayFailedReason                                = "InternetGatewayFailed"

	CarrierGatewayReadyCondition clusterv1beta1.ConditionType = "CarrierGatewayReady"
	CarrierGatewayFailedReason                                = "CarrierGatewayFailed"

	EgressOnlyInternetGatewayReadyCondition clusterv1beta1.ConditionType = "EgressOnlyInternetGatewayReady"
	EgressOnlyInternetGatewayFailedReason                                = "EgressOnlyInternetGatewayFailed"

	NatGatewaysReadyCondition             clusterv1beta1.ConditionType = "NatGatewaysReady"
	NatGatewaysCreationStartedReason                                   = "NatGatewaysCreationStarted"
	NatGatewaysReconciliationFailedReason                              = "NatGatewaysReconciliationFailed"

	RouteTablesReadyCondition            clusterv1beta1.ConditionType = "RouteTablesReady"
	RouteTableReconciliationFailedReason                              = "RouteTableReconciliationFailed"

	VpcEndpointsReadyCondition             clusterv1beta1.ConditionType = "VpcEndpointsReadyCondition"
	VpcEndpointsReconciliationFailedReason                              = "VpcEndpointsReconciliationFailed"
)

// The other conditions of an AWSCluster, each followed by its reasons.
const (
	ClusterSecurityGroupsReadyCondition            clusterv1beta1.ConditionType = "ClusterSecurityGroupsReady"
	ClusterSecurityGroupReconciliationFailedReason                              = "SecurityGroupReconciliationFailed"

	BastionHostReadyCondition    clusterv1beta1.ConditionType = "BastionHostReady"
	BastionCreationStartedReason                              = "BastionCreationStarted"
	BastionHostFailedReason                                   = "BastionHostFailed"

	LoadBalancerReadyCondition                clusterv1beta1.ConditionType = "LoadBalancerReady"
	WaitForDNSNameReason                                                   = "WaitForDNSName"
	WaitForDNSNameResolveReason                                            = "WaitForDNSNameResolve"
	WaitForExternalControlPlaneEndpointReason                              = "WaitForExternalControlPlaneEndpoint"
	LoadBalancerFailedReason                                               = "LoadBalancerFailed"

	S3BucketReadyCondition clusterv1beta1.ConditionType = "S3BucketCreated"
	S3BucketFailedReason                                = "S3BucketCreationFailed"

	PrincipalCredentialRetrievedCondition    clusterv1beta1.ConditionType = "PrincipalCredentialRetrieved"
	PrincipalCredentialRetrievalFailedReason                              = "PrincipalCredentialRetrievalFailed"
	CredentialProviderBuildFailedReason                                   = "CredentialProviderBuildFailed"

	PrincipalUsageAllowedCondition         clusterv1beta1.ConditionType = "PrincipalUsageAllowed"
	PrincipalUsageUnauthorizedReason                                    = "PrincipalUsageUnauthorized"
	SourcePrincipalUsageUnauthorizedReason                              = "SourcePrincipalUsageUnauthorized"
)

// The conditions of an AWSMachine, each followed by its reasons.
const (
	InstanceReadyCondition                clusterv1beta1.ConditionType = "InstanceReady"
	WaitingForClusterInfrastructureReason                              = "WaitingForClusterInfrastructure"
	WaitingForBootstrapDataReason                                      = "WaitingForBootstrapData"
	InstanceProvisionStartedReason                                     = "InstanceProvisionStarted"
	InstanceProvisionFailedReason                                      = "InstanceProvisionFailed"
	InstanceNotReadyReason                                             = "InstanceNotReady"
	InstanceStoppedReason                                              = "InstanceStopped"
	InstanceTerminatedReason                                           = "InstanceTerminated"
	InstanceNotFoundReason                                             = "InstanceNotFound"

	SecurityGroupsReadyCondition clusterv1beta1.ConditionType = "SecurityGroupsReady"
	SecurityGroupsFailedReason                                = "SecurityGroupsSyncFailed"

	ELBAttachedCondition  clusterv1beta1.ConditionType = "ELBAttached"
	ELBAttachFailedReason                              = "ELBAttachFailed"
	ELBDetachFailedReason                              = "ELBDetachFailed"

	DedicatedHostReleaseCondition    clusterv1beta1.ConditionType = "DedicatedHostRelease"
	DedicatedHostReleaseFailedReason                              = "DedicatedHostReleaseFailed"
)
