package machine

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/engine"
)

func (j *job) chooseSubnet(ctx context.Context) (launch.Subnet, error) {
	candidates, err := j.candidateSubnets(ctx)
	if err != nil {
		return launch.Subnet{}, err
	}
	return candidates[0], nil
}

// candidateSubnets returns the subnets that the machine may be launched in, the preferred one first.
func (j *job) candidateSubnets(ctx context.Context) ([]launch.Subnet, error) {
	public, zone := aws.ToBool(j.spec.PublicIP), j.owner.zone
	ref := j.spec.Subnet
	explicit := ref != nil && (aws.ToString(ref.ID) != "" || len(ref.Filters) > 0)
	all, source := j.ListedSubnets(), "the AWSCluster's subnets"
	if explicit {
		var err error
		if all, err = j.Subnets(ctx, "subnet", *ref); err != nil {
			return nil, err
		}
		source = "the matches of subnet " + string(engine.Choose(ref))
	}
	fitting := client.Where(all, func(s launch.Subnet) bool {
		return (zone == "" || s.Zone == zone) && (s.Public == public || explicit && !public)
	})
	if len(fitting) > 0 {
		return fitting, nil
	}
	wanted := "a subnet"
	if public {
		wanted = "a public subnet that the AWSCluster lists (for publicIP)"
	} else if !explicit {
		wanted = "a private subnet"
	}
	if zone != "" {
		wanted += " in failure domain " + zone
	}
	return nil, engine.Block(lookup.ReasonNoMatch, "none of %s (%s) is %s; change subnet, publicIP or the Machine's failureDomain",
		source, engine.Some(client.Each(all, func(s launch.Subnet) string { return s.ID + " in " + s.Zone })), wanted)
}
