package kinds

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

var dhcpOptionsKind = standalone.Kind[*ec2v1.DHCPOptions, types.DhcpOptions]{
	Name: "DHCPOptions", IDField: "dhcpOptionsID", Sort: resource.SortDHCPOptions,
	Table:   func(a *client.Account) *client.Table[types.DhcpOptions] { return a.DHCPOptions },
	Mutable: []string{"vpc", "vpcRefs"},
	Exact:   []string{"dhcpConfigurations"},
	Rules: func(r *admit.Report, d *ec2v1.DHCPOptions) {
		for i, option := range d.Spec.DHCPConfigurations {
			path := specPath.Child("dhcpConfigurations").Index(i)
			r.RequireIf(option.Key == "", path.Child("key"), "name the option, such as domain-name")
			r.RequireIf(len(option.Values) == 0, path.Child("values"), "give the option a value, or remove it")
			r.ForbidIf(strings.Contains(strings.Join(option.Values, ""), ","), path.Child("values"), "give each value an entry of its own, without commas")
		}
	},
	References: func(r *standalone.Resolver, d *ec2v1.DHCPOptions) {
		r.Many("VPC", "vpcRefs", &d.Spec.VPCRefs, &d.Spec.VPC)
	},
	Graph: func(p standalone.Plan, d *ec2v1.DHCPOptions) *engine.Node[client.DHCPOptions] {
		options := lists.Each(d.Spec.DHCPConfigurations, func(c ec2v1.DHCPConfiguration) types.NewDhcpConfiguration {
			return types.NewDhcpConfiguration{Key: &c.Key, Values: c.Values}
		})
		node := standalone.Add(p, resource.DHCPOptions{Base: p.Base, Options: options, Shared: p.Inherited})
		standalone.AddPart(p, "vpcs", resource.DHCPUsers{Account: p.Base.Account, Set: node.ID(), VPCs: d.Spec.VPC, Shared: p.Inherited})
		return node
	},
	Spec: func(d *ec2v1.DHCPOptions, have client.DHCPOptions) {
		d.Spec = ec2v1.DHCPOptionsSpec{DHCPConfigurations: append([]ec2v1.DHCPConfiguration{}, lists.Each(have.AWS.DhcpConfigurations, dhcpConfiguration)...)}
	},
	MoreSpec: func(ctx context.Context, a *client.Account, d *ec2v1.DHCPOptions, have client.DHCPOptions) error {
		users, err := a.VPCsUsing(ctx, have.ID)
		d.Spec.VPC = slices.Clone(users)
		return err
	},
	Status: func(d *ec2v1.DHCPOptions, have client.DHCPOptions) { d.Status.OwnerID = aws.ToString(have.AWS.OwnerId) },
}

// dhcpConfiguration gives each value an entry of its own, however AWS was told of them.
func dhcpConfiguration(c types.DhcpConfiguration) ec2v1.DHCPConfiguration {
	option := ec2v1.DHCPConfiguration{Key: aws.ToString(c.Key)}
	for _, v := range c.Values {
		option.Values = append(option.Values, lists.Each(strings.Split(aws.ToString(v.Value), ","), strings.TrimSpace)...)
	}
	return option
}
