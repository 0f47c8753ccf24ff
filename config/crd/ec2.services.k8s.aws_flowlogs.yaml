---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: flowlogs.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: FlowLog
    listKind: FlowLogList
    plural: flowlogs
    singular: flowlog
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.flowLogID
      name: ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FlowLog records the traffic of a VPC, a subnet, a network interface
          or a gateway.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: FlowLogSpec is the wanted flow log. Only its tags can change.
            properties:
              deliverLogsPermissionARN:
                description: DeliverLogsPermissionARN is the IAM role with which AWS
                  writes the records. CloudWatch needs one.
                type: string
              deliverLogsPermissionRef:
                description: DeliverLogsPermissionRef names a Role object of iam.services.k8s.aws,
                  in place of the ARN.
                properties:
                  from:
                    description: From is the object.
                    properties:
                      name:
                        description: Name is the object's name.
                        type: string
                      namespace:
                        description: Namespace defaults to that of the object which
                          refers to it.
                        type: string
                    type: object
                type: object
              destinationOptions:
                description: DestinationOptions shape the files in S3.
                properties:
                  fileFormat:
                    description: FileFormat is plain-text or parquet.
                    type: string
                  hiveCompatiblePartitions:
                    description: HiveCompatiblePartitions names the folders as Hive
                      expects.
                    type: boolean
                  perHourPartition:
                    description: PerHourPartition starts a folder each hour, not each
                      day.
                    type: boolean
                type: object
              logDestination:
                description: LogDestination is the ARN of the log group, the bucket
                  and folder, or the delivery stream.
                type: string
              logDestinationType:
                description: LogDestinationType is cloud-watch-logs (the default),
                  s3 or kinesis-data-firehose.
                type: string
              logFormat:
                description: LogFormat lists a record's fields in order, such as "${srcaddr}
                  ${dstaddr}".
                type: string
              logGroupName:
                description: LogGroupName names a CloudWatch log group, in place of
                  LogDestination.
                type: string
              logGroupRef:
                description: LogGroupRef names a LogGroup object of cloudwatchlogs.services.k8s.aws,
                  in place of LogGroupName.
                properties:
                  from:
                    description: From is the object.
                    properties:
                      name:
                        description: Name is the object's name.
                        type: string
                      namespace:
                        description: Namespace defaults to that of the object which
                          refers to it.
                        type: string
                    type: object
                type: object
              maxAggregationInterval:
                description: 'MaxAggregationInterval is the most seconds that one
                  record covers: 60 or 600.'
                format: int64
                type: integer
              resourceID:
                description: ResourceID is what to watch.
                type: string
              resourceType:
                description: ResourceType says what that is, such as VPC, Subnet,
                  NetworkInterface, TransitGateway or TransitGatewayAttachment.
                type: string
              tags:
                description: Tags are put on the flow log. Those that others put there
                  stay.
                items:
                  description: Tag is a tag of an AWS resource.
                  properties:
                    key:
                      description: Key is the tag's name.
                      type: string
                    value:
                      description: Value may be empty.
                      type: string
                  type: object
                type: array
              trafficType:
                description: TrafficType is ACCEPT, REJECT or ALL. A transit gateway
                  and its attachments take none.
                type: string
            type: object
          status:
            description: FlowLogStatus is the flow log as AWS shows it.
            properties:
              ackResourceMetadata:
                description: ACKResourceMetadata says where the resource is.
                properties:
                  arn:
                    description: ARN is set for the kinds whose descriptions include
                      it.
                    type: string
                  ownerAccountID:
                    description: OwnerAccountID is the account through which the resource
                      is managed.
                    type: string
                  partition:
                    description: Partition is the group of regions, such as aws or
                      aws-cn.
                    type: string
                  region:
                    description: Region is the resource's region.
                    type: string
                required:
                - ownerAccountID
                - region
                type: object
              clientToken:
                description: ClientToken is that of the call which made it. An adopted
                  flow log has none.
                type: string
              conditions:
                description: Conditions say how the last pass went.
                items:
                  description: Condition is one aspect of an object's state.
                  properties:
                    lastTransitionTime:
                      description: LastTransitionTime is when Status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Message is the cause and the way out.
                      type: string
                    reason:
                      description: Reason is the cause, in a word.
                      type: string
                    status:
                      description: Status is True, False or Unknown.
                      type: string
                    type:
                      description: Type names the aspect.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              flowLogID:
                description: FlowLogID is the flow log's ID.
                type: string
              unsuccessful:
                description: Unsuccessful says why records are not being delivered,
                  if they are not.
                items:
                  description: FlowLogFailure says why a resource's traffic is not
                    logged.
                  properties:
                    error:
                      description: Error is the cause.
                      properties:
                        code:
                          description: Code is for programs.
                          type: string
                        message:
                          description: Message is for people.
                          type: string
                      type: object
                    resourceID:
                      description: ResourceID is the watched resource.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
