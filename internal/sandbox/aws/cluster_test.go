package aws_test

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	v2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

// cluster holds the IDs of about one of everything.
type cluster struct {
	vpc, subnet, gateway, address, nat, table, association *string
	group, balancer, targets, secret                       *string
	instance                                               string
	rules                                                  []types.IpPermission
}

// build makes a cluster. The salt goes wherever a fingerprint must not look.
func (w *world) build(salt string) cluster {
	c := cluster{vpc: w.vpc()}
	c.subnet, c.gateway, c.group = w.subnet(c.vpc, "10.0.0.0/24", "a"), w.gateway(c.vpc), w.group(c.vpc, "nodes")
	c.address = must(w.ec2.AllocateAddress(ctx, &ec2.AllocateAddressInput{TagSpecifications: tagged("elastic-ip", "own:claim", salt)})).AllocationId
	c.nat = must(w.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{SubnetId: c.subnet, AllocationId: c.address})).NatGateway.NatGatewayId
	c.table = must(w.ec2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: c.vpc})).RouteTable.RouteTableId
	must(w.ec2.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: c.table, DestinationCidrBlock: new("0.0.0.0/0"), NatGatewayId: c.nat}))
	c.association = must(w.ec2.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: c.table, SubnetId: c.subnet})).AssociationId
	c.rules = []types.IpPermission{{
		IpProtocol: new("tcp"), FromPort: new(int32(6443)), ToPort: new(int32(6443)),
		UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: c.group}}, IpRanges: []types.IpRange{{CidrIp: new("10.0.0.9/16"), Description: new("API")}},
	}}
	must(w.ec2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: c.group, IpPermissions: c.rules}))
	in := w.launchInput(c.subnet)
	in.SecurityGroupIds, in.UserData = []string{*c.group}, &salt
	c.instance = w.launch(in)
	c.secret = must(w.secrets.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: &salt, SecretBinary: []byte(salt)})).ARN
	w.buildBalancers(&c, salt)
	return c
}

func (w *world) buildBalancers(c *cluster, salt string) {
	c.balancer = must(w.elbv2.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: new("api"), Type: "network", Subnets: []string{*c.subnet}, SecurityGroups: []string{*c.group},
	})).LoadBalancers[0].LoadBalancerArn
	c.targets = must(w.elbv2.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: &salt, VpcId: c.vpc, Protocol: "TCP", Port: new(int32(6443)), HealthCheckEnabled: new(true), HealthyThresholdCount: new(int32(3)),
		Tags: []v2types.Tag{{Key: new("Name"), Value: &salt}},
	})).TargetGroups[0].TargetGroupArn
	must(w.elbv2.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: c.balancer, Protocol: "TCP", Port: new(int32(6443)), DefaultActions: []v2types.Action{{Type: "forward", TargetGroupArn: c.targets}},
	}))
	must(w.elbv2.RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: c.targets, Targets: []v2types.TargetDescription{{Id: &c.instance}}}))
	must(w.elb.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
		LoadBalancerName: new("old"), Subnets: []string{*c.subnet}, Tags: []elbtypes.Tag{{Key: new("role"), Value: new("api")}},
		Listeners: []elbtypes.Listener{{Protocol: new("tcp"), LoadBalancerPort: 6443, InstancePort: new(int32(6443))}},
	}))
	must(w.elb.RegisterInstancesWithLoadBalancer(ctx, &elb.RegisterInstancesWithLoadBalancerInput{
		LoadBalancerName: new("old"), Instances: []elbtypes.Instance{{InstanceId: &c.instance}},
	}))
}

