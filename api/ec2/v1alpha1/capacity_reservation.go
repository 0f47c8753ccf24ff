package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// CapacityReservation holds room for instances of one type in one zone.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.capacityReservationID`
// +kubebuilder:printcolumn:name="START_DATE",type=string,JSONPath=`.spec.startDate`
// +kubebuilder:printcolumn:name="STATE",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type CapacityReservation struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   CapacityReservationSpec   `json:"spec,omitzero"`
	Status CapacityReservationStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (c *CapacityReservation) Common() Common {
	return Common{&c.Status.CapacityReservationID, &c.Spec.Tags, &c.Status.ResourceStatus}
}

// CapacityReservationList is a list of CapacityReservation objects.
// +kubebuilder:object:root=true
type CapacityReservationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []CapacityReservation `json:"items"`
}

// CapacityReservationSpec is the wanted reservation. Its count, its end and its match criteria can change.
type CapacityReservationSpec struct {
	// InstanceCount is how many instances it holds room for.
	// +required
	InstanceCount *int64 `json:"instanceCount,omitempty"`
	// InstancePlatform is their system, such as Linux/UNIX.
	// +required
	InstancePlatform string `json:"instancePlatform,omitempty"`
	// InstanceType is their size.
	// +required
	InstanceType string `json:"instanceType,omitempty"`
	// AvailabilityZone is the zone's name. Give this or AvailabilityZoneID.
	AvailabilityZone string `json:"availabilityZone,omitempty"`
	// AvailabilityZoneID is the zone's ID.
	AvailabilityZoneID string `json:"availabilityZoneID,omitempty"`
	// AdditionalInfo is passed to AWS, which has no use for it yet.
	AdditionalInfo string `json:"additionalInfo,omitempty"`
	// CommitmentDuration is how many seconds a future reservation will be kept at least.
	CommitmentDuration *int64 `json:"commitmentDuration,omitempty"`
	// DeliveryPreference is incremental for a future reservation.
	DeliveryPreference string `json:"deliveryPreference,omitempty"`
	// StartDate makes it a future reservation.
	StartDate *metav1.Time `json:"startDate,omitempty"`
	// EndDate is when it expires.
	EndDate *metav1.Time `json:"endDate,omitempty"`
	// EndDateType is limited with an EndDate, and unlimited without.
	EndDateType string `json:"endDateType,omitempty"`
	// EBSOptimized reserves for instances with bandwidth set aside for volumes.
	EBSOptimized *bool `json:"ebsOptimized,omitempty"`
	// EphemeralStorage reserves for instances with an instance store.
	EphemeralStorage *bool `json:"ephemeralStorage,omitempty"`
	// InstanceMatchCriteria is open to take any instance that fits, or targeted to take those that name it.
	InstanceMatchCriteria string `json:"instanceMatchCriteria,omitempty"`
	// OutpostARN is the Outpost to reserve on.
	OutpostARN string `json:"outpostARN,omitempty"`
	// PlacementGroupARN is the cluster placement group to reserve in.
	PlacementGroupARN string `json:"placementGroupARN,omitempty"`
	// Tenancy is default or dedicated.
	Tenancy string `json:"tenancy,omitempty"`
	// Tags are put on the reservation. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// CapacityReservationStatus is the reservation as AWS shows it.
type CapacityReservationStatus struct {
	services.ResourceStatus `json:",inline"`

	// CapacityReservationID is the reservation's ID.
	CapacityReservationID string `json:"capacityReservationID,omitempty"`
	// AvailableInstanceCount is how many more instances fit.
	AvailableInstanceCount *int64 `json:"availableInstanceCount,omitempty"`
	// CapacityAllocations tell how much is in use.
	CapacityAllocations []CapacityReservationAllocation `json:"capacityAllocations,omitempty"`
	// CapacityReservationFleetID is the fleet that it is part of.
	CapacityReservationFleetID string `json:"capacityReservationFleetID,omitempty"`
	// CommitmentInfo is what a future reservation binds you to.
	CommitmentInfo *CapacityReservationCommitment `json:"commitmentInfo,omitempty"`
	// CreateDate is when it was made.
	CreateDate *metav1.Time `json:"createDate,omitempty"`
	// OwnerID is the account that owns it.
	OwnerID string `json:"ownerID,omitempty"`
	// ReservationType is default or capacity-block.
	ReservationType string `json:"reservationType,omitempty"`
	// State is a word such as active or expired.
	State string `json:"state,omitempty"`
	// TotalInstanceCount is how many instances it holds room for.
	TotalInstanceCount *int64 `json:"totalInstanceCount,omitempty"`
	// UnusedReservationBillingOwnerID is the account that pays for unused room.
	UnusedReservationBillingOwnerID string `json:"unusedReservationBillingOwnerID,omitempty"`
}

// CapacityReservationAllocation is a share of a reservation.
type CapacityReservationAllocation struct {
	// AllocationType says what the share is for.
	AllocationType string `json:"allocationType,omitempty"`
	// Count is its number of instances.
	Count *int64 `json:"count,omitempty"`
}

// CapacityReservationCommitment is what a future reservation binds its owner to.
type CapacityReservationCommitment struct {
	// CommitmentEndDate is when the reservation may be given up.
	CommitmentEndDate *metav1.Time `json:"commitmentEndDate,omitempty"`
	// CommittedInstanceCount is the least count until then.
	CommittedInstanceCount *int64 `json:"committedInstanceCount,omitempty"`
}
