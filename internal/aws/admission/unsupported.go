package admission

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const notSupportedYet = "not supported yet"

// unsupportedInCluster refuses the fields that the cluster controller does not act on.
func (r *report) unsupportedInCluster(path *field.Path, spec *infrav1.AWSClusterSpec) {
	network, vpc, lb := &spec.NetworkSpec, &spec.NetworkSpec.VPC, spec.ControlPlaneLoadBalancer
	r.forbidAll(path, notSupportedYet, fieldSet{
		"identityRef":                       !usesControllerIdentity(spec),
		"bastion.enabled":                   spec.Bastion.Enabled,
		"s3Bucket":                          spec.S3Bucket != nil,
		"secondaryControlPlaneLoadBalancer": spec.SecondaryControlPlaneLoadBalancer != nil,
		"controlPlaneLoadBalancer.additionalListeners": len(lb.AdditionalListeners) > 0,
		"controlPlaneLoadBalancer.targetGroupIPType":   is(lb.TargetGroupIPType, infrav1.TargetGroupIPTypeIPv6),
	})
	r.forbidAll(path.Child("network"), notSupportedYet, fieldSet{
		"securityGroupOverrides":                 len(network.SecurityGroupOverrides) > 0,
		"additionalControlPlaneIngressRules":     len(network.AdditionalControlPlaneIngressRules) > 0,
		"additionalNodeIngressRules":             len(network.AdditionalNodeIngressRules) > 0,
		"vpc.ipv6":                               vpc.IPv6 != nil && (!r.observed(vpc.ID) || vpc.IPv6.CidrBlock == ""),
		"vpc.carrierGatewayId":                   vpc.CarrierGatewayID != nil && !r.observed(vpc.ID),
		"vpc.ipamPool":                           vpc.IPAMPool != nil,
		"vpc.secondaryCidrBlocks":                len(vpc.SecondaryCidrBlocks) > 0,
		"vpc.elasticIpPool":                      vpc.ElasticIPPool != nil,
		"vpc.emptyRoutesDefaultVPCSecurityGroup": vpc.EmptyRoutesDefaultVPCSecurityGroup,
	})
	for i, subnet := range network.Subnets {
		if !r.observed(subnet.ResourceID) {
			r.forbidAll(path.Child("network", "subnets").Index(i), notSupportedYet, fieldSet{
				"isIpv6":         subnet.IsIPv6,
				"ipv6CidrBlock":  subnet.IPv6CidrBlock != "",
				"zoneType":       subnet.IsEdge(),
				"parentZoneName": subnet.ParentZoneName != nil,
			})
		}
	}
}

// unsupportedInMachine refuses the fields that the machine controller does not act on.
func (r *report) unsupportedInMachine(path *field.Path, spec *infrav1.AWSMachineSpec) {
	r.forbidAll(path, notSupportedYet, fieldSet{
		"assignPrimaryIPv6":              is(spec.AssignPrimaryIPv6, infrav1.PrimaryIPv6AssignmentStateEnabled),
		"elasticIpPool":                  spec.ElasticIPPool != nil,
		"securityGroupOverrides":         len(spec.SecurityGroupOverrides) > 0,
		"ignition":                       spec.Ignition != nil,
		"cloudInit.secureSecretsBackend": spec.CloudInit.SecureSecretsBackend == infrav1.SecretBackendSSMParameterStore,
		"placementGroupName":             spec.PlacementGroupName != "",
		"placementGroupPartition":        spec.PlacementGroupPartition != 0,
		"hostID":                         hasHostID(spec),
		"hostAffinity":                   is(spec.HostAffinity, infrav1.HostAffinityHost),
		"tenancy":                        spec.Tenancy == infrav1.TenancyHost,
		"dynamicHostAllocation":          spec.DynamicHostAllocation != nil,
		"capacityReservationId":          spec.CapacityReservationID != nil,
		"capacityReservationPreference":  spec.CapacityReservationPreference != "",
		"marketType":                     spec.MarketType == infrav1.MarketTypeCapacityBlock,
		"networkInterfaces":              len(spec.NetworkInterfaces) > 0,
		"networkInterfaceType":           spec.NetworkInterfaceType == infrav1.NetworkInterfaceTypeEFAWithENAInterface,
	})
}
