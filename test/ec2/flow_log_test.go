package ec2_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

const flowRole = "arn:aws:iam::111122223333:role/flows"

func describeFlowLog(w *world, id string) any {
	return awscloud.Call(w, w.EC2.DescribeFlowLogs, ec2.DescribeFlowLogsInput{FlowLogIds: []string{id}}).FlowLogs[0]
}

func makeFlowBucket(w *world) {
	awscloud.Call(w, w.S3.CreateBucket, s3.CreateBucketInput{Bucket: new("flows")})
}

var _ = register(subject{
	kind: "FlowLog", describe: describeFlowLog,
	setUp: func(w *world) { w.let("format", "${srcaddr} ${dstaddr}") },
	spec: `{resourceID: "${vpc}", resourceType: VPC, trafficType: REJECT, logGroupName: flows, deliverLogsPermissionARN: "` + flowRole + `",
		logFormat: "${format}", maxAggregationInterval: 60}`,
	cloud: `{ResourceId: "${vpc}", TrafficType: REJECT, LogGroupName: flows, DeliverLogsPermissionArn: "*role/flows",
		LogFormat: "${format}", MaxAggregationInterval: 60}`,
	status:  `{clientToken: "*", unsuccessful: null}`,
	refused: []string{`resourceID: ${vpc2}`, `resourceType: Subnet`, `trafficType: ALL`},
	adopted: `{resourceID: "${vpc}", resourceType: VPC, logGroupName: flows, logFormat: "${format}"}`,
}, subject{
	kind: "FlowLog", variant: "s3", describe: describeFlowLog, setUp: makeFlowBucket,
	spec: `{resourceID: "${subnet}", resourceType: Subnet, trafficType: ALL, logDestinationType: s3, logDestination: "arn:aws:s3:::flows/a",
		destinationOptions: {fileFormat: parquet, hiveCompatiblePartitions: true, perHourPartition: true}}`,
	cloud: `{LogDestinationType: s3, LogDestination: "*flows/a",
		DestinationOptions: {FileFormat: parquet, HiveCompatiblePartitions: true, PerHourPartition: true}}`,
	refused: []string{`destinationOptions: {perHourPartition: false}`},
	adopted: `{resourceType: Subnet, logDestination: "*flows/a", destinationOptions: {fileFormat: parquet}}`,
})

func TestAFlowLogSaysWhyItWasNotMade(t *testing.T) {
	w := newWorld(t)
	o := w.apply("FlowLog", "log", `{resourceID: "${vpc}", resourceType: VPC, trafficType: ALL, logDestinationType: s3, logDestination: "arn:aws:s3:::flows"}`)
	o.awaitTrouble("flows does not exist")
	makeFlowBucket(w)
	o.pass()
	id := o.awaitSynced().id()
	harness.Equal(w, "the flow logs", w.IDs("vpc-flow-log"), []string{id})
}

func TestAFlowLogFollowsForeignReferencesAndReportsFailedDelivery(t *testing.T) {
	w := newWorld(t)
	o := w.apply("FlowLog", "log", `{resourceID: "${vpc}", resourceType: VPC, trafficType: ALL,
		logGroupRef: {from: {name: flows}}, deliverLogsPermissionRef: {from: {name: writer}}}`)
	o.awaitTrouble("Role", "writer", "LogGroup", "does not exist")
	w.foreign("Role", "writer", flowRole)
	w.foreign("LogGroup", "flows", "")
	got := describeFlowLog(w, o.awaitSynced().id())
	harness.Equal(w, "faults", w.mismatches("cloud", `{LogGroupName: aws-flows, DeliverLogsPermissionArn: "*role/flows"}`, got), nil)

	w.Account.FailFlowLog(region, o.id(), "Access error")
	o.awaitTrouble("not delivering", "Access error")
	o.awaitStatus(`unsuccessful: [{resourceID: "${vpc}", error: {code: FAILED, message: Access error}}]`)
}
