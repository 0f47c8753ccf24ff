---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: transitgateways.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: TransitGateway
    listKind: TransitGatewayList
    plural: transitgateways
    singular: transitgateway
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.transitGatewayID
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
        description: TransitGateway routes traffic among the VPCs and networks that
          are attached to it.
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
            description: TransitGatewaySpec is the wanted gateway. A field that is
              not set is left as AWS has it.
            properties:
              description:
                description: Description is free text.
                type: string
              options:
                description: Options are its settings. All but multicastSupport can
                  change.
                properties:
                  amazonSideASN:
                    description: 'AmazonSideASN is the private number of AWS''s side
                      in BGP sessions: 64512 to 65534, or 4200000000 to 4294967294.'
                    format: int64
                    type: integer
                  autoAcceptSharedAttachments:
                    description: AutoAcceptSharedAttachments lets other accounts attach
                      without being accepted.
                    type: string
                  defaultRouteTableAssociation:
                    description: DefaultRouteTableAssociation has new attachments
                      use the default route table.
                    type: string
                  defaultRouteTablePropagation:
                    description: DefaultRouteTablePropagation puts new attachments'
                      routes in the default route table.
                    type: string
                  dnsSupport:
                    description: DNSSupport resolves the public names of attached
                      VPCs to private addresses.
                    type: string
                  multicastSupport:
                    description: MulticastSupport lets it route multicast. It cannot
                      change.
                    type: string
                  transitGatewayCIDRBlocks:
                    description: 'TransitGatewayCIDRBlocks are its own addresses:
                      a /24 or larger, or a /64 or larger for IPv6. An empty list
                      removes all.'
                    items:
                      type: string
                    type: array
                  vpnECMPSupport:
                    description: VPNECMPSupport spreads traffic over VPN tunnels of
                      equal cost.
                    type: string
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
            type: object
          status:
            description: TransitGatewayStatus is the gateway as AWS shows it.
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
              creationTime:
                description: CreationTime is when it was made.
                format: date-time
                type: string
              ownerID:
                description: OwnerID is the account that owns it.
                type: string
              state:
                description: State is pending, available, modifying, deleting or deleted.
                type: string
              transitGatewayID:
                description: TransitGatewayID is the gateway's ID.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
