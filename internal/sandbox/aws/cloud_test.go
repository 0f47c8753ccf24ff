package aws_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

func TestAccountsAreSeparate(t *testing.T) {
	w := newWorld(t, aws.Options{})
	w.vpc()
	want(w, *must(w.admin().sts.GetCallerIdentity(ctx, nil)).Account, w.account.ID())
	want(w, len(must(w.as("other").ec2.DescribeVpcs(ctx, nil)).Vpcs), 0)
	want(w, len(must(w.ec2.DescribeVpcs(ctx, nil, func(o *ec2.Options) { o.Region = "eu-west-1" })).Vpcs), 0)
	want(w, len(w.account.Calls()), 2)
}

func TestLag(t *testing.T) {
	w := newWorld(t, aws.Options{Lag: time.Minute})
	vpc := w.vpc()
	byID := &ec2.DescribeVpcsInput{VpcIds: []string{*vpc}}
	want(w, code(w.ec2.DescribeVpcs(ctx, byID)), "InvalidVpcID.NotFound")
	want(w, len(must(w.ec2.DescribeVpcs(ctx, nil)).Vpcs), 0)
	want(w, code(w.ec2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: vpc})), "InvalidVpcID.NotFound")
	want(w, code(w.admin().ec2.DescribeVpcs(ctx, byID)), "")
	w.wait(time.Minute)
	want(w, code(w.ec2.DescribeVpcs(ctx, byID)), "")
	w.vpc()
	w.account.SetLag(0)
	want(w, len(must(w.ec2.DescribeVpcs(ctx, nil)).Vpcs), 2)
}

func TestRateLimits(t *testing.T) {
	w := newWorld(t, aws.Options{RateLimits: true})
	in := w.launchInput(w.subnet(w.vpc(), "10.0.0.0/24", "a"))
	for _, allowed := range []int{5, 2} {
		for range allowed {
			w.launch(in)
		}
		want(w, code(w.ec2.RunInstances(ctx, in)), "RequestLimitExceeded")
		w.admin().launch(in)
		w.wait(time.Second)
	}
	for range 40 {
		must(w.elbv2.DescribeLoadBalancers(ctx, nil))
	}
	want(w, code(w.elbv2.DescribeLoadBalancers(ctx, nil)), "ThrottlingException")
	want(w, code(w.elb.DescribeLoadBalancers(ctx, nil)), "")
	want(w, code(w.as("other").elbv2.DescribeLoadBalancers(ctx, nil)), "")
}

func TestIntercept(t *testing.T) {
	w := newWorld(t, aws.Options{})
	w.account.Intercept(func(aws.Call) aws.Fault { return aws.Fault{Code: "AddressLimitExceeded"} })
	want(w, code(w.ec2.AllocateAddress(ctx, nil)), "AddressLimitExceeded")
	want(w, w.account.Calls()[0].ErrorCode, "AddressLimitExceeded")

	seen := make(chan int, 1)
	w.account.Intercept(func(call aws.Call) aws.Fault {
		return aws.Fault{LoseReply: call.Write, After: func() { seen <- w.count("elastic-ip") }}
	})
	want(w, code(w.ec2.AllocateAddress(ctx, nil)), "no reply")
	want(w, <-seen, 1)
	w.account.Intercept(nil)
	want(w, code(w.ec2.AllocateAddress(ctx, nil)), "")
}

func TestFaultsFollowTheSeed(t *testing.T) {
	run := func(seed uint64) []string {
		w := newWorld(t, aws.Options{Seed: seed, Faults: aws.Faults{Throttle: 0.2, ServerError: 0.2, LostReply: 0.2}})
		var outcomes []string
		tally := map[string]int{}
		for range 50 {
			outcome := code(w.ec2.AllocateAddress(ctx, nil))
			outcomes = append(outcomes, outcome)
			tally[outcome]++
		}
		want(w, len(tally), 4)
		want(w, w.count("elastic-ip"), tally[""]+tally["no reply"])
		return outcomes
	}
	if first := run(1); !slices.Equal(first, run(1)) || slices.Equal(first, run(2)) {
		t.Error("faults do not depend on the seed alone")
	}
}

func TestStockPolicy(t *testing.T) {
	w := newWorld(t, aws.Options{StockPolicy: true})
	name := new("aws.cluster.x-k8s.io/one")
	must(w.secrets.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: name, SecretString: new("hush")}))
	want(w, w.account.Calls()[0].Params.Has("SecretString"), false)
	want(w, code(w.secrets.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: new("elsewhere")})), "AccessDeniedException")
	want(w, code(w.secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: name})), "AccessDeniedException")
	want(w, *must(w.admin().secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: name})).SecretString, "hush")
	want(w, code(w.ec2.DeleteRoute(ctx, &ec2.DeleteRouteInput{RouteTableId: new("rtb-1")})), "UnauthorizedOperation")
	want(w, code(w.elbv2.ModifyTargetGroup(ctx, &elbv2.ModifyTargetGroupInput{TargetGroupArn: new("arn")})), "AccessDenied")
}

