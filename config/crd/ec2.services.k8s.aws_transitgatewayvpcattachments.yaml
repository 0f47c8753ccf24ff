---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: transitgatewayvpcattachments.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: TransitGatewayVPCAttachment
    listKind: TransitGatewayVPCAttachmentList
    plural: transitgatewayvpcattachments
    singular: transitgatewayvpcattachment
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
        description: TransitGatewayVPCAttachment connects a VPC to a transit gateway.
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
            description: TransitGatewayVPCAttachmentSpec is the wanted attachment.
              Its gateway and VPC cannot change.
            properties:
              options:
                description: Options are its settings. One that is not set is left
                  as AWS has it.
                properties:
                  applianceModeSupport:
                    description: ApplianceModeSupport keeps both directions of a flow
                      in one zone.
                    type: string
                  dnsSupport:
                    description: DNSSupport resolves the public names of other attached
                      VPCs to private addresses.
                    type: string
                  ipv6Support:
                    description: IPv6Support gives the gateway's interfaces IPv6 addresses.
                    type: string
                  securityGroupReferencingSupport:
                    description: SecurityGroupReferencingSupport lets rules name the
                      security groups of other attached VPCs.
                    type: string
                type: object
              subnetIDs:
                description: SubnetIDs are where the gateway gets an interface, at
                  most one in each zone. Give these or SubnetRefs.
                items:
                  type: string
                type: array
              subnetRefs:
                description: SubnetRefs name Subnet objects.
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
              tags:
                description: Tags are put on the attachment. Those that others put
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
              transitGatewayID:
                description: TransitGatewayID is the gateway, which may be shared
                  by another account. Give this or TransitGatewayRef.
                type: string
              transitGatewayRef:
                description: TransitGatewayRef names a TransitGateway object.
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
              vpcID:
                description: VPCID is the VPC. Give this or VPCRef.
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
            description: TransitGatewayVPCAttachmentStatus is the attachment as AWS
              shows it.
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
              id:
                description: ID is the attachment's ID.
                type: string
              state:
                description: State is, for example, pendingAcceptance, available or
                  modifying.
                type: string
              vpcOwnerID:
                description: VPCOwnerID is the account that owns the VPC.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
