package resource

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// These tags are written in the same call as what they stand for, since Azure gives neither secrets nor custom data back.
const (
	// ModelTag holds the ScaleSetModel's Version.
	ModelTag = "capstan:model"
	// DataTag is CAPZ's hash of the bootstrap data.
	DataTag = "capz-custom-data-hash"
)

// The marks of our members in the sets that others add to as well.
const (
	extensionMark   = "extension:"
	identityMark    = "identity:"
	backendPoolMark = "backend-pool:"
	systemIdentity  = "system"
)

// ScaleSetModel is what a scale set is to make its instances from. It holds secrets.
type ScaleSetModel struct {
	set armcompute.VirtualMachineScaleSet
	// Version changes with all that reaches an instance, except for the content of the bootstrap data.
	Version string
	// DataHash changes with that content.
	DataHash string
}

// NewScaleSetModel takes a whole model without capacity and tags. The source names where its bootstrap data is from.
func NewScaleSetModel(set armcompute.VirtualMachineScaleSet, source string) ScaleSetModel {
	profile := *set.Properties.VirtualMachineProfile
	os, storage := *profile.OSProfile, *profile.StorageProfile
	data := client.Value(os.CustomData)
	os.CustomData, os.AdminPassword, storage.ImageReference = nil, nil, nil
	profile.OSProfile, profile.StorageProfile = &os, &storage
	rest := engine.Digest([]json.RawMessage{
		engine.JSON(profile), engine.JSON(set.Plan), engine.JSON(set.Identity), engine.JSON(set.Properties.AdditionalCapabilities), engine.JSON(source),
	})
	return ScaleSetModel{set: set, Version: rest + "-" + shapeOf(set).digest(), DataHash: fmt.Sprintf("%x", sha256.Sum256([]byte(data)))}
}

// shape is the part of a model that reads show in the same way for a scale set and for its instances.
type shape struct{ Size, Image string }

func (s shape) digest() string { return engine.Digest(s) }

func shapeOf(set armcompute.VirtualMachineScaleSet) shape {
	storage := client.Value(client.Value(client.Value(set.Properties).VirtualMachineProfile).StorageProfile)
	return shape{strings.ToLower(client.Value(client.Value(set.SKU).Name)), ImageName(storage.ImageReference)}
}

// Creation returns the request for a new scale set.
func (m ScaleSetModel) Creation(capacity int32) armcompute.VirtualMachineScaleSet {
	set, sku := m.set, *m.set.SKU
	sku.Capacity = new(int64(capacity))
	set.SKU, set.Tags = &sku, client.Tags{ModelTag: m.Version, DataTag: m.DataHash}.Model()
	return set
}

func (m ScaleSetModel) profile() *armcompute.VirtualMachineScaleSetVMProfile {
	return m.set.Properties.VirtualMachineProfile
}

// Marks returns our extensions, identities and backend pools, so that a later model can take them away.
func (m ScaleSetModel) Marks() (marks []string) {
	for _, extension := range client.Value(m.profile().ExtensionProfile).Extensions {
		marks = append(marks, modelMark(extensionMark, *extension.Name))
	}
	for _, id := range identitiesOf(m.set.Identity) {
		marks = append(marks, modelMark(identityMark, id))
	}
	for _, nic := range m.profile().NetworkProfile.NetworkInterfaceConfigurations {
		for _, ip := range nic.Properties.IPConfigurations {
			for _, pool := range ip.Properties.LoadBalancerBackendAddressPools {
				marks = append(marks, modelMark(backendPoolMark, *pool.ID))
			}
		}
	}
	return marks
}

func modelMark(sort, name string) string { return sort + strings.ToLower(name) }

// ownMarks are those of this model and of earlier ones.
type ownMarks []string

func (own ownMarks) has(sort, name string) bool { return slices.Contains(own, modelMark(sort, name)) }

// mergeInto edits what Azure has. It keeps what others added, the capacity, and the settings that we have no field for.
func (m ScaleSetModel) mergeInto(have *armcompute.VirtualMachineScaleSet, recorded []string) {
	own := ownMarks(slices.Concat(recorded, m.Marks()))
	have.SKU.Name, have.Plan, have.Identity = m.set.SKU.Name, m.set.Plan, own.mergeIdentity(have.Identity, m.set.Identity)
	have.Properties.AdditionalCapabilities = m.set.Properties.AdditionalCapabilities

	want, profile := m.profile(), client.Value(have.Properties.VirtualMachineProfile)
	os, before := *want.OSProfile, client.Value(profile.OSProfile)
	os.Secrets, os.ComputerNamePrefix = before.Secrets, cmp.Or(before.ComputerNamePrefix, os.ComputerNamePrefix)
	profile.OSProfile, profile.StorageProfile, profile.SecurityProfile = &os, want.StorageProfile, want.SecurityProfile
	profile.Priority, profile.EvictionPolicy, profile.BillingProfile = want.Priority, want.EvictionPolicy, want.BillingProfile
	profile.DiagnosticsProfile, profile.ScheduledEventsProfile = want.DiagnosticsProfile, want.ScheduledEventsProfile

	extensions := client.Value(profile.ExtensionProfile)
	others := slices.DeleteFunc(extensions.Extensions, func(e *armcompute.VirtualMachineScaleSetExtension) bool {
		return own.has(extensionMark, client.Value(e.Name))
	})
	extensions.Extensions = append(slices.Clone(want.ExtensionProfile.Extensions), others...)
	network := client.Value(profile.NetworkProfile)
	network.NetworkInterfaceConfigurations = own.mergeInterfaces(network.NetworkInterfaceConfigurations, want.NetworkProfile.NetworkInterfaceConfigurations)
	profile.ExtensionProfile, profile.NetworkProfile = &extensions, &network
	have.Properties.VirtualMachineProfile = &profile
}

