package lookup

import (
	"context"
	"reflect"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

func TestLookupsTellAPlanOfCachedAnswersToo(t *testing.T) {
	account := &client.Account{}
	account.Images.TTL, account.SubnetMatches.TTL = time.Hour, time.Hour
	ref := infrav1.AWSResourceReference{Filters: []infrav1.Filter{{Name: "tag:tier", Values: []string{"web"}}}}
	_, _ = account.Images.Get(t.Context(), "ami-1", func(context.Context) (types.Image, error) {
		return types.Image{ImageId: aws.String("ami-1"), Name: aws.String("ubuntu")}, nil
	})
	_, _ = account.SubnetMatches.Get(t.Context(), string(engine.JSON(Subnets(account).filters(ref))), func(context.Context) ([]client.Subnet, error) {
		return []client.Subnet{
			{ID: "subnet-1", VPC: "vpc-1", Tags: client.Tags{"Name": "web-a"}, AWS: types.Subnet{AvailabilityZone: aws.String("a")}},
			{ID: "subnet-2", VPC: "vpc-2"},
		}, nil
	})

	var told engine.Resolutions
	ctx := told.Join(t.Context())
	if _, err := ImageByID(ctx, account, "ami-1"); err != nil {
		t.Fatal(err)
	}
	if _, err := Subnets(account).Resolve(ctx, "subnet", "vpc-1", ref); err != nil {
		t.Fatal(err)
	}
	want := []engine.Resolution{
		{What: "image", Query: "ami-1", Found: []string{"ami-1 (ubuntu)"}},
		{What: "subnet", Query: "[tag:tier=web]", Found: []string{"subnet-1 (web-a, a)"}},
	}
	if got := told.All(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