func TestNetworkReadsBack(t *testing.T) {
	w := newWorld(t, aws.Options{})
	c := w.build("salt")
	inVPC := where("vpc-id", *c.vpc)

	must(w.ec2.ModifyVpcAttribute(ctx, &ec2.ModifyVpcAttributeInput{VpcId: c.vpc, EnableDnsHostnames: &types.AttributeBooleanValue{Value: new(true)}}))
	want(w, *must(w.ec2.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: c.vpc, Attribute: "enableDnsHostnames"})).EnableDnsHostnames.Value, true)
	vpc := must(w.ec2.DescribeVpcs(ctx, nil)).Vpcs[0]
	want(w, *vpc.CidrBlock, "10.0.0.0/16")
	options := must(w.ec2.DescribeDhcpOptions(ctx, &ec2.DescribeDhcpOptionsInput{DhcpOptionsIds: []string{*vpc.DhcpOptionsId}})).DhcpOptions[0]
	want(w, *options.DhcpConfigurations[0].Values[0].Value, "ec2.internal")
	want(w, *must(w.ec2.DescribeAvailabilityZones(ctx, nil)).AvailabilityZones[1].ZoneId, "use1-az2")

	must(w.ec2.ModifySubnetAttribute(ctx, &ec2.ModifySubnetAttributeInput{SubnetId: c.subnet, MapPublicIpOnLaunch: &types.AttributeBooleanValue{Value: new(true)}}))
	subnet := must(w.ec2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: inVPC})).Subnets[0]
	want(w, *subnet.MapPublicIpOnLaunch, true)
	want(w, *subnet.AvailableIpAddressCount, 251-4)
	want(w, *must(w.ec2.DescribeInternetGateways(ctx, nil)).InternetGateways[0].Attachments[0].VpcId, *c.vpc)
	address := must(w.ec2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{Filters: where("tag-key", "own:*")})).Addresses[0]
	want(w, *must(w.ec2.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{Filter: inVPC})).NatGateways[0].NatGatewayAddresses[0].PublicIp, *address.PublicIp)
	want(w, len(must(w.ec2.DescribeNetworkInterfaces(ctx, &ec2.DescribeNetworkInterfacesInput{Filters: where("description", "ELB *")})).NetworkInterfaces), 2)

	rule := must(w.ec2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: where("group-name", "nodes")})).SecurityGroups[0].IpPermissions[0]
	want(w, *rule.IpRanges[0].CidrIp, "10.0.0.0/16")
	want(w, *rule.UserIdGroupPairs[0].GroupId, *c.group)
	want(w, code(w.ec2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: c.group, IpPermissions: c.rules})), "InvalidPermission.Duplicate")
	for _, expected := range []string{"", "InvalidPermission.NotFound"} {
		want(w, code(w.ec2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: c.group, IpPermissions: []types.IpPermission{rule}})), expected)
	}

	defaultRoute := func() types.Route {
		return must(w.ec2.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: where("association.subnet-id", *c.subnet)})).RouteTables[0].Routes[1]
	}
	must(w.ec2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: c.nat}))
	want(w, defaultRoute().State, "blackhole")
	must(w.ec2.ReplaceRoute(ctx, &ec2.ReplaceRouteInput{RouteTableId: c.table, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: c.gateway}))
	want(w, defaultRoute().State, "active")
}

