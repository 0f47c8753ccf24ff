---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: vpcendpointserviceconfigurations.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: VPCEndpointServiceConfiguration
    listKind: VPCEndpointServiceConfigurationList
    plural: vpcendpointserviceconfigurations
    singular: vpcendpointserviceconfiguration
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.serviceID
      name: ServiceID
      type: string
    - jsonPath: .status.serviceState
      name: ServiceState
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: VPCEndpointServiceConfiguration offers what is behind load balancers
          to the endpoints of other VPCs.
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
            description: VPCEndpointServiceConfigurationSpec is the wanted service.
              It has network or gateway load balancers, never both.
            properties:
              acceptanceRequired:
                description: AcceptanceRequired makes each new endpoint wait until
                  the service's owner accepts it.
                type: boolean
              allowedPrincipals:
                description: 'AllowedPrincipals are all who may make an endpoint:
                  ARNs of accounts, roles or users, or * for everyone.'
                items:
                  type: string
                type: array
              gatewayLoadBalancerARNs:
                description: GatewayLoadBalancerARNs serve GatewayLoadBalancer endpoints.
                items:
                  type: string
                type: array
              gatewayLoadBalancerRefs:
                description: GatewayLoadBalancerRefs name LoadBalancer objects of
                  elbv2.services.k8s.aws, in place of the ARNs.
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
              networkLoadBalancerARNs:
                description: NetworkLoadBalancerARNs serve Interface endpoints.
                items:
                  type: string
                type: array
              networkLoadBalancerRefs:
                description: NetworkLoadBalancerRefs name LoadBalancer objects of
                  elbv2.services.k8s.aws, in place of the ARNs.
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
              privateDNSName:
                description: PrivateDNSName is the name by which endpoints may reach
                  the service, once its domain is verified.
                type: string
              supportedIPAddressTypes:
                description: SupportedIPAddressTypes holds ipv4, ipv6 or both.
                items:
                  type: string
                type: array
              supportedRegions:
                description: SupportedRegions are all the other regions whose endpoints
                  may connect. Its own always may.
                items:
                  type: string
                type: array
              tags:
                description: Tags are put on the service. Those that others put there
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
            description: VPCEndpointServiceConfigurationStatus is the service as AWS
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
              availabilityZones:
                description: AvailabilityZones are those of its load balancers.
                items:
                  type: string
                type: array
              baseEndpointDNSNames:
                description: BaseEndpointDNSNames are what its endpoints' names end
                  in.
                items:
                  type: string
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
              managesVPCEndpoints:
                description: ManagesVPCEndpoints is true if the service looks after
                  its endpoints.
                type: boolean
              payerResponsibility:
                description: PayerResponsibility is ServiceOwner if the endpoints'
                  owners do not pay.
                type: string
              privateDNSNameConfiguration:
                description: PrivateDNSNameConfiguration is the record to publish,
                  so that AWS can verify the private name's domain.
                properties:
                  name:
                    description: Name is the record's name within the domain.
                    type: string
                  state:
                    description: State is pendingVerification, verified or failed.
                    type: string
                  type_:
                    description: Type is the record's type, such as TXT.
                    type: string
                  value:
                    description: Value is what the record must hold.
                    type: string
                type: object
              serviceID:
                description: ServiceID is the service's ID.
                type: string
              serviceName:
                description: ServiceName is what an endpoint gives to reach it.
                type: string
              serviceState:
                description: ServiceState is AWS's word, such as Available.
                type: string
              serviceType:
                description: ServiceType lists the types of endpoint that it takes.
                items:
                  description: EndpointServiceType is a type of endpoint that a service
                    takes.
                  properties:
                    serviceType:
                      description: ServiceType is Interface or GatewayLoadBalancer.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
