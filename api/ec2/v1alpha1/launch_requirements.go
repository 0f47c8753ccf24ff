package v1alpha1

// LaunchRequirements describe the instance types that will do. VCPUCount and MemoryMiB need a minimum.
type LaunchRequirements struct {
	// VCPUCount bounds the number of virtual CPUs.
	VCPUCount *LaunchRange `json:"vCPUCount,omitempty"`
	// MemoryMiB bounds the memory.
	MemoryMiB *LaunchRange `json:"memoryMiB,omitempty"`
	// MemoryGiBPerVCPU bounds the memory for each virtual CPU.
	MemoryGiBPerVCPU *LaunchDecimalRange `json:"memoryGiBPerVCPU,omitempty"`
	// AcceleratorCount bounds the number of GPUs and other accelerators.
	AcceleratorCount *LaunchRange `json:"acceleratorCount,omitempty"`
	// AcceleratorManufacturers are makers such as nvidia.
	AcceleratorManufacturers []string `json:"acceleratorManufacturers,omitempty"`
	// AcceleratorNames are models such as t4.
	AcceleratorNames []string `json:"acceleratorNames,omitempty"`
	// AcceleratorTotalMemoryMiB bounds the memory of all accelerators together.
	AcceleratorTotalMemoryMiB *LaunchRange `json:"acceleratorTotalMemoryMiB,omitempty"`
	// AcceleratorTypes are classes such as gpu.
	AcceleratorTypes []string `json:"acceleratorTypes,omitempty"`
	// AllowedInstanceTypes are the only types to consider. They may hold a *.
	AllowedInstanceTypes []string `json:"allowedInstanceTypes,omitempty"`
	// ExcludedInstanceTypes are types to leave out. They may hold a *.
	ExcludedInstanceTypes []string `json:"excludedInstanceTypes,omitempty"`
	// BareMetal is included, excluded or required.
	BareMetal string `json:"bareMetal,omitempty"`
	// BaselineEBSBandwidthMbps bounds the steady bandwidth to volumes.
	BaselineEBSBandwidthMbps *LaunchRange `json:"baselineEBSBandwidthMbps,omitempty"`
	// BaselinePerformanceFactors leaves out types that are slower than a reference.
	BaselinePerformanceFactors *LaunchBaseline `json:"baselinePerformanceFactors,omitempty"`
	// BurstablePerformance is included, excluded or required.
	BurstablePerformance string `json:"burstablePerformance,omitempty"`
	// CPUManufacturers are makers such as amd.
	CPUManufacturers []string `json:"cpuManufacturers,omitempty"`
	// InstanceGenerations holds current, previous or both.
	InstanceGenerations []string `json:"instanceGenerations,omitempty"`
	// LocalStorage is included, excluded or required.
	LocalStorage string `json:"localStorage,omitempty"`
	// LocalStorageTypes holds hdd, ssd or both.
	LocalStorageTypes []string `json:"localStorageTypes,omitempty"`
	// TotalLocalStorageGB bounds the instance store.
	TotalLocalStorageGB *LaunchDecimalRange `json:"totalLocalStorageGB,omitempty"`
	// NetworkBandwidthGbps bounds the steady network bandwidth.
	NetworkBandwidthGbps *LaunchDecimalRange `json:"networkBandwidthGbps,omitempty"`
	// NetworkInterfaceCount bounds how many interfaces the type takes.
	NetworkInterfaceCount *LaunchRange `json:"networkInterfaceCount,omitempty"`
	// RequireHibernateSupport leaves out types that cannot hibernate.
	RequireHibernateSupport *bool `json:"requireHibernateSupport,omitempty"`
	// MaxSpotPriceAsPercentageOfOptimalOnDemandPrice caps the Spot price against the cheapest match on demand.
	MaxSpotPriceAsPercentageOfOptimalOnDemandPrice *int64 `json:"maxSpotPriceAsPercentageOfOptimalOnDemandPrice,omitempty"`
	// OnDemandMaxPricePercentageOverLowestPrice caps the on-demand price against the cheapest match.
	OnDemandMaxPricePercentageOverLowestPrice *int64 `json:"onDemandMaxPricePercentageOverLowestPrice,omitempty"`
	// SpotMaxPricePercentageOverLowestPrice caps the Spot price against the cheapest Spot match.
	SpotMaxPricePercentageOverLowestPrice *int64 `json:"spotMaxPricePercentageOverLowestPrice,omitempty"`
}

// LaunchRange is a range of whole numbers, with both ends included.
type LaunchRange struct {
	// Min is the lower end, if any.
	Min *int64 `json:"min,omitempty"`
	// Max is the upper end, if any.
	Max *int64 `json:"max,omitempty"`
}

// LaunchDecimalRange is a range of numbers, with both ends included.
type LaunchDecimalRange struct {
	// Min is the lower end, if any.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=number
	Min *float64 `json:"min,omitempty"`
	// Max is the upper end, if any.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=number
	Max *float64 `json:"max,omitempty"`
}

// LaunchBaseline is the least performance that will do.
type LaunchBaseline struct {
	// CPU is that of the processor.
	CPU *LaunchCPUBaseline `json:"cpu,omitempty"`
}

// LaunchCPUBaseline is the least processor performance that will do.
type LaunchCPUBaseline struct {
	// References holds the family to measure against.
	References []LaunchFamily `json:"references,omitempty"`
}

// LaunchFamily is a family of instance types.
type LaunchFamily struct {
	// InstanceFamily is a name such as c6i.
	InstanceFamily string `json:"instanceFamily,omitempty"`
}
