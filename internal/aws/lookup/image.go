package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/imagetemplate"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// CAPA's defaults.
const (
	defaultImageFormat = "capa-ami-{{.BaseOS}}-?{{.K8sVersion}}-*"
	defaultImageOwner  = "819546954734"
	defaultBaseOS      = "ubuntu-24.04"
)

// ImageSearch is the image lookup fields of a spec.
type ImageSearch struct {
	Format, Owner, BaseOS string
	Tags                  client.Tags
}

// Or fills each unset field from the cluster's.
func (s ImageSearch) Or(cluster ImageSearch) ImageSearch {
	if len(s.Tags) == 0 {
		s.Tags = cluster.Tags
	}
	return ImageSearch{cmp.Or(s.Format, cluster.Format), cmp.Or(s.Owner, cluster.Owner), cmp.Or(s.BaseOS, cluster.BaseOS), s.Tags}
}

// ImageQuery is a question to EC2 about images.
type ImageQuery struct {
	Filters []types.Filter
	// Own limits it to the caller's account.
	Own bool
	// Unique makes more than one match an error. Otherwise the newest wins.
	Unique bool
}

func (q ImageQuery) String() string {
	if q.Own {
		return Quote(q.Filters) + " among the account's own images"
	}
	return Quote(q.Filters)
}

// Query returns the question for a Kubernetes version and an architecture. It always names an owner: anyone can publish
// an image under any name.
func (s ImageSearch) Query(version string, arch types.ArchitectureType) (ImageQuery, error) {
	vars := imagetemplate.Vars{BaseOS: cmp.Or(s.BaseOS, defaultBaseOS), K8sVersion: strings.TrimPrefix(version, "v")}
	q := ImageQuery{Unique: len(s.Tags) > 0}
	if !q.Unique {
		s.Format, s.Owner = cmp.Or(s.Format, defaultImageFormat), cmp.Or(s.Owner, defaultImageOwner)
	}
	// Other accounts' tags cannot be seen, so by default a search by tags stays at home.
	if q.Own = s.Owner == "" || s.Owner == "self"; !q.Own {
		q.Filters = append(q.Filters, client.Filter("owner-id", s.Owner))
	}
	if s.Format != "" {
		name, err := imagetemplate.Render(s.Format, vars)
		if err != nil {
			return q, engine.Block("", "imageLookupFormat: %w", err)
		}
		// An image's name cannot hold a plus, and Packer writes a hyphen for it.
		q.Filters = append(q.Filters, client.Filter("name", strings.ReplaceAll(name, "+", "-")))
	}
	for _, key := range s.Tags.Keys() {
		value, err := imagetemplate.Render(s.Tags[key], vars)
		if err != nil {
			return q, engine.Block("", "imageLookupTags[%s]: %w", key, err)
		}
		q.Filters = append(q.Filters, client.Filter("tag:"+key, value))
	}
	q.Filters = append(q.Filters, client.Filter("architecture", string(arch)), client.Filter("state", "available"), client.Filter("virtualization-type", "hvm"))
	return q, nil
}

// ImagePermissions are what Image and ImageByID need.
var ImagePermissions = engine.Allow("ec2:DescribeImages")

// Image returns the one image that answers the query.
func Image(ctx context.Context, a *client.Account, q ImageQuery) (types.Image, error) {
	return cachedImage(ctx, a, string(engine.JSON(q)), q.String(), func(ctx context.Context) (types.Image, error) {
		in := ec2.DescribeImagesInput{Filters: q.Filters}
		if q.Own {
			in.Owners = []string{"self"}
		}
		images, err := describeImages(ctx, a, in)
		if err != nil {
			return types.Image{}, fmt.Errorf("look up image %s: %w", q, err)
		}
		return q.pick(images)
	})
}

// ImageByID returns an image, deprecated or not.
func ImageByID(ctx context.Context, a *client.Account, id string) (types.Image, error) {
	return cachedImage(ctx, a, id, id, func(ctx context.Context) (types.Image, error) {
		images, err := describeImages(ctx, a, ec2.DescribeImagesInput{ImageIds: []string{id}, IncludeDeprecated: aws.Bool(true)})
		switch {
		case client.IgnoreNotFound(err) != nil:
			return types.Image{}, fmt.Errorf("look up image %s: %w", id, err)
		case len(images) == 0:
			return types.Image{}, engine.Block(ReasonNoMatch, "ami.id: there is no image %s in %s that this account may use", id, a.Region)
		}
		return images[0], nil
	})
}

func cachedImage(ctx context.Context, a *client.Account, key, query string, find func(context.Context) (types.Image, error)) (types.Image, error) {
	image, err := a.Images.Get(ctx, key, find)
	if err == nil {
		resolved(ctx, "image", query, Label(aws.ToString(image.ImageId), aws.ToString(image.Name)))
	}
	return image, err
}

func describeImages(ctx context.Context, a *client.Account, in ec2.DescribeImagesInput) ([]types.Image, error) {
	return client.Pages(func(token *string) ([]types.Image, *string, error) {
		in.NextToken = token
		out, err := client.OrEmpty(a.EC2.DescribeImages(ctx, &in))
		return out.Images, out.NextToken, err
	})
}

func (q ImageQuery) pick(images []types.Image) (types.Image, error) {
	slices.SortFunc(images, func(a, b types.Image) int {
		return cmp.Or(strings.Compare(aws.ToString(b.CreationDate), aws.ToString(a.CreationDate)), strings.Compare(*a.ImageId, *b.ImageId))
	})
	switch {
	case len(images) == 0:
		return types.Image{}, engine.Block(ReasonNoMatch, "no image matches %s; publish one, correct the imageLookup fields, or set ami.id", q)
	case len(images) > 1 && q.Unique:
		names := lists.Each(images, func(i types.Image) string { return fmt.Sprintf("%s (%s)", *i.ImageId, aws.ToString(i.Name)) })
		return types.Image{}, engine.Block(ReasonAmbiguous, "%d images match %s: %s; add to imageLookupTags until one is left", len(images), q, engine.Some(names))
	default:
		return images[0], nil
	}
}
