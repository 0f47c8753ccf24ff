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
	user            *ec2.Client
	others          []string
	instance, image string
}

func newAWS(t *testing.T, seed uint64, w *weather) *awsCloud {
	// Few seeds, so that the manifests which name an ID repeat and are admitted once.
	simulation := got(sandbox.New(sandbox.Options{Seed: seed % 7, Durations: sandbox.Durations{
		InstanceStart: 3 * time.Second, InstanceStop: 3 * time.Second, NATGateway: 4 * time.Second, LoadBalancer: 5 * time.Second,
		Transit: 2 * time.Second, InterfaceRelease: 3 * time.Second, SecretDeletion: 2 * time.Second,
	}}))
	c := &awsCloud{
		Cloud: simulation, Account: simulation.Account(accountKey), ctx: t.Context(),
		user: ec2.NewFromConfig(*stage.AWS(stage.Wire{Handler: simulation}, accountKey+sandbox.AdminSuffix)),
	}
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
	c.image = c.AddImage(sandbox.DefaultRegion, sandbox.Image{Name: "plain"})
	c.instance = *got(c.user.RunInstances(c.ctx, &ec2.RunInstancesInput{
		ImageId: &c.image, InstanceType: types.InstanceTypeT3Large, SubnetId: subnet, MinCount: new(int32(1)), MaxCount: new(int32(1)),
		TagSpecifications: client.Tags{"Name": "first", engine.OwnerTag: "AWSMachine/elsewhere/first", engine.ClaimTag: foreignClaim + "/instance"}.On(types.ResourceTypeInstance),
	})).Instances[0].InstanceId
	c.others = []string{*vpc, *subnet, c.instance}
}

func (c *awsCloud) scene() scene         { return scene{Foreign: c.instance, Image: c.image} }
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
	item := c.pick(n, "vpc", "subnet", "security-group", "route-table", "instance", "natgateway", "elastic-ip")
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
	item := c.pick(n, "instance", "natgateway", "vpc-endpoint", "security-group", "route-table", "internet-gateway", "elastic-ip", "network-acl")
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
	return slices.ContainsFunc(c.Inventory(), func(i sandbox.Item) bool { return i.ID == id })
}

// past matches what a pool or a prefix list keeps of its earlier editions.
var past = regexp.MustCompile(` ?(Refreshes=\[[^]]*]|Latest=\d+|(create|modify)-complete)`)

func (c *awsCloud) fingerprint() []string {
	return lists.Each(c.Fingerprint("capstan:"), func(line string) string { return past.ReplaceAllString(line, "") })
}
