---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: capacityreservations.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: CapacityReservation
    listKind: CapacityReservationList
    plural: capacityreservations
    singular: capacityreservation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.capacityReservationID
      name: ID
      type: string
    - jsonPath: .spec.startDate
      name: START_DATE
      type: string
    - jsonPath: .status.state
      name: STATE
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: CapacityReservation holds room for instances of one type in one
          zone.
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
            description: CapacityReservationSpec is the wanted reservation. Its count,
              its end and its match criteria can change.
            properties:
              additionalInfo:
                description: AdditionalInfo is passed to AWS, which has no use for
                  it yet.
                type: string
              availabilityZone:
                description: AvailabilityZone is the zone's name. Give this or AvailabilityZoneID.
                type: string
              availabilityZoneID:
                description: AvailabilityZoneID is the zone's ID.
                type: string
              commitmentDuration:
                description: CommitmentDuration is how many seconds a future reservation
                  will be kept at least.
                format: int64
                type: integer
              deliveryPreference:
                description: DeliveryPreference is incremental for a future reservation.
                type: string
              ebsOptimized:
                description: EBSOptimized reserves for instances with bandwidth set
                  aside for volumes.
                type: boolean
              endDate:
                description: EndDate is when it expires.
                format: date-time
                type: string
              endDateType:
                description: EndDateType is limited with an EndDate, and unlimited
                  without.
                type: string
              ephemeralStorage:
                description: EphemeralStorage reserves for instances with an instance
                  store.
                type: boolean
              instanceCount:
                description: InstanceCount is how many instances it holds room for.
                format: int64
                type: integer
              instanceMatchCriteria:
                description: InstanceMatchCriteria is open to take any instance that
                  fits, or targeted to take those that name it.
                type: string
              instancePlatform:
                description: InstancePlatform is their system, such as Linux/UNIX.
                type: string
              instanceType:
                description: InstanceType is their size.
                type: string
              outpostARN:
                description: OutpostARN is the Outpost to reserve on.
                type: string
              placementGroupARN:
                description: PlacementGroupARN is the cluster placement group to reserve
                  in.
                type: string
              startDate:
                description: StartDate makes it a future reservation.
                format: date-time
                type: string
              tags:
                description: Tags are put on the reservation. Those that others put
                  there stay.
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
              tenancy:
                description: Tenancy is default or dedicated.
                type: string
            required:
            - instanceCount
            - instancePlatform
            - instanceType
            type: object
          status:
            description: CapacityReservationStatus is the reservation as AWS shows
              it.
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
              availableInstanceCount:
                description: AvailableInstanceCount is how many more instances fit.
                format: int64
                type: integer
              capacityAllocations:
                description: CapacityAllocations tell how much is in use.
                items:
                  description: CapacityReservationAllocation is a share of a reservation.
                  properties:
                    allocationType:
                      description: AllocationType says what the share is for.
                      type: string
                    count:
                      description: Count is its number of instances.
                      format: int64
                      type: integer
                  type: object
                type: array
              capacityReservationFleetID:
                description: CapacityReservationFleetID is the fleet that it is part
                  of.
                type: string
              capacityReservationID:
                description: CapacityReservationID is the reservation's ID.
                type: string
              commitmentInfo:
                description: CommitmentInfo is what a future reservation binds you
                  to.
                properties:
                  commitmentEndDate:
                    description: CommitmentEndDate is when the reservation may be
                      given up.
                    format: date-time
                    type: string
                  committedInstanceCount:
                    description: CommittedInstanceCount is the least count until then.
                    format: int64
                    type: integer
                type: object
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
              createDate:
                description: CreateDate is when it was made.
                format: date-time
                type: string
              ownerID:
                description: OwnerID is the account that owns it.
                type: string
              reservationType:
                description: ReservationType is default or capacity-block.
                type: string
              state:
                description: State is a word such as active or expired.
                type: string
              totalInstanceCount:
                description: TotalInstanceCount is how many instances it holds room
                  for.
                format: int64
                type: integer
              unusedReservationBillingOwnerID:
                description: UnusedReservationBillingOwnerID is the account that pays
                  for unused room.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
