package cluster

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"

	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	defaultCIDR      = "10.0.0.0/16"
	defaultZoneLimit = 3
	// smallestSubnet is the longest prefix that EC2 takes.
	smallestSubnet = 28
)

// pickZones returns the zones of a cluster that lists no subnets. A random pick is drawn from the claim, so that it is
// the same after a crash.
func pickZones(vpc infrav1.VPCSpec, zones []string, claim string) []string {
	zones = slices.Clone(zones)
	if ptr.Deref(vpc.AvailabilityZoneSelection, "") == infrav1.AZSelectionSchemeRandom {
		slices.SortFunc(zones, func(a, b string) int { return cmp.Compare(engine.Digest(claim+a), engine.Digest(claim+b)) })
	}
	return slices.Sorted(slices.Values(zones[:min(len(zones), ptr.Deref(vpc.AvailabilityZoneUsageLimit, defaultZoneLimit))]))
}

// defaultSubnets cuts a VPC into a public and a private subnet for each zone, exactly as CAPA does.
func defaultSubnets(cluster convention.Cluster, vpc infrav1.VPCSpec, cidr string, zones []string) (infrav1.Subnets, error) {
	whole, err := netip.ParsePrefix(cidr)
	if err != nil || !whole.Addr().Is4() {
		return nil, engine.Block("", "network.vpc.cidrBlock: %q is no IPv4 CIDR", cidr)
	}
	if len(zones) == 0 {
		return nil, engine.Block("", "the region has no available zone; list network.subnets")
	}
	if whole.Bits()+bitsFor(len(zones)+1)+bitsFor(len(zones)) > smallestSubnet {
		return nil, engine.Block("", "network.vpc.cidrBlock %s is too small for %d zones; lower availabilityZoneUsageLimit or list network.subnets", cidr, len(zones))
	}
	blocks := split(whole.Masked(), len(zones)+1)
	public, private := split(blocks[0], len(zones)), blocks[1:]
	if ptr.Deref(vpc.SubnetSchema, "") == infrav1.SubnetSchemaPreferPublic {
		public, private = private, public
	}
	var subnets infrav1.Subnets
	for i, zone := range zones {
		for _, s := range []infrav1.SubnetSpec{{CidrBlock: public[i].String(), IsPublic: true}, {CidrBlock: private[i].String()}} {
			s.AvailabilityZone, s.IsIPv6 = zone, vpc.IPv6 != nil
			s.ID = defaultSubnetName(cluster, s)
			subnets = append(subnets, s)
		}
	}
	return subnets, nil
}

func defaultSubnetName(cluster convention.Cluster, s infrav1.SubnetSpec) string {
	return fmt.Sprintf("%s-subnet-%s-%s", cluster, exposure(s), s.AvailabilityZone)
}

func exposure(s infrav1.SubnetSpec) string {
	if s.IsPublic {
		return "public"
	}
	return "private"
}

// bitsFor returns how many bits number n things.
func bitsFor(n int) int { return bits.Len(uint(n - 1)) }

// split returns the first n of the fewest equal blocks that an IPv4 prefix can be cut into.
func split(whole netip.Prefix, n int) []netip.Prefix {
	length, start := whole.Bits()+bitsFor(n), binary.BigEndian.Uint32(whole.Addr().AsSlice())
	blocks := make([]netip.Prefix, n)
	for i := range blocks {
		address, _ := netip.AddrFromSlice(binary.BigEndian.AppendUint32(nil, start+uint32(i)<<(32-length)))
		blocks[i] = netip.PrefixFrom(address, length)
	}
	return blocks
}