func TestBalancersReadBack(t *testing.T) {
	w := newWorld(t, aws.Options{Durations: aws.Durations{LoadBalancer: time.Minute}})
	c := w.build("salt")
	describe := func() v2types.LoadBalancer {
		return must(w.elbv2.DescribeLoadBalancers(ctx, &elbv2.DescribeLoadBalancersInput{Names: []string{"api"}})).LoadBalancers[0]
	}
	want(w, describe().State.Code, "provisioning")
	w.wait(time.Minute)
	want(w, describe().State.Code, "active")
	want(w, netip.MustParseAddr(*describe().DNSName).IsLoopback(), true)

	again := &elbv2.CreateLoadBalancerInput{Name: new("api"), Type: "network", Subnets: []string{*c.subnet}, SecurityGroups: []string{*c.group}}
	want(w, *must(w.elbv2.CreateLoadBalancer(ctx, again)).LoadBalancers[0].LoadBalancerArn, *c.balancer)
	again.Scheme = "internal"
	want(w, code(w.elbv2.CreateLoadBalancer(ctx, again)), "DuplicateLoadBalancerName")

	second := w.subnet(c.vpc, "10.0.1.0/24", "b")
	must(w.elbv2.SetSubnets(ctx, &elbv2.SetSubnetsInput{LoadBalancerArn: c.balancer, Subnets: []string{*c.subnet, *second}}))
	want(w, len(describe().AvailabilityZones), 2)
	want(w, *must(w.elbv2.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{LoadBalancerArn: c.balancer})).TargetGroups[0].HealthyThresholdCount, 3)
	want(w, *must(w.elbv2.DescribeListeners(ctx, &elbv2.DescribeListenersInput{LoadBalancerArn: c.balancer})).Listeners[0].DefaultActions[0].TargetGroupArn, *c.targets)
	health := must(w.elbv2.DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: c.targets})).TargetHealthDescriptions[0]
	want(w, *health.Target.Id, c.instance)
	want(w, health.TargetHealth.State, "healthy")
	must(w.elbv2.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: []string{*c.targets}, Tags: []v2types.Tag{{Key: new("a"), Value: new("b")}}}))
	want(w, *must(w.elbv2.DescribeTags(ctx, &elbv2.DescribeTagsInput{ResourceArns: []string{*c.targets}})).TagDescriptions[0].Tags[1].Value, "b")
	must(w.elbv2.ModifyLoadBalancerAttributes(ctx, &elbv2.ModifyLoadBalancerAttributesInput{
		LoadBalancerArn: c.balancer, Attributes: []v2types.LoadBalancerAttribute{{Key: new("deletion_protection.enabled"), Value: new("true")}},
	}))
	want(w, code(w.elbv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: c.balancer})), "OperationNotPermitted")

	name := new("old")
	must(w.elb.AttachLoadBalancerToSubnets(ctx, &elb.AttachLoadBalancerToSubnetsInput{LoadBalancerName: name, Subnets: []string{*second}}))
	must(w.elb.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{
		LoadBalancerName: name, LoadBalancerAttributes: &elbtypes.LoadBalancerAttributes{ConnectionSettings: &elbtypes.ConnectionSettings{IdleTimeout: new(int32(600))}},
	}))
	want(w, *must(w.elb.DescribeLoadBalancerAttributes(ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerName: name})).LoadBalancerAttributes.ConnectionSettings.IdleTimeout, 600)
	want(w, *must(w.elb.DescribeTags(ctx, &elb.DescribeTagsInput{LoadBalancerNames: []string{"old"}})).TagDescriptions[0].Tags[0].Value, "api")
	old := must(w.elb.DescribeLoadBalancers(ctx, nil)).LoadBalancerDescriptions[0]
	want(w, len(old.Subnets), 2)
	want(w, *old.Instances[0].InstanceId, c.instance)
	want(w, *old.ListenerDescriptions[0].Listener.Protocol, "TCP")
	want(w, *old.DNSName == *describe().DNSName, false)
}

