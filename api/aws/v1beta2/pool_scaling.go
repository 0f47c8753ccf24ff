package v1beta2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MixedInstancesPolicy mixes instance types, and Spot with on-demand instances.
type MixedInstancesPolicy struct {
	// InstancesDistribution divides the capacity between on-demand and Spot instances.
	InstancesDistribution *InstancesDistribution `json:"instancesDistribution,omitempty"`

	// Overrides are the instance types to choose from, the preferred one first.
	Overrides []Overrides `json:"overrides,omitempty"`
}

// Overrides is one instance type of a MixedInstancesPolicy.
type Overrides struct {
	// InstanceType is the EC2 instance type.
	// +required
	InstanceType string `json:"instanceType"`
}

// InstancesDistribution divides a group's capacity between on-demand and Spot instances.
type InstancesDistribution struct {
	// OnDemandAllocationStrategy chooses the type of an on-demand instance.
	// +kubebuilder:default=prioritized
	// +kubebuilder:validation:Enum=prioritized;lowest-price
	OnDemandAllocationStrategy string `json:"onDemandAllocationStrategy,omitempty"`

	// SpotAllocationStrategy chooses the type of a Spot instance.
	// +kubebuilder:default=lowest-price
	// +kubebuilder:validation:Enum=lowest-price;capacity-optimized;capacity-optimized-prioritized;price-capacity-optimized
	SpotAllocationStrategy string `json:"spotAllocationStrategy,omitempty"`

	// OnDemandBaseCapacity is the number of instances that are always on-demand.
	// +kubebuilder:default=0
	OnDemandBaseCapacity *int64 `json:"onDemandBaseCapacity,omitempty"`

	// OnDemandPercentageAboveBaseCapacity is the on-demand share of the other instances.
	// +kubebuilder:default=100
	OnDemandPercentageAboveBaseCapacity *int64 `json:"onDemandPercentageAboveBaseCapacity,omitempty"`
}

// RefreshPreferences say how a pool's instances are replaced after a change.
type RefreshPreferences struct {
	// Disable leaves running instances as they are. Only new ones get the change.
	Disable bool `json:"disable,omitempty"`

	// Strategy is the strategy of the instance refresh. The default is Rolling.
	Strategy *string `json:"strategy,omitempty"`

	// InstanceWarmup is how many seconds a new instance gets before the next is replaced.
	InstanceWarmup *int64 `json:"instanceWarmup,omitempty"`

	// MinHealthyPercentage is the share of the capacity that stays in service. AWS's default is 90.
	MinHealthyPercentage *int64 `json:"minHealthyPercentage,omitempty"`

	// MaxHealthyPercentage is how far the group may grow meanwhile. It needs the minimum, and exceeds it by at most 100.
	// +kubebuilder:validation:Minimum=100
	// +kubebuilder:validation:Maximum=200
	MaxHealthyPercentage *int64 `json:"maxHealthyPercentage,omitempty"`
}

// SuspendProcessesTypes selects the processes of a group to suspend.
type SuspendProcessesTypes struct {
	// All suspends every process that is not set to false in processes.
	All bool `json:"all,omitempty"`

	// Processes selects processes one by one.
	Processes *Processes `json:"processes,omitempty"`
}

// Processes are the things that a group does by itself. True suspends one.
type Processes struct {
	// Launch adds instances.
	Launch *bool `json:"launch,omitempty"`

	// Terminate removes instances.
	Terminate *bool `json:"terminate,omitempty"`

	// AddToLoadBalancer registers new instances with the group's load balancers.
	AddToLoadBalancer *bool `json:"addToLoadBalancer,omitempty"`

	// AlarmNotification acts on the alarms of scaling policies.
	AlarmNotification *bool `json:"alarmNotification,omitempty"`

	// AZRebalance evens the instances out over the zones.
	AZRebalance *bool `json:"azRebalance,omitempty"`

	// HealthCheck marks instances as unhealthy.
	HealthCheck *bool `json:"healthCheck,omitempty"`

	// InstanceRefresh replaces instances during a refresh.
	InstanceRefresh *bool `json:"instanceRefresh,omitempty"`

	// ReplaceUnhealthy replaces unhealthy instances.
	ReplaceUnhealthy *bool `json:"replaceUnhealthy,omitempty"`

	// ScheduledActions scales the group on a schedule.
	ScheduledActions *bool `json:"scheduledActions,omitempty"`
}

// AWSLifecycleHook holds an instance while it joins or leaves a group.
type AWSLifecycleHook struct {
	// Name is unique in the group.
	// +required
	Name string `json:"name"`

	// LifecycleTransition is the moment at which the instance is held.
	// +kubebuilder:validation:Enum="autoscaling:EC2_INSTANCE_LAUNCHING";"autoscaling:EC2_INSTANCE_TERMINATING"
	// +required
	LifecycleTransition string `json:"lifecycleTransition"`

	// HeartbeatTimeout is how long it is held, from 30s to 48h. The default is 1h.
	// +kubebuilder:validation:Format=duration
	HeartbeatTimeout *metav1.Duration `json:"heartbeatTimeout,omitempty"`

	// DefaultResult is what happens when that time runs out. The default is ABANDON.
	// +kubebuilder:validation:Enum=CONTINUE;ABANDON
	DefaultResult *string `json:"defaultResult,omitempty"`

	// NotificationTargetARN is an SQS queue or SNS topic to notify. It needs roleARN.
	NotificationTargetARN *string `json:"notificationTargetARN,omitempty"`

	// RoleARN is the role that may publish to the target. It needs notificationTargetARN.
	RoleARN *string `json:"roleARN,omitempty"`

	// NotificationMetadata is sent with each notification.
	NotificationMetadata *string `json:"notificationMetadata,omitempty"`
}
