package cluster

import (
	"slices"
	"strconv"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// leftoverSort is a sort of resource that a spec can stop naming.
type leftoverSort struct {
	sort, topic string
	// wayOut marks what an unlisted subnet needs for its traffic.
	wayOut bool
}

// leftoverSorts are in the order of pruning: each may use those after it.
var leftoverSorts = []leftoverSort{
	{sortListener, balancerTopic, false},
	{resource.SortTargetGroup, balancerTopic, false},
	{sortRules, groupTopic, false},
	{resource.SortSecurityGroup, groupTopic, false},
	{resource.SortEndpoint, endpointTopic, false},
	{resource.SortRouteTable, routeTopic, true},
	{resource.SortNATGateway, natTopic, true},
	{resource.SortAddress, natTopic, true},
	{resource.SortCarrierGateway, carrierTopic, true},
	{resource.SortEgressGateway, egressTopic, true},
	{resource.SortInternetGateway, gatewayTopic, true},
	{resource.SortSubnet, subnetTopic, true},
	{sortDiscoveryTags, subnetTopic, true},
	{sortCIDR, cidrTopic, true},
	{resource.SortVPC, vpcTopic, false}, // one that may have been made just before the user named their own
}

// drawLeftovers deletes what the ledger has and the spec no longer names. While the cluster lives, what it inherited
// stays, and so does an unlisted subnet with its way out: machines may still run in it.
func (b *blueprint) drawLeftovers() {
	keys := b.Leftovers(b.ledger)
	ofSort := func(wanted string) []string {
		return lists.Where(keys, func(key string) bool { sort, _ := resource.SplitKey(key); return sort == wanted })
	}
	unlisted := len(ofSort(resource.SortSubnet))+len(ofSort(sortDiscoveryTags)) > 0
	for _, s := range leftoverSorts {
		vpc := b.vpc
		if !b.deleting { // Nothing goes before all that replaces it works.
			vpc = vpc.After(b.Everything())
		}
		for _, key := range ofSort(s.sort) {
			if b.deleting || !b.ledger.Resources[key].Inherited && (!s.wayOut || !unlisted) {
				b.drawLeftover(key, s.topic, vpc)
				b.dispensable = append(b.dispensable, key)
			}
		}
	}
}

func (b *blueprint) drawLeftover(key, topic string, vpc engine.Ref[string]) {
	switch sort, name := resource.SplitKey(key); sort {
	case sortDiscoveryTags:
		engine.Add(b.Graph, key, topic, resource.DiscoveryTags{Account: b.account, Subnet: name, ClusterKey: b.name.ProviderKey(), Unwanted: true})
	case sortCIDR:
		engine.Add(b.Graph, key, topic, resource.CIDRBlock{Account: b.account, VPC: vpc, Want: resource.Block{CIDR: name}, Unwanted: true})
	case sortRules:
		// Where the group was inherited it stays, and so must its rules.
		if b.deleting || !b.ledger.Resources[resource.Key(resource.SortSecurityGroup, name)].Inherited {
			engine.Add(b.Graph, key, topic, resource.GroupRules{Account: b.account, Group: engine.Known(b.ledger.Resources[key].ID).After(vpc), Unwanted: true})
		}
	case resource.SortTargetGroup: // One whose create got no answer is known only by its name.
		engine.Add(b.Graph, key, topic, resource.TargetGroup{Base: resource.Base{Account: b.account, Unwanted: true}, VPC: vpc, Prefix: extraGroupPrefix})
	case sortListener:
		owner, number, _ := strings.Cut(name, "/")
		port, _ := strconv.ParseInt(number, 10, 32)
		if at := slices.IndexFunc(b.balancers, func(lb *balancer) bool { return lb.name == owner && !lb.brought }); at >= 0 {
			arn := engine.Map(b.balancers[at].value, func(lb client.Balancer) string { return lb.ID })
			engine.Add(b.Graph, key, topic, resource.Listener{Base: resource.Base{Account: b.account, Unwanted: true}, Balancer: arn.After(vpc), Port: int32(port)})
		}
	default:
		resource.AddLeftover(b.Graph, b.account, key, "", topic, vpc)
	}
}

// drawUnlisted deletes, with a VPC that CAPA made, what CAPA made in it and the spec does not lead to: surplus NAT
// gateways, subnets that left the list, the group of a bastion that was turned off.
func (b *blueprint) drawUnlisted() {
	known := b.IDs(b.ledger)
	draw := func(sort, topic, id string) {
		if id != "" && !slices.Contains(known, id) {
			resource.AddLeftover(b.Graph, b.account, resource.Key(sort, id), id, topic, b.vpc)
		}
	}
	for _, n := range inheritable(b, b.facts.nats) {
		if phase, _ := resource.NATStatus(n.AWS); phase < engine.Deleting {
			allocation, _ := natAddress(n)
			draw(resource.SortNATGateway, natTopic, n.ID)
			draw(resource.SortAddress, natTopic, allocation)
		}
	}
	for _, table := range inheritable(b, b.tables) {
		if !resource.IsMain(table) {
			draw(resource.SortRouteTable, routeTopic, table.ID)
		}
	}
	for _, s := range inheritable(b, b.facts.subnets) {
		draw(resource.SortSubnet, subnetTopic, s.ID)
	}
	for _, g := range inheritable(b, b.facts.groups) {
		draw(resource.SortSecurityGroup, groupTopic, g.ID)
	}
	for _, lb := range b.facts.balancers {
		for _, g := range inheritable(b, lb.targetGroups) {
			if key := resource.Key(resource.SortTargetGroup, g.ID); lb.VPC == b.vpcID && !slices.Contains(known, g.ID) && !b.Has(key) {
				engine.Add(b.Graph, key, balancerTopic, resource.TargetGroup{Base: resource.Base{Account: b.account, ID: g.ID}, VPC: b.vpc})
			}
		}
	}
}

// inheritable returns what was made for a cluster of this name and carries no claim.
func inheritable[T any](b *blueprint, items []client.Item[T]) []client.Item[T] {
	return lists.Where(items, func(i client.Item[T]) bool { return b.name.Owns(i.Tags) && i.Tags[engine.ClaimTag] == "" })
}
