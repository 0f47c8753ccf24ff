package admission

import (
	"testing"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

func TestPoolRules(t *testing.T) {
	const hook = "name: a, lifecycleTransition: b"
	table[*infrav1.AWSMachinePool]{kind: MachinePool, prefix: "spec.", base: "spec: {minSize: 1, maxSize: 2, awsLaunchTemplate: {instanceType: a}}"}.run(t, []check{
		{name: "plain"},
		{name: "sizes", obj: "minSize: 3", errors: "minSize"},
		{name: "pauses", obj: "defaultCoolDown: -1s", errors: "defaultCoolDown"},
		{name: "subnets", obj: "subnets: [{}], availabilityZones: [a]", errors: "subnets[0]", warnings: "availabilityZones"},
		{name: "a machine's rules", obj: "awsLaunchTemplate: {nonRootVolumes: [{size: 8}]}", errors: "awsLaunchTemplate.nonRootVolumes[0].deviceName"},
		{name: "no effect", obj: "awsLaunchTemplate: {name: a, versionNumber: 1}", warnings: "awsLaunchTemplate.name awsLaunchTemplate.versionNumber"},
		{name: "no type", obj: "awsLaunchTemplate: {instanceType: null}", errors: "awsLaunchTemplate.instanceType"},
		{name: "overrides alone", obj: "awsLaunchTemplate: {instanceType: null}, mixedInstancesPolicy: {overrides: [{instanceType: a}]}"},
		{name: "Spot twice", obj: "awsLaunchTemplate: {spotMarketOptions: {}}, mixedInstancesPolicy: {}", errors: "awsLaunchTemplate.spotMarketOptions"},
		{name: "maximum alone", obj: "refreshPreferences: {maxHealthyPercentage: 100}", errors: "refreshPreferences.minHealthyPercentage"},
		{name: "wide range", obj: "refreshPreferences: {minHealthyPercentage: 50, maxHealthyPercentage: 151}", errors: "refreshPreferences.maxHealthyPercentage"},
		{name: "hooks", obj: "lifecycleHooks: [{" + hook + ", roleARN: a}, {" + hook + ", heartbeatTimeout: 29s}]",
			errors: "lifecycleHooks[0].notificationTargetARN lifecycleHooks[1].name lifecycleHooks[1].heartbeatTimeout"},
		{name: "Ignition", obj: "ignition: {tls: {}}", errors: "ignition.tls"},
		{name: "everything can change", old: "maxSize: 3", obj: "awsLaunchTemplate: {instanceType: b}"},
		{name: "a stored fault stays", old: "minSize: 3", obj: "providerID: a"},
	})
}
