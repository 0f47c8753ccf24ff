package azure

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"
)

const (
	computeVersion     = "2024-03-01"
	maxCustomData      = 65535
	maxLinuxHostName   = 64
	maxWindowsHostName = 15
	minWindowsPassword = 8
	maxWindowsPassword = 123
)

var (
	computeNames    = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,62}\w)?$`)
	hostNames       = regexp.MustCompile(`^[a-zA-Z0-9.-]+$`)
	sshKeys         = regexp.MustCompile(`^ssh-(rsa|ed25519) [A-Za-z0-9+/]+=*(\s|$)`)
	passwordClasses = []*regexp.Regexp{regexp.MustCompile(`[a-z]`), regexp.MustCompile(`[A-Z]`), regexp.MustCompile(`\d`), regexp.MustCompile(`[\W_]`)}
)

func required(parameter string) error {
	return invalid("InvalidParameter", "Required parameter '%s' is missing (null).", parameter)
}

func badParameter(parameter, why string) error {
	return invalid("InvalidParameter", "The value of parameter '%s' is invalid: %s.", parameter, why)
}

// unchanged refuses a change to an immutable property.
func unchanged[T any](property string, next, previous T) error {
	if same(next, previous) {
		return nil
	}
	return conflict("PropertyChangeNotAllowed", "Changing property '%s' is not allowed.", property)
}

// machine is a VM, or what a scale set's model would make, under the checks that both share.
type machine struct {
	*armcompute.VirtualMachineProperties
	location string
	zones    []*string
	size     vmSize
}

// checkMachine checks a VM's profiles and fills in their defaults.
func checkMachine(vm *armcompute.VirtualMachine) (machine, error) {
	p := ensure(&vm.Properties)
	if p.StorageProfile == nil || p.StorageProfile.OSDisk == nil {
		return machine{}, required("storageProfile.osDisk")
	}
	size, err := findSize(string(value(value(p.HardwareProfile).VMSize)))
	if err != nil {
		return machine{}, err
	}
	m := machine{p, *vm.Location, vm.Zones, size}
	if vm.Plan != nil && (vm.Plan.Name == nil || vm.Plan.Product == nil || vm.Plan.Publisher == nil) {
		return m, badParameter("plan", "it needs a name, a product and a publisher")
	}
	if vm.ExtendedLocation != nil && len(vm.Zones) > 0 {
		return m, badParameter("zones", "an edge zone has no availability zones")
	}
	m.completeStorage()
	return m, cmp.Or(m.checkPlace(), m.checkStorage(), m.checkOS(), m.checkSecurity(), m.checkPriority())
}

// lacks refuses a feature that is used and that the size does not have.
func (m machine) lacks(used bool, f feature, what string) error {
	if used && !m.size.has(f) {
		return invalid("NotSupported", "The VM size %s does not support %s.", m.size.name, what)
	}
	return nil
}

func (m machine) checkPlace() error {
	restricted := m.size.has(notInZone3) && slices.ContainsFunc(m.zones, func(zone *string) bool { return *zone == "3" })
	if restricted || m.size.has(notOffered) {
		return conflict("SkuNotAvailable", "The requested size %s is not available in this location or zone for the subscription.", m.size.name)
	}
	return checkZones(m.location, m.zones)
}

func (m machine) windows() bool {
	return *m.StorageProfile.OSDisk.OSType == armcompute.OperatingSystemTypesWindows
}

func (m machine) checkOS() error {
	p := m.OSProfile
	if attached := value(m.StorageProfile.OSDisk.CreateOption) == armcompute.DiskCreateOptionTypesAttach; attached && p != nil {
		return badParameter("osProfile", "it is not allowed with an attached OS disk")
	} else if attached {
		return nil
	}
	if value(value(p).AdminUsername) == "" {
		return required("osProfile.adminUsername")
	}
	fallBack(&p.AllowExtensionOperations, true)
	if data, err := base64.StdEncoding.DecodeString(value(p.CustomData)); err != nil || len(data) > maxCustomData {
		return badParameter("osProfile.customData", "it must be Base64 of at most 65535 bytes")
	}
	if name := value(p.ComputerName); len(name) > maxLinuxHostName || !hostNames.MatchString(name) {
		return badParameter("osProfile.computerName", "it must be 1 to 64 letters, digits, dots and hyphens")
	}
	if m.windows() {
		return checkWindows(p)
	}
	return checkLinux(p)
}

func checkWindows(p *armcompute.OSProfile) error {
	password, classes := value(p.AdminPassword), 0
	for _, class := range passwordClasses {
		if class.MatchString(password) {
			classes++
		}
	}
	switch name := *p.ComputerName; {
	case p.LinuxConfiguration != nil:
		return badParameter("osProfile.linuxConfiguration", "it is not allowed for Windows")
	case len(name) > maxWindowsHostName || strings.Contains(name, ".") || strings.Trim(name, "0123456789") == "":
		return badParameter("osProfile.computerName", "a Windows name cannot be more than 15 characters long, be entirely numeric, or have a dot")
	case len(password) < minWindowsPassword || len(password) > maxWindowsPassword || classes < 3:
		return badParameter("osProfile.adminPassword", "it must be 8 to 123 characters, from three of lower case, upper case, digits and special characters")
	}
	return nil
}

func checkLinux(p *armcompute.OSProfile) error {
	if p.WindowsConfiguration != nil {
		return badParameter("osProfile.windowsConfiguration", "it is not allowed for Linux")
	}
	linux := value(p.LinuxConfiguration)
	keys := value(linux.SSH).PublicKeys
	if keysOnly := value(linux.DisablePasswordAuthentication); keysOnly && len(keys) == 0 || !keysOnly && value(p.AdminPassword) == "" {
		return badParameter("osProfile.linuxConfiguration", "it needs a password, or SSH keys with disablePasswordAuthentication")
	}
	for _, key := range keys {
		if path := "/home/" + *p.AdminUsername + "/.ssh/authorized_keys"; value(key.Path) != path {
			return badParameter("linuxConfiguration.ssh.publicKeys.path", "it must be "+path)
		}
		if !sshKeys.MatchString(value(key.KeyData)) {
			return badParameter("linuxConfiguration.ssh.publicKeys.keyData", "it must be an RSA or Ed25519 key in OpenSSH's format")
		}
	}
	return nil
}

func (m machine) checkSecurity() error {
	p := value(m.SecurityProfile)
	uefi, mode := value(p.UefiSettings), value(p.SecurityType)
	encryption := value(m.StorageProfile.OSDisk.ManagedDisk.SecurityProfile).SecurityEncryptionType
	isConfidential := mode == armcompute.SecurityTypesConfidentialVM
	switch {
	case p.UefiSettings != nil && mode == "":
		return badParameter("securityProfile.uefiSettings", "it needs securityType")
	case isConfidential != (encryption != nil):
		return badParameter("securityProfile.securityType", "ConfidentialVM and the OS disk's securityEncryptionType go together")
	case isConfidential && !value(uefi.VTpmEnabled):
		return badParameter("securityProfile.uefiSettings.vTpmEnabled", "ConfidentialVM needs it")
	case value(encryption) == armcompute.SecurityEncryptionTypesDiskWithVMGuestState && (!value(uefi.SecureBootEnabled) || value(p.EncryptionAtHost)):
		return badParameter("securityProfile", "DiskWithVMGuestState needs secure boot, and excludes encryption at host")
	}
	return cmp.Or(
		oneOf("securityProfile.securityType", p.SecurityType, armcompute.PossibleSecurityTypesValues()),
		oneOf("securityEncryptionType", encryption, armcompute.PossibleSecurityEncryptionTypesValues()),
		m.lacks(value(p.EncryptionAtHost), hostEncryption, "encryption at host"),
		m.lacks(mode == armcompute.SecurityTypesTrustedLaunch, trustedLaunch, "trusted launch"),
		m.lacks(isConfidential, confidential, "confidential computing"),
	)
}

func (m machine) checkPriority() error {
	isSpot := cmp.Or(value(m.Priority), armcompute.VirtualMachinePriorityTypesRegular) != armcompute.VirtualMachinePriorityTypesRegular
	switch price := value(m.BillingProfile).MaxPrice; {
	case !isSpot && (m.EvictionPolicy != nil || price != nil):
		return badParameter("priority", "evictionPolicy and billingProfile need the priority Spot")
	case price != nil && *price <= 0 && *price != -1:
		return badParameter("billingProfile.maxPrice", "it must be above zero, or -1")
	case isSpot && (m.AvailabilitySet != nil || value(m.CapacityReservation).CapacityReservationGroup != nil):
		return badParameter("priority", "a Spot VM can be in no availability set and no capacity reservation")
	case isSpot && m.ephemeral() && value(m.EvictionPolicy) != armcompute.VirtualMachineEvictionPolicyTypesDelete:
		return badParameter("evictionPolicy", "a Spot VM with an ephemeral OS disk needs Delete")
	}
	return cmp.Or(
		oneOf("priority", m.Priority, armcompute.PossibleVirtualMachinePriorityTypesValues()),
		oneOf("evictionPolicy", m.EvictionPolicy, armcompute.PossibleVirtualMachineEvictionPolicyTypesValues()),
		m.lacks(isSpot, spot, "Spot"),
	)
}

func (m machine) checkInterfaceCount(count, primaries int) error {
	switch {
	case count == 0:
		return required("networkProfile")
	case count > m.size.maxInterfaces():
		return invalid("NetworkInterfaceCountExceeded", "The VM size %s allows %d network interfaces, not %d.", m.size.name, m.size.maxInterfaces(), count)
	case count > 1 && primaries != 1:
		return invalid("VirtualMachineMustHaveOneNetworkInterfaceAsPrimary", "Exactly one of several network interfaces must be primary.")
	}
	return nil
}

func (m machine) checkAcceleration(enabled *bool) error {
	if value(enabled) && !m.size.has(accelerated) {
		return invalid("VMSizeIsNotPermittedToEnableAcceleratedNetworking", "The VM size %s is not compatible with accelerated networking.", m.size.name)
	}
	return nil
}

// completeIdentity checks the identity of a VM or scale set, and returns it with its principals.
func completeIdentity(c *call, id resourceID, asked *armcompute.VirtualMachineIdentity) (*armcompute.VirtualMachineIdentity, error) {
	mode, users := value(asked).Type, value(asked).UserAssignedIdentities
	if asked != nil && mode == nil {
		return nil, required("identity.type")
	}
	if err := oneOf("identity.type", mode, armcompute.PossibleResourceIdentityTypeValues()); err != nil {
		return nil, err
	}
	identity := &armcompute.VirtualMachineIdentity{Type: mode}
	if strings.Contains(string(value(mode)), "SystemAssigned") {
		identity.PrincipalID, identity.TenantID = new(c.principalOf(id)), &c.caller.Tenant
	} else {
		c.dropPrincipal(id)
	}
	if mode == nil || *mode == armcompute.ResourceIdentityTypeNone {
		return nil, nil
	}
	if strings.Contains(string(*mode), "UserAssigned") != (len(users) > 0) {
		return nil, badParameter("identity.userAssignedIdentities", "it must have entries exactly when the type includes UserAssigned")
	}
	if len(users) > 0 {
		identity.UserAssignedIdentities = map[string]*armcompute.UserAssignedIdentitiesValue{}
	}
	for name := range users {
		user := userAssignedIdentities.get(c, resourceID(name))
		if user == nil {
			return nil, invalid("FailedIdentityOperation", "Identity operation for resource '%s' failed: the identity '%s' was not found.", id, name)
		}
		identity.UserAssignedIdentities[string(idOf(user.ID).recased())] = &armcompute.UserAssignedIdentitiesValue{
			ClientID: user.Properties.ClientID, PrincipalID: user.Properties.PrincipalID,
		}
	}
	return identity, nil
}

func hideSecrets(p *armcompute.OSProfile) {
	if p != nil {
		p.CustomData, p.AdminPassword = nil, nil
	}
}

// CustomData returns the custom data of a VM, of a Uniform instance or of a scale set's model, decoded.
// It is nil if there is none.
func (s *Subscription) CustomData(id string) []byte {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	r := s.records[resourceID(id).key()]
	if r == nil {
		return nil
	}
	var data []byte
	eachObject(documentOf(r.Body), func(object document) {
		if profile, ok := object["osProfile"].(document); ok && textAt(profile, "customData") != "" {
			data, _ = base64.StdEncoding.DecodeString(textAt(profile, "customData")) // the write checked it
		}
	})
	return data
}
