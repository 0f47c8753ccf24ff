package admission

import (
	"testing"
)

func TestUnsupportedClusterFields(t *testing.T) {
	const discovered = `network: {vpc: {id: vpc-1, carrierGatewayId: a, ipv6: {cidrBlock: "2001:db8::/56"}}, subnets: [
		{id: a, resourceID: a, isIpv6: true, ipv6CidrBlock: "2001:db8::/64", zoneType: local-zone, parentZoneName: a}]}`
	tb := clusters
	tb.unsupported = true
	tb.run(t, []check{
		{name: "supported values", obj: `identityRef: {kind: AWSClusterControllerIdentity, name: default},
			controlPlaneLoadBalancer: {targetGroupIPType: ipv4}, network: {subnets: [{id: a, zoneType: availability-zone}]}`},
		{name: "cluster", obj: `identityRef: {kind: AWSClusterRoleIdentity, name: default}, bastion: {enabled: true}, s3Bucket: {},
			secondaryControlPlaneLoadBalancer: {}, controlPlaneLoadBalancer: {additionalListeners: [{port: 1}], targetGroupIPType: ipv6}`,
			errors: `identityRef bastion.enabled s3Bucket secondaryControlPlaneLoadBalancer
				controlPlaneLoadBalancer.additionalListeners controlPlaneLoadBalancer.targetGroupIPType`},
		{name: "groups", obj: "network: {securityGroupOverrides: {node: a}, additionalControlPlaneIngressRules: [{}], additionalNodeIngressRules: [{}]}",
			errors: "network.securityGroupOverrides network.additionalControlPlaneIngressRules network.additionalNodeIngressRules"},
		{name: "VPC", obj: "network: {vpc: {ipamPool: {}, secondaryCidrBlocks: [{}], elasticIpPool: {}, emptyRoutesDefaultVPCSecurityGroup: true}}",
			errors: "network.vpc.ipamPool network.vpc.secondaryCidrBlocks network.vpc.elasticIpPool network.vpc.emptyRoutesDefaultVPCSecurityGroup"},
		{name: "asked for", obj: discovered, errors: `network.vpc.ipv6 network.vpc.carrierGatewayId network.subnets[0].isIpv6
			network.subnets[0].ipv6CidrBlock network.subnets[0].zoneType network.subnets[0].parentZoneName`},
		{name: "discovered", old: "network: {vpc: {id: vpc-1}}", obj: discovered},
		{name: "asked for later", old: "network: {vpc: {id: vpc-1}}", obj: "network: {vpc: {ipv6: {}}}", errors: "network.vpc.ipv6"},
	})
}

func TestUnsupportedMachineFields(t *testing.T) {
	tb := machines
	tb.unsupported = true
	tb.run(t, []check{
		{name: "supported values", obj: "assignPrimaryIPv6: disabled, hostAffinity: default, tenancy: dedicated, marketType: Spot, networkInterfaceType: interface"},
		{name: "network", obj: "assignPrimaryIPv6: enabled, elasticIpPool: {}, securityGroupOverrides: {node: a}, networkInterfaces: [a], networkInterfaceType: efa",
			errors: "assignPrimaryIPv6 elasticIpPool securityGroupOverrides networkInterfaces networkInterfaceType"},
		{name: "bootstrap", obj: "ignition: {}, cloudInit: {secureSecretsBackend: ssm-parameter-store}", errors: "ignition cloudInit.secureSecretsBackend"},
		{name: "placement", obj: "placementGroupName: a, placementGroupPartition: 1, hostID: a, hostAffinity: host, tenancy: host, dynamicHostAllocation: {}",
			errors: "placementGroupName placementGroupPartition hostID hostAffinity tenancy dynamicHostAllocation"},
		{name: "capacity", obj: "capacityReservationId: a, capacityReservationPreference: Open, marketType: CapacityBlock",
			errors: "capacityReservationId capacityReservationPreference marketType"},
	})
}
