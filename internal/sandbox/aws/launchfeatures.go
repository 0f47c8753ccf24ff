package aws

import (
	"cmp"
	"slices"
)

// launchFeatures are the switches that an instance and a launch template share.
type launchFeatures struct {
	KernelID, RamdiskID, InstanceInitiatedShutdownBehavior string `json:",omitzero"`
	DisableAPIStop, DisableAPITermination                  bool   `json:",omitzero"`

	Monitoring, EnclaveOptions struct{ Enabled bool }        `json:",omitzero"`
	HibernationOptions         struct{ Configured bool }     `json:",omitzero"`
	CreditSpecification        struct{ CPUCredits string }   `json:",omitzero"`
	MaintenanceOptions         struct{ AutoRecovery string } `json:",omitzero"`
	LicenseSpecification       []license                     `json:",omitzero"`

	ElasticGPUSpecification, ElasticInferenceAccelerator []accelerator `json:",omitzero"`
}

type license struct {
	LicenseConfigurationARN string `xml:"licenseConfigurationArn"`
}

type accelerator struct {
	Type  string
	Count int
}

func (f launchFeatures) checkForm(c *call) error {
	return cmp.Or(
		c.oneOf("InstanceInitiatedShutdownBehavior", f.InstanceInitiatedShutdownBehavior, "stop", "terminate"),
		c.oneOf("CreditSpecification.CpuCredits", f.CreditSpecification.CPUCredits, "standard", "unlimited"),
		c.oneOf("MaintenanceOptions.AutoRecovery", f.MaintenanceOptions.AutoRecovery, "default", "disabled"))
}

// checkOffered refuses what a template may hold, but a launch cannot have.
func (f launchFeatures) checkOffered(c *call, instanceType string) error {
	const conflict = "InvalidParameterCombination"
	return cmp.Or(
		c.valid(len(f.ElasticGPUSpecification)+len(f.ElasticInferenceAccelerator) == 0, "Elastic Graphics and Elastic Inference are no longer offered"),
		check(!f.EnclaveOptions.Enabled || !f.HibernationOptions.Configured, conflict, "An instance cannot have both enclaves and hibernation"),
		check(f.CreditSpecification.CPUCredits == "" || instanceType[0] == 't', conflict, "The type %s is not burstable", instanceType))
}

func (f launchFeatures) addTo(view reply) {
	view["monitoring"] = reply{"state": map[bool]string{true: "enabled", false: "disabled"}[f.Monitoring.Enabled]}
	view["enclaveOptions"] = reply{"enabled": f.EnclaveOptions.Enabled}
	view["hibernationOptions"] = reply{"configured": f.HibernationOptions.Configured}
	view["maintenanceOptions"] = reply{"autoRecovery": cmp.Or(f.MaintenanceOptions.AutoRecovery, "default")}
	view["licenseSet"] = items(f.LicenseSpecification)
	view.optional("kernelId", f.KernelID).optional("ramdiskId", f.RamdiskID)
}

// moreAddresses are what an interface can ask for beyond one IPv4 address and a count of IPv6 addresses. Those that
// AWS would pick are counted, and not handed out.
type moreAddresses struct {
	PrivateIPAddresses []privateAddress              `json:",omitzero"`
	IPv4Prefix         []struct{ IPv4Prefix string } `json:",omitzero"`
	IPv6Prefix         []struct{ IPv6Prefix string } `json:",omitzero"`

	IPv4PrefixCount, IPv6PrefixCount, SecondaryPrivateIPAddressCount, NetworkCardIndex int `json:",omitzero"`
}

type privateAddress struct {
	PrivateIPAddress string
	Primary          bool
}

type ipv6Address struct{ IPv6Address string }

// createAddressed makes the interface with the addresses that the launch names.
func (spec interfaceSpec) createAddressed(c *call, tags tags) (*networkInterface, error) {
	const conflict = "InvalidParameterCombination"
	if err := cmp.Or(
		check(len(spec.IPv6Addresses) == 0 || spec.IPv6AddressCount == nil, conflict, "Give IPv6 addresses or their count, not both"),
		check(len(spec.IPv4Prefix) == 0 || spec.IPv4PrefixCount == 0, conflict, "Give IPv4 prefixes or their count, not both"),
		check(len(spec.IPv6Prefix) == 0 || spec.IPv6PrefixCount == 0, conflict, "Give IPv6 prefixes or their count, not both"),
	); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(spec.PrivateIPAddresses, func(a privateAddress) bool { return a.Primary }); at >= 0 {
		spec.PrivateIPAddress = spec.PrivateIPAddresses[at].PrivateIPAddress
	}
	if len(spec.IPv6Addresses) > 0 {
		spec.IPv6AddressCount = new(len(spec.IPv6Addresses))
	}
	n, err := spec.create(c, tags)
	if err != nil {
		return nil, err
	}
	copy(n.IPv6Addresses, each(spec.IPv6Addresses, func(a ipv6Address) string { return a.IPv6Address }))
	n.More = spec.moreAddresses
	return n, nil
}
