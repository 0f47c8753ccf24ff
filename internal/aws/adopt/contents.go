package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// inventory is what some VPCs hold.
type inventory struct {
	vpcs        []string
	subnets     []client.Subnet
	tables      []client.RouteTable
	acls        []client.NetworkACL
	groups      []client.SecurityGroup
	egress      []client.EgressGateway
	nats        []client.NATGateway
	endpoints   []client.VPCEndpoint
	attachments []client.TransitAttachment
	instances   []client.Instance
	interfaces  []client.Interface

	// These do not name a VPC as the others do, and are those of the whole region.
	allVPCs   []client.VPC
	gateways  []client.InternetGateway
	peerings  []client.Peering
	addresses []client.Address
	flowLogs  []client.FlowLog
}

// listing runs reads side by side.
type listing struct {
	errgroup.Group
	mu   sync.Mutex
	vpcs []string
}

func listInside[T any](ctx context.Context, l *listing, table *client.Table[T], into *[]client.Item[T]) {
	for _, vpc := range l.vpcs {
		l.Go(func() error {
			items, err := table.ByVPC(ctx, vpc)
			l.mu.Lock()
			defer l.mu.Unlock()
			*into = append(*into, items...)
			slices.SortFunc(*into, func(a, b client.Item[T]) int { return cmp.Compare(a.ID, b.ID) })
			return err
		})
	}
}

func listAll[T any](ctx context.Context, l *listing, table *client.Table[T], into *[]client.Item[T]) {
	l.Go(func() (err error) {
		*into, err = table.List(ctx)
		return err
	})
}

func takeInventory(ctx context.Context, a *client.Account, vpcs []string) (*inventory, error) {
	in, l := &inventory{vpcs: vpcs}, &listing{vpcs: vpcs}
	listInside(ctx, l, a.Subnets, &in.subnets)
	listInside(ctx, l, a.RouteTables, &in.tables)
	listInside(ctx, l, a.NetworkACLs, &in.acls)
	listInside(ctx, l, a.SecurityGroups, &in.groups)
	listInside(ctx, l, a.EgressGateways, &in.egress)
	listInside(ctx, l, a.NATGateways, &in.nats)
	listInside(ctx, l, a.VPCEndpoints, &in.endpoints)
	listInside(ctx, l, a.TransitAttachments, &in.attachments)
	listInside(ctx, l, a.Instances, &in.instances)
	listInside(ctx, l, a.Interfaces, &in.interfaces)
	listAll(ctx, l, a.VPCs, &in.allVPCs)
	listAll(ctx, l, a.InternetGateways, &in.gateways)
	listAll(ctx, l, a.Peerings, &in.peerings)
	listAll(ctx, l, a.Addresses, &in.addresses)
	listAll(ctx, l, a.FlowLogs, &in.flowLogs)
	return in, l.Wait()
}

// contents returns the IDs of all that is in the VPCs and has a kind, in order, and tells of the rest.
func (s *survey) contents(ctx context.Context, vpcs []string) ([]string, error) {
	in, err := takeInventory(ctx, s.account, vpcs)
	if err != nil {
		return nil, fmt.Errorf("list what is in %s: %w", engine.Some(vpcs), err)
	}
	ids := slices.Concat(
		client.IDs(in.subnets), client.IDs(in.tables), client.IDs(in.acls), client.IDs(in.groups), client.IDs(in.egress),
		client.IDs(in.nats), client.IDs(in.endpoints), client.IDs(in.attachments), client.IDs(in.instances),
		in.ownGateways(), in.ownPeerings(), in.ownAddresses(), s.ownDHCPOptions(in),
	)
	watched := slices.Concat(vpcs, ids, client.IDs(in.interfaces))
	ids = append(ids, idsWhere(in.flowLogs, func(f client.FlowLog) bool { return slices.Contains(watched, aws.ToString(f.AWS.ResourceId)) })...)
	s.tellOfInterfaces(in)
	s.tellOfRouteTargets(in)
	return lists.Set(ids), nil
}

func idsWhere[T any](items []client.Item[T], pass func(client.Item[T]) bool) []string {
	return client.IDs(lists.Where(items, pass))
}

