---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: vpcendpoints.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: VPCEndpoint
    listKind: VPCEndpointList
    plural: vpcendpoints
    singular: vpcendpoint
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.vpcEndpointID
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
        description: VPCEndpoint lets a VPC reach a service without the internet.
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
            description: VPCEndpointSpec is the wanted endpoint. A setting that is
              left out stays as AWS has it.
            properties:
              dnsOptions:
                description: DNSOptions shape the endpoint's DNS records. Those of
                  a ServiceNetwork endpoint cannot change.
                properties:
                  dnsRecordIPType:
                    description: DNSRecordIPType is ipv4, ipv6, dualstack or service-defined.
                    type: string
                  privateDNSPreference:
                    description: |-
                      PrivateDNSPreference says which domains of a service network get a private zone: ALL_DOMAINS,
                      VERIFIED_DOMAINS_ONLY, VERIFIED_DOMAINS_AND_SPECIFIED_DOMAINS or SPECIFIED_DOMAINS_ONLY.
                    type: string
                  privateDNSSpecifiedDomains:
                    description: PrivateDNSSpecifiedDomains are the domains that the
                      last two preferences mean.
                    items:
                      type: string
                    type: array
                type: object
              ipAddressType:
                description: IPAddressType is ipv4, ipv6 or dualstack.
                type: string
              policyDocument:
                description: PolicyDocument is an IAM policy in JSON that limits what
                  may pass. A new endpoint without one allows everything.
                type: string
              privateDNSEnabled:
                description: PrivateDNSEnabled makes the service's usual name resolve
                  to the endpoint. The VPC needs DNS support and host names.
                type: boolean
              routeTableIDs:
                description: RouteTableIDs are all the tables that route to a Gateway
                  endpoint.
                items:
                  type: string
                type: array
              routeTableRefs:
                description: RouteTableRefs name RouteTable objects, in place of RouteTableIDs.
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
              securityGroupIDs:
                description: SecurityGroupIDs guard the network interfaces. A new
                  endpoint without any gets the VPC's default group.
                items:
                  type: string
                type: array
              securityGroupRefs:
                description: SecurityGroupRefs name SecurityGroup objects, in place
                  of SecurityGroupIDs.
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
              serviceName:
                description: ServiceName is the service to reach, such as com.amazonaws.us-east-1.s3.
                type: string
              serviceNetworkARN:
                description: ServiceNetworkARN is the VPC Lattice network that a ServiceNetwork
                  endpoint reaches.
                type: string
              serviceRef:
                description: ServiceRef names a VPCEndpointServiceConfiguration object,
                  in place of ServiceName.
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
              serviceRegion:
                description: ServiceRegion is where the service runs, if not in the
                  endpoint's region.
                type: string
              subnetIDs:
                description: SubnetIDs are all the subnets in which the endpoint has
                  a network interface, at most one in each zone.
                items:
                  type: string
                type: array
              subnetRefs:
                description: SubnetRefs name Subnet objects, in place of SubnetIDs.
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
                description: Tags are put on the endpoint. Those that others put there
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
              vpcEndpointType:
                description: VPCEndpointType is Gateway (the default), Interface,
                  GatewayLoadBalancer or ServiceNetwork.
                type: string
              vpcID:
                description: VPCID is the VPC that it serves. Give this or VPCRef.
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
            description: VPCEndpointStatus is the endpoint as AWS shows it.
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
              creationTimestamp:
                description: CreationTimestamp is when AWS made it.
                format: date-time
                type: string
              dnsEntries:
                description: DNSEntries are the names that resolve to it.
                items:
                  description: VPCEndpointDNSEntry is a name of an endpoint.
                  properties:
                    dnsName:
                      description: DNSName is the name.
                      type: string
                    hostedZoneID:
                      description: HostedZoneID is the Route 53 zone that holds it.
                      type: string
                  type: object
                type: array
              groups:
                description: Groups are the security groups of its network interfaces.
                items:
                  description: VPCEndpointGroup is a security group of an endpoint.
                  properties:
                    groupID:
                      description: GroupID is the group's ID.
                      type: string
                    groupName:
                      description: GroupName is its name.
                      type: string
                  type: object
                type: array
              lastError:
                description: LastError is the last thing that went wrong with it.
                properties:
                  code:
                    description: Code is for programs.
                    type: string
                  message:
                    description: Message is for people.
                    type: string
                type: object
              networkInterfaceIDs:
                description: NetworkInterfaceIDs has an interface for each subnet.
                items:
                  type: string
                type: array
              ownerID:
                description: OwnerID is its account.
                type: string
              requesterManaged:
                description: RequesterManaged is true if the service looks after the
                  endpoint.
                type: boolean
              state:
                description: State is AWS's word, such as available or pendingAcceptance.
                type: string
              vpcEndpointID:
                description: VPCEndpointID is the endpoint's ID.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
