package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
)

// The topics of the graph's resources.
const (
	wholeTopic    = infrav1.NetworkInfrastructureReadyCondition
	groupTopic    = infrav1.ResourceGroupReadyCondition
	networkTopic  = infrav1.VNetReadyCondition
	rulesTopic    = infrav1.SecurityGroupsReadyCondition
	routesTopic   = infrav1.RouteTablesReadyCondition
	addressTopic  = infrav1.PublicIPsReadyCondition
	gatewayTopic  = infrav1.NATGatewaysReadyCondition
	subnetTopic   = infrav1.SubnetsReadyCondition
	peeringTopic  = infrav1.VnetPeeringReadyCondition
	balancerTopic = infrav1.LoadBalancersReadyCondition
	zoneTopic     = infrav1.PrivateDNSZoneReadyCondition
	linkTopic     = infrav1.PrivateDNSLinkReadyCondition
	recordTopic   = infrav1.PrivateDNSRecordReadyCondition
	endpointTopic = infrav1.PrivateEndpointsReadyCondition
	bastionTopic  = infrav1.BastionHostReadyCondition
)

// settingsCondition is false while the spec asks for something that can have no effect. It has no bearing on Ready.
const (
	settingsCondition capi.ConditionType = "NetworkSettingsApplied"
	reasonNoEffect                       = "NoEffect"
)

var topics = func() (all controller.Topics[*infrav1.AzureCluster]) {
	for _, topic := range []capi.ConditionType{
		wholeTopic, groupTopic, networkTopic, rulesTopic, routesTopic, addressTopic, gatewayTopic, subnetTopic, peeringTopic,
		balancerTopic, zoneTopic, linkTopic, recordTopic, endpointTopic, bastionTopic,
	} {
		all = append(all, controller.Topic{
			Type: topic, Waiting: infrav1.CreatingReason, Failed: infrav1.FailedReason,
			Reasons: []string{
				infrav1.NamespaceNotAllowedByIdentityReason, infrav1.ExternallyManagedControlPlaneReason, infrav1.DeletionFailedReason, resource.ReasonPriorityTaken,
			},
		})
	}
	return all
}()

// warnOf sets the condition that lists the settings without effect, or takes it away if there are none.
func warnOf(obj *infrav1.AzureCluster, idle []string) {
	warning := capi.Condition{
		Type: settingsCondition, Status: corev1.ConditionFalse, Severity: capi.ConditionSeverityWarning, Reason: reasonNoEffect,
		Message: strings.Join(idle[:min(len(idle), 20)], "; "), LastTransitionTime: metav1.Now(),
	}
	conditions := &obj.Status.Conditions
	if at := slices.IndexFunc(*conditions, func(c capi.Condition) bool { return c.Type == settingsCondition }); at >= 0 {
		warning.LastTransitionTime = (*conditions)[at].LastTransitionTime
		*conditions = slices.Delete(*conditions, at, at+1)
	}
	if len(idle) > 0 {
		*conditions = append(*conditions, warning)
	}
}
