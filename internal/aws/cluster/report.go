package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Report writes IDs into the spec as CAPA does, and fills the status. What the pass did not see keeps its old value.
func (j *job) Report(outcomes []engine.Outcome) {
	b := j.built
	if b == nil || b.deleting {
		return
	}
	spec, status := &j.obj.Spec, &j.obj.Status
	b.reportVPC(&spec.NetworkSpec.VPC)
	// Default subnets that were written down without their IPv6 ranges would be numbered as listed ones.
	if spec.NetworkSpec.VPC.ID != "" && !slices.ContainsFunc(b.subnets, func(s *subnet) bool { return !s.ipv6.Resolved() }) {
		spec.NetworkSpec.Subnets = lists.Each(b.subnets, b.reportSubnet)
	}
	b.reportNetwork(&status.Network)
	status.Bastion = b.bastionStatus(status.Bastion)
	if slices.ContainsFunc(outcomes, func(o engine.Outcome) bool { return !o.Ready && !o.Dormant && !slices.Contains(b.dispensable, o.Key) }) {
		return
	}
	if spec.ControlPlaneEndpoint.Host == "" {
		spec.ControlPlaneEndpoint = capi.APIEndpoint{Host: status.Network.APIServerELB.DNSName, Port: b.port}
	}
	status.FailureDomains = b.failureDomains(status.FailureDomains, status.Network.APIServerELB.AvailabilityZones)
	status.Ready = true
}

func (b *blueprint) reportVPC(spec *infrav1.VPCSpec) {
	if vpc := b.vpcValue.Get(); vpc.ID != "" {
		spec.ID, spec.Tags = vpc.ID, shownTags(vpc.Tags)
		if !b.managed || spec.CidrBlock == "" {
			spec.CidrBlock = aws.ToString(vpc.AWS.CidrBlock)
		}
	}
	spec.InternetGatewayID = cmp.Or(engine.Optional(b.gateway.Get()), spec.InternetGatewayID)
	spec.CarrierGatewayID = cmp.Or(engine.Optional(b.carrier.Get()), spec.CarrierGatewayID)
	if block := b.ipv6.Get(); spec.IPv6 != nil && b.ipv6.Resolved() {
		spec.IPv6.CidrBlock, spec.IPv6.PoolID = block.CIDR, cmp.Or(spec.IPv6.PoolID, block.Pool)
		spec.IPv6.EgressOnlyInternetGatewayID = cmp.Or(engine.Optional(b.egress.Get()), spec.IPv6.EgressOnlyInternetGatewayID)
	}
}

// shownTags leaves out Capstan's own, which a copy of the object must not seem to hold.
func shownTags(tags client.Tags) infrav1.Tags {
	shown := infrav1.Tags(maps.Clone(tags))
	delete(shown, engine.OwnerTag)
	delete(shown, engine.ClaimTag)
	return shown
}

func (b *blueprint) reportSubnet(s *subnet) infrav1.SubnetSpec {
	entry := s.SubnetSpec
	entry.ResourceID, entry.IPv6CidrBlock = cmp.Or(entry.ResourceID, s.id.Get()), s.ipv6.Get()
	if entry.ResourceID == "" {
		return entry
	}
	entry.ZoneType = cmp.Or(entry.ZoneType, new(infrav1.ZoneTypeAvailabilityZone))
	table, _ := s.tableNode.Found()
	entry.RouteTableID = cmp.Or(engine.Optional(cmp.Or(table.ID, b.effectiveTable(s).ID)), entry.RouteTableID)
	if b.managed && !slices.ContainsFunc(b.nats, func(n *nat) bool { return n.zone == entry.AvailabilityZone }) && !b.hasNAT(entry.AvailabilityZone) {
		entry.NatGatewayID = nil
	}
	for _, n := range b.nats {
		if gateway := n.value.Get(); aws.ToString(gateway.AWS.SubnetId) == entry.ResourceID {
			entry.NatGatewayID = &gateway.ID
		}
	}
	if s.secondary { // Machines go by the entry.
		entry.Tags = infrav1.Tags(client.Tags(entry.Tags).With(client.Tags{convention.AssociationTag: "secondary"}))
	}
	return entry
}

func (b *blueprint) reportNetwork(status *infrav1.NetworkStatus) {
	if ips := b.natIPs().Get(); len(ips) == len(b.nats) {
		status.NatGatewaysIPs = ips
	}
	groups := map[infrav1.SecurityGroupRole]infrav1.SecurityGroup{}
	for role, g := range b.groups {
		if seen := g.value.Get(); seen.ID != "" {
			groups[role] = groupStatus(seen)
		} else if old, ok := status.SecurityGroups[role]; ok {
			groups[role] = old
		}
	}
	status.SecurityGroups = groups
	for i, lb := range b.balancers {
		if lb.value.Get().AWS.DNSName != "" {
			*[]*infrav1.LoadBalancer{&status.APIServerELB, &status.SecondaryAPIServerELB}[i] = lb.status()
		}
	}
}

// statusProtocols are those that the status's schema takes, by the names that EC2 uses.
var statusProtocols = map[string]infrav1.SecurityGroupProtocol{"-1": "-1", "4": "4", "tcp": "tcp", "udp": "udp", "icmp": "icmp", "icmpv6": "58", "50": "50"}

func groupStatus(g client.SecurityGroup) infrav1.SecurityGroup {
	status := infrav1.SecurityGroup{ID: g.ID, Name: aws.ToString(g.AWS.GroupName), Tags: shownTags(g.Tags)}
	for _, r := range resource.ClusterRulesOf(g) {
		rule := infrav1.IngressRule{Description: r.Description, Protocol: statusProtocols[r.Protocol], FromPort: int64(r.From), ToPort: int64(r.To)}
		switch source := []string{r.Source}; {
		case rule.Protocol == "":
			continue
		case strings.HasPrefix(r.Source, "sg-"):
			rule.SourceSecurityGroupIDs = source
		case strings.Contains(r.Source, ":"):
			rule.IPv6CidrBlocks = source
		default:
			rule.CidrBlocks = source
		}
		status.IngressRules = append(status.IngressRules, rule)
	}
	return status
}

// failureDomains has each zone with a private subnet. One that has been published stays, as machines may be in it.
func (b *blueprint) failureDomains(old capi.FailureDomains, balanced []string) capi.FailureDomains {
	domains := capi.FailureDomains{}
	maps.Copy(domains, old)
	for _, s := range onePerZone(b.subnets, isPrivate) {
		domains[s.AvailabilityZone] = capi.FailureDomainSpec{ControlPlane: slices.Contains(balanced, s.AvailabilityZone)}
	}
	return domains
}
