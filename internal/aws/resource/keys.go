package resource

import "strings"

// A key is a resource's sort, and after a slash whatever tells it from others of that sort. Keys are stored in ledgers
// and tags, so they never change.
const (
	SortVPC                 = "vpc"
	SortDHCPOptions         = "dhcp-options"
	SortSubnet              = "subnet"
	SortInternetGateway     = "internet-gateway"
	SortEgressGateway       = "egress-gateway"
	SortCarrierGateway      = "carrier-gateway"
	SortEndpoint            = "vpc-endpoint"
	SortEndpointService     = "endpoint-service"
	SortFlowLog             = "flow-log"
	SortAddress             = "address"
	SortNATGateway          = "nat-gateway"
	SortRouteTable          = "route-table"
	SortNetworkACL          = "network-acl"
	SortSecurityGroup       = "security-group"
	SortTargetGroup         = "target-group"
	SortInstance            = "instance"
	SortCapacityReservation = "capacity-reservation"
	SortPeering             = "peering"
	SortPrefixList          = "prefix-list"
	SortTransitAttachment   = "transit-attachment"
	SortTransitGateway      = "transit-gateway"
	SortLaunchTemplate      = "launch-template"
	SortScalingGroup        = "scaling-group"
)

// Key returns the key of one among several resources of a sort.
func Key(sort, name string) string { return sort + "/" + name }

// SplitKey undoes Key.
func SplitKey(key string) (sort, name string) {
	sort, name, _ = strings.Cut(key, "/")
	return sort, name
}
