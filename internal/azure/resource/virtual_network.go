package resource

import (
	"context"
	"slices"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/pace"
	"github.com/capstan-infra/capstan/internal/lists"
)

const rangeSet = "range"

// VirtualNetwork is a network with address ranges. Its subnets and peerings are resources of their own.
func VirtualNetwork(base Base, edge *armnetwork.ExtendedLocation, ranges []string) Managed[armnetwork.VirtualNetwork] {
	memo := engine.Digest(ranges)
	base = base.Showing(setting("location", base.Location), setting("addressPrefixes", ranges...))
	merge := func(self engine.Self, have *armnetwork.VirtualNetwork) error {
		if self.Binds(memo) {
			space := ensured(&ensured(&have.Properties).AddressSpace)
			kept := lists.Without(textsOf(space.AddressPrefixes), slices.Concat(ranges, dropped(self, rangeSet, ranges)))
			assignSet(&space.AddressPrefixes, slices.Concat(ranges, kept))
		}
		return nil
	}
	return Managed[armnetwork.VirtualNetwork]{
		Base: base, Table: base.Subscription.Networks, Merge: merge, Marks: marked(rangeSet, ranges), Memo: memo,
		New: mergedInto(armnetwork.VirtualNetwork{Location: &base.Location, ExtendedLocation: edge}, merge),
	}
}

// RangesOf returns a network's address ranges.
func RangesOf(network armnetwork.VirtualNetwork) []string {
	return textsOf(client.Value(client.Value(network.Properties).AddressSpace).AddressPrefixes)
}

// Turn lets one pass begin at most one write inside a network, and none while another is under way: Azure refuses a
// second. A write that is refused for a fault of its own holds up no other.
type Turn struct {
	Subscription *client.Subscription
	Network      string

	turn  pace.Turn
	taken bool
}

func (t *Turn) take(ctx context.Context, write func(context.Context) error) error {
	release, err := t.turn.Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	if !t.taken {
		network, err := t.Subscription.Networks.Fresh(ctx, t.Network)
		if err != nil {
			return err
		}
		t.taken = network != nil && atWork(*network)
	}
	if t.taken {
		return engine.Wait("waiting for another write in network %s", client.NameOf(t.Network)).For(time.Second)
	}
	err = write(ctx)
	t.taken = err == nil || !engine.Classify(err).Class.NeedsUser()
	return err
}

func atWork(network client.Item[armnetwork.VirtualNetwork]) bool {
	busy := func(state *armnetwork.ProvisioningState) bool {
		return client.Head{State: string(client.Value(state))}.Busy()
	}
	p := client.Value(network.Model.Properties)
	return network.Busy() ||
		slices.ContainsFunc(p.Subnets, func(s *armnetwork.Subnet) bool { return busy(client.Value(s.Properties).ProvisioningState) }) ||
		slices.ContainsFunc(p.VirtualNetworkPeerings, func(p *armnetwork.VirtualNetworkPeering) bool {
			return busy(client.Value(p.Properties).ProvisioningState)
		})
}

// InTurn is a resource inside a network.
type InTurn[T any] struct {
	Managed[T]
	Turn *Turn
}

// Permissions includes the look at the network.
func (r InTurn[T]) Permissions() []engine.Permission {
	return append(r.Managed.Permissions(), r.Subscription.AllowTo(r.Turn.Network, "read")...)
}

func (r InTurn[T]) Create(ctx context.Context, self engine.Self) (made engine.Found[Seen[T]], _ error) {
	err := r.Turn.take(ctx, func(ctx context.Context) (err error) {
		made, err = r.Managed.Create(ctx, self)
		return err
	})
	return made, err
}

func (r InTurn[T]) Diff(self engine.Self, have engine.Found[Seen[T]]) []engine.Change {
	changes := r.Managed.Diff(self, have)
	for i, change := range changes {
		changes[i].Do = func(ctx context.Context) error { return r.Turn.take(ctx, change.Do) }
	}
	return changes
}

func (r InTurn[T]) Delete(ctx context.Context, self engine.Self, have engine.Found[Seen[T]]) error {
	return r.Turn.take(ctx, func(ctx context.Context) error { return r.Managed.Delete(ctx, self, have) })
}