func identitiesOf(identity *armcompute.VirtualMachineScaleSetIdentity) (ids []string) {
	if strings.Contains(string(client.Value(client.Value(identity).Type)), string(armcompute.ResourceIdentityTypeSystemAssigned)) {
		ids = append(ids, systemIdentity)
	}
	for id := range client.Value(identity).UserAssignedIdentities {
		ids = append(ids, id)
	}
	return ids
}

func (own ownMarks) mergeIdentity(have, want *armcompute.VirtualMachineScaleSetIdentity) *armcompute.VirtualMachineScaleSetIdentity {
	if have == nil {
		return want
	}
	ids := append(slices.DeleteFunc(identitiesOf(have), func(id string) bool { return own.has(identityMark, id) }), identitiesOf(want)...)
	users := map[string]*armcompute.UserAssignedIdentitiesValue{}
	for _, id := range lists.Without(ids, []string{systemIdentity}) {
		users[id] = &armcompute.UserAssignedIdentitiesValue{}
	}
	kind := armcompute.ResourceIdentityTypeNone
	switch system := slices.Contains(ids, systemIdentity); {
	case len(users) == 0 && system:
		kind, users = armcompute.ResourceIdentityTypeSystemAssigned, nil
	case len(users) == 0:
		users = nil
	case system:
		kind = armcompute.ResourceIdentityTypeSystemAssignedUserAssigned
	default:
		kind = armcompute.ResourceIdentityTypeUserAssigned
	}
	return &armcompute.VirtualMachineScaleSetIdentity{Type: &kind, UserAssignedIdentities: users}
}

// mergeInterfaces pairs interfaces by position and keeps their names, since Azure lets no primary one be renamed.
func (own ownMarks) mergeInterfaces(have, want []*armcompute.VirtualMachineScaleSetNetworkConfiguration) []*armcompute.VirtualMachineScaleSetNetworkConfiguration {
	merged := slices.Clone(want)
	for i := range min(len(have), len(want)) {
		nic, wanted := client.Value(have[i].Properties), want[i].Properties
		nic.Primary, nic.EnableAcceleratedNetworking, nic.EnableIPForwarding = wanted.Primary, wanted.EnableAcceleratedNetworking, wanted.EnableIPForwarding
		nic.IPConfigurations = own.mergeAddresses(nic.IPConfigurations, wanted.IPConfigurations)
		merged[i] = &armcompute.VirtualMachineScaleSetNetworkConfiguration{Name: have[i].Name, Properties: &nic}
	}
	return merged
}

func (own ownMarks) mergeAddresses(have, want []*armcompute.VirtualMachineScaleSetIPConfiguration) []*armcompute.VirtualMachineScaleSetIPConfiguration {
	merged := slices.Clone(want)
	for i, wanted := range want {
		at := slices.IndexFunc(have, func(ip *armcompute.VirtualMachineScaleSetIPConfiguration) bool {
			if client.Value(wanted.Properties.Primary) {
				return len(have) == 1 || client.Value(client.Value(ip.Properties).Primary)
			}
			return client.Same(client.Value(ip.Name), *wanted.Name)
		})
		if at < 0 {
			continue
		}
		ip := client.Value(have[at].Properties)
		others := slices.DeleteFunc(ip.LoadBalancerBackendAddressPools, func(pool *armcompute.SubResource) bool {
			return own.has(backendPoolMark, client.Value(pool.ID))
		})
		ip.Primary, ip.Subnet, ip.LoadBalancerBackendAddressPools = wanted.Properties.Primary, wanted.Properties.Subnet, slices.Concat(wanted.Properties.LoadBalancerBackendAddressPools, others)
		merged[i] = &armcompute.VirtualMachineScaleSetIPConfiguration{Name: have[at].Name, Properties: &ip}
	}
	return merged
}

// ImageName returns a text that is equal for two references to the same image.
func ImageName(ref *armcompute.ImageReference) string { return strings.ToLower(ImageText(ref)) }

// ImageText returns an image's ID, or its URN in the Marketplace.
func ImageText(ref *armcompute.ImageReference) string {
	r := client.Value(ref)
	urn := strings.Join([]string{client.Value(r.Publisher), client.Value(r.Offer), client.Value(r.SKU), client.Value(r.Version)}, ":")
	return cmp.Or(client.Value(r.ID), client.Value(r.CommunityGalleryImageID), client.Value(r.SharedGalleryImageID), urn)
}
