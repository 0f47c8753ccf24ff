package cluster

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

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
	ledger    *engine.Ledger
	account   *client.Account
	spec      *infrav1.AWSClusterSpec
	name      convention.Cluster
	namespace string
	port      int32
	deleting  bool

	vpc         engine.Ref[string]
	vpcValue    engine.Ref[client.VPC]
	vpcNode     *engine.Node[client.VPC]
	subnets     []*subnet
	gateway     engine.Ref[string]
	gatewayNode *engine.Node[client.InternetGateway]
	nats        []*nat
	groups      map[infrav1.SecurityGroupRole]*group
	balancers   []*balancer
}

func (b *blueprint) draw() (err error) {
	if b.subnets, err = b.listSubnets(); err != nil {
		return controller.About(infrav1.SubnetsReadyCondition, err)
	}
	b.drawVPC()
	for _, s := range b.subnets {
		b.drawSubnet(s)
	}
	b.drawRouting()
	b.drawGroups()
	b.drawBalancers()
	b.drawLeftovers()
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

func (b *blueprint) drawVPC() {
	if !b.managed {
		b.vpc, b.vpcValue = engine.Known(b.vpcID), engine.Known(b.facts.vpc)
		return
	}
	vpc := resource.VPC{Base: b.common(b.vpcID, "vpc"), CIDR: b.spec.NetworkSpec.VPC.CidrBlock}
	if b.spec.NetworkSpec.VPC.ID == "" {
		vpc.CIDR = cmp.Or(vpc.CIDR, aws.ToString(b.facts.vpc.AWS.CidrBlock), defaultCIDR)
	} else {
		vpc.Irreplaceable = "a cluster cannot move to another VPC, so delete it and create it anew"
	}
	b.vpcNode = engine.Add(b.Graph, resource.SortVPC, vpcTopic, vpc)
	b.vpc, b.vpcValue = b.vpcNode.ID(), b.vpcNode.Value()
	engine.Add(b.Graph, "vpc-dns", vpcTopic, resource.VPCDNS{Account: b.account, VPC: b.vpc, Want: resource.DNSSettings{Support: true, Hostnames: true}})
}

// vpcCIDRs refers to the VPC's address ranges.
func (b *blueprint) vpcCIDRs() engine.Ref[[]string] {
	return engine.Map(b.vpcValue, func(vpc client.VPC) []string {
		cidrs := []string{aws.ToString(vpc.AWS.CidrBlock)}
		for _, block := range vpc.AWS.CidrBlockAssociationSet {
			if block.CidrBlockState != nil && block.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated {
				cidrs = append(cidrs, aws.ToString(block.CidrBlock))
			}
		}
		return cidrs
	})
}

var leftoverTopics = map[string]string{
	resource.SortSubnet: subnetTopic, resource.SortRouteTable: routeTopic, resource.SortInternetGateway: gatewayTopic,
	resource.SortNATGateway: natTopic, resource.SortAddress: natTopic,
	resource.SortSecurityGroup: groupTopic, resource.SortTargetGroup: balancerTopic,
}

// drawLeftovers deletes what the ledger has and the spec no longer names. While the cluster lives, what it inherited
// stays, and so does an unlisted subnet with its way out: machines may still run in it.
func (b *blueprint) drawLeftovers() {
	keys := b.Leftovers(b.ledger)
	unlisted := slices.ContainsFunc(keys, func(key string) bool { sort, _ := resource.SplitKey(key); return sort == resource.SortSubnet })
	for _, key := range keys {
		sort, name := resource.SplitKey(key)
		topic := leftoverTopics[sort]
		network := topic == subnetTopic || topic == routeTopic || topic == natTopic
		switch {
		case sort == sortDiscoveryTags && b.deleting:
			engine.Add(b.Graph, key, subnetTopic, resource.DiscoveryTags{Account: b.account, Subnet: name, ClusterKey: b.name.ProviderKey(), Unwanted: true})
		case topic != "" && (b.deleting || !b.ledger.Resources[key].Inherited && (!network || !unlisted)):
			resource.AddLeftover(b.Graph, b.account, key, topic, b.vpc)
		}
	}
}
