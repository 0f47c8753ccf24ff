---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: natgateways.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: NATGateway
    listKind: NATGatewayList
    plural: natgateways
    singular: natgateway
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.natGatewayID
      name: ID
      type: string
    - jsonPath: .status.state
      name: state
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NATGateway lets private subnets open connections to the internet
          or to other networks.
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
            description: NATGatewaySpec is the wanted gateway. Only its tags can change.
            properties:
              allocationID:
                description: AllocationID is the Elastic IP of a public, zonal gateway.
                  Give this or AllocationRef.
                type: string
              allocationRef:
                description: AllocationRef names an ElasticIPAddress object.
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
              availabilityMode:
                description: AvailabilityMode is zonal, the default, or regional.
                type: string
              availabilityZoneAddresses:
                description: AvailabilityZoneAddresses fix a regional gateway's zones
                  and addresses. Without them AWS chooses both.
                items:
                  description: NATZoneAddresses are a regional gateway's addresses
                    in one zone.
                  properties:
                    allocationIDs:
                      description: AllocationIDs are the Elastic IPs.
                      items:
                        type: string
                      type: array
                    availabilityZone:
                      description: AvailabilityZone is the zone's name. Give this
                        or AvailabilityZoneID.
                      type: string
                    availabilityZoneID:
                      description: AvailabilityZoneID is the zone's ID.
                      type: string
                  type: object
                type: array
              connectivityType:
                description: ConnectivityType is public, the default, or private.
                type: string
              subnetID:
                description: SubnetID is where a zonal gateway lives. Give this or
                  SubnetRef.
                type: string
              subnetRef:
                description: SubnetRef names a Subnet object.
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
              tags:
                description: Tags are put on the gateway. Those that others put there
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
              vpcID:
                description: VPCID is the VPC of a regional gateway. Give this or
                  VPCRef. For a zonal one it can only repeat the subnet's.
                type: string
              vpcRef:
                description: VPCRef names a VPC object.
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
            type: object
          status:
            description: NATGatewayStatus is the gateway as AWS shows it.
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
              createTime:
                description: CreateTime is when the gateway was made.
                format: date-time
                type: string
              deleteTime:
                description: DeleteTime is when it was deleted.
                format: date-time
                type: string
              failureCode:
                description: FailureCode names the cause of a failure.
                type: string
              failureMessage:
                description: FailureMessage explains it.
                type: string
              natGatewayAddresses:
                description: NATGatewayAddresses are the addresses that its traffic
                  leaves from.
                items:
                  description: NATGatewayAddress is one of a gateway's addresses.
                  properties:
                    allocationID:
                      description: AllocationID is the Elastic IP.
                      type: string
                    availabilityZone:
                      description: AvailabilityZone is the name of the zone that it
                        serves.
                      type: string
                    availabilityZoneID:
                      description: AvailabilityZoneID is that zone's ID.
                      type: string
                    networkInterfaceID:
                      description: NetworkInterfaceID is the interface that holds
                        it.
                      type: string
                    privateIP:
                      description: PrivateIP is the address within the VPC.
                      type: string
                    publicIP:
                      description: PublicIP is the address on the internet.
                      type: string
                  type: object
                type: array
              natGatewayID:
                description: NATGatewayID is the gateway's ID.
                type: string
              provisionedBandwidth:
                description: ProvisionedBandwidth is what AWS Support has set aside
                  for it.
                properties:
                  provisionTime:
                    description: ProvisionTime is when.
                    format: date-time
                    type: string
                  provisioned:
                    description: Provisioned is what was granted.
                    type: string
                  requestTime:
                    description: RequestTime is when.
                    format: date-time
                    type: string
                  requested:
                    description: Requested is what was asked for.
                    type: string
                  status:
                    description: Status is that of the request.
                    type: string
                type: object
              state:
                description: State is pending, available, failed, deleting or deleted.
                type: string
              vpcID:
                description: VPCID is its VPC.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
