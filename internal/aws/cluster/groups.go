package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// group is the cluster's security group for one role.
type group struct {
	id    engine.Ref[string]
	value engine.Ref[client.SecurityGroup]
}

func (b *blueprint) drawGroups() {
	roles := []infrav1.SecurityGroupRole{infrav1.SecurityGroupAPIServerLB, infrav1.SecurityGroupLB, infrav1.SecurityGroupControlPlane, infrav1.SecurityGroupNode}
	if b.spec.Bastion.Enabled {
		roles = append(roles, infrav1.SecurityGroupBastion)
	}
	b.groups = map[infrav1.SecurityGroupRole]*group{}
	overridden := slices.Sorted(maps.Keys(b.spec.NetworkSpec.SecurityGroupOverrides))
	for _, role := range overridden {
		b.drawOverride(role)
	}
	roles = lists.Without(roles, overridden)
	for _, role := range roles {
		b.drawGroup(role)
	}
	for _, role := range roles {
		engine.Add(b.Graph, resource.Key(sortRules, string(role)), groupTopic, resource.GroupRules{
			Account: b.account, Group: b.groups[role].id, Rules: b.rulesOf(role),
			Shared: role == infrav1.SecurityGroupLB, // The cloud provider adds each Service's rules to it.
		})
	}
}

// drawOverride uses the user's group as it is.
func (b *blueprint) drawOverride(role infrav1.SecurityGroupRole) {
	id := b.spec.NetworkSpec.SecurityGroupOverrides[role]
	value := engine.Lookup(b.Graph, resource.Key("override", string(role)), groupTopic, func(context.Context) (client.SecurityGroup, error) {
		existing := lists.First(b.facts.groups, func(g client.SecurityGroup) bool { return g.ID == id })
		switch {
		case b.managed:
			return existing, engine.Block("", "network.securityGroupOverrides works only in a VPC that you bring; remove it")
		case existing.ID == "":
			return existing, engine.Block(lookup.ReasonNoMatch, "network.securityGroupOverrides[%s]: %s has no security group %s", role, b.vpcID, id)
		default:
			return existing, nil
		}
	})
	b.groups[role] = &group{id: engine.Known(id).After(value), value: value}
}

func (b *blueprint) drawGroup(role infrav1.SecurityGroupRole) {
	name := b.name.GroupName(role)
	existing := lists.First(b.facts.groups, func(g client.SecurityGroup) bool {
		return strings.EqualFold(aws.ToString(g.AWS.GroupName), name) && b.mayInherit(g.Tags)
	})
	// The cloud provider gives up on an instance with more than one group that carries its tag.
	users, fixed := client.Tags(b.spec.AdditionalTags).With(), client.Tags{}
	delete(users, b.name.ProviderKey())
	if role == infrav1.SecurityGroupLB {
		fixed = b.name.Provided()
	}
	node := engine.Add(b.Graph, resource.Key(resource.SortSecurityGroup, string(role)), groupTopic, resource.SecurityGroup{
		Base: resource.Base{Account: b.account, ID: existing.ID, Tags: b.name.Tags(string(role), name, users, fixed)},
		VPC:  b.vpc, Name: name, Description: fmt.Sprintf("Kubernetes cluster %s: %s", b.name, role),
	})
	b.groups[role] = &group{id: node.ID(), value: node.Value()}
}
