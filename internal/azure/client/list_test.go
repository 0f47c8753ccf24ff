package client_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine/urgency"
	"github.com/capstan-infra/capstan/internal/engine/watch"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/azure"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

// estate is a subscription with one network, of one subnet, in each of its groups.
type estate struct {
	*testing.T
	*client.Subscription
	cloud *sandbox.Subscription
}

func inEstate(t *testing.T, groups, pageSize int, test func(estate)) {
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(25 * time.Hour) // The timers of the caches run out.
		cloud, err := sandbox.New(sandbox.Options{PageSize: pageSize})
		e := estate{T: t}
		e.must(err)
		pool := client.Pool{Connection: stage.Azure(stage.Wire{Handler: cloud})}
		identity := client.Identity{TenantID: sandbox.DefaultTenantID, ClientID: sandbox.DefaultClientID, Secret: []byte(sandbox.DefaultClientSecret)}
		e.Subscription, err = pool.Open(identity, "", sandbox.DefaultSubscriptionID)
		e.must(err)
		e.cloud = cloud.Subscription(e.ID)
		for n := range groups {
			_, err = e.Groups.Create(t.Context(), e.GroupID(fmt.Sprint("Group", n)), armresources.ResourceGroup{Location: new(sandbox.DefaultLocation)}, nil)
			e.must(err)
			_, err = e.Networks.Create(t.Context(), e.network(n), armnetwork.VirtualNetwork{
				Location: new(sandbox.DefaultLocation), Properties: &armnetwork.VirtualNetworkPropertiesFormat{
					AddressSpace: &armnetwork.AddressSpace{AddressPrefixes: []*string{new("10.0.0.0/16")}},
					Subnets:      []*armnetwork.Subnet{{Name: new("a"), Properties: &armnetwork.SubnetPropertiesFormat{AddressPrefix: new("10.0.0.0/24")}}},
				},
			}, client.Tags{"team": "blue"})
			e.must(err)
		}
		test(e)
	})
}

func (e estate) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e estate) network(n int) string { return e.Networks.ID(fmt.Sprint("Group", n), "net") }

// read finds a group's network and its subnet.
func (e estate) read(ctx context.Context, n int) {
	network, err := e.Networks.Get(ctx, e.network(n))
	subnet, subnetErr := e.Subnets.Get(ctx, e.Subnets.ChildID(e.network(n), "a"))
	if network == nil || subnet == nil || !client.Same(network.ID, e.network(n)) || !client.Same(subnet.ID, network.ID+"/subnets/a") {
		e.Errorf("group %d: %v, %v", n, err, subnetErr)
	}
}

// wantCalls counts those that an activity makes by their action, and tells a subscription's lists from a group's.
func (e estate) wantCalls(want map[string]int, activity func()) {
	e.Helper()
	before, got := len(e.cloud.Calls()), map[string]int{}
	activity()
	for _, call := range e.cloud.Calls()[before:] {
		if isWide(call) {
			call.Action = "wide"
		}
		got[call.Action]++
	}
	if !maps.Equal(got, want) {
		e.Errorf("calls: %v, want %v", got, want)
	}
}

func isWide(call sandbox.Call) bool {
	return !strings.Contains(strings.ToLower(call.ID), "/resourcegroups/")
}

func (e estate) readAll(ctx context.Context, groups int) func() {
	return func() {
		time.Sleep(time.Minute)
		var all sync.WaitGroup
		for n := range groups {
			all.Go(func() { e.read(ctx, n) })
		}
		all.Wait()
	}
}

func (e estate) forbid(refused func(sandbox.Call) bool) {
	e.cloud.Intercept(func(call sandbox.Call) (fault sandbox.Fault) {
		if refused(call) {
			fault.Status, fault.Code = http.StatusForbidden, "AuthorizationFailed"
		}
		return fault
	})
}

func TestRoutineReadsOfManyGroupsShareTheSubscriptionsList(t *testing.T) {
	const own = "LIST virtualNetworks"
	for name, c := range map[string]struct {
		groups, pageSize int
		forbidden        bool
		first, second    map[string]int
	}{
		"many groups":            {30, 25, false, map[string]int{"wide": 2}, map[string]int{"wide": 2}},
		"a few groups":           {5, 25, false, map[string]int{own: 5}, map[string]int{own: 5}},
		"much that is not ours":  {12, 1, false, map[string]int{"wide": 12, own: 12}, map[string]int{own: 12}},
		"a role for groups only": {30, 25, true, map[string]int{"wide": 1, own: 30}, map[string]int{own: 30}},
	} {
		t.Run(name, func(t *testing.T) {
			inEstate(t, 40, c.pageSize, func(e estate) {
				e.forbid(func(call sandbox.Call) bool { return c.forbidden && isWide(call) })
				e.wantCalls(c.first, e.readAll(urgency.Routine(e.Context()), c.groups))
				e.wantCalls(c.second, e.readAll(urgency.Routine(e.Context()), c.groups))
				e.wantCalls(map[string]int{own: c.groups}, e.readAll(e.Context(), c.groups))
			})
		})
	}
}

func TestASlowListOfTheSubscriptionIsGivenUp(t *testing.T) {
	inEstate(t, 30, 5, func(e estate) {
		e.cloud.Intercept(func(call sandbox.Call) sandbox.Fault {
			if isWide(call) {
				time.Sleep(10 * time.Second)
			}
			return sandbox.Fault{}
		})
		e.wantCalls(map[string]int{"wide": 3, "LIST virtualNetworks": 30}, e.readAll(urgency.Routine(e.Context()), 30))
		e.wantCalls(map[string]int{"LIST virtualNetworks": 30}, e.readAll(urgency.Routine(e.Context()), 30))
	})
}

func TestASweepOfManyGroupsWakesOnlyWhatChanged(t *testing.T) {
	inEstate(t, 30, 50, func(e estate) {
		poller := &watch.Poller{Tick: watch.DefaultTick}
		var wakes atomic.Int32
		for n := range 30 {
			reads := &watch.Group{}
			e.read(reads.Join(e.Context()), n)
			poller.Watch(fmt.Sprint(n), reads, func() { wakes.Or(1 << n) })
		}
		e.must(e.SetTags(e.Context(), e.network(7), client.Tags{"team": "Blue"}))
		ctx, stop := context.WithTimeout(e.Context(), 45*time.Second)
		defer stop()
		e.wantCalls(map[string]int{"wide": 1}, func() { e.must(poller.Start(ctx)) })
		if wakes.Load() != 1<<7 {
			e.Errorf("the groups woken are %b", wakes.Load())
		}
	})
}

func TestASubnetIsListedInItsNetworkIfTheGroupIsForbidden(t *testing.T) {
	inEstate(t, 1, 50, func(e estate) {
		e.forbid(func(call sandbox.Call) bool { return call.Action == "LIST virtualNetworks" })
		e.wantCalls(map[string]int{"LIST virtualNetworks": 2, "GET virtualNetworks": 1, "LIST subnets": 1}, e.readAll(e.Context(), 1))
	})
}
