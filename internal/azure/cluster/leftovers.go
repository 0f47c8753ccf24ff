package cluster

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// fate says when a resource goes that the spec no longer names.
type fate int

const (
	atOnce fate = iota
	// onceUnattached is for what others refer to.
	onceUnattached
	// withTheCluster is for what machines may still use.
	withTheCluster
)

// leftoverSorts are in the order of creation: each may use those before it.
var leftoverSorts = []struct {
	sort  string
	topic capi.ConditionType
	fate  fate
}{
	{sortGroup, groupTopic, withTheCluster},
	{sortAddress, addressTopic, onceUnattached},
	{sortGateway, gatewayTopic, onceUnattached},
	{sortSecurityGroup, rulesTopic, onceUnattached},
	{sortRouteTable, routesTopic, onceUnattached},
	{sortNetwork, networkTopic, withTheCluster},
	{sortSubnet, subnetTopic, withTheCluster},
	{sortBalancer, balancerTopic, withTheCluster},
	{sortPeering, peeringTopic, atOnce},
	{sortZone, zoneTopic, atOnce},
	{sortLink, linkTopic, atOnce},
	{sortRecord, recordTopic, atOnce},
	{sortEndpoint, endpointTopic, atOnce},
	{sortBastion, bastionTopic, atOnce},
}

// drawLeftovers deletes what the ledger has and the spec no longer names.
func (b *blueprint) drawLeftovers(ctx context.Context) error {
	records := b.leftovers()
	for _, s := range leftoverSorts {
		for _, key := range slices.Sorted(maps.Keys(records)) {
			if !strings.HasPrefix(key, s.sort+"/") {
				continue
			}
			if b.deleting {
				b.drawRemnant(key, records[key], s.sort, s.topic, s.fate)
			} else if err := b.drawPruned(ctx, key, s.topic, s.fate); err != nil {
				return controller.About(s.topic, err)
			}
		}
	}
	return nil
}

// leftovers returns the records that the graph lacks. A deletion also takes CAPZ's subnets that left the spec before
// any pass saw them.
func (b *blueprint) leftovers() map[string]engine.Record {
	records := map[string]engine.Record{}
	for _, name := range b.inheritedSubnets() {
		if id := b.subnetID(name); b.deleting && !b.Has(keyOf(sortSubnet, id)) {
			records[keyOf(sortSubnet, id)] = engine.Record{ID: id, Inherited: true}
		}
	}
	for _, key := range b.Leftovers(b.ledger) {
		records[key] = b.ledger.Resources[key]
	}
	return records
}

// drawPruned deletes a leftover of a live cluster, once all that replaces it works. What was inherited stays.
func (b *blueprint) drawPruned(ctx context.Context, key string, topic capi.ConditionType, fate fate) error {
	record := b.ledger.Resources[key]
	if record.Inherited || fate == withTheCluster {
		return nil
	}
	if id := resource.RecordedID(record); id != "" && fate == onceUnattached {
		if attached, err := b.staysAttached(ctx, key, id); attached || err != nil {
			return err
		}
	}
	engine.Add(b.Graph, key, string(topic), resource.Leftover(b.subscription, record, b.whole))
	return nil
}

// staysAttached reports whether anything refers to a leftover. A dry run looks ahead to when its changes have been made.
func (b *blueprint) staysAttached(ctx context.Context, key, id string) (bool, error) {
	users, err := resource.UsersOf(ctx, b.subscription, id)
	if err != nil || !engine.IsDryRun(ctx) {
		return len(users) > 0, err
	}
	sort, _, _ := strings.Cut(key, "/")
	for _, user := range users {
		if holds, err := b.holdsOn(ctx, sort, strings.ToLower(user)); holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

// holdsOn reports whether a user, given by its ID in lower case, is to keep its link to a leftover of a sort.
func (b *blueprint) holdsOn(ctx context.Context, sort, user string) (bool, error) {
	switch want := b.wanted[user]; sort {
	case sortSecurityGroup:
		return want.SecurityGroup == "", nil
	case sortRouteTable:
		return want.RouteTable == "", nil
	case sortGateway:
		return want.NATGateway == "", nil
	}
	if balancer := path.Dir(path.Dir(user)); b.drawn[user] != nil || strings.Contains(balancer, "/loadbalancers/") && b.drawn[balancer] != nil {
		return false, nil
	}
	key := keyOf(sortGateway, user)
	if record := b.ledger.Resources[key]; record.Inherited || !client.Same(record.ID, user) {
		return true, nil
	}
	return b.staysAttached(ctx, key, user) // The address goes after its gateway, if that goes.
}

// drawRemnant deletes a leftover with the cluster, inherited or not. It goes before all that it may use.
func (b *blueprint) drawRemnant(key string, record engine.Record, sort string, topic capi.ConditionType, fate fate) {
	remnant := resource.Leftover(b.subscription, record, b.Everything())
	if remnant.ID == "" || b.isDoomed(remnant.ID) || within(b.networkID, remnant.ID) {
		return
	}
	inNetwork := within(remnant.ID, b.networkID)
	if record.Inherited && !inNetwork && (sort == sortSubnet || sort == sortPeering) {
		return // It is in a network that the cluster has left, and perhaps may no longer read.
	}
	if fate == onceUnattached { // What the spec names may still refer to it, and so must not wait for it.
		remnant.After = b.base(remnant.ID, "").After
	}
	remnant.Unwanted, remnant.Borrow = false, true
	remnant.Presumed = inNetwork && (b.ownsNetwork && (sort == sortSubnet || sort == sortPeering) || sort == sortSubnet && b.inheritsSubnet(client.NameOf(remnant.ID)))
	if sort == sortSubnet {
		engine.Add(b.Graph, key, string(topic), resource.InTurn[client.Opaque]{Managed: remnant, Turn: b.turn})
	} else {
		engine.Add(b.Graph, key, string(topic), remnant)
	}
}