func TestDeletionWaitsForDependents(t *testing.T) {
	w := newWorld(t, aws.Options{Durations: aws.Durations{InstanceStop: time.Minute, NATGateway: time.Minute, InterfaceRelease: 2 * time.Minute}})
	c := w.build("salt")
	steps := []struct {
		blocked string
		try     func() string
	}{
		{"ResourceInUse", func() string {
			return code(w.elbv2.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: c.targets}))
		}},
		{"InvalidIPAddress.InUse", func() string {
			return code(w.ec2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: c.address}))
		}},
		{"DependencyViolation", func() string {
			return code(w.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: c.group}))
		}},
		{"DependencyViolation", func() string {
			return code(w.ec2.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: c.gateway, VpcId: c.vpc}))
		}},
		{"DependencyViolation", func() string {
			return code(w.ec2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: c.gateway}))
		}},
		{"DependencyViolation", func() string { return code(w.ec2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: c.subnet})) }},
		{"DependencyViolation", func() string {
			return code(w.ec2.DeleteRouteTable(ctx, &ec2.DeleteRouteTableInput{RouteTableId: c.table}))
		}},
		{"DependencyViolation", func() string { return code(w.ec2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: c.vpc})) }},
	}
	for _, step := range steps {
		want(w, step.try(), step.blocked)
	}
	must(w.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{c.instance}}))
	must(w.ec2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: c.nat}))
	must(w.elbv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: c.balancer}))
	must(w.elb.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: new("old")}))
	must(w.secrets.DeleteSecret(ctx, &secretsmanager.DeleteSecretInput{SecretId: c.secret, ForceDeleteWithoutRecovery: new(true)}))
	w.wait(time.Minute)
	for _, step := range steps[2:] { // the load balancers' interfaces linger
		want(w, step.try(), step.blocked)
	}
	w.wait(time.Minute)
	for _, step := range steps {
		want(w, step.try(), "")
	}
	if left := w.account.Fingerprint(""); len(left)+len(w.account.Inventory()) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestFingerprint(t *testing.T) {
	one, other := newWorld(t, aws.Options{Seed: 1}), newWorld(t, aws.Options{Seed: 2}).as("other")
	one.build("aaaa")
	other.wait(time.Hour)
	c := other.build("bbbb")
	if a, b := one.account.Fingerprint("own:"), other.account.Fingerprint("own:"); !slices.Equal(a, b) {
		t.Fatalf("equal builds differ:\n%s\n\n%s", strings.Join(a, "\n"), strings.Join(b, "\n"))
	}
	for name, change := range map[string]func(){
		"leak": func() { must(other.ec2.AllocateAddress(ctx, nil)) },
		"tag": func() {
			must(other.ec2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{*c.nat}, Tags: []types.Tag{{Key: new("a")}}}))
		},
		"setting": func() {
			must(other.ec2.ModifyInstanceMetadataOptions(ctx, &ec2.ModifyInstanceMetadataOptionsInput{InstanceId: &c.instance, HttpTokens: "required"}))
		},
		"rule description": func() {
			c.rules[0].IpRanges[0].Description = new("other")
			must(other.ec2.UpdateSecurityGroupRuleDescriptionsIngress(ctx, &ec2.UpdateSecurityGroupRuleDescriptionsIngressInput{GroupId: c.group, IpPermissions: c.rules}))
		},
		"link": func() {
			must(other.ec2.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: c.association}))
		},
		"target": func() {
			must(other.elbv2.DeregisterTargets(ctx, &elbv2.DeregisterTargetsInput{TargetGroupArn: c.targets, Targets: []v2types.TargetDescription{{Id: &c.instance}}}))
		},
	} {
		before := other.account.Fingerprint("own:")
		if change(); slices.Equal(before, other.account.Fingerprint("own:")) {
			t.Errorf("a changed %s does not show", name)
		}
	}
}

func TestStateSurvivesACrash(t *testing.T) {
	options := aws.Options{StateFile: filepath.Join(t.TempDir(), "aws.json")}
	first := newWorld(t, options)
	c := first.build("salt")
	first.account.AddImage(aws.DefaultRegion, aws.Image{Name: "mine"})
	in := first.launchInput(c.subnet)
	in.ClientToken = new("token")
	id := first.launch(in)
	must(first.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{c.instance}}))
	must(first.ec2.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: c.association}))
	torn := append(must(os.ReadFile(options.StateFile)), `{"Account":"sandbox","Reg`...)
	want(first, os.WriteFile(options.StateFile, torn, 0o600), nil)

	for range 2 { // from the journal, then from its compacted form
		w := newWorld(t, options)
		want(w, strings.Join(w.account.Fingerprint(""), "\n"), strings.Join(first.account.Fingerprint(""), "\n"))
		want(w, w.launch(in), id)
		want(w, string(must(w.secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: new("salt")})).SecretBinary), "salt")
		want(w, len(must(w.ec2.DescribeImages(ctx, &ec2.DescribeImagesInput{Owners: []string{"self"}})).Images), 1)
		want(w, must(os.Stat(options.StateFile)).Mode().Perm(), 0o600)
	}
	last := newWorld(t, options)
	last.vpc()
	want(last, last.count("vpc"), 2)
}

func TestUnreadableStateIsRefusedAndKept(t *testing.T) {
	for content, complaint := range map[string]string{
		"{\"Version\":99}\n":       "version 99",
		"notes\n":                  "not a state file",
		"{\"Version\":1}\nnoise\n": "line 2 is damaged",
	} {
		path := filepath.Join(t.TempDir(), "aws.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := aws.New(aws.Options{StateFile: path}); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
		if kept := string(must(os.ReadFile(path))); kept != content {
			t.Errorf("the file became %q", kept)
		}
	}
}
