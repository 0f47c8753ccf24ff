package aws_test

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func TestLaunchTokensAreZonal(t *testing.T) {
	w := newWorld(t, aws.Options{})
	vpc := w.vpc()
	in := w.launchInput(w.subnet(vpc, "10.0.0.0/24", "a"))
	in.ClientToken = new("token")
	refused, changed, moved := *in, *in, *in
	refused.InstanceType, changed.KeyName, moved.SubnetId = "t4g.large", new("key"), w.subnet(vpc, "10.0.1.0/24", "b")

	want(w, code(w.ec2.RunInstances(ctx, &refused)), "InvalidParameterValue")
	id := w.launch(in)
	want(w, w.launch(in), id)
	want(w, code(w.ec2.RunInstances(ctx, &changed)), "IdempotentParameterMismatch")
	w.launch(&moved)
	want(w, len(must(w.ec2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: where("client-token", "token")})).Reservations), 2)
	must(w.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}}))
	want(w, code(w.ec2.RunInstances(ctx, in)), "IdempotentInstanceTerminated")
}

func TestInstanceStates(t *testing.T) {
	w := newWorld(t, aws.Options{Durations: aws.Durations{InstanceStart: time.Minute, InstanceStop: time.Minute}})
	id := w.launch(w.launchInput(w.subnet(w.vpc(), "10.0.0.0/24", "a")))
	ids := []string{id}
	passes := func(from, to types.InstanceStateName) {
		t.Helper()
		want(w, w.instance(id).State.Name, from)
		w.wait(time.Minute)
		want(w, w.instance(id).State.Name, to)
	}
	passes("pending", "running")
	must(w.ec2.StopInstances(ctx, &ec2.StopInstancesInput{InstanceIds: ids}))
	passes("stopping", "stopped")
	must(w.ec2.StartInstances(ctx, &ec2.StartInstancesInput{InstanceIds: ids}))
	want(w, code(w.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id, "i-0123456789abcdef0"}})), "InvalidInstanceID.NotFound")
	passes("pending", "running")
	must(w.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: ids}))
	passes("shutting-down", "terminated")
	want(w, w.count("volume")+w.count("network-interface"), 0)
	w.wait(time.Hour)
	want(w, code(w.ec2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: ids})), "InvalidInstanceID.NotFound")
}

func TestLaunchSettingsReadBack(t *testing.T) {
	w := newWorld(t, aws.Options{})
	vpc := w.vpc()
	in, group := w.launchInput(nil), w.group(vpc, "nodes")
	in.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{
		DeviceIndex: new(int32(0)), SubnetId: w.subnet(vpc, "10.0.0.0/24", "a"), Groups: []string{*group}, AssociatePublicIpAddress: new(true),
	}}
	in.BlockDeviceMappings = []types.BlockDeviceMapping{{DeviceName: new("/dev/sdb"), Ebs: &types.EbsBlockDevice{VolumeSize: new(int32(50)), VolumeType: "gp3"}}}
	in.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{MarketType: "spot", SpotOptions: &types.SpotMarketOptions{MaxPrice: new("0.1")}}
	in.MetadataOptions = &types.InstanceMetadataOptionsRequest{HttpTokens: "required"}
	in.PrivateDnsNameOptions = &types.PrivateDnsNameOptionsRequest{HostnameType: "resource-name"}
	in.IamInstanceProfile, in.UserData = &types.IamInstanceProfileSpecification{Name: new("nodes")}, new("aGVsbG8=")
	in.TagSpecifications = append(tagged("volume", "disk", "yes"), tagged("spot-instances-request", "bid", "yes")...)
	id := w.launch(in)

	got := w.instance(id)
	want(w, got.InstanceLifecycle, "spot")
	want(w, got.MetadataOptions.HttpTokens, "required")
	want(w, *got.Placement.AvailabilityZone, "us-east-1a")
	want(w, *got.PrivateIpAddress, "10.0.0.4")
	want(w, *got.PrivateDnsName, id+".ec2.internal")
	want(w, *got.NetworkInterfaces[0].Association.PublicIp, *got.PublicIpAddress)
	want(w, *got.SecurityGroups[0].GroupName, "nodes")
	want(w, *got.IamInstanceProfile.Arn, "arn:aws:iam::"+w.account.ID()+":instance-profile/nodes")
	want(w, len(must(w.ec2.DescribeVolumes(ctx, &ec2.DescribeVolumesInput{Filters: where("tag:disk", "yes")})).Volumes), 2)
	want(w, *must(w.ec2.DescribeInstanceAttribute(ctx, &ec2.DescribeInstanceAttributeInput{InstanceId: &id, Attribute: "userData"})).UserData.Value, "aGVsbG8=")
	must(w.ec2.ModifyNetworkInterfaceAttribute(ctx, &ec2.ModifyNetworkInterfaceAttributeInput{
		NetworkInterfaceId: got.NetworkInterfaces[0].NetworkInterfaceId, Groups: []string{*group, *w.group(vpc, "extra")},
	}))
	want(w, len(w.instance(id).SecurityGroups), 2)
	arm := must(w.ec2.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{"m6g.xlarge"}})).InstanceTypes[0]
	want(w, arm.ProcessorInfo.SupportedArchitectures[0], "arm64")
	want(w, *arm.MemoryInfo.SizeInMiB, 16384)
}