func (in *inventory) ownGateways() []string {
	return idsWhere(in.gateways, func(g client.InternetGateway) bool { return slices.Contains(in.vpcs, resource.AttachedVPC(g)) })
}

func (in *inventory) ownPeerings() []string {
	ours := func(side *types.VpcPeeringConnectionVpcInfo) bool {
		return side != nil && slices.Contains(in.vpcs, aws.ToString(side.VpcId))
	}
	return idsWhere(in.peerings, func(p client.Peering) bool { return ours(p.AWS.RequesterVpcInfo) || ours(p.AWS.AccepterVpcInfo) })
}

// natAddresses leaves out those of dead gateways, which AWS goes on showing after others have taken them.
func (in *inventory) natAddresses() (all []types.NatGatewayAddress) {
	for _, nat := range in.nats {
		if phase, _ := resource.NATStatus(nat.AWS); phase < engine.Deleting {
			all = append(all, nat.AWS.NatGatewayAddresses...)
		}
	}
	return all
}

func (in *inventory) ownAddresses() []string {
	interfaces := client.IDs(in.interfaces)
	ofNAT := lists.Each(in.natAddresses(), func(a types.NatGatewayAddress) string { return aws.ToString(a.AllocationId) })
	return idsWhere(in.addresses, func(a client.Address) bool {
		return slices.Contains(ofNAT, a.ID) || slices.Contains(interfaces, aws.ToString(a.AWS.NetworkInterfaceId))
	})
}

// ownDHCPOptions returns the sets that no other VPC uses.
func (s *survey) ownDHCPOptions(in *inventory) (sets []string) {
	for _, vpc := range in.allVPCs {
		set := aws.ToString(vpc.AWS.DhcpOptionsId)
		if !slices.Contains(in.vpcs, vpc.ID) || rank(set) < 0 || slices.Contains(s.IDs, set) { // "default" stands for no set.
			continue
		}
		users := idsWhere(in.allVPCs, func(other client.VPC) bool { return aws.ToString(other.AWS.DhcpOptionsId) == set })
		if others := lists.Without(users, in.vpcs); len(others) > 0 {
			s.leaveOut(set, "DHCP options that also serve "+engine.Some(slices.Sorted(slices.Values(others)))+nameIt)
		} else {
			sets = append(sets, set)
		}
	}
	return sets
}

// tellOfInterfaces passes over those that come with a resource that has a kind. The others are all that EC2 shows of
// load balancers, databases and functions.
func (s *survey) tellOfInterfaces(in *inventory) {
	covered := lists.Each(in.natAddresses(), func(a types.NatGatewayAddress) string { return aws.ToString(a.NetworkInterfaceId) })
	for _, endpoint := range in.endpoints {
		covered = append(covered, endpoint.AWS.NetworkInterfaceIds...)
	}
	for _, i := range in.interfaces {
		attached := i.AWS.Attachment
		primary := attached != nil && aws.ToString(attached.InstanceId) != "" && aws.ToInt32(attached.DeviceIndex) == 0
		if !primary && i.AWS.InterfaceType != types.NetworkInterfaceTypeTransitGateway && !slices.Contains(covered, i.ID) {
			s.leaveOut(i.ID, strings.TrimSuffix("no kind stands for a network interface ("+aws.ToString(i.AWS.Description)+")", " ()"))
		}
	}
}

// tellOfRouteTargets names the gateways that are not taken with a VPC.
func (s *survey) tellOfRouteTargets(in *inventory) {
	for _, table := range in.tables {
		for _, route := range lists.Each(table.AWS.Routes, resource.AnyRouteOf) {
			if prefix, _, _ := strings.Cut(route.Target, "-"); slices.Contains([]string{"vgw", "cagw", "lgw"}, prefix) {
				s.leaveOut(route.Target, "no kind stands for a gateway of this sort; the routes to it stay")
			}
		}
	}
	for _, attachment := range in.attachments {
		phase, _ := resource.TransitAttachmentStatus(attachment.AWS)
		if gateway := aws.ToString(attachment.AWS.TransitGatewayId); phase < engine.Deleting && !slices.Contains(s.IDs, gateway) {
			s.leaveOut(gateway, "a transit gateway is in no VPC"+nameIt)
		}
	}
}
