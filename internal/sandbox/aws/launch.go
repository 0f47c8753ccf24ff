package aws

import (
	"cmp"
	"encoding/base64"
	"slices"
)

const (
	maxUserDataBytes = 16 << 10
	maxLaunchCount   = 1000
)

// launchSettings are the parameters of RunInstances that an instance keeps as they are.
type launchSettings struct {
	ImageID, InstanceType, KeyName   string
	IamInstanceProfile               struct{ Name, ARN string }
	Placement                        placement
	CPUOptions                       cpuOptions
	InstanceMarketOptions            marketOptions
	CapacityReservationSpecification capacityReservation
	EBSOptimized                     bool
	launchFeatures
}

type launchRequest struct {
	launchSettings
	tagged
	MinCount, MaxCount             int
	ClientToken, UserData          string
	SubnetID, PrivateIPAddress     string
	SecurityGroupID, SecurityGroup []string
	IPv6Address                    []ipv6Address
	IPv6AddressCount               *int
	EnablePrimaryIPv6              bool
	NetworkInterface               []interfaceSpec
	BlockDeviceMapping             []blockDevice
	MetadataOptions                metadataOptions
	PrivateDNSNameOptions          dnsNameRequest
	LaunchTemplate                 *struct {
		templateRef
		Version string
	}
}

type interfaceSpec struct {
	newInterface
	moreAddresses
	IPv6Addresses                                 []ipv6Address
	NetworkInterfaceID                            string
	DeviceIndex                                   int
	AssociatePublicIPAddress, DeleteOnTermination *bool
	AssociateCarrierIPAddress                     bool
}

// launch is a checked request, from which any number of instances can be made.
type launch struct {
	template   instance
	subnet     *subnet
	interfaces []interfaceSpec // in order of device index
	volumes    []volume
	tagsOf     map[string]tags
}

func runInstances(c *call, in launchRequest) (reply, error) {
	in, err := in.overTemplate(c)
	if err != nil {
		return nil, err
	}
	l, err := in.locate(c)
	if err != nil {
		return nil, err
	}
	ids, err := once(c, in.ClientToken, l.subnet.Zone, func() ([]string, error) { return l.run(c, in) })
	if err != nil {
		return nil, err
	}
	var launched []*instance
	for _, id := range ids {
		i, alive := instances.get(c, id)
		if !alive {
			return nil, refuse("IdempotentInstanceTerminated", "The client token belongs to the terminated instance %s. Use another token", id)
		}
		launched = append(launched, i)
	}
	return reservation(c, launched), nil
}

// locate finds the subnet, whose zone is the scope of the client token.
func (in launchRequest) locate(c *call) (*launch, error) {
	if len(in.SecurityGroup) > 0 {
		return nil, refuse("InvalidParameterCombination", "Security groups can be given by name only in a default VPC")
	}
	l := &launch{interfaces: in.NetworkInterface}
	if len(l.interfaces) == 0 {
		l.interfaces = []interfaceSpec{{IPv6Addresses: in.IPv6Address, newInterface: newInterface{
			SubnetID: in.SubnetID, PrivateIPAddress: in.PrivateIPAddress, SecurityGroupID: in.SecurityGroupID,
			IPv6AddressCount: in.IPv6AddressCount, PrimaryIPv6: in.EnablePrimaryIPv6,
		}}}
	} else if in.SubnetID != "" || in.PrivateIPAddress != "" || len(in.SecurityGroupID) > 0 || in.IPv6AddressCount != nil || len(in.IPv6Address) > 0 {
		return nil, refuse("InvalidParameterCombination", "Network interfaces and an instance-level subnet, address or security groups may not be specified on the same request")
	}
	slices.SortStableFunc(l.interfaces, func(a, b interfaceSpec) int { return cmp.Compare(a.DeviceIndex, b.DeviceIndex) })
	subnetID := l.interfaces[0].SubnetID
	if id := l.interfaces[0].NetworkInterfaceID; id != "" {
		n, err := interfaces.find(c, id)
		if err != nil {
			return nil, err
		}
		subnetID = n.SubnetID
	}
	if subnetID == "" {
		return nil, refuse("VPCIdNotSpecified", "No default VPC for this user. Name a subnet")
	}
	var err error
	l.subnet, err = subnets.find(c, subnetID)
	return l, err
}

