package history_test

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

const accountKey = "history"

type awsCloud struct {
	*sandbox.Cloud
	*sandbox.Account
	ctx context.Context
	// user is untouched by the weather.
	user   *ec2.Client
	others []string
	props  scene
}

func newAWS(t *testing.T, seed uint64, w *weather) *awsCloud {
	// Few seeds, so that the manifests which name an ID repeat and are admitted once.
	simulation := got(sandbox.New(sandbox.Options{Seed: seed % 5, Durations: sandbox.Durations{
		InstanceStart: 3 * time.Second, InstanceStop: 3 * time.Second, NATGateway: 4 * time.Second, LoadBalancer: 5 * time.Second,
		Transit: 2 * time.Second, InterfaceRelease: 3 * time.Second, SecretDeletion: 2 * time.Second,
	}}))
	user := *stage.AWS(stage.Wire{Handler: simulation}, accountKey+sandbox.AdminSuffix)
	c := &awsCloud{Cloud: simulation, Account: simulation.Account(accountKey), ctx: t.Context(), user: ec2.NewFromConfig(user)}
	c.Intercept(func(call sandbox.Call) sandbox.Fault {
		switch {
		case w.left(expire) > 0:
			return sandbox.Fault{Code: "ExpiredToken"}
		case w.strikes(throttle, call.Action):
			return sandbox.Fault{Code: "Throttling"}
		}
		return sandbox.Fault{}
	})
	c.plant()
	c.lend(elb.NewFromConfig(user))
	return c
}

// plant makes a user's network with the names that Capstan gives its own, and another management cluster's instance.
func (c *awsCloud) plant() {
	vpc := got(c.user.CreateVpc(c.ctx, &ec2.CreateVpcInput{
		CidrBlock: new("10.0.0.0/16"), TagSpecifications: client.Tags{"Name": "demo-vpc"}.On(types.ResourceTypeVpc),
	})).Vpc.VpcId
	subnet := got(c.user.CreateSubnet(c.ctx, &ec2.CreateSubnetInput{
		VpcId: vpc, CidrBlock: new("10.0.0.0/24"), AvailabilityZone: new("us-east-1a"), TagSpecifications: client.Tags{"Name": "demo"}.On(types.ResourceTypeSubnet),
	})).Subnet.SubnetId
	c.props.Image = c.AddImage(sandbox.DefaultRegion, sandbox.Image{Name: "plain"})
	c.props.Foreign = *got(c.user.RunInstances(c.ctx, &ec2.RunInstancesInput{
		ImageId: &c.props.Image, InstanceType: types.InstanceTypeT3Large, SubnetId: subnet, MinCount: new(int32(1)), MaxCount: new(int32(1)),
		TagSpecifications: client.Tags{"Name": "first", engine.OwnerTag: "AWSMachine/elsewhere/first", engine.ClaimTag: foreignClaim + "/instance"}.On(types.ResourceTypeInstance),
	})).Instances[0].InstanceId
	c.others = []string{*vpc, *subnet, c.props.Foreign}
}

// lend makes what the manifests may name by its ID.
func (c *awsCloud) lend(balancers *elb.Client) {
	c.props.Network = *got(c.user.CreateVpc(c.ctx, &ec2.CreateVpcInput{CidrBlock: new("10.1.0.0/16")})).Vpc.VpcId
	subnet := got(c.user.CreateSubnet(c.ctx, &ec2.CreateSubnetInput{VpcId: &c.props.Network, CidrBlock: new("10.1.0.0/24"), AvailabilityZone: new("us-east-1a")})).Subnet
	c.props.Balancer = *got(balancers.CreateLoadBalancer(c.ctx, &elb.CreateLoadBalancerInput{
		Name: new("lent"), Type: "network", Scheme: "internal", Subnets: []string{*subnet.SubnetId},
	})).LoadBalancers[0].LoadBalancerArn
}

func (c *awsCloud) scene() scene         { return c.props }
func (c *awsCloud) bystanders() []string { return c.others }

var reading = regexp.MustCompile(`^(Describe|Get|List)`)

func (c *awsCloud) describe(call call) (name string, write bool) {
	if name = strings.TrimPrefix(path.Ext(call.Header.Get("X-Amz-Target")), "."); name == "" {
		name = got(url.ParseQuery(string(call.body))).Get("Action")
	}
	if name == "GetCallerIdentity" { // A manager goes on without an STS that does not answer, and notes the account later.
		return "", false
	}
	return name, !reading.MatchString(name)
}

// pick returns one of Capstan's resources of some kinds, or the zero Item.
func (c *awsCloud) pick(n int, kinds ...string) (item sandbox.Item) {
	ours := slices.DeleteFunc(c.Inventory(), func(i sandbox.Item) bool {
		return !slices.Contains(kinds, i.Kind) || i.Tags["team"] == ""
	})
	if len(ours) > 0 {
		item = ours[n%len(ours)]
	}
	return item
}

