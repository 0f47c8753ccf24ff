package aws_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

var ctx = context.Background()

// world is a cloud with a manual clock, and clients of one account that never retry.
type world struct {
	*testing.T
	cloud   *aws.Cloud
	account *aws.Account
	url     string
	elapsed *atomic.Int64

	ec2     *ec2.Client
	elb     *elb.Client
	elbv2   *elbv2.Client
	secrets *secretsmanager.Client
	sts     *sts.Client
}

func newWorld(t *testing.T, options aws.Options) *world {
	t.Helper()
	elapsed := new(atomic.Int64)
	options.Now = func() time.Time { return time.Unix(1_800_000_000, elapsed.Load()) }
	cloud, err := aws.New(options)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(cloud)
	t.Cleanup(server.Close)
	return world{T: t, cloud: cloud, url: server.URL, elapsed: elapsed}.as(aws.DefaultAccessKeyID)
}

func (w world) as(key string) *world {
	config := sdk.Config{
		Region: aws.DefaultRegion, BaseEndpoint: &w.url,
		Credentials: credentials.NewStaticCredentialsProvider(key, aws.DefaultSecretAccessKey, ""),
		Retryer:     func() sdk.Retryer { return sdk.NopRetryer{} },
	}
	w.account, w.ec2, w.sts = w.cloud.Account(key), ec2.NewFromConfig(config), sts.NewFromConfig(config)
	w.elb, w.elbv2, w.secrets = elb.NewFromConfig(config), elbv2.NewFromConfig(config), secretsmanager.NewFromConfig(config)
	return &w
}

func (w *world) admin() *world        { return w.as(aws.DefaultAccessKeyID + aws.AdminSuffix) }
func (w *world) wait(d time.Duration) { w.elapsed.Add(int64(d)) }

// must unwraps a call that the test relies on.
func must[T any](out T, err error) T {
	if err != nil {
		panic(err)
	}
	return out
}

// code returns AWS's error code, or nothing for a success.
func code[T any](_ T, err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	if err != nil {
		return "no reply"
	}
	return ""
}

func want[T comparable](w *world, got, expected T) {
	w.Helper()
	if got != expected {
		w.Errorf("got %v, want %v", got, expected)
	}
}

func where(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

func tagged(kind types.ResourceType, key, value string) []types.TagSpecification {
	return []types.TagSpecification{{ResourceType: kind, Tags: []types.Tag{{Key: &key, Value: &value}}}}
}

func (w *world) vpc() *string {
	return must(w.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})).Vpc.VpcId
}

func (w *world) subnet(vpc *string, block, zone string) *string {
	return must(w.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: &block, AvailabilityZone: new(aws.DefaultRegion + zone)})).Subnet.SubnetId
}

func (w *world) group(vpc *string, name string) *string {
	return must(w.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: &name, Description: &name})).GroupId
}

func (w *world) gateway(vpc *string) *string {
	id := must(w.ec2.CreateInternetGateway(ctx, nil)).InternetGateway.InternetGatewayId
	must(w.ec2.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: id, VpcId: vpc}))
	return id
}

func (w *world) launchInput(subnet *string) *ec2.RunInstancesInput {
	found := must(w.ec2.DescribeImages(ctx, &ec2.DescribeImagesInput{
		Owners:  []string{aws.StockImageOwner},
		Filters: append(where("name", "capa-ami-ubuntu-24.04-?1.33.0-*"), where("architecture", "x86_64")...),
	}))
	return &ec2.RunInstancesInput{
		ImageId: found.Images[0].ImageId, InstanceType: types.InstanceTypeT3Large, SubnetId: subnet, MinCount: new(int32(1)), MaxCount: new(int32(1)),
	}
}

func (w *world) launch(in *ec2.RunInstancesInput) string {
	return *must(w.ec2.RunInstances(ctx, in)).Instances[0].InstanceId
}

func (w *world) instance(id string) types.Instance {
	return must(w.ec2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})).Reservations[0].Instances[0]
}

func (w *world) count(kind string) (n int) {
	for _, item := range w.account.Inventory() {
		if item.Kind == kind {
			n++
		}
	}
	return n
}
