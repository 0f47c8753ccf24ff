package machine

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/utils/ptr"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// interfaces returns those of the launch: the user's in their order, or else one new one.
func (j *job) interfaces(chosen resource.Launch) (all []types.InstanceNetworkInterfaceSpecification) {
	for i, id := range j.spec.NetworkInterfaces {
		all = append(all, types.InstanceNetworkInterfaceSpecification{DeviceIndex: new(int32(i)), NetworkInterfaceId: &id})
	}
	if len(all) > 0 {
		return all
	}
	primary := types.InstanceNetworkInterfaceSpecification{
		DeviceIndex: aws.Int32(0), SubnetId: &chosen.Subnet, Groups: chosen.Groups, AssociatePublicIpAddress: j.spec.PublicIP,
		InterfaceType: engine.Optional(string(j.spec.NetworkInterfaceType)),
	}
	if j.spec.ElasticIPPool != nil {
		primary.AssociatePublicIpAddress = aws.Bool(false)
	}
	if chosen.PrimaryIPv6 {
		primary.Ipv6AddressCount, primary.PrimaryIpv6 = aws.Int32(1), aws.Bool(true)
	}
	return append(all, primary)
}

func (j *job) wantsPrimaryIPv6(byDefault bool) bool {
	if wish := j.spec.AssignPrimaryIPv6; wish != nil {
		return *wish == infrav1.PrimaryIPv6AssignmentStateEnabled
	}
	return byDefault
}

func (j *job) findInterface(ctx context.Context, id string) (client.Interface, error) {
	found, err := j.Account.Interfaces.ByID(ctx, id)
	if err == nil && len(found) == 0 {
		err = engine.Block(lookup.ReasonNoMatch, "networkInterfaces: %s does not exist in %s; name an existing interface", id, j.Account.Region)
	}
	if err != nil {
		return client.Interface{}, err
	}
	return found[0], nil
}

// drawGroups sets the groups of the interface that came with the instance, or adds them to those of the user's.
func (j *job) drawGroups() {
	groups := engine.Map(j.groups, launch.Groups.All)
	if len(j.spec.NetworkInterfaces) == 0 {
		engine.Add(j.graph, "security-groups", groupTopic, resource.InstanceGroups{Account: j.Account, Instance: j.instance.ID(), Groups: groups})
	}
	for _, id := range j.spec.NetworkInterfaces {
		key := resource.Key("interface-groups", id)
		if j.graph.Has(key) {
			continue // EC2 refuses an interface that is listed twice, in words of its own.
		}
		own := engine.Lookup(j.graph, resource.Key("interface-lookup", id), groupTopic, func(ctx context.Context) ([]string, error) {
			found, err := j.findInterface(ctx, id)
			// The cluster's groups are never an interface's own, or the cluster could not delete them.
			return lists.Without(resource.GroupsOf(found), j.groups.Get().Clusters), err
		}, j.groups, j.instance)
		engine.Add(j.graph, key, groupTopic, resource.InterfaceGroups{Account: j.Account, Interface: id, Instance: j.instance.ID(), Groups: groups, Own: own})
	}
}

func addressRole(instanceID string) string { return "ec2-" + instanceID }

// addressTracers find the machine's Elastic IP, also if CAPA allocated it.
func (j *job) addressTracers() []resource.Tracer {
	tracers := []resource.Tracer{resource.AddressTracer(j.Account)}
	if j.inherited && j.knownID() != "" {
		tracers = append(tracers, resource.Inheritance(j.Account.Addresses, resource.SortAddress,
			client.Tags{j.Name.OwnerKey(): convention.Owned, convention.RoleTag: addressRole(j.knownID())}))
	}
	return tracers
}

// drawDoomedAddress returns the Elastic IP of a machine that is being deleted, which must outlast the instance.
func (j *job) drawDoomedAddress() (address engine.Ref[string]) {
	if j.deleting && j.spec.ElasticIPPool != nil {
		return engine.Add(j.graph, resource.SortAddress, instanceTopic, resource.Address{Base: resource.Base{Account: j.Account}}).ID()
	}
	return address
}

// drawAddress gives the running instance an Elastic IP from the user's pool.
func (j *job) drawAddress(instanceID string) {
	pool := j.spec.ElasticIPPool
	if pool == nil || j.deleting {
		return
	}
	if instanceID == "" { // The address's tags hold the ID, so it is for the next pass.
		j.public = engine.Lookup(j.graph, "public-address", instanceTopic,
			engine.Failing[string](engine.Wait("the Elastic IP comes next").For(soon)), j.instance)
		return
	}
	role := addressRole(instanceID)
	address := engine.Add(j.graph, resource.SortAddress, instanceTopic, resource.Address{
		Base:  resource.Base{Account: j.Account, Tags: j.Name.Tags(role, string(j.Name)+"-eip-"+role, j.UsersTags(j.spec.AdditionalTags))},
		After: []engine.Dependency{j.instance}, Pool: aws.ToString(pool.PublicIpv4Pool),
		AmazonFallback: ptr.Deref(pool.PublicIpv4PoolFallBackOrder, "") == infrav1.PublicIpv4PoolFallbackOrderAmazonPool,
	})
	tie := engine.Add(j.graph, "address-association", instanceTopic, resource.InstanceAddress{Account: j.Account, Address: address.ID(), Instance: j.instance.Value()})
	// The status takes its addresses from the instance, which was read before the association.
	j.public = engine.Lookup(j.graph, "public-address", instanceTopic, func(context.Context) (string, error) {
		ip := aws.ToString(address.Value().Get().AWS.PublicIp)
		if aws.ToString(j.instance.Value().Get().AWS.PublicIpAddress) != ip {
			return "", engine.Wait("%s does not show %s yet", instanceID, ip).For(time.Second)
		}
		return ip, nil
	}, tie)
}
