package cluster

import (
	"context"
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
)

const subnetIPv6Bits = 64

// ipv6Only reports whether the subnet has no IPv4 range.
func (s *subnet) ipv6Only() bool { return s.IsIPv6 && s.CidrBlock == "" }

// drawIPv6Ranges gives each IPv6 subnet a reference to its range.
func (b *blueprint) drawIPv6Ranges(byDefault bool) {
	open := slices.ContainsFunc(b.subnets, func(s *subnet) bool { return s.IsIPv6 && s.IPv6CidrBlock == "" })
	var ranges engine.Ref[[]string]
	if open && b.managed {
		ranges = engine.Lookup(b.Graph, "ipv6-ranges", subnetTopic, func(context.Context) ([]string, error) {
			return ipv6Ranges(b.ipv6.Get().CIDR, b.subnets, byDefault)
		}, b.ipv6)
	}
	for i, s := range b.subnets {
		switch {
		case s.IPv6CidrBlock != "":
			s.ipv6 = engine.Known(s.IPv6CidrBlock).After(b.ipv6)
		case s.IsIPv6:
			s.ipv6 = engine.Map(ranges, func(all []string) string {
				if len(all) == 0 {
					return ""
				}
				return all[i]
			})
		}
	}
}

// ipv6Ranges numbers the subnets that lack a range as CAPA does. Default ones count from 2, the private ones first;
// listed ones take the lowest free numbers from 1.
func ipv6Ranges(whole string, subnets []*subnet, byDefault bool) ([]string, error) {
	block, err := netip.ParsePrefix(whole)
	if err != nil {
		return nil, engine.Block("", "a subnet has isIpv6, and the VPC has no IPv6 range; set network.vpc.ipv6")
	}
	ranges, order, next := make([]string, len(subnets)), make([]int, len(subnets)), uint64(1)
	for i, s := range subnets {
		ranges[i], order[i] = resource.Network(s.IPv6CidrBlock), i
	}
	if byDefault {
		next = 2
		slices.SortStableFunc(order, func(a, b int) int {
			return strings.Compare(exposure(subnets[a].SubnetSpec), exposure(subnets[b].SubnetSpec))
		})
	}
	for _, i := range order {
		for ; subnets[i].IsIPv6 && ranges[i] == ""; next++ {
			candidate := nthRange(block, next)
			if !block.Contains(candidate.Addr()) {
				return nil, engine.Block("", "the VPC's range %s has no free /64 for subnet %s; list fewer IPv6 subnets", whole, subnets[i].ID)
			}
			if !slices.Contains(ranges, candidate.String()) {
				ranges[i] = candidate.String()
			}
		}
	}
	return ranges, nil
}

func nthRange(block netip.Prefix, n uint64) netip.Prefix {
	address := block.Masked().Addr().As16()
	binary.BigEndian.PutUint64(address[:8], binary.BigEndian.Uint64(address[:8])+n)
	return netip.PrefixFrom(netip.AddrFrom16(address), subnetIPv6Bits)
}
