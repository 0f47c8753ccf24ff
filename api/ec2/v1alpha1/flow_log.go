package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
)

// FlowLog records the traffic of a VPC, a subnet, a network interface or a gateway.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="ID",type=string,JSONPath=`.status.flowLogID`
// +kubebuilder:printcolumn:name="Synced",type=string,JSONPath=`.status.conditions[?(@.type=="ACK.ResourceSynced")].status`
type FlowLog struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   FlowLogSpec   `json:"spec,omitzero"`
	Status FlowLogStatus `json:"status,omitzero"`
}

// Common returns the fields that every kind has.
func (f *FlowLog) Common() Common {
	return Common{&f.Status.FlowLogID, &f.Spec.Tags, &f.Status.ResourceStatus}
}

// FlowLogList is a list of FlowLog objects.
// +kubebuilder:object:root=true
type FlowLogList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []FlowLog `json:"items"`
}

// FlowLogSpec is the wanted flow log. Only its tags can change.
type FlowLogSpec struct {
	// ResourceID is what to watch.
	ResourceID string `json:"resourceID"`
	// ResourceType says what that is, such as VPC, Subnet, NetworkInterface, TransitGateway or TransitGatewayAttachment.
	ResourceType string `json:"resourceType"`
	// TrafficType is ACCEPT, REJECT or ALL. A transit gateway and its attachments take none.
	TrafficType string `json:"trafficType,omitempty"`
	// LogDestinationType is cloud-watch-logs (the default), s3 or kinesis-data-firehose.
	LogDestinationType string `json:"logDestinationType,omitempty"`
	// LogDestination is the ARN of the log group, the bucket and folder, or the delivery stream.
	LogDestination string `json:"logDestination,omitempty"`
	// LogGroupName names a CloudWatch log group, in place of LogDestination.
	LogGroupName string `json:"logGroupName,omitempty"`
	// LogGroupRef names a LogGroup object of cloudwatchlogs.services.k8s.aws, in place of LogGroupName.
	LogGroupRef *services.Reference `json:"logGroupRef,omitempty"`
	// DeliverLogsPermissionARN is the IAM role with which AWS writes the records. CloudWatch needs one.
	DeliverLogsPermissionARN string `json:"deliverLogsPermissionARN,omitempty"`
	// DeliverLogsPermissionRef names a Role object of iam.services.k8s.aws, in place of the ARN.
	DeliverLogsPermissionRef *services.Reference `json:"deliverLogsPermissionRef,omitempty"`
	// DestinationOptions shape the files in S3.
	DestinationOptions *FlowLogDestinationOptions `json:"destinationOptions,omitempty"`
	// LogFormat lists a record's fields in order, such as "${srcaddr} ${dstaddr}".
	LogFormat string `json:"logFormat,omitempty"`
	// MaxAggregationInterval is the most seconds that one record covers: 60 or 600.
	MaxAggregationInterval *int64 `json:"maxAggregationInterval,omitempty"`
	// Tags are put on the flow log. Those that others put there stay.
	Tags []Tag `json:"tags,omitempty"`
}

// FlowLogDestinationOptions shape a flow log's files in S3.
type FlowLogDestinationOptions struct {
	// FileFormat is plain-text or parquet.
	FileFormat string `json:"fileFormat,omitempty"`
	// HiveCompatiblePartitions names the folders as Hive expects.
	HiveCompatiblePartitions *bool `json:"hiveCompatiblePartitions,omitempty"`
	// PerHourPartition starts a folder each hour, not each day.
	PerHourPartition *bool `json:"perHourPartition,omitempty"`
}

// FlowLogStatus is the flow log as AWS shows it.
type FlowLogStatus struct {
	services.ResourceStatus `json:",inline"`

	// FlowLogID is the flow log's ID.
	FlowLogID string `json:"flowLogID,omitempty"`
	// ClientToken is that of the call which made it. An adopted flow log has none.
	ClientToken string `json:"clientToken,omitempty"`
	// Unsuccessful says why records are not being delivered, if they are not.
	Unsuccessful []FlowLogFailure `json:"unsuccessful,omitempty"`
}

// FlowLogFailure says why a resource's traffic is not logged.
type FlowLogFailure struct {
	// Error is the cause.
	Error *ErrorDetail `json:"error,omitempty"`
	// ResourceID is the watched resource.
	ResourceID string `json:"resourceID,omitempty"`
}
