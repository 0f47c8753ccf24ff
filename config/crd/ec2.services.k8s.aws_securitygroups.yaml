---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: securitygroups.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: SecurityGroup
    listKind: SecurityGroupList
    plural: securitygroups
    singular: securitygroup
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
        description: SecurityGroup is a firewall for network interfaces.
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
            description: SecurityGroupSpec is the wanted group. Its rules and its
              tags can change.
            properties:
              description:
                description: Description says what the group is for.
                type: string
              egressRules:
                description: EgressRules are all that may go out. Without any, nothing
                  may.
                items:
                  description: GroupPermission allows one sort of traffic with some
                    peers.
                  properties:
                    fromPort:
                      description: FromPort is the first port, or the ICMP type. For
                        ICMP, -1 or unset means all.
                      format: int64
                      type: integer
                    ipProtocol:
                      description: IPProtocol is tcp, udp, icmp, icmpv6, a protocol's
                        number, or -1 for all.
                      type: string
                    ipRanges:
                      description: IPRanges are peers by IPv4 range.
                      items:
                        description: GroupIPv4Peer is an IPv4 range in a rule.
                        properties:
                          cidrIP:
                            description: CIDRIP is the range.
                            type: string
                          description:
                            description: Description says what the rule is for.
                            type: string
                        type: object
                      type: array
                    ipv6Ranges:
                      description: IPv6Ranges are peers by IPv6 range.
                      items:
                        description: GroupIPv6Peer is an IPv6 range in a rule.
                        properties:
                          cidrIPv6:
                            description: CIDRIPv6 is the range.
                            type: string
                          description:
                            description: Description says what the rule is for.
                            type: string
                        type: object
                      type: array
                    prefixListIDs:
                      description: PrefixListIDs are peers by prefix list.
                      items:
                        description: GroupPrefixListPeer is a prefix list in a rule.
                        properties:
                          description:
                            description: Description says what the rule is for.
                            type: string
                          prefixListID:
                            description: PrefixListID is the list's ID.
                            type: string
                        type: object
                      type: array
                    toPort:
                      description: ToPort is the last port, or the ICMP code.
                      format: int64
                      type: integer
                    userIDGroupPairs:
                      description: UserIDGroupPairs are peers by security group.
                      items:
                        description: GroupPair is a security group in a rule. One
                          that names no group stands for the rule's own.
                        properties:
                          description:
                            description: Description says what the rule is for.
                            type: string
                          groupID:
                            description: GroupID is the group's ID.
                            type: string
                          groupName:
                            description: GroupName finds the group by its name, if
                              neither of those is given.
                            type: string
                          groupRef:
                            description: GroupRef names a SecurityGroup object instead.
                              Groups may name each other.
                            properties:
                              from:
                                description: From is the object.
                                properties:
                                  name:
                                    description: Name is the object's name.
                                    type: string
                                  namespace:
                                    description: Namespace defaults to that of the
                                      object which refers to it.
                                    type: string
                                type: object
                            type: object
                          peeringStatus:
                            description: 'PeeringStatus has no effect: it is for AWS
                              to report.'
                            type: string
                          userID:
                            description: UserID is the account of a group in another
                              account.
                            type: string
                          vpcID:
                            description: VPCID is where GroupName is looked for. It
                              defaults to the VPC of the rule's own group.
                            type: string
                          vpcPeeringConnectionID:
                            description: 'VPCPeeringConnectionID has no effect: AWS
                              finds the connection itself.'
                            type: string
                          vpcRef:
                            description: VPCRef names a VPC object instead.
                            properties:
                              from:
                                description: From is the object.
                                properties:
                                  name:
                                    description: Name is the object's name.
                                    type: string
                                  namespace:
                                    description: Namespace defaults to that of the
                                      object which refers to it.
                                    type: string
                                type: object
                            type: object
                        type: object
                      type: array
                  type: object
                type: array
              ingressRules:
                description: IngressRules are all that may come in. Other rules are
                  revoked.
                items:
                  description: GroupPermission allows one sort of traffic with some
                    peers.
                  properties:
                    fromPort:
                      description: FromPort is the first port, or the ICMP type. For
                        ICMP, -1 or unset means all.
                      format: int64
                      type: integer
                    ipProtocol:
                      description: IPProtocol is tcp, udp, icmp, icmpv6, a protocol's
                        number, or -1 for all.
                      type: string
                    ipRanges:
                      description: IPRanges are peers by IPv4 range.
                      items:
                        description: GroupIPv4Peer is an IPv4 range in a rule.
                        properties:
                          cidrIP:
                            description: CIDRIP is the range.
                            type: string
                          description:
                            description: Description says what the rule is for.
                            type: string
                        type: object
                      type: array
                    ipv6Ranges:
                      description: IPv6Ranges are peers by IPv6 range.
                      items:
                        description: GroupIPv6Peer is an IPv6 range in a rule.
                        properties:
                          cidrIPv6:
                            description: CIDRIPv6 is the range.
                            type: string
                          description:
                            description: Description says what the rule is for.
                            type: string
                        type: object
                      type: array
                    prefixListIDs:
                      description: PrefixListIDs are peers by prefix list.
                      items:
                        description: GroupPrefixListPeer is a prefix list in a rule.
                        properties:
                          description:
                            description: Description says what the rule is for.
                            type: string
                          prefixListID:
                            description: PrefixListID is the list's ID.
                            type: string
                        type: object
                      type: array
                    toPort:
                      description: ToPort is the last port, or the ICMP code.
                      format: int64
                      type: integer
                    userIDGroupPairs:
                      description: UserIDGroupPairs are peers by security group.
                      items:
                        description: GroupPair is a security group in a rule. One
                          that names no group stands for the rule's own.
                        properties:
                          description:
                            description: Description says what the rule is for.
                            type: string
                          groupID:
                            description: GroupID is the group's ID.
                            type: string
                          groupName:
                            description: GroupName finds the group by its name, if
                              neither of those is given.
                            type: string
                          groupRef:
                            description: GroupRef names a SecurityGroup object instead.
                              Groups may name each other.
                            properties:
                              from:
                                description: From is the object.
                                properties:
                                  name:
                                    description: Name is the object's name.
                                    type: string
                                  namespace:
                                    description: Namespace defaults to that of the
                                      object which refers to it.
                                    type: string
                                type: object
                            type: object
                          peeringStatus:
                            description: 'PeeringStatus has no effect: it is for AWS
                              to report.'
                            type: string
                          userID:
                            description: UserID is the account of a group in another
                              account.
                            type: string
                          vpcID:
                            description: VPCID is where GroupName is looked for. It
                              defaults to the VPC of the rule's own group.
                            type: string
                          vpcPeeringConnectionID:
                            description: 'VPCPeeringConnectionID has no effect: AWS
                              finds the connection itself.'
                            type: string
                          vpcRef:
                            description: VPCRef names a VPC object instead.
                            properties:
                              from:
                                description: From is the object.
                                properties:
                                  name:
                                    description: Name is the object's name.
                                    type: string
                                  namespace:
                                    description: Namespace defaults to that of the
                                      object which refers to it.
                                    type: string
                                type: object
                            type: object
                        type: object
                      type: array
                  type: object
                type: array
              name:
                description: Name is unique in the VPC.
                type: string
              tags:
                description: Tags are put on the group. Those that others put there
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
                description: VPCID is the group's VPC. Give this or VPCRef.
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
            required:
            - description
            - name
            type: object
          status:
            description: SecurityGroupStatus is the group as AWS shows it.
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
                description: ID is the group's ID.
                type: string
              rules:
                description: Rules has an entry for each peer of each rule.
                items:
                  description: 'GroupRule is a rule as AWS stores it: with one peer.'
                  properties:
                    cidrIPv4:
                      description: CIDRIPv4 is the peer, if that is an IPv4 range.
                      type: string
                    cidrIPv6:
                      description: CIDRIPv6 is the peer, if that is an IPv6 range.
                      type: string
                    description:
                      description: Description says what the rule is for.
                      type: string
                    fromPort:
                      description: FromPort is the first port, or the ICMP type.
                      format: int64
                      type: integer
                    ipProtocol:
                      description: IPProtocol is the protocol, or -1 for all.
                      type: string
                    isEgress:
                      description: IsEgress is true for an outbound rule.
                      type: boolean
                    prefixListID:
                      description: PrefixListID is the peer, if that is a prefix list.
                      type: string
                    referencedGroupID:
                      description: ReferencedGroupID is the peer, if that is a security
                        group.
                      type: string
                    securityGroupRuleID:
                      description: SecurityGroupRuleID is the rule's ID.
                      type: string
                    tags:
                      description: Tags are the rule's own, as they were when the
                        group's rules last changed.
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
                    toPort:
                      description: ToPort is the last port, or the ICMP code.
                      format: int64
                      type: integer
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