func (l *launch) run(c *call, in launchRequest) ([]string, error) {
	if err := cmp.Or(in.validate(c), l.checkInterfaces(c, in.MaxCount), l.prepare(c, in)); err != nil {
		return nil, err
	}
	var ids []string
	for range in.MaxCount {
		i, err := l.one(c)
		if err != nil {
			return nil, err
		}
		ids = append(ids, i.ID)
	}
	return ids, nil
}

func (in launchRequest) validate(c *call) error {
	userData, err := base64.StdEncoding.DecodeString(in.UserData)
	market, profile := in.InstanceMarketOptions, in.IamInstanceProfile
	return cmp.Or(
		c.valid(1 <= in.MinCount && in.MinCount <= in.MaxCount && in.MaxCount <= maxLaunchCount, "MinCount and MaxCount must be in order, from 1 to %d", maxLaunchCount),
		c.valid(err == nil, "Invalid BASE64 encoding of user data"),
		c.valid(len(userData) <= maxUserDataBytes, "User data is limited to %d bytes", maxUserDataBytes),
		check(profile.Name == "" || profile.ARN == "", "InvalidParameterCombination", "Give the instance profile's name or its ARN, not both"),
		in.checkForm(c),
		c.oneOf("Placement.Tenancy", in.Placement.Tenancy, "default", "dedicated", "host"),
		c.oneOf("CpuOptions.AmdSevSnp", in.CPUOptions.AmdSevSnp, "enabled", "disabled"),
		c.oneOf("CpuOptions.NestedVirtualization", in.CPUOptions.NestedVirtualization, "enabled", "disabled"),
		c.oneOf("CapacityReservationPreference", in.CapacityReservationSpecification.CapacityReservationPreference, "open", "none", "capacity-reservations-only"),
		c.oneOf("MarketType", market.MarketType, "spot", "capacity-block"),
		c.oneOf("SpotInstanceType", market.SpotOptions.SpotInstanceType, "one-time", "persistent"),
		c.oneOf("InstanceInterruptionBehavior", market.SpotOptions.InstanceInterruptionBehavior, "terminate", "stop", "hibernate"),
	)
}

func (l *launch) checkInterfaces(c *call, count int) error {
	err := c.valid(l.interfaces[0].DeviceIndex == 0, "One network interface must have device index 0")
	for at, spec := range l.interfaces {
		err = cmp.Or(err,
			c.valid(at == 0 || spec.DeviceIndex != l.interfaces[at-1].DeviceIndex, "Each network interface needs a device index of its own"),
			check(spec.AssociatePublicIPAddress == nil || len(l.interfaces) == 1 && spec.NetworkInterfaceID == "",
				"InvalidParameterCombination", "AssociatePublicIpAddress works only with a single, new network interface"),
			spec.checkAddressing(c, l.subnet))
		if spec.NetworkInterfaceID == "" {
			continue
		}
		n, findErr := interfaces.find(c, spec.NetworkInterfaceID)
		if findErr != nil {
			return findErr
		}
		err = cmp.Or(err,
			check(n.state(c) == "available" && count == 1, "InvalidNetworkInterface.InUse", "Interface %s is in use", n.ID),
			check(spec.SubnetID == "" && len(spec.SecurityGroupID) == 0 && spec.IPv6AddressCount == nil, "InvalidParameterCombination",
				"A network interface may not specify both a network interface ID and a subnet, addresses or security groups"),
			c.valid(n.Zone == l.subnet.Zone, "Interface %s is in another zone", n.ID))
	}
	return err
}

func (spec interfaceSpec) checkAddressing(c *call, s *subnet) error {
	wavelength := s.zoneType(c) == wavelengthZone
	return cmp.Or(
		c.valid(!valueOr(spec.AssociatePublicIPAddress, false) || !wavelength && !s.ipv6Only(), "The subnet %s cannot give public IPv4 addresses", s.ID),
		c.valid(!spec.AssociateCarrierIPAddress || wavelength, "Carrier addresses exist only in Wavelength zones"))
}

