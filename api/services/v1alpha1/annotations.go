package v1alpha1

// Annotations on an object.
const (
	// AdoptionPolicyAnnotation is AdoptPolicy or AdoptOrCreatePolicy.
	AdoptionPolicyAnnotation = "services.k8s.aws/adoption-policy"
	// AdoptionFieldsAnnotation is a JSON object of strings. It holds the ID, under the name that it has in the status.
	AdoptionFieldsAnnotation = "services.k8s.aws/adoption-fields"
	// AdoptedAnnotation is set to "true" by the controller. An adopted resource is never made again.
	AdoptedAnnotation = "services.k8s.aws/adopted"
	// ReadOnlyAnnotation, if "true", allows nothing but reads.
	ReadOnlyAnnotation = "services.k8s.aws/read-only"
	// DeletionPolicyAnnotation keeps the resource when its object is deleted, unless it is "delete".
	DeletionPolicyAnnotation = "services.k8s.aws/deletion-policy"
	// RegionAnnotation chooses the region.
	RegionAnnotation = "services.k8s.aws/region"
)

// The adoption policies.
const (
	// AdoptPolicy reads the spec from AWS, and never creates.
	AdoptPolicy = "adopt"
	// AdoptOrCreatePolicy keeps the spec, and applies it to the resource that is found or else to a new one.
	AdoptOrCreatePolicy = "adopt-or-create"
)
