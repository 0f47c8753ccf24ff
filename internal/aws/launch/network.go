package launch

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"sigs.k8s.io/cluster-api/util/annotations"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Subnet is a subnet that instances can be launched in.
type Subnet struct {
	ID, Zone string
	// Public is known only for those that the AWSCluster lists.
	Public bool
	IPv6   bool
}

// ListedSubnets returns the AWSCluster's subnets that may be chosen by default, in its order.
func (h *Home) ListedSubnets() []Subnet { return h.listedSubnets(false) }

// ListedSubnetsWithEdge also returns those in Local and Wavelength zones, for a spec that names its zones.
func (h *Home) ListedSubnetsWithEdge() []Subnet { return h.listedSubnets(true) }

func (h *Home) listedSubnets(edge bool) []Subnet {
	var subnets []Subnet
	for _, s := range h.Infra.Spec.NetworkSpec.Subnets {
		if id := convention.SubnetID(s); id != "" && (edge || !s.IsEdge()) && !convention.IsSecondary(client.Tags(s.Tags)) {
			subnets = append(subnets, Subnet{ID: id, Zone: s.AvailabilityZone, Public: s.IsPublic, IPv6: s.IsIPv6})
		}
	}
	return subnets
}

// Subnets resolves references. Subnets that are set aside for pods do not count.
func (h *Home) Subnets(ctx context.Context, field string, refs ...infrav1.AWSResourceReference) ([]Subnet, error) {
	network := h.Infra.Spec.NetworkSpec
	found, err := lookup.Subnets(h.Account).Resolve(ctx, field, network.VPC.ID, refs...)
	if err != nil {
		return nil, err
	}
	usable := lists.Where(found, func(s client.Subnet) bool { return !convention.IsSecondary(s.Tags) })
	if len(usable) == 0 {
		return nil, engine.Block(lookup.ReasonNoMatch, "%s matches only %s, which the tag %s sets aside for pods", field, engine.Some(client.IDs(found)), convention.AssociationTag)
	}
	return lists.Each(usable, func(s client.Subnet) Subnet {
		public := slices.ContainsFunc(network.Subnets, func(listed infrav1.SubnetSpec) bool { return listed.IsPublic && convention.SubnetID(listed) == s.ID })
		return Subnet{ID: s.ID, Zone: aws.ToString(s.AWS.AvailabilityZone), Public: public, IPv6: hasIPv6(s.AWS)}
	}), nil
}

// ResolvedSubnets tells a plan which subnets a choice among them came to.
func ResolvedSubnets(ctx context.Context, what, query string, subnets []Subnet) {
	if len(subnets) > 0 {
		engine.Resolved(ctx, engine.Resolution{What: what, Query: query, Found: lists.Each(subnets, func(s Subnet) string { return lookup.Label(s.ID, s.Zone) })})
	}
}

func hasIPv6(s types.Subnet) bool {
	return slices.ContainsFunc(s.Ipv6CidrBlockAssociationSet, func(block types.SubnetIpv6CidrBlockAssociation) bool {
		return block.Ipv6CidrBlockState == nil || block.Ipv6CidrBlockState.State == types.SubnetCidrBlockStateCodeAssociated
	})
}

// ExternallyManaged reports whether someone else provides the cluster's infrastructure.
func (h *Home) ExternallyManaged() bool { return annotations.IsExternallyManaged(h.Infra) }

// Groups are an instance's security groups.
type Groups struct {
	Core, Additional []string
	// Clusters are those of Core that are the cluster's, and no override.
	Clusters []string
}

// All returns each group once.
func (g Groups) All() []string { return slices.Concat(g.Core, lists.Without(g.Additional, g.Core)) }

// Groups returns the cluster's security groups for a role, and the additional ones.
func (h *Home) Groups(ctx context.Context, controlPlane bool, additional []infrav1.AWSResourceReference) (Groups, error) {
	return h.OverriddenGroups(ctx, controlPlane, nil, additional)
}

// OverriddenGroups is Groups, with other groups in place of the cluster's for some roles.
func (h *Home) OverriddenGroups(
	ctx context.Context, controlPlane bool, overrides map[infrav1.SecurityGroupRole]string, additional []infrav1.AWSResourceReference,
) (groups Groups, err error) {
	roles := []infrav1.SecurityGroupRole{infrav1.SecurityGroupNode, infrav1.SecurityGroupLB}
	if controlPlane {
		roles = append(roles, infrav1.SecurityGroupControlPlane)
	}
	for _, role := range roles {
		id := overrides[role]
		if id == "" && !h.ExternallyManaged() {
			if id = h.Infra.Status.Network.SecurityGroups[role].ID; id == "" {
				return groups, engine.Wait("waiting for the cluster's %s security group", role).Because(infrav1.WaitingForClusterInfrastructureReason)
			}
			if h.Infra.Spec.NetworkSpec.SecurityGroupOverrides[role] == "" {
				groups.Clusters = append(groups.Clusters, id)
			}
		}
		if id != "" && !slices.Contains(groups.Core, id) {
			groups.Core = append(groups.Core, id)
		}
	}
	found, err := lookup.SecurityGroups(h.Account).Resolve(ctx, "additionalSecurityGroups", h.Infra.Spec.NetworkSpec.VPC.ID, additional...)
	groups.Additional = client.IDs(found)
	return groups, err
}
