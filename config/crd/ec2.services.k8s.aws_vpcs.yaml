---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: vpcs.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: VPC
    listKind: VPCList
    plural: vpcs
    singular: vpc
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.vpcID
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
        description: VPC is a private network in one region.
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
            description: VPCSpec is the wanted VPC. Its secondary ranges, its switches
              and its tags can change.
            properties:
              amazonProvidedIPv6CIDRBlock:
                description: AmazonProvidedIPv6CIDRBlock asks Amazon for a /56 of
                  its own.
                type: boolean
              cidrBlocks:
                description: CIDRBlocks are the IPv4 ranges. The first is the primary
                  one, and cannot change. The list may be empty if IPAM picks that.
                items:
                  type: string
                type: array
              disallowSecurityGroupDefaultRules:
                description: DisallowSecurityGroupDefaultRules revokes the rules that
                  AWS gives the default group. False does not bring them back.
                type: boolean
              enableDNSHostnames:
                description: EnableDNSHostnames gives DNS names to instances with
                  public addresses. Unset means false.
                type: boolean
              enableDNSSupport:
                description: EnableDNSSupport turns on Amazon's resolver. Unset means
                  true.
                type: boolean
              enableNetworkAddressUsageMetrics:
                description: EnableNetworkAddressUsageMetrics reports address usage
                  to CloudWatch. Unset leaves the setting alone.
                type: boolean
              instanceTenancy:
                description: InstanceTenancy is default, or dedicated to keep all
                  instances on hardware of their own.
                type: string
              ipv4IPAMPoolID:
                description: IPv4IPAMPoolID is the IPAM pool that the primary range
                  comes from.
                type: string
              ipv4NetmaskLength:
                description: IPv4NetmaskLength is the size of the range that IPAM
                  picks.
                format: int64
                type: integer
              ipv6CIDRBlock:
                description: IPv6CIDRBlock is the range to take from either pool.
                type: string
              ipv6CIDRBlockNetworkBorderGroup:
                description: IPv6CIDRBlockNetworkBorderGroup is where Amazon advertises
                  that range.
                type: string
              ipv6IPAMPoolID:
                description: IPv6IPAMPoolID is the IPAM pool that the IPv6 range comes
                  from.
                type: string
              ipv6NetmaskLength:
                description: IPv6NetmaskLength is the size of the IPv6 range that
                  IPAM picks.
                format: int64
                type: integer
              ipv6Pool:
                description: IPv6Pool is a pool of IPv6 addresses that you brought
                  to AWS.
                type: string
              tags:
                description: Tags are put on the VPC. Those that others put there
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
            required:
            - cidrBlocks
            type: object
          status:
            description: VPCStatus is the VPC as AWS shows it.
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
              cidrBlockAssociationSet:
                description: CIDRBlockAssociationSet has the IPv4 ranges, the primary
                  one first.
                items:
                  description: IPv4RangeAssociation ties an IPv4 range to a VPC.
                  properties:
                    associationID:
                      description: AssociationID is the association's ID.
                      type: string
                    cidrBlock:
                      description: CIDRBlock is the range.
                      type: string
                    cidrBlockState:
                      description: CIDRBlockState says whether the range can be used.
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
              dhcpOptionsID:
                description: DHCPOptionsID is the set of DHCP options in use.
                type: string
              ipv6CIDRBlockAssociationSet:
                description: IPv6CIDRBlockAssociationSet has the IPv6 ranges.
                items:
                  description: VPCIPv6Association is a VPC's IPv6 range, and where
                    it comes from.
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
                    ipv6Pool:
                      description: IPv6Pool is the range's pool.
                      type: string
                    networkBorderGroup:
                      description: NetworkBorderGroup is where the range is advertised.
                      type: string
                  type: object
                type: array
              isDefault:
                description: IsDefault is true for the region's default VPC.
                type: boolean
              ownerID:
                description: OwnerID is the account that owns the VPC.
                type: string
              securityGroupDefaultRulesExist:
                description: SecurityGroupDefaultRulesExist is true while the default
                  group has its inbound rule or its outbound IPv4 rule.
                type: boolean
              state:
                description: State is pending or available.
                type: string
              vpcID:
                description: VPCID is the VPC's ID.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
