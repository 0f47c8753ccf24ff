package aws_test

import (
	"errors"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/capstan-infra/capstan/internal/sandbox/aws"
)

const zoneA = aws.DefaultRegion + "a"

func (w *world) anyLaunch() *ec2.RunInstancesInput {
	return w.launchInput(w.subnet(w.vpc(), "10.0.0.0/28", "a"))
}

func (w *world) terminate(id string) {
	must(w.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}}))
}

func TestShortages(t *testing.T) {
	options := aws.Options{StateFile: filepath.Join(t.TempDir(), "state")}
	w := newWorld(t, options)
	in := w.anyLaunch()
	in.ClientToken = new("token")
	w.account.SetCapacity(zoneA, "t3.large", false)

	w = newWorld(t, options)
	_, err := w.ec2.RunInstances(ctx, in)
	want(w, code(0, err), "InsufficientInstanceCapacity")
	response, _ := errors.AsType[*smithyhttp.ResponseError](err)
	want(w, response.HTTPStatusCode(), http.StatusInternalServerError)

	w.account.SetCapacity(zoneA, "t3.large", true)
	in.MinCount, in.MaxCount = new(int32(11)), new(int32(11))
	w.launch(in)
	want(w, code(w.ec2.RunInstances(ctx, w.launchInput(in.SubnetId))), "InsufficientFreeAddressesInSubnet")
	want(w, w.count("instance"), 11)
}

func TestDedicatedHosts(t *testing.T) {
	w := newWorld(t, aws.Options{})
	allocate := &ec2.AllocateHostsInput{
		AvailabilityZone: new(zoneA), InstanceType: new("t3.large"), Quantity: new(int32(1)), ClientToken: new("token"),
		TagSpecifications: tagged(types.ResourceTypeDedicatedHost, "for", "a"),
	}
	ids := must(w.ec2.AllocateHosts(ctx, allocate)).HostIds
	want(w, must(w.ec2.AllocateHosts(ctx, allocate)).HostIds[0], ids[0])
	describe := func() types.Host {
		return must(w.ec2.DescribeHosts(ctx, &ec2.DescribeHostsInput{Filter: where("tag:for", "a")})).Hosts[0]
	}

	in := w.anyLaunch()
	in.Placement = &types.Placement{Tenancy: types.TenancyHost}
	want(w, code(w.ec2.RunInstances(ctx, in)), "InsufficientHostCapacity")
	in.Placement.HostId, in.Placement.Affinity = &ids[0], new("host")
	id := w.launch(in)
	want(w, *describe().Instances[0].InstanceId, id)

	release := &ec2.ReleaseHostsInput{HostIds: ids}
	want(w, *must(w.ec2.ReleaseHosts(ctx, release)).Unsuccessful[0].Error.Code, "Client.InvalidHost.Occupied")
	w.terminate(id)
	want(w, must(w.ec2.ReleaseHosts(ctx, release)).Successful[0], ids[0])
	want(w, describe().State, types.AllocationStateReleased)
	want(w, w.count("dedicated-host"), 0)
}

func TestPlacementGroups(t *testing.T) {
	w := newWorld(t, aws.Options{})
	in := w.anyLaunch()
	in.Placement = &types.Placement{GroupName: new("racks"), PartitionNumber: new(int32(3))}
	want(w, code(w.ec2.RunInstances(ctx, in)), "InvalidPlacementGroup.Unknown")
	must(w.ec2.CreatePlacementGroup(ctx, &ec2.CreatePlacementGroupInput{GroupName: new("racks"), Strategy: types.PlacementStrategyPartition}))
	want(w, *must(w.ec2.DescribePlacementGroups(ctx, nil)).PlacementGroups[0].PartitionCount, 2)
	want(w, code(w.ec2.RunInstances(ctx, in)), "InvalidParameterValue")
	in.Placement.PartitionNumber = new(int32(2))
	id := w.launch(in)
	want(w, *w.instance(id).Placement.PartitionNumber, 2)

	remove := &ec2.DeletePlacementGroupInput{GroupName: new("racks")}
	want(w, code(w.ec2.DeletePlacementGroup(ctx, remove)), "InvalidPlacementGroup.InUse")
	w.terminate(id)
	want(w, code(w.ec2.DeletePlacementGroup(ctx, remove)), "")
}

