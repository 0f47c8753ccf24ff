package cluster

import (
	"time"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// The sorts of keys that only clusters have.
const (
	sortDiscoveryTags = "subnet-tags"
	sortCIDR          = "cidr"
	sortRules         = "rules"
	sortBalancer      = "load-balancer"
	sortListener      = "listener"
)

const commonRole = "common"

// blueprint draws a cluster's graph from its spec and the facts, without I/O, and keeps the nodes for the report.
type blueprint struct {
	Options
	*engine.Graph
	*facts
	ledger      *engine.Ledger
	account     *client.Account
	spec        *infrav1.AWSClusterSpec
	name        convention.Cluster
	namespace   string
	annotations map[string]string
	port        int32
	deleting    bool

	vpc                      engine.Ref[string]
	vpcValue                 engine.Ref[client.VPC]
	blocks                   []engine.Dependency
	ipv6                     engine.Ref[resource.Block]
	subnets                  []*subnet
	gateway, egress, carrier engine.Ref[string]
	bastion                  *engine.Node[client.Instance]
	nats                     []*nat
	groups                   map[infrav1.SecurityGroupRole]*group
	balancers                []*balancer
	// dispensable are the keys of what the cluster can be ready without.
	dispensable []string
}

func (b *blueprint) draw() (err error) {
	b.drawVPC()
	byDefault := len(b.spec.NetworkSpec.Subnets) == 0
	if byDefault && b.managed && b.ipv4CIDR() == "" && !b.deleting {
		// The subnets are cut from the range, which the report is about to write into the spec.
		engine.Lookup(b.Graph, "layout", subnetTopic, engine.Failing[string](engine.Wait("waiting for the VPC's range from IPAM").For(100*time.Millisecond)), b.vpc)
		return nil
	}
	if b.subnets, err = b.listSubnets(); err != nil {
		return controller.About(infrav1.SubnetsReadyCondition, err)
	}
	b.drawIPv6Ranges(byDefault)
	for _, s := range b.subnets {
		b.drawSubnet(s)
	}
	b.drawRouting()
	b.drawGroups()
	b.drawBalancers()
	b.drawBastion()
	b.drawBucket()
	b.drawLeftovers()
	if b.deleting && b.managed {
		b.drawUnlisted()
	}
	if b.deleting && !b.sharesWithNamesake() {
		b.drawCollection()
	}
	return nil
}

// base returns what a resource of the cluster starts from.
func (b *blueprint) base(id, role, name string, fixed ...client.Tags) resource.Base {
	return resource.Base{Account: b.account, ID: id, Tags: b.name.Tags(role, name, client.Tags(b.spec.AdditionalTags), fixed...)}
}

// common returns the base of a piece of the network, whose name is the cluster's and a suffix.
func (b *blueprint) common(id, suffix string, fixed ...client.Tags) resource.Base {
	return b.base(id, commonRole, string(b.name)+"-"+suffix, fixed...)
}

func (b *blueprint) mayInherit(tags client.Tags) bool { return mayInherit(b.name, b.ledger, tags) }

// fail puts a problem of the spec in the graph, where it holds up only what needs the value.
func fail[V any](b *blueprint, key, topic string, err error) engine.Ref[V] {
	return engine.Lookup(b.Graph, key, topic, engine.Failing[V](err))
}
