package compute

import (
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
)

// The names of the extensions that fail unless bootstrapping succeeds within five minutes.
const (
	LinuxBootstrapExtension   = "CAPZ.Linux.Bootstrapping"
	WindowsBootstrapExtension = "CAPZ.Windows.Bootstrapping"
)

const (
	bootstrapSentinel = "/run/cluster-api/bootstrap-success.complete"
	linuxWait         = `n=0; until [ -f ` + bootstrapSentinel + ` ]; do n=$((n+1)); [ "$n" -lt 60 ] || exit 1; sleep 5; done`
	windowsWait       = `powershell.exe -Command "foreach ($n in 1..60) { if (Test-Path '` + bootstrapSentinel + `') { exit 0 }; Start-Sleep -Seconds 5 }; exit 1"`
)

// IsBootstrapExtension reports whether an extension is the one that watches bootstrapping.
func IsBootstrapExtension(name string) bool {
	return name == LinuxBootstrapExtension || name == WindowsBootstrapExtension
}

// Extensions returns the user's extensions, and the bootstrap extension if it is asked for and published in the cloud.
// The size decides only the version of the latter.
func (s Spec) Extensions(size Size) []infrav1.VMExtension {
	if s.DisableExtensionOperations {
		return nil
	}
	asked := s.DisableVMBootstrapExtension != nil && !*s.DisableVMBootstrapExtension
	given := slices.ContainsFunc(s.VMExtensions, func(e infrav1.VMExtension) bool { return IsBootstrapExtension(e.Name) })
	if !asked || given || s.Environment != "" && s.Environment != infrav1.AzurePublicCloud {
		return s.VMExtensions
	}
	name, version, command := LinuxBootstrapExtension, "1.0", linuxWait
	if IsWindows(s.OSDisk) {
		name, command = WindowsBootstrapExtension, windowsWait
	} else if size.IsArm() {
		version = "1.1"
	}
	return append(slices.Clone(s.VMExtensions), infrav1.VMExtension{
		Name: name, Publisher: "Microsoft.Azure.ContainerUpstream", Version: version, ProtectedSettings: map[string]string{"commandToExecute": command},
	})
}

// Extension returns the model of a VM's extension, whose name is also its type. It may hold secrets.
func Extension(spec infrav1.VMExtension) *armcompute.VirtualMachineExtensionProperties {
	model := &armcompute.VirtualMachineExtensionProperties{Publisher: &spec.Publisher, Type: &spec.Name, TypeHandlerVersion: &spec.Version}
	if len(spec.Settings) > 0 {
		model.Settings = spec.Settings
	}
	if len(spec.ProtectedSettings) > 0 {
		model.ProtectedSettings = spec.ProtectedSettings
	}
	return model
}

func scaleSetExtensions(specs []infrav1.VMExtension) *armcompute.VirtualMachineScaleSetExtensionProfile {
	profile := &armcompute.VirtualMachineScaleSetExtensionProfile{Extensions: []*armcompute.VirtualMachineScaleSetExtension{}}
	for _, spec := range specs {
		e := Extension(spec)
		profile.Extensions = append(profile.Extensions, &armcompute.VirtualMachineScaleSetExtension{
			Name: &spec.Name, Properties: &armcompute.VirtualMachineScaleSetExtensionProperties{
				Publisher: e.Publisher, Type: e.Type, TypeHandlerVersion: e.TypeHandlerVersion, Settings: e.Settings, ProtectedSettings: e.ProtectedSettings,
			},
		})
	}
	return profile
}