func TestSecrets(t *testing.T) {
	w := newWorld(t, aws.Options{Durations: aws.Durations{SecretDeletion: time.Second}})
	in := &secretsmanager.CreateSecretInput{Name: new("one"), SecretString: new("a"), ClientRequestToken: new(fmt.Sprintf("%032d", 1))}
	want(w, *must(w.secrets.CreateSecret(ctx, in)).ARN, *must(w.secrets.CreateSecret(ctx, in)).ARN)
	in.SecretString = new("b")
	want(w, code(w.secrets.CreateSecret(ctx, in)), "ResourceExistsException")
	want(w, *must(w.secrets.ListSecrets(ctx, nil)).SecretList[0].Name, "one")
	for _, name := range []string{"one", "missing"} {
		must(w.secrets.DeleteSecret(ctx, &secretsmanager.DeleteSecretInput{SecretId: &name, ForceDeleteWithoutRecovery: new(true)}))
	}
	want(w, code(w.secrets.CreateSecret(ctx, in)), "InvalidRequestException")
	w.wait(time.Second)
	want(w, code(w.secrets.CreateSecret(ctx, in)), "")
}

func TestNATGatewayFailsLater(t *testing.T) {
	w := newWorld(t, aws.Options{Durations: aws.Durations{NATGateway: time.Minute}})
	in := &ec2.CreateNatGatewayInput{
		SubnetId: w.subnet(w.vpc(), "10.0.0.0/24", "a"), AllocationId: must(w.ec2.AllocateAddress(ctx, nil)).AllocationId, ClientToken: new("token"),
	}
	want(w, must(w.ec2.CreateNatGateway(ctx, in)).NatGateway.State, "pending")
	w.wait(time.Minute)
	again := must(w.ec2.CreateNatGateway(ctx, in)).NatGateway
	want(w, again.State, "failed")
	want(w, *again.FailureCode, "Gateway.NotAttached")
}

func TestImageFilters(t *testing.T) {
	w := newWorld(t, aws.Options{})
	tags := map[string]string{"k8s": "v1.33*"}
	w.account.AddImage(aws.DefaultRegion, aws.Image{Name: "mine-v1", Tags: tags})
	w.account.AddImage(aws.DefaultRegion, aws.Image{Name: "mine-1", Tags: map[string]string{"k8s": "v1.33.0"}})
	w.account.AddImage(aws.DefaultRegion, aws.Image{Name: "mine-vv1", Owner: "111111111111", Tags: tags})
	for _, test := range []struct {
		filter, value string
		matches       int
	}{
		{"name", "mine-?1", 2}, {"name", "mine-*", 3}, {"name", "MINE-*", 0}, {"name", "mine.*", 0},
		{"tag:k8s", "v1.33*", 2}, {"tag:k8s", `v1.33\*`, 1}, {"owner-id", aws.StockImageOwner, 280},
	} {
		if found := must(w.ec2.DescribeImages(ctx, &ec2.DescribeImagesInput{Filters: where(test.filter, test.value)})); len(found.Images) != test.matches {
			t.Errorf("%s=%s matches %d images, want %d", test.filter, test.value, len(found.Images), test.matches)
		}
	}
}

func TestRefusals(t *testing.T) {
	w := newWorld(t, aws.Options{})
	vpc := w.vpc()
	subnet := w.subnet(vpc, "10.0.0.0/24", "a")
	w.group(vpc, "nodes")
	var tooMany []types.Tag
	for i := range 51 {
		tooMany = append(tooMany, types.Tag{Key: new(fmt.Sprint(i))})
	}
	want(w, code(w.ec2.DescribeVpnGateways(ctx, nil)), "InvalidAction")
	want(w, code(w.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: where("colour", "red")})), "InvalidParameterValue")
	want(w, code(w.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: where("vpc-id", slices.Repeat([]string{"x"}, 201)...)})), "FilterLimitExceeded")
	want(w, code(w.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{*vpc}, MaxResults: new(int32(5))})), "InvalidParameterCombination")
	want(w, code(w.ec2.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{MaxResults: new(int32(101))})), "InvalidParameterValue")
	want(w, code(w.ec2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{*vpc}, Tags: tooMany})), "TagLimitExceeded")
	want(w, code(w.ec2.AllocateAddress(ctx, &ec2.AllocateAddressInput{TagSpecifications: tagged("elastic-ip", "aws:mine", "")})), "InvalidParameterValue")
	want(w, code(w.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.0.0.128/25")})), "InvalidSubnet.Conflict")
	want(w, code(w.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: new("10.1.0.0/24")})), "InvalidSubnet.Range")
	want(w, code(w.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: new("NODES"), Description: new("x")})), "InvalidGroup.Duplicate")
	want(w, code(w.elbv2.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{Name: new("api"), Type: "network", Subnets: []string{*subnet}})), "InvalidSubnet")
	want(w, code(w.elbv2.DescribeLoadBalancers(ctx, &elbv2.DescribeLoadBalancersInput{Names: []string{"api"}})), "LoadBalancerNotFound")
	want(w, len(w.account.Inventory()), 3)
}
