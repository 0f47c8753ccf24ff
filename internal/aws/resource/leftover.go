package resource

import (
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// AddLeftover puts a resource in the graph for deletion, knowing only its key and perhaps its ID. It returns nil for a
// sort that needs more than that. The VPC outlasts the resource.
func AddLeftover(g *engine.Graph, account *client.Account, key, id, topic string, vpc engine.Ref[string]) engine.Dependency {
	base := Base{Account: account, ID: id, Unwanted: true}
	switch sort, _ := SplitKey(key); sort {
	case SortVPC:
		return engine.Add(g, key, topic, VPC{Base: base})
	case SortSubnet:
		return engine.Add(g, key, topic, Subnet{Base: base, VPC: vpc})
	case SortInternetGateway:
		return engine.Add(g, key, topic, InternetGateway{Base: base, VPC: vpc})
	case SortEgressGateway:
		return engine.Add(g, key, topic, EgressGateway{Base: base, VPC: vpc})
	case SortCarrierGateway:
		return engine.Add(g, key, topic, CarrierGateway{Base: base, VPC: vpc})
	case SortEndpoint:
		return engine.Add(g, key, topic, Endpoint{Base: base, VPC: vpc})
	case SortAddress:
		return engine.Add(g, key, topic, Address{Base: base, After: []engine.Dependency{vpc}})
	case SortNATGateway:
		return engine.Add(g, key, topic, NATGateway{Base: base, Subnet: vpc})
	case SortRouteTable:
		return engine.Add(g, key, topic, RouteTable{Base: base, VPC: vpc})
	case SortSecurityGroup:
		return engine.Add(g, key, topic, SecurityGroup{Base: base, VPC: vpc})
	default:
		return nil
	}
}
