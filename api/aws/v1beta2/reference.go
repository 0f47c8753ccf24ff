package v1beta2

// Tags are AWS tags, by key.
type Tags map[string]string

// Tag keys by which Cluster API's AWS tooling recognises a cluster's resources.
const (
	// NameAWSProviderPrefix starts each of the provider's keys.
	NameAWSProviderPrefix = "sigs.k8s.io/cluster-api-provider-aws/"
	// NameAWSProviderOwned, followed by the Cluster's name, marks what a cluster owns.
	NameAWSProviderOwned = NameAWSProviderPrefix + "cluster/"
	// NameAWSClusterAPIRole holds the part that a resource plays in its cluster.
	NameAWSClusterAPIRole = NameAWSProviderPrefix + "role"
	// NameKubernetesAWSCloudProviderPrefix, followed by the Cluster's name, is what the cloud provider looks for.
	NameKubernetesAWSCloudProviderPrefix = "kubernetes.io/cluster/"
)

// AWSResourceReference points at existing resources, either by ID or by filters.
type AWSResourceReference struct {
	// ID is the resource's ID.
	ID *string `json:"id,omitempty"`

	// Filters select the resources that match all of them.
	Filters []Filter `json:"filters,omitempty"`
}

// Filter is a filter of an EC2 Describe call.
type Filter struct {
	// Name is the filter's name, such as "tag:Name". Case matters.
	// +required
	Name string `json:"name"`

	// Values are alternatives: one has to match.
	// +required
	Values []string `json:"values"`
}

// AMIReference points at a machine image.
type AMIReference struct {
	// ID is the image's ID. Without it the image is looked up.
	ID *string `json:"id,omitempty"`

	// EKSOptimizedLookupType is for EKS only, and is refused.
	EKSOptimizedLookupType *EKSAMILookupType `json:"eksLookupType,omitempty"`
}

// EKSAMILookupType is a family of images for EKS.
// +kubebuilder:validation:Enum=AmazonLinux;AmazonLinuxGPU;AmazonLinux2023;AmazonLinux2023GPU
type EKSAMILookupType string

// The values of EKSAMILookupType.
const (
	AmazonLinux        EKSAMILookupType = "AmazonLinux"
	AmazonLinuxGPU     EKSAMILookupType = "AmazonLinuxGPU"
	AmazonLinux2023    EKSAMILookupType = "AmazonLinux2023"
	AmazonLinux2023GPU EKSAMILookupType = "AmazonLinux2023GPU"
)
