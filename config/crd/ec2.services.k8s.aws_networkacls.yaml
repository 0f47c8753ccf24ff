---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: networkacls.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: NetworkACL
    listKind: NetworkACLList
    plural: networkacls
    singular: networkacl
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.id
      name: ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NetworkACL filters the packets that enter and leave its subnets.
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
            description: NetworkACLSpec is the wanted ACL. All but its VPC can change.
            properties:
              associations:
                description: Associations are all of its subnets. Others go back to
                  the VPC's default ACL.
                items:
                  description: NetworkACLAssociation names a subnet that the ACL guards.
                  properties:
                    networkACLAssociationID:
                      description: NetworkACLAssociationID names the subnet by its
                        present association, if nothing else names it. AWS changes
                        this ID with each move.
                      type: string
                    networkACLID:
                      description: 'NetworkACLID has no effect: the ACL is always
                        this one.'
                      type: string
                    subnetID:
                      description: SubnetID is the subnet.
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
                              description: Namespace defaults to that of the object
                                which refers to it.
                              type: string
                          type: object
                      type: object
                  type: object
                type: array
              entries:
                description: Entries are all of its rules, but for the last ones,
                  with which AWS denies the rest. Others are removed.
                items:
                  description: NetworkACLEntry is one rule. Its direction and number
                    identify it.
                  properties:
                    cidrBlock:
                      description: CIDRBlock is the IPv4 range at the other end. Give
                        this or IPv6CIDRBlock.
                      type: string
                    egress:
                      description: Egress is true for packets that leave the subnet.
                      type: boolean
                    icmpTypeCode:
                      description: ICMPTypeCode narrows an ICMP rule. The default
                        is every message.
                      properties:
                        code:
                          description: Code is their code. The default, -1, means
                            any.
                          format: int64
                          type: integer
                        type_:
                          description: Type is their type. The default, -1, means
                            any.
                          format: int64
                          type: integer
                      type: object
                    ipv6CIDRBlock:
                      description: IPv6CIDRBlock is the IPv6 range at the other end.
                      type: string
                    portRange:
                      description: PortRange is required for TCP and UDP.
                      properties:
                        from:
                          description: From is the first.
                          format: int64
                          type: integer
                        to:
                          description: To is the last.
                          format: int64
                          type: integer
                      type: object
                    protocol:
                      description: Protocol is an IP protocol's number, -1 for all,
                        or tcp, udp, icmp or icmpv6.
                      type: string
                    ruleAction:
                      description: RuleAction is allow or deny.
                      type: string
                    ruleNumber:
                      description: RuleNumber is from 1 to 32766. The lowest rule
                        that matches a packet decides.
                      format: int64
                      type: integer
                  type: object
                type: array
              tags:
                description: Tags are put on the ACL. Those that others put there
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
                description: VPCID is the ACL's VPC. Give this or VPCRef.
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
            description: NetworkACLStatus is the ACL as AWS shows it.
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
              id:
                description: ID is the ACL's ID.
                type: string
              isDefault:
                description: IsDefault is true for the ACL that came with the VPC.
                type: boolean
              ownerID:
                description: OwnerID is the account that owns it.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
