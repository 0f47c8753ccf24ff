---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: internetgateways.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: InternetGateway
    listKind: InternetGatewayList
    plural: internetgateways
    singular: internetgateway
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.internetGatewayID
      name: ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: InternetGateway connects a VPC to the internet.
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
            description: InternetGatewaySpec is the wanted gateway. All of it can
              change.
            properties:
              routeTableRefs:
                description: RouteTableRefs names that table's RouteTable object.
                  The gateway is made and attached without waiting for it.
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
                description: RouteTables holds the ID of the table, if any, that routes
                  what comes in through the gateway.
                items:
                  type: string
                type: array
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
              vpc:
                description: VPC is the ID of the VPC to attach it to. Without this
                  or VPCRef it is detached.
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
            description: InternetGatewayStatus is the gateway as AWS shows it.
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
              attachments:
                description: Attachments holds its VPC, if it has one.
                items:
                  description: GatewayAttachment ties a gateway to a VPC.
                  properties:
                    state:
                      description: State is that of the attachment.
                      type: string
                    vpcID:
                      description: VPCID is the VPC.
                      type: string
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
              internetGatewayID:
                description: InternetGatewayID is the gateway's ID.
                type: string
              ownerID:
                description: OwnerID is the account that owns it.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