// prepare resolves the request's references and defaults.
func (l *launch) prepare(c *call, in launchRequest) error {
	from, err := images.find(c, in.ImageID)
	if err != nil {
		return err
	}
	taggable := []string{instances.name, volumes.name}
	if slices.ContainsFunc(l.interfaces, func(spec interfaceSpec) bool { return spec.NetworkInterfaceID == "" }) {
		taggable = append(taggable, interfaces.name)
	}
	if in.InstanceMarketOptions.MarketType == "spot" {
		taggable = append(taggable, spotRequests.name)
	}
	settings, settingsErr := in.withDefaults(c, from, l.subnet)
	tagsOf, tagErr := in.tagsByKind(c, taggable...)
	planned, volumeErr := planVolumes(c, in.BlockDeviceMapping, from)
	metadata, metadataErr := defaultMetadataOptions.with(c, in.MetadataOptions)
	names, namesErr := l.subnet.DNSNames.with(c, in.PrivateDNSNameOptions)
	l.tagsOf, l.volumes = tagsOf, planned
	l.template = instance{
		launchSettings: settings, VpcID: l.subnet.VpcID, SubnetID: l.subnet.ID, Architecture: from.Architecture, RootDevice: from.RootDevice,
		MetadataOptions: metadata, DNSNames: names, ReservationID: c.newID("r"), ClientToken: in.ClientToken, UserData: in.UserData,
	}
	return cmp.Or(settingsErr, tagErr, volumeErr, metadataErr, namesErr, l.subnet.allowNames(c, names), metadata.allowTags(c, tagsOf[instances.name]))
}

func (s launchSettings) withDefaults(c *call, from *image, in *subnet) (launchSettings, error) {
	t, err := findInstanceType(c, s.InstanceType)
	if err != nil {
		return s, c.valid(false, "Invalid value '%s' for InstanceType", s.InstanceType)
	}
	s.Placement.AvailabilityZone = cmp.Or(s.Placement.AvailabilityZone, in.Zone)
	if s.Placement.HostID != "" {
		s.Placement.Tenancy = cmp.Or(s.Placement.Tenancy, "host")
	}
	s.Placement.Tenancy = cmp.Or(s.Placement.Tenancy, "default")
	s.CPUOptions.ThreadsPerCore = cmp.Or(s.CPUOptions.ThreadsPerCore, t.threadsPerCore())
	s.CPUOptions.CoreCount = cmp.Or(s.CPUOptions.CoreCount, t.vCPUs/t.threadsPerCore())
	return s, cmp.Or(
		c.valid(t.architecture == from.Architecture, "The architecture '%s' of the specified instance type does not match the architecture '%s' of the specified AMI", t.architecture, from.Architecture),
		c.valid(s.Placement.AvailabilityZone == in.Zone, "The subnet %s is not in the zone %s", in.ID, s.Placement.AvailabilityZone),
		c.valid(!in.ipv6Only() || familyOf(t.name) != "t2", "IPv6-only subnets need a Nitro instance type, which %s is not", t.name),
		s.checkPlacement(c),
		s.checkOffered(c, t.name),
		c.within("CpuOptions.ThreadsPerCore", s.CPUOptions.ThreadsPerCore, 1, t.threadsPerCore()),
		c.within("CpuOptions.CoreCount", s.CPUOptions.CoreCount, 1, t.vCPUs/t.threadsPerCore()),
	)
}

func (l *launch) one(c *call) (*instance, error) {
	i := new(l.template)
	if err := i.findRoom(c); err != nil {
		return nil, err
	}
	instances.add(c, i, l.tagsOf[instances.name])
	if err := l.connect(c, i); err != nil {
		return nil, err
	}
	for _, v := range l.volumes {
		v.InstanceID, v.Zone = i.ID, l.subnet.Zone
		i.VolumeIDs = append(i.VolumeIDs, volumes.add(c, &v, l.tagsOf[volumes.name]).ID)
	}
	if i.InstanceMarketOptions.MarketType == "spot" {
		i.SpotRequestID = spotRequests.add(c, &spotRequest{InstanceID: i.ID}, l.tagsOf[spotRequests.name]).ID
	}
	i.boot(c)
	return i, nil
}

// connect attaches the interfaces. If it fails the instance is taken back, which frees them again.
func (l *launch) connect(c *call, i *instance) error {
	for _, spec := range l.interfaces {
		n, existing := interfaces.get(c, spec.NetworkInterfaceID)
		if !existing {
			var err error
			if n, err = spec.createAddressed(c, l.tagsOf[interfaces.name]); err != nil {
				return err
			}
			n.Carrier = spec.AssociateCarrierIPAddress
			n.AutoPublicIP = n.Carrier || valueOr(spec.AssociatePublicIPAddress, l.subnet.MapPublicIP && len(l.interfaces) == 1)
		}
		n.attachment = attachment{i.ID, spec.DeviceIndex, valueOr(spec.DeleteOnTermination, !existing)}
		i.InterfaceIDs = append(i.InterfaceIDs, n.ID)
	}
	return nil
}