func TestRefusedLaunchesLeaveNothing(t *testing.T) {
	w := newWorld(t, aws.Options{})
	subnet := w.subnet(w.vpc(), "10.0.0.0/28", "a")
	for _, test := range []struct {
		code  string
		spoil func(*ec2.RunInstancesInput)
	}{
		{"UnknownParameter", func(in *ec2.RunInstancesInput) { in.AdditionalInfo = new("more") }},
		{"InvalidAMIID.NotFound", func(in *ec2.RunInstancesInput) { in.ImageId = new("ami-1") }},
		{"InvalidGroup.NotFound", func(in *ec2.RunInstancesInput) { in.SecurityGroupIds = []string{"sg-1"} }},
		{"InsufficientFreeAddressesInSubnet", func(in *ec2.RunInstancesInput) { *in.MinCount, *in.MaxCount = 12, 12 }},
		{"InvalidParameterValue", func(in *ec2.RunInstancesInput) { in.TagSpecifications = tagged("spot-instances-request", "a", "b") }},
		{"InvalidParameterValue", func(in *ec2.RunInstancesInput) {
			in.UserData = new(base64.StdEncoding.EncodeToString(make([]byte, 16385)))
		}},
		{"InvalidParameterValue", func(in *ec2.RunInstancesInput) {
			in.MetadataOptions, in.TagSpecifications = &types.InstanceMetadataOptionsRequest{InstanceMetadataTags: "enabled"}, tagged("instance", "a/b", "")
		}},
	} {
		in := w.launchInput(subnet)
		test.spoil(in)
		want(w, code(w.ec2.RunInstances(ctx, in)), test.code)
		want(w, len(w.account.Inventory()), 2)
	}
}

func TestPagesOfALargeFleet(t *testing.T) {
	w := newWorld(t, aws.Options{})
	in := w.launchInput(w.subnet(w.vpc(), "10.0.0.0/18", "a"))
	*in.MaxCount = 1000
	for range 4 {
		w.launch(in)
		in.ClientToken = nil // the SDK filled it in
	}
	in.TagSpecifications = tagged("instance", "batch", "last")
	w.launch(in)

	var sizes []int
	addresses := map[string]bool{}
	query := &ec2.DescribeInstancesInput{MaxResults: new(int32(1000)), Filters: where("tag:batch", "last")}
	for pages := ec2.NewDescribeInstancesPaginator(w.ec2, query); pages.HasMorePages(); {
		page := must(pages.NextPage(ctx))
		sizes = append(sizes, len(page.Reservations))
		for _, reservation := range page.Reservations {
			addresses[*reservation.Instances[0].PrivateIpAddress] = true
		}
	}
	want(w, [5]int(sizes), [5]int{0, 0, 0, 0, 1000})
	want(w, len(addresses), 1000)
	query.NextToken, query.Filters = must(w.ec2.DescribeInstances(ctx, query)).NextToken, nil
	want(w, code(w.ec2.DescribeInstances(ctx, query)), "InvalidPaginationToken")
}
