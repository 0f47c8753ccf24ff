package kinds

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/resource"
)

// specPermission is an entry of either of a spec's lists of rules.
type specPermission struct {
	ec2v1.GroupPermission
	// path is below spec.
	path    string
	traffic resource.Rule
}

func specPermissions(s ec2v1.SecurityGroupSpec) (all []specPermission) {
	add := func(name string, list []ec2v1.GroupPermission, outbound bool) {
		for i, p := range list {
			traffic := resource.Traffic(p.IPProtocol, narrow(p.FromPort), narrow(p.ToPort), outbound)
			all = append(all, specPermission{p, fmt.Sprintf("%s[%d]", name, i), traffic.Normal()})
		}
	}
	add("ingressRules", s.IngressRules, false)
	add("egressRules", s.EgressRules, true)
	return all
}

// groupPairs yields the spec's own pairs, to be filled in, with their paths.
func groupPairs(s ec2v1.SecurityGroupSpec) iter.Seq2[string, *ec2v1.GroupPair] {
	return func(yield func(string, *ec2v1.GroupPair) bool) {
		for _, p := range specPermissions(s) {
			for i := range p.UserIDGroupPairs {
				if !yield(fmt.Sprintf("%s.userIDGroupPairs[%d]", p.path, i), &p.UserIDGroupPairs[i]) {
					return
				}
			}
		}
	}
}

// specifiedRules returns a rule for each peer. A pair without an ID stands for the group itself.
func specifiedRules(s ec2v1.SecurityGroupSpec, self string) (rules []resource.Rule) {
	for _, p := range specPermissions(s) {
		for _, peer := range p.IPRanges {
			rules = append(rules, p.traffic.With(peer.CIDRIP, peer.Description))
		}
		for _, peer := range p.IPv6Ranges {
			rules = append(rules, p.traffic.With(peer.CIDRIPv6, peer.Description))
		}
		for _, peer := range p.PrefixListIDs {
			rules = append(rules, p.traffic.With(peer.PrefixListID, peer.Description))
		}
		for _, peer := range p.UserIDGroupPairs {
			rule := p.traffic.With(cmp.Or(peer.GroupID, self), peer.Description)
			rule.Account = peer.UserID
			rules = append(rules, rule)
		}
	}
	return rules
}

// groupPermissions undoes specifiedRules for one direction. It relies on the order of resource.Distinct.
func groupPermissions(rules []resource.Rule, outbound bool) (all []ec2v1.GroupPermission) {
	var last resource.Rule
	for _, rule := range rules {
		if rule.Outbound != outbound {
			continue
		}
		if traffic := (resource.Rule{Protocol: rule.Protocol, From: rule.From, To: rule.To}); all == nil || traffic != last {
			p := ec2v1.GroupPermission{IPProtocol: rule.Protocol}
			if rule.HasPorts() {
				p.FromPort, p.ToPort = widen(&rule.From), widen(&rule.To)
			}
			all, last = append(all, p), traffic
		}
		addGroupPeer(&all[len(all)-1], rule)
	}
	return all
}

func addGroupPeer(p *ec2v1.GroupPermission, rule resource.Rule) {
	switch peer, why := rule.Source, rule.Description; {
	case strings.HasPrefix(peer, "sg-"):
		p.UserIDGroupPairs = append(p.UserIDGroupPairs, ec2v1.GroupPair{GroupID: peer, UserID: rule.Account, Description: why})
	case strings.HasPrefix(peer, "pl-"):
		p.PrefixListIDs = append(p.PrefixListIDs, ec2v1.GroupPrefixListPeer{PrefixListID: peer, Description: why})
	case strings.Contains(peer, ":"):
		p.IPv6Ranges = append(p.IPv6Ranges, ec2v1.GroupIPv6Peer{CIDRIPv6: peer, Description: why})
	default:
		p.IPRanges = append(p.IPRanges, ec2v1.GroupIPv4Peer{CIDRIP: peer, Description: why})
	}
}

func checkGroupPermissions(r *admit.Report, g *ec2v1.SecurityGroup) {
	for _, p := range specPermissions(g.Spec) {
		checkGroupTraffic(r, specPath.Child(p.path), p)
		checkGroupPeers(r, specPath.Child(p.path), p.GroupPermission)
	}
	for name, pair := range groupPairs(g.Spec) {
		path := specPath.Child(name)
		r.ForbidIf(pair.GroupID != "" && !strings.HasPrefix(pair.GroupID, "sg-"), path.Child("groupID"), "an ID starts with sg-; put a name in groupName")
		r.WarnAll(path, "it has no effect, since AWS works it out; remove it", admit.FieldSet{
			"peeringStatus": pair.PeeringStatus != "", "vpcPeeringConnectionID": pair.VPCPeeringConnectionID != "",
		})
		if pair.GroupName == "" {
			r.WarnAll(path, "it has no effect without groupName; remove it", admit.FieldSet{"vpcID": pair.VPCID != "", "vpcRef": pair.VPCRef != nil})
		}
		r.WarnIf(pair.GroupName != "" && (pair.GroupID != "" || pair.GroupRef != nil), path.Child("groupName"), "it has no effect beside groupID or groupRef; remove it")
	}
}

func checkGroupTraffic(r *admit.Report, path *field.Path, p specPermission) {
	const lastPort = 65535
	r.RequireIf(p.IPProtocol == "", path.Child("ipProtocol"), "write tcp, udp, icmp, icmpv6, a number, or -1 for all")
	switch t := p.traffic; {
	case t.Protocol == "tcp" || t.Protocol == "udp":
		r.ForbidIf(t.From < 0 || t.To < t.From || t.To > lastPort, path.Child("fromPort"), "TCP and UDP need fromPort and toPort, in order, from 0 to 65535")
	case !t.HasPorts():
		r.WarnAll(path, "this protocol has no ports, so the rule allows all of it", admit.FieldSet{
			"fromPort": p.FromPort != nil && *p.FromPort > 0, "toPort": p.ToPort != nil && *p.ToPort > 0 && *p.ToPort < lastPort,
		})
	}
}

func checkGroupPeers(r *admit.Report, path *field.Path, p ec2v1.GroupPermission) {
	r.RequireIf(len(p.IPRanges)+len(p.IPv6Ranges)+len(p.PrefixListIDs)+len(p.UserIDGroupPairs) == 0, path,
		"the rule has no peer; give ipRanges, ipv6Ranges, prefixListIDs or userIDGroupPairs")
	for i, peer := range p.IPRanges {
		at := path.Child("ipRanges").Index(i).Child("cidrIP")
		r.RequireIf(peer.CIDRIP == "", at, "give a range")
		checkIPv4Range(r, at, peer.CIDRIP)
	}
	for i, peer := range p.IPv6Ranges {
		at := path.Child("ipv6Ranges").Index(i).Child("cidrIPv6")
		r.RequireIf(peer.CIDRIPv6 == "", at, "give a range")
		checkIPv6Range(r, at, peer.CIDRIPv6)
	}
	for i, peer := range p.PrefixListIDs {
		r.ForbidIf(!strings.HasPrefix(peer.PrefixListID, "pl-"), path.Child("prefixListIDs").Index(i).Child("prefixListID"), "give an ID that starts with pl-")
	}
}
