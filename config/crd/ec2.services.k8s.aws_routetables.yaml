---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: routetables.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: RouteTable
    listKind: RouteTableList
    plural: routetables
    singular: routetable
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.routeTableID
      name: ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: RouteTable says where the traffic of its subnets goes.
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
            description: RouteTableSpec is the wanted table. Its routes and tags can
              change.
            properties:
              routes:
                description: Routes are all of the table's routes, but for local,
                  propagated and gateway endpoints' ones. Others are removed.
                items:
                  description: Route is a wanted route. A new target replaces the
                    old one with no gap.
                  properties:
                    carrierGatewayID:
                      description: CarrierGatewayID sends the traffic to a Wavelength
                        zone's carrier.
                      type: string
                    coreNetworkARN:
                      description: CoreNetworkARN sends it to a Cloud WAN core network.
                      type: string
                    destinationCIDRBlock:
                      description: DestinationCIDRBlock is an IPv4 destination.
                      type: string
                    destinationIPv6CIDRBlock:
                      description: DestinationIPv6CIDRBlock is an IPv6 destination.
                      type: string
                    destinationPrefixListID:
                      description: DestinationPrefixListID is a prefix list of destinations.
                      type: string
                    egressOnlyInternetGatewayID:
                      description: EgressOnlyInternetGatewayID sends it to an egress-only
                        gateway.
                      type: string
                    gatewayID:
                      description: GatewayID sends it to an internet gateway or a
                        virtual private gateway. The value "local" keeps it in the
                        VPC.
                      type: string
                    gatewayRef:
                      description: GatewayRef names an InternetGateway object.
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
                    instanceID:
                      description: InstanceID sends it to an instance that has one
                        network interface.
                      type: string
                    localGatewayID:
                      description: LocalGatewayID sends it to an Outpost's local gateway.
                      type: string
                    natGatewayID:
                      description: NATGatewayID sends it to a NAT gateway.
                      type: string
                    natGatewayRef:
                      description: NATGatewayRef names a NATGateway object.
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
                    networkInterfaceID:
                      description: NetworkInterfaceID sends it to a network interface.
                        It wins over InstanceID.
                      type: string
                    transitGatewayID:
                      description: TransitGatewayID sends it to a transit gateway
                        that is attached to the VPC.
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
                              description: Namespace defaults to that of the object
                                which refers to it.
                              type: string
                          type: object
                      type: object
                    vpcEndpointID:
                      description: VPCEndpointID sends the traffic to a Gateway Load
                        Balancer endpoint.
                      type: string
                    vpcEndpointRef:
                      description: VPCEndpointRef names a VPCEndpoint object.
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
                    vpcPeeringConnectionID:
                      description: VPCPeeringConnectionID sends it to a peered VPC.
                      type: string
                    vpcPeeringConnectionRef:
                      description: VPCPeeringConnectionRef names a VPCPeeringConnection
                        object.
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
              tags:
                description: Tags are put on the table. Those that others put there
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
                description: VPCID is the table's VPC. Give this or VPCRef.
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
            description: RouteTableStatus is the table as AWS shows it.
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
              associations:
                description: Associations say what uses it.
                items:
                  description: RouteTableAssociation ties a table to a subnet or a
                    gateway, or makes it the VPC's main one.
                  properties:
                    associationState:
                      description: AssociationState says how far the association has
                        come.
                      properties:
                        state:
                          description: State is AWS's word for it.
                          type: string
                        statusMessage:
                          description: StatusMessage explains it.
                          type: string
                      type: object
                    gatewayID:
                      description: GatewayID is the gateway, if any.
                      type: string
                    main:
                      description: Main is true if the table serves the subnets that
                        have none of their own.
                      type: boolean
                    routeTableAssociationID:
                      description: RouteTableAssociationID is the association's ID.
                      type: string
                    routeTableID:
                      description: RouteTableID is the table.
                      type: string
                    subnetID:
                      description: SubnetID is the subnet, if any.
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
              ownerID:
                description: OwnerID is the account that owns it.
                type: string
              propagatingVGWs:
                description: PropagatingVGWs are the virtual private gateways that
                  add routes to it.
                items:
                  description: PropagatingVGW is a virtual private gateway that adds
                    routes to a table.
                  properties:
                    gatewayID:
                      description: GatewayID is its ID.
                      type: string
                  type: object
                type: array
              routeStatuses:
                description: RouteStatuses are all of its routes, whoever made them.
                items:
                  description: RouteStatus is a route as AWS shows it. An endpoint
                    shows as its gateway.
                  properties:
                    carrierGatewayID:
                      description: CarrierGatewayID sends the traffic to a Wavelength
                        zone's carrier.
                      type: string
                    coreNetworkARN:
                      description: CoreNetworkARN sends it to a Cloud WAN core network.
                      type: string
                    destinationCIDRBlock:
                      description: DestinationCIDRBlock is an IPv4 destination.
                      type: string
                    destinationIPv6CIDRBlock:
                      description: DestinationIPv6CIDRBlock is an IPv6 destination.
                      type: string
                    destinationPrefixListID:
                      description: DestinationPrefixListID is a prefix list of destinations.
                      type: string
                    egressOnlyInternetGatewayID:
                      description: EgressOnlyInternetGatewayID sends it to an egress-only
                        gateway.
                      type: string
                    gatewayID:
                      description: GatewayID sends it to an internet gateway or a
                        virtual private gateway. The value "local" keeps it in the
                        VPC.
                      type: string
                    instanceID:
                      description: InstanceID sends it to an instance that has one
                        network interface.
                      type: string
                    instanceOwnerID:
                      description: InstanceOwnerID is the account of the target instance.
                      type: string
                    localGatewayID:
                      description: LocalGatewayID sends it to an Outpost's local gateway.
                      type: string
                    natGatewayID:
                      description: NATGatewayID sends it to a NAT gateway.
                      type: string
                    networkInterfaceID:
                      description: NetworkInterfaceID sends it to a network interface.
                        It wins over InstanceID.
                      type: string
                    origin:
                      description: Origin says how the route came to be.
                      type: string
                    state:
                      description: State is active, or blackhole if the target is
                        gone.
                      type: string
                    transitGatewayID:
                      description: TransitGatewayID sends it to a transit gateway
                        that is attached to the VPC.
                      type: string
                    vpcPeeringConnectionID:
                      description: VPCPeeringConnectionID sends it to a peered VPC.
                      type: string
                  type: object
                type: array
              routeTableID:
                description: RouteTableID is the table's ID.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