func TestCapacityReservations(t *testing.T) {
	w := newWorld(t, aws.Options{})
	id := must(w.ec2.CreateCapacityReservation(ctx, &ec2.CreateCapacityReservationInput{
		AvailabilityZone: new(zoneA), InstanceType: new("t3.large"), InstanceCount: new(int32(1)),
		InstancePlatform: types.CapacityReservationInstancePlatformLinuxUnix, InstanceMatchCriteria: types.InstanceMatchCriteriaTargeted,
		TagSpecifications: tagged(types.ResourceTypeCapacityReservation, "for", "a"),
	})).CapacityReservation.CapacityReservationId
	w.account.SetCapacity(zoneA, "t3.large", false)

	in := w.anyLaunch()
	in.CapacityReservationSpecification = &types.CapacityReservationSpecification{CapacityReservationPreference: "capacity-reservations-only"}
	want(w, code(w.ec2.RunInstances(ctx, in)), "ReservationCapacityExceeded")
	in.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{MarketType: types.MarketTypeCapacityBlock}
	want(w, code(w.ec2.RunInstances(ctx, in)), "InvalidParameterCombination")
	in.CapacityReservationSpecification.CapacityReservationTarget = &types.CapacityReservationTarget{CapacityReservationId: id}
	want(w, *w.instance(w.launch(in)).CapacityReservationId, *id)
	in.ClientToken = nil
	want(w, code(w.ec2.RunInstances(ctx, in)), "ReservationCapacityExceeded")

	must(w.ec2.CancelCapacityReservation(ctx, &ec2.CancelCapacityReservationInput{CapacityReservationId: id}))
	want(w, must(w.ec2.DescribeCapacityReservations(ctx, nil)).CapacityReservations[0].State, types.CapacityReservationStateCancelled)
}

func TestAddressFromAPoolOnAnExistingInterface(t *testing.T) {
	w := newWorld(t, aws.Options{})
	pool := w.account.AddPublicPool(aws.DefaultRegion, 1)
	allocate := &ec2.AllocateAddressInput{PublicIpv4Pool: &pool}
	address := must(w.ec2.AllocateAddress(ctx, allocate))
	want(w, code(w.ec2.AllocateAddress(ctx, allocate)), "InsufficientAddressCapacity")
	want(w, *must(w.ec2.DescribePublicIpv4Pools(ctx, nil)).PublicIpv4Pools[0].TotalAvailableAddressCount, 0)

	vpc := w.vpc()
	nic := must(w.ec2.CreateNetworkInterface(ctx, &ec2.CreateNetworkInterfaceInput{SubnetId: w.subnet(vpc, "10.0.0.0/24", "a")})).NetworkInterface
	in := w.launchInput(nil)
	in.NetworkInterfaces = []types.InstanceNetworkInterfaceSpecification{{NetworkInterfaceId: nic.NetworkInterfaceId, DeviceIndex: new(int32(0))}}
	id := w.launch(in)

	associate := &ec2.AssociateAddressInput{AllocationId: address.AllocationId, InstanceId: &id}
	want(w, code(w.ec2.AssociateAddress(ctx, associate)), "Gateway.NotAttached")
	w.gateway(vpc)
	association := must(w.ec2.AssociateAddress(ctx, associate)).AssociationId
	want(w, *must(w.ec2.AssociateAddress(ctx, associate)).AssociationId, *association)
	want(w, *w.instance(id).PublicIpAddress, *address.PublicIp)

	w.terminate(id)
	want(w, w.count("network-interface"), 1)
	release := &ec2.ReleaseAddressInput{AllocationId: address.AllocationId}
	want(w, code(w.ec2.ReleaseAddress(ctx, release)), "InvalidIPAddress.InUse")
	for range 2 {
		must(w.ec2.DisassociateAddress(ctx, &ec2.DisassociateAddressInput{AssociationId: association}))
	}
	must(w.ec2.ReleaseAddress(ctx, release))
	want(w, code(w.ec2.AllocateAddress(ctx, allocate)), "")
}
