---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: subnets.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: Subnet
    listKind: SubnetList
    plural: subnets
    singular: subnet
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.subnetID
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
        description: Subnet is a part of a VPC's addresses, in one zone.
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
            description: SubnetSpec is the wanted subnet. Its route table, what it
              gives new instances and its tags can change.
            properties:
              assignIPv6AddressOnCreation:
                description: AssignIPv6AddressOnCreation gives new interfaces an IPv6
                  address. Unset means true only in an IPv6-only subnet.
                type: boolean
              availabilityZone:
                description: AvailabilityZone is the zone's name. AWS picks a zone
                  if none is given.
                type: string
              availabilityZoneID:
                description: AvailabilityZoneID is the zone's ID, which is the same
                  in all accounts.
                type: string
              cidrBlock:
                description: CIDRBlock is the IPv4 range. Only an IPv6-only subnet
                  has none.
                type: string
              customerOwnedIPv4Pool:
                description: CustomerOwnedIPv4Pool gives new interfaces on an Outpost
                  an address from this pool.
                type: string
              enableDNS64:
                description: EnableDNS64 has the resolver make up IPv6 addresses for
                  IPv4-only names. Unset means false.
                type: boolean
              enableResourceNameDNSAAAARecord:
                description: EnableResourceNameDNSAAAARecord gives them an AAAA record.
                  Unset means true only in an IPv6-only subnet.
                type: boolean
              enableResourceNameDNSARecord:
                description: EnableResourceNameDNSARecord gives the resource names
                  of new instances an A record. Unset means false.
                type: boolean
              hostnameType:
                description: HostnameType is ip-name or resource-name. Unset means
                  ip-name, except in an IPv6-only subnet.
                type: string
              ipv6CIDRBlock:
                description: IPv6CIDRBlock is the IPv6 range.
                type: string
              ipv6Native:
                description: IPv6Native makes the subnet IPv6-only.
                type: boolean
              mapPublicIPOnLaunch:
                description: MapPublicIPOnLaunch gives new instances a public IPv4
                  address. Unset means false.
                type: boolean
              outpostARN:
                description: OutpostARN puts the subnet on an Outpost.
                type: string
              routeTableRefs:
                description: RouteTableRefs names a RouteTable object instead.
                items:
                  description: Reference names another object, whose resource stands
                    in for an ID.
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
                type: array
              routeTables:
                description: RouteTables holds the ID of the subnet's route table.
                  Without one, it uses the VPC's main table.
                items:
                  type: string
                type: array
              tags:
                description: Tags are put on the subnet. Those that others put there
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
                description: VPCID is the subnet's VPC. Give this or VPCRef.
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
            description: SubnetStatus is the subnet as AWS shows it.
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
              availableIPAddressCount:
                description: AvailableIPAddressCount is the number of free IPv4 addresses
                  at the last sync.
                format: int64
                type: integer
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
              defaultForAZ:
                description: DefaultForAZ is true for the zone's default subnet.
                type: boolean
              enableLniAtDeviceIndex:
                description: EnableLniAtDeviceIndex is the position of local network
                  interfaces on an Outpost.
                format: int64
                type: integer
              ipv6CIDRBlockAssociationSet:
                description: IPv6CIDRBlockAssociationSet has the IPv6 range.
                items:
                  description: IPv6RangeAssociation ties an IPv6 range to a VPC or
                    a subnet.
                  properties:
                    associationID:
                      description: AssociationID is the association's ID.
                      type: string
                    ipv6CIDRBlock:
                      description: IPv6CIDRBlock is the range.
                      type: string
                    ipv6CIDRBlockState:
                      description: IPv6CIDRBlockState says whether the range can be
                        used.
                      properties:
                        state:
                          description: State is associated once the range can be used.
                          type: string
                        statusMessage:
                          description: StatusMessage explains a failure.
                          type: string
                      type: object
                  type: object
                type: array
              mapCustomerOwnedIPOnLaunch:
                description: MapCustomerOwnedIPOnLaunch is true if new interfaces
                  get a customer-owned address.
                type: boolean
              ownerID:
                description: OwnerID is the account that owns the subnet.
                type: string
              privateDNSNameOptionsOnLaunch:
                description: PrivateDNSNameOptionsOnLaunch says how new instances
                  are named.
                properties:
                  enableResourceNameDNSAAAARecord:
                    description: EnableResourceNameDNSAAAARecord is true if they have
                      an AAAA record.
                    type: boolean
                  enableResourceNameDNSARecord:
                    description: EnableResourceNameDNSARecord is true if resource
                      names have an A record.
                    type: boolean
                  hostnameType:
                    description: HostnameType is ip-name or resource-name.
                    type: string
                type: object
              state:
                description: State is available once the subnet can be used.
                type: string
              subnetID:
                description: SubnetID is the subnet's ID.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
