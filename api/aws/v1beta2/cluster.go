package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1"
)

// ClusterFinalizer keeps an AWSCluster until its cloud resources are gone.
const ClusterFinalizer = "awscluster.infrastructure.cluster.x-k8s.io"

// Annotations with which a user steers the clean-up of what a workload cluster created in AWS.
const (
	// ExternalResourceGCAnnotation turns the clean-up off when it is "false".
	ExternalResourceGCAnnotation = "aws.cluster.x-k8s.io/external-resource-gc"
	// ExternalResourceGCTasksAnnotation limits the clean-up to a comma-separated list of GCTask values.
	ExternalResourceGCTasksAnnotation = "aws.cluster.x-k8s.io/external-resource-tasks-gc"
)

// GCTask is a type of resource that is cleaned up after a workload cluster.
type GCTask string

// The values of GCTask.
const (
	GCTaskLoadBalancer  GCTask = "load-balancer"
	GCTaskTargetGroup   GCTask = "target-group"
	GCTaskSecurityGroup GCTask = "security-group"
)

// AWSCluster is the network, security groups and API load balancer of one Cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=awsclusters,scope=Namespaced,categories=cluster-api,shortName=awsc
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta1=v1beta2"
// +kubebuilder:metadata:labels="cluster.x-k8s.io/provider=infrastructure-aws"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="VPC",type=string,JSONPath=`.spec.network.vpc.id`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.controlPlaneEndpoint`,priority=1
// +kubebuilder:printcolumn:name="Bastion IP",type=string,JSONPath=`.status.bastion.publicIp`
// +kubebuilder:printcolumn:name="Bastion IPv6",type=string,JSONPath=`.status.bastion.ipv6Address`
type AWSCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   AWSClusterSpec   `json:"spec"`
	Status AWSClusterStatus `json:"status,omitzero"`
}

// GetConditions returns the conditions in the status.
func (c *AWSCluster) GetConditions() clusterv1beta1.Conditions { return c.Status.Conditions }

// SetConditions replaces the conditions in the status.
func (c *AWSCluster) SetConditions(conditions clusterv1beta1.Conditions) {
	c.Status.Conditions = conditions
}

// AWSClusterList is a list of AWSCluster objects.
// +kubebuilder:object:root=true
type AWSClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AWSCluster `json:"items"`
}

// AWSClusterSpec is the infrastructure that a cluster should have.
type AWSClusterSpec struct {
	// NetworkSpec describes the VPC, its subnets and the security group rules.
	NetworkSpec NetworkSpec `json:"network,omitzero"`

	// Region is the AWS region of the cluster. It cannot change.
	Region string `json:"region,omitempty"`

	// Partition has no effect: the partition follows from the region.
	Partition string `json:"partition,omitempty"`

	// SSHKeyName is the EC2 key pair of machines that name none. Unset means the key "default", empty means no key.
	SSHKeyName *string `json:"sshKeyName,omitempty"`

	// ControlPlaneEndpoint is the API server's address. It is filled in from the load balancer, unless that is disabled.
	ControlPlaneEndpoint clusterv1beta1.APIEndpoint `json:"controlPlaneEndpoint,omitzero"`

	// AdditionalTags go on every resource of the cluster and of its machines.
	AdditionalTags Tags `json:"additionalTags,omitempty"`

	// ControlPlaneLoadBalancer fronts the API servers. The default is a classic, internet-facing one.
	ControlPlaneLoadBalancer *AWSLoadBalancerSpec `json:"controlPlaneLoadBalancer,omitempty"`

	// SecondaryControlPlaneLoadBalancer is a second way to the API servers: an NLB with the other scheme.
	SecondaryControlPlaneLoadBalancer *AWSLoadBalancerSpec `json:"secondaryControlPlaneLoadBalancer,omitempty"`

	// ImageLookupFormat is the imageLookupFormat of machines that set none.
	ImageLookupFormat string `json:"imageLookupFormat,omitempty"`

	// ImageLookupTags is the imageLookupTags of machines that set none.
	ImageLookupTags map[string]string `json:"imageLookupTags,omitempty"`

	// ImageLookupOrg is the imageLookupOrg of machines that set none.
	ImageLookupOrg string `json:"imageLookupOrg,omitempty"`

	// ImageLookupBaseOS is the imageLookupBaseOS of machines that set none.
	ImageLookupBaseOS string `json:"imageLookupBaseOS,omitempty"`

	// Bastion describes an optional SSH jump host.
	Bastion Bastion `json:"bastion,omitzero"`

	// IdentityRef selects the credentials for the cluster and its machines. The default is the controller's own.
	IdentityRef *AWSIdentityReference `json:"identityRef,omitempty"`

	// S3Bucket holds the bootstrap data of machines that use Ignition.
	S3Bucket *S3Bucket `json:"s3Bucket,omitempty"`
}

// Bastion is an SSH jump host in a public subnet.
type Bastion struct {
	// Enabled creates the host.
	Enabled bool `json:"enabled,omitempty"`

	// DisableIngressRules leaves the host's security group closed. It excludes allowedCIDRBlocks.
	DisableIngressRules bool `json:"disableIngressRules,omitempty"`

	// AllowedCIDRBlocks may reach the host over SSH. The default is every address.
	AllowedCIDRBlocks []string `json:"allowedCIDRBlocks,omitempty"`

	// InstanceType is the host's EC2 instance type.
	InstanceType string `json:"instanceType,omitempty"`

	// AMI is the ID of the host's image. The default is a current Ubuntu.
	AMI string `json:"ami,omitempty"`
}

// S3Bucket is a bucket for bootstrap data.
type S3Bucket struct {
	// ControlPlaneIAMInstanceProfile may read the data of control-plane machines.
	ControlPlaneIAMInstanceProfile string `json:"controlPlaneIAMInstanceProfile,omitempty"`

	// NodesIAMInstanceProfiles may read the data of workers.
	NodesIAMInstanceProfiles []string `json:"nodesIAMInstanceProfiles,omitempty"`

	// PresignedURLDuration gives machines a signed URL of this lifetime, so that they need no instance profile.
	PresignedURLDuration *metav1.Duration `json:"presignedURLDuration,omitempty"`

	// Name is the bucket's name.
	// +kubebuilder:validation:MinLength=3
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`
	// +required
	Name string `json:"name"`

	// BestEffortDeleteObjects lets deletion go on when access to an object is denied.
	BestEffortDeleteObjects *bool `json:"bestEffortDeleteObjects,omitempty"`
}

// AWSClusterStatus is what was last seen of a cluster's infrastructure.
type AWSClusterStatus struct {
	// Ready is true once machines can be launched.
	// +kubebuilder:default=false
	// +required
	Ready bool `json:"ready"`

	// Network reports the security groups, load balancers and NAT addresses.
	Network NetworkStatus `json:"networkStatus,omitzero"`

	// FailureDomains are the zones that can hold machines.
	FailureDomains clusterv1beta1.FailureDomains `json:"failureDomains,omitempty"`

	// Bastion is the jump host, if there is one.
	Bastion *Instance `json:"bastion,omitempty"`

	// Conditions tell the state of each part of the infrastructure.
	Conditions clusterv1beta1.Conditions `json:"conditions,omitempty"`
}
