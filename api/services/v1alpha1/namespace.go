package v1alpha1

// Annotations on a Namespace.
const (
	// DefaultRegionAnnotation is the region of objects that name none.
	DefaultRegionAnnotation = "services.k8s.aws/default-region"
	// EndpointURLAnnotation replaces the URL of EC2.
	EndpointURLAnnotation = "services.k8s.aws/endpoint-url"
	// EC2DeletionPolicyAnnotation is the deletion policy of EC2 objects that have none.
	EC2DeletionPolicyAnnotation = "ec2.services.k8s.aws/deletion-policy"
	// OwnerAccountAnnotation is a key of AccountMap.
	OwnerAccountAnnotation = "services.k8s.aws/owner-account-id"
	// TeamAnnotation is a key of TeamMap. It outranks OwnerAccountAnnotation.
	TeamAnnotation = "services.k8s.aws/team-id"
)

// The ConfigMaps whose values are the ARNs of roles.
const (
	// AccountMap has a role for each AWS account.
	AccountMap = "ack-role-account-map"
	// TeamMap has a role for each team.
	TeamMap = "ack-role-team-map"
)
