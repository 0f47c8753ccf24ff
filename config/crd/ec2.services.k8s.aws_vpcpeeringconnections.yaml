---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: vpcpeeringconnections.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: VPCPeeringConnection
    listKind: VPCPeeringConnectionList
    plural: vpcpeeringconnections
    singular: vpcpeeringconnection
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: VPCPeeringConnection lets two VPCs route to each other.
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
            description: VPCPeeringConnectionSpec is the wanted connection. Its two
              ends cannot change.
            properties:
              acceptRequest:
                description: AcceptRequest accepts the request, for which the object's
                  account must own the peer VPC. That cannot be undone.
                type: boolean
              accepterPeeringConnectionOptions:
                description: AccepterPeeringConnectionOptions are set on the peer
                  VPC's side once the connection is active.
                properties:
                  allowDNSResolutionFromRemoteVPC:
                    description: AllowDNSResolutionFromRemoteVPC lets the other VPC
                      resolve this one's public names to private addresses.
                    type: boolean
                  allowEgressFromLocalClassicLinkToRemoteVPC:
                    description: AllowEgressFromLocalClassicLinkToRemoteVPC has no
                      effect, since AWS has retired ClassicLink.
                    type: boolean
                  allowEgressFromLocalVPCToRemoteClassicLink:
                    description: AllowEgressFromLocalVPCToRemoteClassicLink has no
                      effect, since AWS has retired ClassicLink.
                    type: boolean
                type: object
              peerOwnerID:
                description: PeerOwnerID is the account of the peer VPC, if that is
                  another one.
                type: string
              peerRegion:
                description: PeerRegion is the region of the peer VPC, if that is
                  another one.
                type: string
              peerVPCID:
                description: PeerVPCID is the VPC that is asked. Give this or PeerVPCRef.
                type: string
              peerVPCRef:
                description: PeerVPCRef names a VPC object.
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
              requesterPeeringConnectionOptions:
                description: RequesterPeeringConnectionOptions are set on the requesting
                  side once the connection is active.
                properties:
                  allowDNSResolutionFromRemoteVPC:
                    description: AllowDNSResolutionFromRemoteVPC lets the other VPC
                      resolve this one's public names to private addresses.
                    type: boolean
                  allowEgressFromLocalClassicLinkToRemoteVPC:
                    description: AllowEgressFromLocalClassicLinkToRemoteVPC has no
                      effect, since AWS has retired ClassicLink.
                    type: boolean
                  allowEgressFromLocalVPCToRemoteClassicLink:
                    description: AllowEgressFromLocalVPCToRemoteClassicLink has no
                      effect, since AWS has retired ClassicLink.
                    type: boolean
                type: object
              tags:
                description: Tags are put on the connection. Those that others put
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
              vpcID:
                description: VPCID is the VPC that makes the request. Give this or
                  VPCRef.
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
            description: VPCPeeringConnectionStatus is the connection as AWS shows
              it.
            properties:
              accepterVPCInfo:
                description: AccepterVPCInfo describes the peer VPC.
                properties:
                  cidrBlock:
                    description: CIDRBlock is its primary IPv4 block.
                    type: string
                  cidrBlockSet:
                    description: CIDRBlockSet holds all its IPv4 blocks.
                    items:
                      description: PeeringCIDRBlock is an IPv4 block of a peered VPC.
                      properties:
                        cidrBlock:
                          description: CIDRBlock is the block.
                          type: string
                      type: object
                    type: array
                  ipv6CIDRBlockSet:
                    description: IPv6CIDRBlockSet holds its IPv6 blocks.
                    items:
                      description: PeeringIPv6CIDRBlock is an IPv6 block of a peered
                        VPC.
                      properties:
                        ipv6CIDRBlock:
                          description: IPv6CIDRBlock is the block.
                          type: string
                      type: object
                    type: array
                  ownerID:
                    description: OwnerID is its account.
                    type: string
                  peeringOptions:
                    description: PeeringOptions are the settings of this side.
                    properties:
                      allowDNSResolutionFromRemoteVPC:
                        description: AllowDNSResolutionFromRemoteVPC lets the other
                          VPC resolve this one's public names to private addresses.
                        type: boolean
                      allowEgressFromLocalClassicLinkToRemoteVPC:
                        description: AllowEgressFromLocalClassicLinkToRemoteVPC has
                          no effect, since AWS has retired ClassicLink.
                        type: boolean
                      allowEgressFromLocalVPCToRemoteClassicLink:
                        description: AllowEgressFromLocalVPCToRemoteClassicLink has
                          no effect, since AWS has retired ClassicLink.
                        type: boolean
                    type: object
                  region:
                    description: Region is its region.
                    type: string
                  vpcID:
                    description: VPCID is the VPC.
                    type: string
                type: object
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
              expirationTime:
                description: ExpirationTime is when the request lapses unless it is
                  accepted.
                format: date-time
                type: string
              requesterVPCInfo:
                description: RequesterVPCInfo describes the VPC that made the request.
                properties:
                  cidrBlock:
                    description: CIDRBlock is its primary IPv4 block.
                    type: string
                  cidrBlockSet:
                    description: CIDRBlockSet holds all its IPv4 blocks.
                    items:
                      description: PeeringCIDRBlock is an IPv4 block of a peered VPC.
                      properties:
                        cidrBlock:
                          description: CIDRBlock is the block.
                          type: string
                      type: object
                    type: array
                  ipv6CIDRBlockSet:
                    description: IPv6CIDRBlockSet holds its IPv6 blocks.
                    items:
                      description: PeeringIPv6CIDRBlock is an IPv6 block of a peered
                        VPC.
                      properties:
                        ipv6CIDRBlock:
                          description: IPv6CIDRBlock is the block.
                          type: string
                      type: object
                    type: array
                  ownerID:
                    description: OwnerID is its account.
                    type: string
                  peeringOptions:
                    description: PeeringOptions are the settings of this side.
                    properties:
                      allowDNSResolutionFromRemoteVPC:
                        description: AllowDNSResolutionFromRemoteVPC lets the other
                          VPC resolve this one's public names to private addresses.
                        type: boolean
                      allowEgressFromLocalClassicLinkToRemoteVPC:
                        description: AllowEgressFromLocalClassicLinkToRemoteVPC has
                          no effect, since AWS has retired ClassicLink.
                        type: boolean
                      allowEgressFromLocalVPCToRemoteClassicLink:
                        description: AllowEgressFromLocalVPCToRemoteClassicLink has
                          no effect, since AWS has retired ClassicLink.
                        type: boolean
                    type: object
                  region:
                    description: Region is its region.
                    type: string
                  vpcID:
                    description: VPCID is the VPC.
                    type: string
                type: object
              status:
                description: Status is where the connection stands.
                properties:
                  code:
                    description: Code is, for example, pending-acceptance, active
                      or failed.
                    type: string
                  message:
                    description: Message explains the code.
                    type: string
                type: object
              vpcPeeringConnectionID:
                description: VPCPeeringConnectionID is the connection's ID.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
