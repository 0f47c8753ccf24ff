package aws_test

import "testing"

// plainSpecs are accepted as they are, and have the parents that listed fields need.
var plainSpecs = map[string]string{
	"AWSCluster":     `{region: us-east-1, controlPlaneLoadBalancer: {loadBalancerType: nlb}, secondaryControlPlaneLoadBalancer: {name: second, loadBalancerType: nlb, scheme: internal}}`,
	"AWSMachine":     `{instanceType: t3.large}`,
	"AWSMachinePool": `{minSize: 1, maxSize: 1, awsLaunchTemplate: {instanceType: t3.large}}`,
}

func TestListedFieldsAreRefusedOrWarnedOfByName(t *testing.T) {
	t.Parallel()
	fields.WantListedOnesNamed(t, func(kind string) []string { return []string{plainSpecs[kind]} })
}
