package client

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	secrettypes "github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"github.com/capstan-infra/capstan/internal/lists"
)

// Tags are a resource's tags.
type Tags map[string]string

// Keys returns the keys in order.
func (t Tags) Keys() []string { return slices.Sorted(maps.Keys(t)) }

// With returns a copy of t with the others laid over it.
func (t Tags) With(others ...Tags) Tags {
	all := Tags{}
	maps.Copy(all, t)
	for _, other := range others {
		maps.Copy(all, other)
	}
	return all
}

// tag is the shape that most services' tags convert from and to.
type tag struct{ Key, Value *string }

// listTags is in key order, so that a retry is the same request.
func listTags[T any](t Tags, convert func(tag) T) []T {
	var list []T
	for _, key := range t.Keys() {
		list = append(list, convert(tag{&key, aws.String(t[key])}))
	}
	return list
}

func readTags[T any](list []T, convert func(T) tag) Tags {
	tags := make(Tags, len(list))
	for _, item := range list {
		t := convert(item)
		tags[aws.ToString(t.Key)] = aws.ToString(t.Value)
	}
	return tags
}

func ec2Tags(list []types.Tag) Tags {
	return readTags(list, func(t types.Tag) tag { return tag{t.Key, t.Value} })
}

// EC2 returns the tags as EC2 takes them.
func (t Tags) EC2() []types.Tag {
	return listTags(t, func(t tag) types.Tag { return types.Tag{Key: t.Key, Value: t.Value} })
}

// On returns the tags as an EC2 create takes them, for each of the types that it makes.
func (t Tags) On(kinds ...types.ResourceType) []types.TagSpecification {
	var specs []types.TagSpecification
	for _, kind := range kinds {
		specs = append(specs, types.TagSpecification{ResourceType: kind, Tags: t.EC2()})
	}
	return specs
}

// ELB returns the tags as version 2 of Elastic Load Balancing takes them.
func (t Tags) ELB() []elbtypes.Tag {
	return listTags(t, func(t tag) elbtypes.Tag { return elbtypes.Tag{Key: t.Key, Value: t.Value} })
}

// Classic returns the tags as classic load balancers take them.
func (t Tags) Classic() []classictypes.Tag {
	return listTags(t, func(t tag) classictypes.Tag { return classictypes.Tag{Key: t.Key, Value: t.Value} })
}

// Secret returns the tags as Secrets Manager takes them.
func (t Tags) Secret() []secrettypes.Tag {
	return listTags(t, func(t tag) secrettypes.Tag { return secrettypes.Tag{Key: t.Key, Value: t.Value} })
}

// Tagger changes one resource's tags. Neither function may be given nothing: to EC2, no keys means all keys.
type Tagger struct {
	Set    func(context.Context, Tags) error
	Remove func(ctx context.Context, keys []string) error
}

// EC2Tagger tags EC2 resources together.
func (a *Account) EC2Tagger(ids ...string) Tagger {
	return Tagger{
		Set: func(ctx context.Context, tags Tags) error {
			return Err(a.EC2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: ids, Tags: tags.EC2()}))
		},
		Remove: func(ctx context.Context, keys []string) error {
			tags := lists.Each(keys, func(key string) types.Tag { return types.Tag{Key: &key} })
			return Err(a.EC2.DeleteTags(ctx, &ec2.DeleteTagsInput{Resources: ids, Tags: tags}))
		},
	}
}

// ELBTagger tags a version 2 load balancer, target group or listener.
func (a *Account) ELBTagger(arn string) Tagger {
	return Tagger{
		Set: func(ctx context.Context, tags Tags) error {
			return Err(a.ELB.AddTags(ctx, &elbv2.AddTagsInput{ResourceArns: []string{arn}, Tags: tags.ELB()}))
		},
		Remove: func(ctx context.Context, keys []string) error {
			return Err(a.ELB.RemoveTags(ctx, &elbv2.RemoveTagsInput{ResourceArns: []string{arn}, TagKeys: keys}))
		},
	}
}

// ClassicTagger tags a classic load balancer.
func (a *Account) ClassicTagger(name string) Tagger {
	return Tagger{
		Set: func(ctx context.Context, tags Tags) error {
			return Err(a.Classic.AddTags(ctx, &elb.AddTagsInput{LoadBalancerNames: []string{name}, Tags: tags.Classic()}))
		},
		Remove: func(ctx context.Context, keys []string) error {
			tags := lists.Each(keys, func(key string) classictypes.TagKeyOnly { return classictypes.TagKeyOnly{Key: &key} })
			return Err(a.Classic.RemoveTags(ctx, &elb.RemoveTagsInput{LoadBalancerNames: []string{name}, Tags: tags}))
		},
	}
}
