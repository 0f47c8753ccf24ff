package v1beta1

import "k8s.io/apimachinery/pkg/api/resource"

// CloudProviderConfigOverrides are settings of cloud-provider-azure.
type CloudProviderConfigOverrides struct {
	// RateLimits pace its calls to Azure.
	RateLimits []RateLimitSpec `json:"rateLimits,omitempty"`

	// BackOffs say how it retries.
	BackOffs BackOffConfig `json:"backOffs,omitzero"`
}

// DefaultRateLimit names the rate limit that holds for every client without one of its own.
const DefaultRateLimit = "defaultRateLimit"

// RateLimitSpec is the rate limit of one of cloud-provider-azure's clients.
type RateLimitSpec struct {
	// Name picks the client.
	// +required
	// +kubebuilder:validation:Enum=defaultRateLimit;routeRateLimit;subnetsRateLimit;interfaceRateLimit;routeTableRateLimit;loadBalancerRateLimit;publicIPAddressRateLimit;securityGroupRateLimit;virtualMachineRateLimit;storageAccountRateLimit;diskRateLimit;snapshotRateLimit;virtualMachineScaleSetRateLimit;virtualMachineSizesRateLimit;availabilitySetRateLimit
	Name string `json:"name"`

	// Config is the limit.
	Config RateLimitConfig `json:"config,omitzero"`
}

// RateLimitConfig is a pair of token buckets, for reads and for writes.
type RateLimitConfig struct {
	// CloudProviderRateLimit turns the limit on.
	CloudProviderRateLimit bool `json:"cloudProviderRateLimit,omitempty"`

	// CloudProviderRateLimitQPS is the number of reads a second.
	CloudProviderRateLimitQPS *resource.Quantity `json:"cloudProviderRateLimitQPS,omitempty"`

	// CloudProviderRateLimitBucket is the largest burst of reads.
	CloudProviderRateLimitBucket int `json:"cloudProviderRateLimitBucket,omitempty"`

	// CloudProviderRateLimitQPSWrite is the number of writes a second.
	CloudProviderRateLimitQPSWrite *resource.Quantity `json:"cloudProviderRateLimitQPSWrite,omitempty"`

	// CloudProviderRateLimitBucketWrite is the largest burst of writes.
	CloudProviderRateLimitBucketWrite int `json:"cloudProviderRateLimitBucketWrite,omitempty"`
}

// BackOffConfig says how cloud-provider-azure retries a failed call.
type BackOffConfig struct {
	// CloudProviderBackoff turns retries on.
	CloudProviderBackoff bool `json:"cloudProviderBackoff,omitempty"`

	// CloudProviderBackoffRetries is the most retries of one call.
	CloudProviderBackoffRetries int `json:"cloudProviderBackoffRetries,omitempty"`

	// CloudProviderBackoffExponent is the factor by which each wait grows.
	CloudProviderBackoffExponent *resource.Quantity `json:"cloudProviderBackoffExponent,omitempty"`

	// CloudProviderBackoffDuration is the first wait, in seconds.
	CloudProviderBackoffDuration int `json:"cloudProviderBackoffDuration,omitempty"`

	// CloudProviderBackoffJitter is the share of a wait that is random.
	CloudProviderBackoffJitter *resource.Quantity `json:"cloudProviderBackoffJitter,omitempty"`
}
