---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/provider: infrastructure-azure
    cluster.x-k8s.io/v1beta1: v1beta1
  name: azureclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AzureCluster
    listKind: AzureClusterList
    plural: azureclusters
    singular: azurecluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .spec.resourceGroup
      name: Resource Group
      priority: 1
      type: string
    - jsonPath: .spec.subscriptionID
      name: SubscriptionID
      priority: 1
      type: string
    - jsonPath: .spec.location
      name: Location
      priority: 1
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: AzureCluster is the resource group, the network and the load
          balancers of one Cluster.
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
            description: AzureClusterSpec is the infrastructure that a cluster should
              have.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: AdditionalTags go on the cluster's resources, and on
                  those of its machines and pools.
                type: object
              azureEnvironment:
                description: 'AzureEnvironment is the cloud: AzurePublicCloud (the
                  default), AzureChinaCloud or AzureUSGovernmentCloud.'
                type: string
              bastionSpec:
                description: BastionSpec asks for a way in to the machines.
                properties:
                  azureBastion:
                    description: AzureBastion asks for an Azure Bastion host, even
                      if empty. It cannot change once set.
                    properties:
                      enableTunneling:
                        default: false
                        description: EnableTunneling lets native SSH and RDP clients
                          connect. It needs the Standard tier.
                        type: boolean
                      name:
                        description: Name is the host's name.
                        type: string
                      publicIP:
                        description: PublicIP is the host's address.
                        properties:
                          dnsName:
                            description: DNSName is the full DNS name, whose first
                              label is given to the address.
                            type: string
                          ipTags:
                            description: IPTags choose the pool that the address comes
                              from.
                            items:
                              description: IPTag is a property of a public IP address,
                                such as its routing preference.
                              properties:
                                tag:
                                  description: Tag is its value, such as Internet.
                                  type: string
                                type:
                                  description: Type is the tag's type, such as RoutingPreference.
                                  type: string
                              required:
                              - tag
                              - type
                              type: object
                            type: array
                          name:
                            description: Name is the resource's name.
                            type: string
                        required:
                        - name
                        type: object
                      sku:
                        default: Basic
                        description: Sku is the host's tier.
                        enum:
                        - Basic
                        - Standard
                        type: string
                      subnet:
                        description: Subnet holds the host. Azure wants it to be named
                          AzureBastionSubnet.
                        properties:
                          cidrBlocks:
                            description: CIDRBlocks are its address ranges, inside
                              those of the network.
                            items:
                              type: string
                            type: array
                          id:
                            description: ID is the resource ID, which the controller
                              fills in. A subnet that comes with one gets no default
                              NAT gateway.
                            type: string
                          name:
                            description: Name is the subnet's name.
                            type: string
                          natGateway:
                            description: NatGateway takes its machines to the internet.
                            properties:
                              id:
                                description: ID is the resource ID, which the controller
                                  fills in.
                                type: string
                              ip:
                                description: NatGatewayIP is the address that traffic
                                  leaves from.
                                properties:
                                  dnsName:
                                    description: DNSName is the full DNS name, whose
                                      first label is given to the address.
                                    type: string
                                  ipTags:
                                    description: IPTags choose the pool that the address
                                      comes from.
                                    items:
                                      description: IPTag is a property of a public
                                        IP address, such as its routing preference.
                                      properties:
                                        tag:
                                          description: Tag is its value, such as Internet.
                                          type: string
                                        type:
                                          description: Type is the tag's type, such
                                            as RoutingPreference.
                                          type: string
                                      required:
                                      - tag
                                      - type
                                      type: object
                                    type: array
                                  name:
                                    description: Name is the resource's name.
                                    type: string
                                required:
                                - name
                                type: object
                              name:
                                description: Name is the gateway's name.
                                type: string
                              zones:
                                description: Zones pin the gateway to an availability
                                  zone.
                                items:
                                  type: string
                                type: array
                            required:
                            - name
                            type: object
                          privateEndpoints:
                            description: PrivateEndpoints give private link services
                              an address in it.
                            items:
                              description: PrivateEndpointSpec is a network interface
                                that leads to a private link service.
                              properties:
                                applicationSecurityGroups:
                                  description: ApplicationSecurityGroups are the IDs
                                    of the groups that it joins.
                                  items:
                                    type: string
                                  type: array
                                customNetworkInterfaceName:
                                  description: CustomNetworkInterfaceName names its
                                    network interface.
                                  type: string
                                location:
                                  description: Location is its region. The default
                                    is the cluster's.
                                  type: string
                                manualApproval:
                                  description: ManualApproval makes the connections
                                    wait for the service's owner.
                                  type: boolean
                                name:
                                  description: Name is the endpoint's name.
                                  type: string
                                privateIPAddresses:
                                  description: PrivateIPAddresses are fixed addresses
                                    for it, in the subnet.
                                  items:
                                    type: string
                                  type: array
                                privateLinkServiceConnections:
                                  description: PrivateLinkServiceConnections are what
                                    it leads to. At least one is needed.
                                  items:
                                    description: PrivateLinkServiceConnection connects
                                      a private endpoint to a service.
                                    properties:
                                      groupIDs:
                                        description: GroupIDs are the parts of the
                                          service to reach, such as blob.
                                        items:
                                          type: string
                                        type: array
                                      name:
                                        description: Name is the connection's name.
                                        type: string
                                      privateLinkServiceID:
                                        description: PrivateLinkServiceID is the resource
                                          ID of the service.
                                        type: string
                                      requestMessage:
                                        description: RequestMessage is shown to whoever
                                          approves the connection.
                                        maxLength: 140
                                        type: string
                                    type: object
                                  type: array
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          role:
                            description: Role says what it holds.
                            enum:
                            - node
                            - control-plane
                            - bastion
                            - cluster
                            type: string
                          routeTable:
                            description: RouteTable holds the routes that cloud-provider-azure
                              writes.
                            properties:
                              id:
                                description: 'ID is the resource ID. It is only a
                                  record: the name picks the table.'
                                type: string
                              name:
                                description: Name is the table's name.
                                type: string
                            required:
                            - name
                            type: object
                          securityGroup:
                            description: SecurityGroup filters its traffic.
                            properties:
                              id:
                                description: 'ID is the resource ID. It is only a
                                  record: the name picks the group.'
                                type: string
                              name:
                                description: Name is the group's name.
                                type: string
                              securityRules:
                                description: SecurityRules are kept in the group,
                                  beside the rules that others add.
                                items:
                                  description: SecurityRule allows or denies some
                                    traffic.
                                  properties:
                                    action:
                                      default: Allow
                                      description: Action is what happens to the traffic.
                                      enum:
                                      - Allow
                                      - Deny
                                      type: string
                                    description:
                                      description: Description says what the rule
                                        is for.
                                      type: string
                                    destination:
                                      description: Destination is an address, a CIDR
                                        block, a service tag or "*".
                                      type: string
                                    destinationPorts:
                                      description: DestinationPorts is a port, a range
                                        such as 80-90, or "*".
                                      type: string
                                    direction:
                                      description: Direction is the way in which the
                                        traffic goes.
                                      enum:
                                      - Inbound
                                      - Outbound
                                      type: string
                                    name:
                                      description: Name is unique in the group.
                                      type: string
                                    priority:
                                      description: Priority is from 100 to 4096. The
                                        matching rule with the lowest number decides.
                                      format: int32
                                      type: integer
                                    protocol:
                                      description: Protocol is the protocol that it
                                        matches.
                                      enum:
                                      - Tcp
                                      - Udp
                                      - Icmp
                                      - '*'
                                      type: string
                                    source:
                                      description: Source is an address, a CIDR block,
                                        a service tag or "*".
                                      type: string
                                    sourcePorts:
                                      description: SourcePorts is a port, a range
                                        such as 80-90, or "*".
                                      type: string
                                    sources:
                                      description: Sources are several addresses or
                                        CIDR blocks, in place of source.
                                      items:
                                        type: string
                                      type: array
                                  required:
                                  - description
                                  - direction
                                  - name
                                  - protocol
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - name
                                x-kubernetes-list-type: map
                              tags:
                                additionalProperties:
                                  type: string
                                description: Tags go on the group.
                                type: object
                            required:
                            - name
                            type: object
                          serviceEndpoints:
                            description: ServiceEndpoints are the Azure services that
                              it reaches directly.
                            items:
                              description: ServiceEndpointSpec is a direct route to
                                an Azure service.
                              properties:
                                locations:
                                  description: Locations are the regions in which
                                    it is reached, or "*" for all.
                                  items:
                                    type: string
                                  type: array
                                service:
                                  description: Service is the service's name, such
                                    as Microsoft.Storage.
                                  type: string
                              required:
                              - locations
                              - service
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - service
                            x-kubernetes-list-type: map
                        required:
                        - name
                        - role
                        type: object
                    type: object
                type: object
              cloudProviderConfigOverrides:
                description: CloudProviderConfigOverrides go into the azure.json Secrets.
                properties:
                  backOffs:
                    description: BackOffs say how it retries.
                    properties:
                      cloudProviderBackoff:
                        description: CloudProviderBackoff turns retries on.
                        type: boolean
                      cloudProviderBackoffDuration:
                        description: CloudProviderBackoffDuration is the first wait,
                          in seconds.
                        type: integer
                      cloudProviderBackoffExponent:
                        anyOf:
                        - type: integer
                        - type: string
                        description: CloudProviderBackoffExponent is the factor by
                          which each wait grows.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      cloudProviderBackoffJitter:
                        anyOf:
                        - type: integer
                        - type: string
                        description: CloudProviderBackoffJitter is the share of a
                          wait that is random.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                      cloudProviderBackoffRetries:
                        description: CloudProviderBackoffRetries is the most retries
                          of one call.
                        type: integer
                    type: object
                  rateLimits:
                    description: RateLimits pace its calls to Azure.
                    items:
                      description: RateLimitSpec is the rate limit of one of cloud-provider-azure's
                        clients.
                      properties:
                        config:
                          description: Config is the limit.
                          properties:
                            cloudProviderRateLimit:
                              description: CloudProviderRateLimit turns the limit
                                on.
                              type: boolean
                            cloudProviderRateLimitBucket:
                              description: CloudProviderRateLimitBucket is the largest
                                burst of reads.
                              type: integer
                            cloudProviderRateLimitBucketWrite:
                              description: CloudProviderRateLimitBucketWrite is the
                                largest burst of writes.
                              type: integer
                            cloudProviderRateLimitQPS:
                              anyOf:
                              - type: integer
                              - type: string
                              description: CloudProviderRateLimitQPS is the number
                                of reads a second.
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            cloudProviderRateLimitQPSWrite:
                              anyOf:
                              - type: integer
                              - type: string
                              description: CloudProviderRateLimitQPSWrite is the number
                                of writes a second.
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                          type: object
                        name:
                          description: Name picks the client.
                          enum:
                          - defaultRateLimit
                          - routeRateLimit
                          - subnetsRateLimit
                          - interfaceRateLimit
                          - routeTableRateLimit
                          - loadBalancerRateLimit
                          - publicIPAddressRateLimit
                          - securityGroupRateLimit
                          - virtualMachineRateLimit
                          - storageAccountRateLimit
                          - diskRateLimit
                          - snapshotRateLimit
                          - virtualMachineScaleSetRateLimit
                          - virtualMachineSizesRateLimit
                          - availabilitySetRateLimit
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                type: object
              controlPlaneEnabled:
                default: true
                description: ControlPlaneEnabled is false for a control plane that
                  runs elsewhere, and needs no load balancer or subnet.
                type: boolean
              controlPlaneEndpoint:
                description: ControlPlaneEndpoint is the API server's address. If
                  empty, it is filled in from the load balancer.
                properties:
                  host:
                    description: host is the hostname on which the API server is serving.
                    maxLength: 512
                    type: string
                  port:
                    description: port is the port on which the API server is serving.
                    format: int32
                    type: integer
                type: object
              extendedLocation:
                description: ExtendedLocation puts the cluster in an edge zone of
                  the region.
                properties:
                  name:
                    description: Name is the edge zone's name.
                    type: string
                  type:
                    description: Type is always EdgeZone.
                    enum:
                    - EdgeZone
                    type: string
                required:
                - name
                - type
                type: object
              failureDomains:
                additionalProperties:
                  description: |-
                    FailureDomainSpec is the Schema for Cluster API failure domains.
                    It allows controllers to understand how many failure domains a cluster can optionally span across.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: attributes is a free form map of attributes an
                        infrastructure provider might use or require.
                      type: object
                    controlPlane:
                      description: controlPlane determines if this failure domain
                        is suitable for use by control plane machines.
                      type: boolean
                  type: object
                description: FailureDomains can keep control plane machines out of
                  some of the region's zones.
                type: object
              identityRef:
                description: IdentityRef names the AzureClusterIdentity to act as.
                  Its namespace defaults to the cluster's.
                properties:
                  apiVersion:
                    description: API version of the referent.
                    type: string
                  fieldPath:
                    description: |-
                      If referring to a piece of an object instead of an entire object, this string
                      should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                      For example, if the object reference is to a container within a pod, this would take on a value like:
                      "spec.containers{name}" (where "name" refers to the name of the container that triggered
                      the event) or if no container name is specified "spec.containers[2]" (container with
                      index 2 in this pod). This syntax is chosen only to have some well-defined way of
                      referencing a part of an object.
                    type: string
                  kind:
                    description: |-
                      Kind of the referent.
                      More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                    type: string
                  name:
                    description: |-
                      Name of the referent.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                    type: string
                  namespace:
                    description: |-
                      Namespace of the referent.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                    type: string
                  resourceVersion:
                    description: |-
                      Specific resourceVersion to which this reference is made, if any.
                      More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                    type: string
                  uid:
                    description: |-
                      UID of the referent.
                      More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              location:
                description: Location is the Azure region. It cannot change.
                type: string
              networkSpec:
                description: NetworkSpec is the virtual network, its subnets and the
                  load balancers.
                properties:
                  additionalAPIServerLBPorts:
                    description: AdditionalAPIServerLBPorts are further ports that
                      the API server's load balancer forwards.
                    items:
                      description: LoadBalancerPort is a TCP port that is forwarded
                        to the same port of the control plane machines.
                      properties:
                        name:
                          description: Name is the name of the load balancing rule.
                          type: string
                        port:
                          description: Port is the port's number.
                          format: int32
                          type: integer
                      required:
                      - name
                      - port
                      type: object
                    type: array
                  apiServerLB:
                    description: APIServerLB stands in front of the API servers.
                    properties:
                      availabilityZones:
                        description: AvailabilityZones are the zones of its addresses.
                          They cannot change.
                        items:
                          pattern: ^[1-3]$
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: set
                      backendPool:
                        description: BackendPool is the pool that machines join.
                        properties:
                          name:
                            description: Name is the pool's name.
                            type: string
                        type: object
                      frontendIPs:
                        description: FrontendIPs are its addresses.
                        items:
                          description: FrontendIP is an address of a load balancer.
                          properties:
                            name:
                              description: Name is the frontend's name.
                              minLength: 1
                              type: string
                            privateIP:
                              description: PrivateIPAddress is the address of an internal
                                frontend, in the control plane's subnet.
                              type: string
                            publicIP:
                              description: PublicIP is the address of a public frontend.
                              properties:
                                dnsName:
                                  description: DNSName is the full DNS name, whose
                                    first label is given to the address.
                                  type: string
                                ipTags:
                                  description: IPTags choose the pool that the address
                                    comes from.
                                  items:
                                    description: IPTag is a property of a public IP
                                      address, such as its routing preference.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the tag's type, such
                                          as RoutingPreference.
                                        type: string
                                    required:
                                    - tag
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: Name is the resource's name.
                                  type: string
                              required:
                              - name
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      frontendIPsCount:
                        description: FrontendIPsCount is the number of addresses of
                          an outbound load balancer, at most 16.
                        format: int32
                        type: integer
                      id:
                        description: 'ID is the resource ID. It is only a record:
                          the name picks the load balancer.'
                        type: string
                      idleTimeoutInMinutes:
                        description: IdleTimeoutInMinutes is how long a silent connection
                          lasts, from 4 (the default) to 30.
                        format: int32
                        type: integer
                      name:
                        description: Name is the load balancer's name.
                        type: string
                      sku:
                        description: SKU is always Standard.
                        type: string
                      type:
                        description: Type is Public or, for the API server alone,
                          Internal.
                        type: string
                    type: object
                  controlPlaneOutboundLB:
                    description: ControlPlaneOutboundLB takes the control plane of
                      a private cluster to the internet.
                    properties:
                      availabilityZones:
                        description: AvailabilityZones are the zones of its addresses.
                          They cannot change.
                        items:
                          pattern: ^[1-3]$
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: set
                      backendPool:
                        description: BackendPool is the pool that machines join.
                        properties:
                          name:
                            description: Name is the pool's name.
                            type: string
                        type: object
                      frontendIPs:
                        description: FrontendIPs are its addresses.
                        items:
                          description: FrontendIP is an address of a load balancer.
                          properties:
                            name:
                              description: Name is the frontend's name.
                              minLength: 1
                              type: string
                            privateIP:
                              description: PrivateIPAddress is the address of an internal
                                frontend, in the control plane's subnet.
                              type: string
                            publicIP:
                              description: PublicIP is the address of a public frontend.
                              properties:
                                dnsName:
                                  description: DNSName is the full DNS name, whose
                                    first label is given to the address.
                                  type: string
                                ipTags:
                                  description: IPTags choose the pool that the address
                                    comes from.
                                  items:
                                    description: IPTag is a property of a public IP
                                      address, such as its routing preference.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the tag's type, such
                                          as RoutingPreference.
                                        type: string
                                    required:
                                    - tag
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: Name is the resource's name.
                                  type: string
                              required:
                              - name
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      frontendIPsCount:
                        description: FrontendIPsCount is the number of addresses of
                          an outbound load balancer, at most 16.
                        format: int32
                        type: integer
                      id:
                        description: 'ID is the resource ID. It is only a record:
                          the name picks the load balancer.'
                        type: string
                      idleTimeoutInMinutes:
                        description: IdleTimeoutInMinutes is how long a silent connection
                          lasts, from 4 (the default) to 30.
                        format: int32
                        type: integer
                      name:
                        description: Name is the load balancer's name.
                        type: string
                      sku:
                        description: SKU is always Standard.
                        type: string
                      type:
                        description: Type is Public or, for the API server alone,
                          Internal.
                        type: string
                    type: object
                  nodeOutboundLB:
                    description: NodeOutboundLB takes nodes without a NAT gateway
                      to the internet.
                    properties:
                      availabilityZones:
                        description: AvailabilityZones are the zones of its addresses.
                          They cannot change.
                        items:
                          pattern: ^[1-3]$
                          type: string
                        maxItems: 3
                        type: array
                        x-kubernetes-list-type: set
                      backendPool:
                        description: BackendPool is the pool that machines join.
                        properties:
                          name:
                            description: Name is the pool's name.
                            type: string
                        type: object
                      frontendIPs:
                        description: FrontendIPs are its addresses.
                        items:
                          description: FrontendIP is an address of a load balancer.
                          properties:
                            name:
                              description: Name is the frontend's name.
                              minLength: 1
                              type: string
                            privateIP:
                              description: PrivateIPAddress is the address of an internal
                                frontend, in the control plane's subnet.
                              type: string
                            publicIP:
                              description: PublicIP is the address of a public frontend.
                              properties:
                                dnsName:
                                  description: DNSName is the full DNS name, whose
                                    first label is given to the address.
                                  type: string
                                ipTags:
                                  description: IPTags choose the pool that the address
                                    comes from.
                                  items:
                                    description: IPTag is a property of a public IP
                                      address, such as its routing preference.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the tag's type, such
                                          as RoutingPreference.
                                        type: string
                                    required:
                                    - tag
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: Name is the resource's name.
                                  type: string
                              required:
                              - name
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      frontendIPsCount:
                        description: FrontendIPsCount is the number of addresses of
                          an outbound load balancer, at most 16.
                        format: int32
                        type: integer
                      id:
                        description: 'ID is the resource ID. It is only a record:
                          the name picks the load balancer.'
                        type: string
                      idleTimeoutInMinutes:
                        description: IdleTimeoutInMinutes is how long a silent connection
                          lasts, from 4 (the default) to 30.
                        format: int32
                        type: integer
                      name:
                        description: Name is the load balancer's name.
                        type: string
                      sku:
                        description: SKU is always Standard.
                        type: string
                      type:
                        description: Type is Public or, for the API server alone,
                          Internal.
                        type: string
                    type: object
                  privateDNSZone:
                    description: PrivateDNSZone is None if an internal API server
                      should get no private DNS zone.
                    enum:
                    - System
                    - None
                    type: string
                  privateDNSZoneName:
                    description: PrivateDNSZoneName is the zone of an internal API
                      server. The default is the Cluster's name plus .capz.io.
                    type: string
                  privateDNSZoneResourceGroup:
                    description: PrivateDNSZoneResourceGroup holds that zone. The
                      default is the cluster's group.
                    type: string
                  subnets:
                    description: Subnets divide the network. A subnet for the control
                      plane and one for nodes are added if missing.
                    items:
                      description: SubnetSpec is a subnet and what is attached to
                        it.
                      properties:
                        cidrBlocks:
                          description: CIDRBlocks are its address ranges, inside those
                            of the network.
                          items:
                            type: string
                          type: array
                        id:
                          description: ID is the resource ID, which the controller
                            fills in. A subnet that comes with one gets no default
                            NAT gateway.
                          type: string
                        name:
                          description: Name is the subnet's name.
                          type: string
                        natGateway:
                          description: NatGateway takes its machines to the internet.
                          properties:
                            id:
                              description: ID is the resource ID, which the controller
                                fills in.
                              type: string
                            ip:
                              description: NatGatewayIP is the address that traffic
                                leaves from.
                              properties:
                                dnsName:
                                  description: DNSName is the full DNS name, whose
                                    first label is given to the address.
                                  type: string
                                ipTags:
                                  description: IPTags choose the pool that the address
                                    comes from.
                                  items:
                                    description: IPTag is a property of a public IP
                                      address, such as its routing preference.
                                    properties:
                                      tag:
                                        description: Tag is its value, such as Internet.
                                        type: string
                                      type:
                                        description: Type is the tag's type, such
                                          as RoutingPreference.
                                        type: string
                                    required:
                                    - tag
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: Name is the resource's name.
                                  type: string
                              required:
                              - name
                              type: object
                            name:
                              description: Name is the gateway's name.
                              type: string
                            zones:
                              description: Zones pin the gateway to an availability
                                zone.
                              items:
                                type: string
                              type: array
                          required:
                          - name
                          type: object
                        privateEndpoints:
                          description: PrivateEndpoints give private link services
                            an address in it.
                          items:
                            description: PrivateEndpointSpec is a network interface
                              that leads to a private link service.
                            properties:
                              applicationSecurityGroups:
                                description: ApplicationSecurityGroups are the IDs
                                  of the groups that it joins.
                                items:
                                  type: string
                                type: array
                              customNetworkInterfaceName:
                                description: CustomNetworkInterfaceName names its
                                  network interface.
                                type: string
                              location:
                                description: Location is its region. The default is
                                  the cluster's.
                                type: string
                              manualApproval:
                                description: ManualApproval makes the connections
                                  wait for the service's owner.
                                type: boolean
                              name:
                                description: Name is the endpoint's name.
                                type: string
                              privateIPAddresses:
                                description: PrivateIPAddresses are fixed addresses
                                  for it, in the subnet.
                                items:
                                  type: string
                                type: array
                              privateLinkServiceConnections:
                                description: PrivateLinkServiceConnections are what
                                  it leads to. At least one is needed.
                                items:
                                  description: PrivateLinkServiceConnection connects
                                    a private endpoint to a service.
                                  properties:
                                    groupIDs:
                                      description: GroupIDs are the parts of the service
                                        to reach, such as blob.
                                      items:
                                        type: string
                                      type: array
                                    name:
                                      description: Name is the connection's name.
                                      type: string
                                    privateLinkServiceID:
                                      description: PrivateLinkServiceID is the resource
                                        ID of the service.
                                      type: string
                                    requestMessage:
                                      description: RequestMessage is shown to whoever
                                        approves the connection.
                                      maxLength: 140
                                      type: string
                                  type: object
                                type: array
                            required:
                            - name
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        role:
                          description: Role says what it holds.
                          enum:
                          - node
                          - control-plane
                          - bastion
                          - cluster
                          type: string
                        routeTable:
                          description: RouteTable holds the routes that cloud-provider-azure
                            writes.
                          properties:
                            id:
                              description: 'ID is the resource ID. It is only a record:
                                the name picks the table.'
                              type: string
                            name:
                              description: Name is the table's name.
                              type: string
                          required:
                          - name
                          type: object
                        securityGroup:
                          description: SecurityGroup filters its traffic.
                          properties:
                            id:
                              description: 'ID is the resource ID. It is only a record:
                                the name picks the group.'
                              type: string
                            name:
                              description: Name is the group's name.
                              type: string
                            securityRules:
                              description: SecurityRules are kept in the group, beside
                                the rules that others add.
                              items:
                                description: SecurityRule allows or denies some traffic.
                                properties:
                                  action:
                                    default: Allow
                                    description: Action is what happens to the traffic.
                                    enum:
                                    - Allow
                                    - Deny
                                    type: string
                                  description:
                                    description: Description says what the rule is
                                      for.
                                    type: string
                                  destination:
                                    description: Destination is an address, a CIDR
                                      block, a service tag or "*".
                                    type: string
                                  destinationPorts:
                                    description: DestinationPorts is a port, a range
                                      such as 80-90, or "*".
                                    type: string
                                  direction:
                                    description: Direction is the way in which the
                                      traffic goes.
                                    enum:
                                    - Inbound
                                    - Outbound
                                    type: string
                                  name:
                                    description: Name is unique in the group.
                                    type: string
                                  priority:
                                    description: Priority is from 100 to 4096. The
                                      matching rule with the lowest number decides.
                                    format: int32
                                    type: integer
                                  protocol:
                                    description: Protocol is the protocol that it
                                      matches.
                                    enum:
                                    - Tcp
                                    - Udp
                                    - Icmp
                                    - '*'
                                    type: string
                                  source:
                                    description: Source is an address, a CIDR block,
                                      a service tag or "*".
                                    type: string
                                  sourcePorts:
                                    description: SourcePorts is a port, a range such
                                      as 80-90, or "*".
                                    type: string
                                  sources:
                                    description: Sources are several addresses or
                                      CIDR blocks, in place of source.
                                    items:
                                      type: string
                                    type: array
                                required:
                                - description
                                - direction
                                - name
                                - protocol
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
                            tags:
                              additionalProperties:
                                type: string
                              description: Tags go on the group.
                              type: object
                          required:
                          - name
                          type: object
                        serviceEndpoints:
                          description: ServiceEndpoints are the Azure services that
                            it reaches directly.
                          items:
                            description: ServiceEndpointSpec is a direct route to
                              an Azure service.
                            properties:
                              locations:
                                description: Locations are the regions in which it
                                  is reached, or "*" for all.
                                items:
                                  type: string
                                type: array
                              service:
                                description: Service is the service's name, such as
                                  Microsoft.Storage.
                                type: string
                            required:
                            - locations
                            - service
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - service
                          x-kubernetes-list-type: map
                      required:
                      - name
                      - role
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  vnet:
                    description: Vnet is the virtual network. One that exists without
                      the cluster's tag is used, and never changed.
                    properties:
                      cidrBlocks:
                        description: CIDRBlocks are the address ranges. The default
                          is 10.0.0.0/8.
                        items:
                          type: string
                        type: array
                      id:
                        description: ID is the resource ID, which the controller fills
                          in.
                        type: string
                      name:
                        description: Name is the network's name.
                        type: string
                      peerings:
                        description: Peerings join the network to others of the subscription,
                          in both directions.
                        items:
                          description: VnetPeeringSpec joins the cluster's network
                            to another.
                          properties:
                            forwardPeeringProperties:
                              description: ForwardPeeringProperties hold from the
                                cluster's network to the other.
                              properties:
                                allowForwardedTraffic:
                                  description: AllowForwardedTraffic admits traffic
                                    that did not start in the peer.
                                  type: boolean
                                allowGatewayTransit:
                                  description: AllowGatewayTransit lets the peer use
                                    this network's gateway.
                                  type: boolean
                                allowVirtualNetworkAccess:
                                  description: AllowVirtualNetworkAccess lets the
                                    machines of the two networks reach each other.
                                  type: boolean
                                useRemoteGateways:
                                  description: UseRemoteGateways sends traffic through
                                    the peer's gateway.
                                  type: boolean
                              type: object
                            remoteVnetName:
                              description: RemoteVnetName is the other network's name.
                              type: string
                            resourceGroup:
                              description: ResourceGroup holds the other network.
                                The default is the cluster's group.
                              type: string
                            reversePeeringProperties:
                              description: ReversePeeringProperties hold from the
                                other network to the cluster's.
                              properties:
                                allowForwardedTraffic:
                                  description: AllowForwardedTraffic admits traffic
                                    that did not start in the peer.
                                  type: boolean
                                allowGatewayTransit:
                                  description: AllowGatewayTransit lets the peer use
                                    this network's gateway.
                                  type: boolean
                                allowVirtualNetworkAccess:
                                  description: AllowVirtualNetworkAccess lets the
                                    machines of the two networks reach each other.
                                  type: boolean
                                useRemoteGateways:
                                  description: UseRemoteGateways sends traffic through
                                    the peer's gateway.
                                  type: boolean
                              type: object
                          required:
                          - remoteVnetName
                          type: object
                        type: array
                      resourceGroup:
                        description: ResourceGroup holds the network, its security
                          groups and its route tables. The default is the cluster's
                          group.
                        type: string
                      tags:
                        additionalProperties:
                          type: string
                        description: Tags are the network's tags, as found in Azure.
                        type: object
                    required:
                    - name
                    type: object
                type: object
              resourceGroup:
                description: ResourceGroup holds the cluster's resources, and is created
                  if missing. The default is the object's name.
                type: string
              subscriptionID:
                description: SubscriptionID is the subscription that holds the cluster.
                  The default is the controller's AZURE_SUBSCRIPTION_ID.
                type: string
            required:
            - location
            type: object
          status:
            description: AzureClusterStatus is what is known of a cluster's infrastructure.
            properties:
              conditions:
                description: Conditions tell the state of each part.
                items:
                  description: Condition defines an observation of a Cluster API resource
                    operational state.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed. If that is not known, then using the time when
                        the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This field may be empty.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: |-
                        reason is the reason for the condition's last transition in CamelCase.
                        The specific API may choose whether or not this field is considered a guaranteed API.
                        This field may be empty.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: |-
                        severity provides an explicit classification of Reason code, so the users or machines can immediately
                        understand the current situation and act accordingly.
                        The Severity field MUST be set only when Status=False.
                      maxLength: 32
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: |-
                        type of condition in CamelCase or in foo.example.com/CamelCase.
                        Many .condition.type values are consistent across resources like Available, but because arbitrary conditions
                        can be useful (see .node.status.conditions), the ability to deconflict is important.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - lastTransitionTime
                  - status
                  - type
                  type: object
                type: array
              failureDomains:
                additionalProperties:
                  description: |-
                    FailureDomainSpec is the Schema for Cluster API failure domains.
                    It allows controllers to understand how many failure domains a cluster can optionally span across.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: attributes is a free form map of attributes an
                        infrastructure provider might use or require.
                      type: object
                    controlPlane:
                      description: controlPlane determines if this failure domain
                        is suitable for use by control plane machines.
                      type: boolean
                  type: object
                description: FailureDomains are the zones that can hold machines.
                type: object
              longRunningOperationStates:
                description: LongRunningOperationStates are the operations that Azure
                  has not finished.
                items:
                  description: Future is an operation that Azure has not finished.
                  properties:
                    data:
                      description: Data is the token with which to resume polling,
                        in base64.
                      type: string
                    name:
                      description: Name is the resource's name.
                      type: string
                    resourceGroup:
                      description: ResourceGroup holds the resource.
                      type: string
                    serviceName:
                      description: ServiceName tells the type of the resource.
                      type: string
                    type:
                      description: 'Type is the HTTP method that began it: PUT, PATCH
                        or DELETE.'
                      type: string
                  required:
                  - data
                  - name
                  - serviceName
                  - type
                  type: object
                type: array
              ready:
                description: Ready is true once machines can be created.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