// change may be refused, as a user's would be.
func (c *awsCloud) change(n int) string {
	item := c.pick(n, "vpc", "subnet", "security-group", "route-table", "instance", "natgateway", "elastic-ip", "transit-gateway", "dhcp-options", "launch-template")
	switch {
	case item.ID == "" || item.Tags["aws:autoscaling:groupName"] != "":
		return ""
	case item.Kind == "route-table":
		_, _ = c.user.DeleteRoute(c.ctx, &ec2.DeleteRouteInput{RouteTableId: &item.ID, DestinationCidrBlock: new("0.0.0.0/0")})
	case item.Kind == "security-group":
		for _, group := range got(c.user.DescribeSecurityGroups(c.ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{item.ID}})).SecurityGroups {
			_, _ = c.user.RevokeSecurityGroupIngress(c.ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &item.ID, IpPermissions: group.IpPermissions})
		}
	default:
		_, _ = c.user.CreateTags(c.ctx, &ec2.CreateTagsInput{Resources: []string{item.ID}, Tags: []types.Tag{{Key: new("team"), Value: new("meddled")}}})
	}
	return item.ID
}

func (c *awsCloud) remove(n int) string {
	var err error
	item := c.pick(n, "instance", "natgateway", "vpc-endpoint", "security-group", "route-table", "internet-gateway", "elastic-ip", "network-acl",
		"transit-gateway-attachment", "vpc-peering-connection", "egress-only-internet-gateway", "vpc-flow-log", "vpc-endpoint-service",
		"capacity-reservation", "launch-template")
	switch id := &item.ID; item.Kind {
	case "instance":
		_, err = c.user.TerminateInstances(c.ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{*id}})
	case "natgateway":
		_, err = c.user.DeleteNatGateway(c.ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: id})
	case "vpc-endpoint":
		_, err = c.user.DeleteVpcEndpoints(c.ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{*id}})
	case "security-group":
		_, err = c.user.DeleteSecurityGroup(c.ctx, &ec2.DeleteSecurityGroupInput{GroupId: id})
	case "route-table":
		_, err = c.user.DeleteRouteTable(c.ctx, &ec2.DeleteRouteTableInput{RouteTableId: id})
	case "internet-gateway":
		_, err = c.user.DeleteInternetGateway(c.ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: id})
	case "elastic-ip":
		_, err = c.user.ReleaseAddress(c.ctx, &ec2.ReleaseAddressInput{AllocationId: id})
	case "network-acl":
		_, err = c.user.DeleteNetworkAcl(c.ctx, &ec2.DeleteNetworkAclInput{NetworkAclId: id})
	case "transit-gateway-attachment":
		_, err = c.user.DeleteTransitGatewayVpcAttachment(c.ctx, &ec2.DeleteTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: id})
	case "vpc-peering-connection":
		_, err = c.user.DeleteVpcPeeringConnection(c.ctx, &ec2.DeleteVpcPeeringConnectionInput{VpcPeeringConnectionId: id})
	case "egress-only-internet-gateway":
		_, err = c.user.DeleteEgressOnlyInternetGateway(c.ctx, &ec2.DeleteEgressOnlyInternetGatewayInput{EgressOnlyInternetGatewayId: id})
	case "vpc-flow-log":
		_, err = c.user.DeleteFlowLogs(c.ctx, &ec2.DeleteFlowLogsInput{FlowLogIds: []string{*id}})
	case "vpc-endpoint-service":
		_, err = c.user.DeleteVpcEndpointServiceConfigurations(c.ctx, &ec2.DeleteVpcEndpointServiceConfigurationsInput{ServiceIds: []string{*id}})
	case "capacity-reservation":
		_, err = c.user.CancelCapacityReservation(c.ctx, &ec2.CancelCapacityReservationInput{CapacityReservationId: id})
	case "launch-template":
		_, err = c.user.DeleteLaunchTemplate(c.ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: id})
	}
	if err != nil {
		return "" // It is in use.
	}
	return item.ID
}

func (c *awsCloud) twins() string {
	seen := map[[2]string]string{}
	for _, item := range c.Inventory() {
		key := [2]string{item.Kind, item.Tags[engine.ClaimTag]}
		// Volumes and interfaces share their instance's tags, and a pool's instances each other's.
		if key[1] == "" || item.Tags["aws:autoscaling:groupName"] != "" ||
			slices.Contains([]string{"volume", "network-interface"}, item.Kind) || slices.Contains([]string{"deleting", "shutting-down"}, item.State) {
			continue
		}
		if seen[key] != "" {
			return seen[key] + " and " + item.ID
		}
		seen[key] = item.ID
	}
	return ""
}

func (c *awsCloud) has(id string) bool {
	if strings.HasPrefix(id, "dopt-") { // The inventory leaves out the set that AWS made.
		_, err := c.user.DescribeDhcpOptions(c.ctx, &ec2.DescribeDhcpOptionsInput{DhcpOptionsIds: []string{id}})
		return err == nil
	}
	return slices.ContainsFunc(c.Inventory(), func(i sandbox.Item) bool { return i.ID == id })
}

// past matches what a pool or a prefix list keeps of its earlier editions. A VPC that has lost a set of DHCP options has
// none, and a new one has AWS's.
var past = regexp.MustCompile(` ?(Refreshes=\[[^]]*]|Latest=\d+|(create|modify)-complete|DHCPOptionsID=(default|dhcp-options\(default\)))`)

func (c *awsCloud) fingerprint() []string {
	return lists.Each(c.Fingerprint("capstan:"), func(line string) string { return past.ReplaceAllString(line, "") })
}
