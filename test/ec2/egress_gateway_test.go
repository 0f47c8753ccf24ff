package ec2_test

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

var _ = register(subject{
	kind: "EgressOnlyInternetGateway",
	describe: func(w *world, id string) any {
		in := ec2.DescribeEgressOnlyInternetGatewaysInput{EgressOnlyInternetGatewayIds: []string{id}}
		return awscloud.Call(w, w.EC2.DescribeEgressOnlyInternetGateways, in).EgressOnlyInternetGateways[0]
	},
	spec:    `vpcID: ${vpc}`,
	cloud:   `Attachments: [{VpcId: ${vpc}, State: attached}]`,
	status:  `attachments: [{vpcID: ${vpc}, state: attached}]`,
	refused: []string{`vpcID: ${vpc2}`},
	adopted: `vpcID: ${vpc}`,
})
