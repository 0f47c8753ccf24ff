---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsclustertemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSClusterTemplate
    listKind: AWSClusterTemplateList
    plural: awsclustertemplates
    shortNames:
    - awsct
    singular: awsclustertemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: AWSClusterTemplate is the pattern from which a ClusterClass makes
          AWSClusters.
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
            description: AWSClusterTemplateSpec wraps the pattern.
            properties:
              template:
                description: Template is copied into each new AWSCluster.
                properties:
                  metadata:
                    description: ObjectMeta holds the new object's labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: |-
                          annotations is an unstructured key value map stored with a resource that may be
                          set by external tools to store and retrieve arbitrary metadata. They are not
                          queryable and should be preserved when modifying objects.
                          More info: http://kubernetes.io/docs/user-guide/annotations
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: |-
                          labels is a map of string keys and values that can be used to organize and categorize
                          (scope and select) objects. May match selectors of replication controllers
                          and services.
                          More info: http://kubernetes.io/docs/user-guide/labels
                        type: object
                    type: object
                  spec:
                    description: Spec is the new object's spec. It cannot change.
                    properties:
                      additionalTags:
                        additionalProperties:
                          type: string
                        description: AdditionalTags go on every resource of the cluster
                          and of its machines.
                        type: object
                      bastion:
                        description: Bastion describes an optional SSH jump host.
                        properties:
                          allowedCIDRBlocks:
                            description: AllowedCIDRBlocks may reach the host over
                              SSH. The default is every address.
                            items:
                              type: string
                            type: array
                          ami:
                            description: AMI is the ID of the host's image. The default
                              is a current Ubuntu.
                            type: string
                          disableIngressRules:
                            description: DisableIngressRules leaves the host's security
                              group closed. It excludes allowedCIDRBlocks.
                            type: boolean
                          enabled:
                            description: Enabled creates the host.
                            type: boolean
                          instanceType:
                            description: InstanceType is the host's EC2 instance type.
                            type: string
                        type: object
                      controlPlaneEndpoint:
                        description: ControlPlaneEndpoint is the API server's address.
                          It is filled in from the load balancer, unless that is disabled.
                        properties:
                          host:
                            description: host is the hostname on which the API server
                              is serving.
                            maxLength: 512
                            type: string
                          port:
                            description: port is the port on which the API server
                              is serving.
                            format: int32
                            type: integer
                        type: object
                      controlPlaneLoadBalancer:
                        description: ControlPlaneLoadBalancer fronts the API servers.
                          The default is a classic, internet-facing one.
                        properties:
                          additionalListeners:
                            description: AdditionalListeners forward further ports
                              to the control-plane machines. NLB only.
                            items:
                              description: AdditionalListenerSpec forwards one more
                                port to the control-plane machines.
                              properties:
                                healthCheck:
                                  description: HealthCheck says how the port is probed.
                                  properties:
                                    intervalSeconds:
                                      description: IntervalSeconds is the time between
                                        probes.
                                      format: int64
                                      maximum: 300
                                      minimum: 5
                                      type: integer
                                    path:
                                      description: Path is what an HTTP or HTTPS probe
                                        asks for.
                                      type: string
                                    port:
                                      description: Port is the port to probe. The
                                        default is the listener's.
                                      type: string
                                    protocol:
                                      description: Protocol is the probe's protocol.
                                        The default is the listener's.
                                      enum:
                                      - TCP
                                      - HTTP
                                      - HTTPS
                                      type: string
                                    thresholdCount:
                                      description: ThresholdCount is how many good
                                        probes in a row make a target healthy.
                                      format: int64
                                      maximum: 10
                                      minimum: 2
                                      type: integer
                                    timeoutSeconds:
                                      description: TimeoutSeconds is the time after
                                        which a probe has failed.
                                      format: int64
                                      maximum: 120
                                      minimum: 2
                                      type: integer
                                    unhealthyThresholdCount:
                                      description: UnhealthyThresholdCount is how
                                        many failed probes in a row make a target
                                        unhealthy.
                                      format: int64
                                      maximum: 10
                                      minimum: 2
                                      type: integer
                                  type: object
                                port:
                                  description: Port is the port on both the load balancer
                                    and the machines.
                                  format: int64
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                protocol:
                                  default: TCP
                                  description: Protocol is the listener's protocol.
                                  enum:
                                  - TCP
                                  type: string
                                targetGroupIPType:
                                  description: TargetGroupIPType is the address family
                                    by which the machines are reached.
                                  enum:
                                  - ipv4
                                  - ipv6
                                  type: string
                              required:
                              - port
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - port
                            x-kubernetes-list-type: map
                          additionalSecurityGroups:
                            description: AdditionalSecurityGroups are the IDs of further
                              groups to attach.
                            items:
                              type: string
                            type: array
                          crossZoneLoadBalancing:
                            description: CrossZoneLoadBalancing spreads traffic over
                              the machines of all zones.
                            type: boolean
                          disableHostsRewrite:
                            description: DisableHostsRewrite has no effect.
                            type: boolean
                          dnsResolutionCheck:
                            description: DNSResolutionCheck says whether the cluster
                              waits for the load balancer's name to resolve.
                            enum:
                            - None
                            - Enabled
                            type: string
                          healthCheck:
                            description: HealthCheck tunes the timing of the probes.
                            properties:
                              intervalSeconds:
                                description: IntervalSeconds is the time between probes.
                                format: int64
                                maximum: 300
                                minimum: 5
                                type: integer
                              thresholdCount:
                                description: ThresholdCount is how many good probes
                                  in a row make a target healthy.
                                format: int64
                                maximum: 10
                                minimum: 2
                                type: integer
                              timeoutSeconds:
                                description: TimeoutSeconds is the time after which
                                  a probe has failed.
                                format: int64
                                maximum: 120
                                minimum: 2
                                type: integer
                              unhealthyThresholdCount:
                                description: UnhealthyThresholdCount is how many failed
                                  probes in a row make a target unhealthy.
                                format: int64
                                maximum: 10
                                minimum: 2
                                type: integer
                            type: object
                          healthCheckProtocol:
                            description: HealthCheckProtocol is how the API servers
                              are probed. The default is TCP; SSL is for classic only.
                            enum:
                            - TCP
                            - SSL
                            - HTTP
                            - HTTPS
                            - TLS
                            - UDP
                            type: string
                          ingressRules:
                            description: IngressRules replace the rule that opens
                              the API to every address.
                            items:
                              description: 'IngressRule lets traffic in from one kind
                                of source: address ranges, security groups or the
                                NAT gateways.'
                              properties:
                                cidrBlocks:
                                  description: CidrBlocks are IPv4 sources.
                                  items:
                                    type: string
                                  type: array
                                description:
                                  description: Description is stored with the rule.
                                  type: string
                                fromPort:
                                  description: FromPort is the first port of the range.
                                  format: int64
                                  type: integer
                                ipv6CidrBlocks:
                                  description: IPv6CidrBlocks are IPv6 sources.
                                  items:
                                    type: string
                                  type: array
                                natGatewaysIPsSource:
                                  description: NatGatewaysIPsSource makes the addresses
                                    of the cluster's NAT gateways the source.
                                  type: boolean
                                protocol:
                                  description: Protocol is the IP protocol; "-1" means
                                    all.
                                  enum:
                                  - "-1"
                                  - "4"
                                  - tcp
                                  - udp
                                  - icmp
                                  - "58"
                                  - "50"
                                  type: string
                                sourceSecurityGroupIds:
                                  description: SourceSecurityGroupIDs are source groups,
                                    by ID.
                                  items:
                                    type: string
                                  type: array
                                sourceSecurityGroupRoles:
                                  description: SourceSecurityGroupRoles are source
                                    groups of this cluster, by role.
                                  items:
                                    description: SecurityGroupRole is the part that
                                      a security group plays in a cluster.
                                    enum:
                                    - bastion
                                    - node
                                    - controlplane
                                    - apiserver-lb
                                    - lb
                                    - node-eks-additional
                                    type: string
                                  type: array
                                toPort:
                                  description: ToPort is the last port of the range.
                                  format: int64
                                  type: integer
                              required:
                              - description
                              - fromPort
                              - protocol
                              - toPort
                              type: object
                            type: array
                          loadBalancerType:
                            default: classic
                            description: LoadBalancerType is classic, nlb or disabled;
                              alb and elb cannot carry TCP and are refused. It cannot
                              change.
                            enum:
                            - classic
                            - elb
                            - alb
                            - nlb
                            - disabled
                            type: string
                          name:
                            description: Name replaces the generated name. An existing
                              load balancer of this name is used as it is. It cannot
                              change.
                            maxLength: 32
                            pattern: ^[A-Za-z0-9]([A-Za-z0-9]{0,31}|[-A-Za-z0-9]{0,30}[A-Za-z0-9])$
                            type: string
                          preserveClientIP:
                            description: PreserveClientIP shows the API servers the
                              client's own address. NLB only.
                            type: boolean
                          scheme:
                            default: internet-facing
                            description: Scheme says whether the internet can reach
                              it. It cannot change.
                            enum:
                            - internet-facing
                            - internal
                            type: string
                          subnets:
                            description: Subnets are the IDs of its subnets. The default
                              is one of the cluster's in each zone.
                            items:
                              type: string
                            type: array
                          targetGroupIPType:
                            description: TargetGroupIPType is the address family by
                              which the API servers are reached. NLB only. It cannot
                              change.
                            enum:
                            - ipv4
                            - ipv6
                            type: string
                        type: object
                      identityRef:
                        description: IdentityRef selects the credentials for the cluster
                          and its machines. The default is the controller's own.
                        properties:
                          kind:
                            description: Kind is the identity's kind.
                            enum:
                            - AWSClusterControllerIdentity
                            - AWSClusterRoleIdentity
                            - AWSClusterStaticIdentity
                            type: string
                          name:
                            description: Name is the identity's name.
                            minLength: 1
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      imageLookupBaseOS:
                        description: ImageLookupBaseOS is the imageLookupBaseOS of
                          machines that set none.
                        type: string
                      imageLookupFormat:
                        description: ImageLookupFormat is the imageLookupFormat of
                          machines that set none.
                        type: string
                      imageLookupOrg:
                        description: ImageLookupOrg is the imageLookupOrg of machines
                          that set none.
                        type: string
                      imageLookupTags:
                        additionalProperties:
                          type: string
                        description: ImageLookupTags is the imageLookupTags of machines
                          that set none.
                        type: object
                      network:
                        description: NetworkSpec describes the VPC, its subnets and
                          the security group rules.
                        properties:
                          additionalControlPlaneIngressRules:
                            description: AdditionalControlPlaneIngressRules are added
                              to the control plane's group.
                            items:
                              description: 'IngressRule lets traffic in from one kind
                                of source: address ranges, security groups or the
                                NAT gateways.'
                              properties:
                                cidrBlocks:
                                  description: CidrBlocks are IPv4 sources.
                                  items:
                                    type: string
                                  type: array
                                description:
                                  description: Description is stored with the rule.
                                  type: string
                                fromPort:
                                  description: FromPort is the first port of the range.
                                  format: int64
                                  type: integer
                                ipv6CidrBlocks:
                                  description: IPv6CidrBlocks are IPv6 sources.
                                  items:
                                    type: string
                                  type: array
                                natGatewaysIPsSource:
                                  description: NatGatewaysIPsSource makes the addresses
                                    of the cluster's NAT gateways the source.
                                  type: boolean
                                protocol:
                                  description: Protocol is the IP protocol; "-1" means
                                    all.
                                  enum:
                                  - "-1"
                                  - "4"
                                  - tcp
                                  - udp
                                  - icmp
                                  - "58"
                                  - "50"
                                  type: string
                                sourceSecurityGroupIds:
                                  description: SourceSecurityGroupIDs are source groups,
                                    by ID.
                                  items:
                                    type: string
                                  type: array
                                sourceSecurityGroupRoles:
                                  description: SourceSecurityGroupRoles are source
                                    groups of this cluster, by role.
                                  items:
                                    description: SecurityGroupRole is the part that
                                      a security group plays in a cluster.
                                    enum:
                                    - bastion
                                    - node
                                    - controlplane
                                    - apiserver-lb
                                    - lb
                                    - node-eks-additional
                                    type: string
                                  type: array
                                toPort:
                                  description: ToPort is the last port of the range.
                                  format: int64
                                  type: integer
                              required:
                              - description
                              - fromPort
                              - protocol
                              - toPort
                              type: object
                            type: array
                          additionalNodeIngressRules:
                            description: AdditionalNodeIngressRules are added to the
                              nodes' group.
                            items:
                              description: 'IngressRule lets traffic in from one kind
                                of source: address ranges, security groups or the
                                NAT gateways.'
                              properties:
                                cidrBlocks:
                                  description: CidrBlocks are IPv4 sources.
                                  items:
                                    type: string
                                  type: array
                                description:
                                  description: Description is stored with the rule.
                                  type: string
                                fromPort:
                                  description: FromPort is the first port of the range.
                                  format: int64
                                  type: integer
                                ipv6CidrBlocks:
                                  description: IPv6CidrBlocks are IPv6 sources.
                                  items:
                                    type: string
                                  type: array
                                natGatewaysIPsSource:
                                  description: NatGatewaysIPsSource makes the addresses
                                    of the cluster's NAT gateways the source.
                                  type: boolean
                                protocol:
                                  description: Protocol is the IP protocol; "-1" means
                                    all.
                                  enum:
                                  - "-1"
                                  - "4"
                                  - tcp
                                  - udp
                                  - icmp
                                  - "58"
                                  - "50"
                                  type: string
                                sourceSecurityGroupIds:
                                  description: SourceSecurityGroupIDs are source groups,
                                    by ID.
                                  items:
                                    type: string
                                  type: array
                                sourceSecurityGroupRoles:
                                  description: SourceSecurityGroupRoles are source
                                    groups of this cluster, by role.
                                  items:
                                    description: SecurityGroupRole is the part that
                                      a security group plays in a cluster.
                                    enum:
                                    - bastion
                                    - node
                                    - controlplane
                                    - apiserver-lb
                                    - lb
                                    - node-eks-additional
                                    type: string
                                  type: array
                                toPort:
                                  description: ToPort is the last port of the range.
                                  format: int64
                                  type: integer
                              required:
                              - description
                              - fromPort
                              - protocol
                              - toPort
                              type: object
                            type: array
                          cni:
                            description: CNI holds the rules that the pod network
                              needs. Absent means Calico's, and an empty object means
                              none.
                            properties:
                              cniIngressRules:
                                description: CNIIngressRules open ports between all
                                  machines of the cluster.
                                items:
                                  description: CNIIngressRule opens a range of ports
                                    between a cluster's machines.
                                  properties:
                                    description:
                                      description: Description is stored with the
                                        rule.
                                      type: string
                                    fromPort:
                                      description: FromPort is the first port of the
                                        range.
                                      format: int64
                                      type: integer
                                    protocol:
                                      description: Protocol is the IP protocol; "-1"
                                        means all.
                                      type: string
                                    toPort:
                                      description: ToPort is the last port of the
                                        range.
                                      format: int64
                                      type: integer
                                  required:
                                  - description
                                  - fromPort
                                  - protocol
                                  - toPort
                                  type: object
                                type: array
                            type: object
                          nodePortIngressRuleCidrBlocks:
                            description: NodePortIngressRuleCidrBlocks may reach NodePort
                              Services. The default is every address.
                            items:
                              type: string
                            type: array
                          securityGroupOverrides:
                            additionalProperties:
                              type: string
                            description: SecurityGroupOverrides gives, by role, the
                              IDs of existing groups to use as they are.
                            type: object
                          subnets:
                            description: Subnets to create or to use. In a new VPC
                              the default is a public and a private one in each zone.
                            items:
                              description: SubnetSpec is a subnet to create, or an
                                existing one.
                              properties:
                                availabilityZone:
                                  description: AvailabilityZone is the name of the
                                    subnet's zone.
                                  type: string
                                cidrBlock:
                                  description: CidrBlock is the IPv4 range.
                                  type: string
                                id:
                                  description: ID is the AWS ID of an existing subnet,
                                    or a name for one to create.
                                  type: string
                                ipv6CidrBlock:
                                  description: IPv6CidrBlock is the IPv6 range.
                                  type: string
                                isIpv6:
                                  description: IsIPv6 gives the subnet an IPv6 range.
                                  type: boolean
                                isPublic:
                                  description: IsPublic means that the subnet routes
                                    to an internet gateway. For an existing subnet
                                    it is read from AWS.
                                  type: boolean
                                natGatewayId:
                                  description: NatGatewayID is filled in on a public
                                    subnet that hosts a NAT gateway.
                                  type: string
                                parentZoneName:
                                  description: ParentZoneName is the availability
                                    zone to which an edge zone belongs.
                                  type: string
                                resourceID:
                                  description: ResourceID is filled in with the subnet's
                                    AWS ID.
                                  type: string
                                routeTableId:
                                  description: RouteTableID is filled in with the
                                    ID of the subnet's route table.
                                  type: string
                                tags:
                                  additionalProperties:
                                    type: string
                                  description: Tags go on this subnet alone.
                                  type: object
                                zoneType:
                                  description: ZoneType is the type of the subnet's
                                    zone.
                                  enum:
                                  - availability-zone
                                  - local-zone
                                  - wavelength-zone
                                  type: string
                              required:
                              - id
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - id
                            x-kubernetes-list-type: map
                          vpc:
                            description: VPC is the VPC to create or to use.
                            properties:
                              availabilityZoneSelection:
                                default: Ordered
                                description: AvailabilityZoneSelection picks the zones
                                  when the region has more than the limit.
                                enum:
                                - Ordered
                                - Random
                                type: string
                              availabilityZoneUsageLimit:
                                default: 3
                                description: AvailabilityZoneUsageLimit is the most
                                  zones that the default subnets span.
                                minimum: 1
                                type: integer
                              carrierGatewayId:
                                description: CarrierGatewayID is filled in with the
                                  ID of the gateway for Wavelength zones.
                                type: string
                              cidrBlock:
                                description: CidrBlock is the IPv4 range. The default
                                  for a new VPC is 10.0.0.0/16.
                                type: string
                              elasticIpPool:
                                description: ElasticIPPool supplies the public addresses
                                  of NAT gateways and load balancers.
                                properties:
                                  publicIpv4Pool:
                                    description: PublicIpv4Pool is the pool's ID.
                                    maxLength: 30
                                    type: string
                                  publicIpv4PoolFallbackOrder:
                                    description: PublicIpv4PoolFallBackOrder says
                                      where addresses come from once the pool is used
                                      up.
                                    enum:
                                    - amazon-pool
                                    - none
                                    type: string
                                type: object
                              emptyRoutesDefaultVPCSecurityGroup:
                                description: EmptyRoutesDefaultVPCSecurityGroup removes
                                  the stock rules from the VPC's default security
                                  group.
                                type: boolean
                              id:
                                description: ID names an existing VPC. Otherwise one
                                  is created and its ID is filled in.
                                type: string
                              internetGatewayId:
                                description: InternetGatewayID is filled in with the
                                  ID of the internet gateway.
                                type: string
                              ipamPool:
                                description: IPAMPool supplies the IPv4 range, in
                                  place of cidrBlock.
                                properties:
                                  id:
                                    description: ID is the pool's ID.
                                    type: string
                                  name:
                                    description: Name is the pool's Name tag.
                                    type: string
                                  netmaskLength:
                                    description: NetmaskLength is the prefix length
                                      to ask for. The default is 16 for IPv4 and 56
                                      for IPv6.
                                    format: int64
                                    type: integer
                                type: object
                              ipv6:
                                description: IPv6 turns IPv6 on, even when it is empty.
                                properties:
                                  cidrBlock:
                                    description: CidrBlock is a range within poolId,
                                      or is filled in with the assigned range.
                                    type: string
                                  egressOnlyInternetGatewayId:
                                    description: EgressOnlyInternetGatewayID is filled
                                      in with the ID of the private subnets' IPv6
                                      gateway.
                                    type: string
                                  ipamPool:
                                    description: IPAMPool supplies the range, in place
                                      of cidrBlock and poolId.
                                    properties:
                                      id:
                                        description: ID is the pool's ID.
                                        type: string
                                      name:
                                        description: Name is the pool's Name tag.
                                        type: string
                                      netmaskLength:
                                        description: NetmaskLength is the prefix length
                                          to ask for. The default is 16 for IPv4 and
                                          56 for IPv6.
                                        format: int64
                                        type: integer
                                    type: object
                                  poolId:
                                    description: PoolID is the address pool that holds
                                      cidrBlock.
                                    type: string
                                type: object
                              natGatewayMode:
                                description: |-
                                  NATGatewayMode says how many NAT gateways a managed VPC gets. PerZone, the default, gives each zone with a private
                                  subnet its own. Single shares one: it costs less, and all zones lose their way out if that zone fails.
                                enum:
                                - PerZone
                                - Single
                                type: string
                              privateDnsHostnameTypeOnLaunch:
                                description: PrivateDNSHostnameTypeOnLaunch is the
                                  form of host names in new subnets.
                                enum:
                                - ip-name
                                - resource-name
                                type: string
                              secondaryCidrBlocks:
                                description: SecondaryCidrBlocks are further IPv4
                                  ranges to associate.
                                items:
                                  description: VpcCidrBlock is a secondary range of
                                    a VPC.
                                  properties:
                                    ipv4CidrBlock:
                                      description: IPv4CidrBlock is the range.
                                      minLength: 1
                                      type: string
                                  required:
                                  - ipv4CidrBlock
                                  type: object
                                type: array
                              subnetSchema:
                                default: PreferPrivate
                                description: SubnetSchema says whether the private
                                  or the public default subnets get the larger ranges.
                                enum:
                                - PreferPrivate
                                - PreferPublic
                                type: string
                              tags:
                                additionalProperties:
                                  type: string
                                description: Tags is filled in with the VPC's tags.
                                  To set tags, use additionalTags.
                                type: object
                            type: object
                        type: object
                      partition:
                        description: 'Partition has no effect: the partition follows
                          from the region.'
                        type: string
                      region:
                        description: Region is the AWS region of the cluster. It cannot
                          change.
                        type: string
                      s3Bucket:
                        description: S3Bucket holds the bootstrap data of machines
                          that use Ignition.
                        properties:
                          bestEffortDeleteObjects:
                            description: BestEffortDeleteObjects lets deletion go
                              on when access to an object is denied.
                            type: boolean
                          controlPlaneIAMInstanceProfile:
                            description: ControlPlaneIAMInstanceProfile may read the
                              data of control-plane machines.
                            type: string
                          name:
                            description: Name is the bucket's name.
                            maxLength: 63
                            minLength: 3
                            pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                            type: string
                          nodesIAMInstanceProfiles:
                            description: NodesIAMInstanceProfiles may read the data
                              of workers.
                            items:
                              type: string
                            type: array
                          presignedURLDuration:
                            description: PresignedURLDuration gives machines a signed
                              URL of this lifetime, so that they need no instance
                              profile.
                            type: string
                        required:
                        - name
                        type: object
                      secondaryControlPlaneLoadBalancer:
                        description: 'SecondaryControlPlaneLoadBalancer is a second
                          way to the API servers: an NLB with the other scheme.'
                        properties:
                          additionalListeners:
                            description: AdditionalListeners forward further ports
                              to the control-plane machines. NLB only.
                            items:
                              description: AdditionalListenerSpec forwards one more
                                port to the control-plane machines.
                              properties:
                                healthCheck:
                                  description: HealthCheck says how the port is probed.
                                  properties:
                                    intervalSeconds:
                                      description: IntervalSeconds is the time between
                                        probes.
                                      format: int64
                                      maximum: 300
                                      minimum: 5
                                      type: integer
                                    path:
                                      description: Path is what an HTTP or HTTPS probe
                                        asks for.
                                      type: string
                                    port:
                                      description: Port is the port to probe. The
                                        default is the listener's.
                                      type: string
                                    protocol:
                                      description: Protocol is the probe's protocol.
                                        The default is the listener's.
                                      enum:
                                      - TCP
                                      - HTTP
                                      - HTTPS
                                      type: string
                                    thresholdCount:
                                      description: ThresholdCount is how many good
                                        probes in a row make a target healthy.
                                      format: int64
                                      maximum: 10
                                      minimum: 2
                                      type: integer
                                    timeoutSeconds:
                                      description: TimeoutSeconds is the time after
                                        which a probe has failed.
                                      format: int64
                                      maximum: 120
                                      minimum: 2
                                      type: integer
                                    unhealthyThresholdCount:
                                      description: UnhealthyThresholdCount is how
                                        many failed probes in a row make a target
                                        unhealthy.
                                      format: int64
                                      maximum: 10
                                      minimum: 2
                                      type: integer
                                  type: object
                                port:
                                  description: Port is the port on both the load balancer
                                    and the machines.
                                  format: int64
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                protocol:
                                  default: TCP
                                  description: Protocol is the listener's protocol.
                                  enum:
                                  - TCP
                                  type: string
                                targetGroupIPType:
                                  description: TargetGroupIPType is the address family
                                    by which the machines are reached.
                                  enum:
                                  - ipv4
                                  - ipv6
                                  type: string
                              required:
                              - port
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - port
                            x-kubernetes-list-type: map
                          additionalSecurityGroups:
                            description: AdditionalSecurityGroups are the IDs of further
                              groups to attach.
                            items:
                              type: string
                            type: array
                          crossZoneLoadBalancing:
                            description: CrossZoneLoadBalancing spreads traffic over
                              the machines of all zones.
                            type: boolean
                          disableHostsRewrite:
                            description: DisableHostsRewrite has no effect.
                            type: boolean
                          dnsResolutionCheck:
                            description: DNSResolutionCheck says whether the cluster
                              waits for the load balancer's name to resolve.
                            enum:
                            - None
                            - Enabled
                            type: string
                          healthCheck:
                            description: HealthCheck tunes the timing of the probes.
                            properties:
                              intervalSeconds:
                                description: IntervalSeconds is the time between probes.
                                format: int64
                                maximum: 300
                                minimum: 5
                                type: integer
                              thresholdCount:
                                description: ThresholdCount is how many good probes
                                  in a row make a target healthy.
                                format: int64
                                maximum: 10
                                minimum: 2
                                type: integer
                              timeoutSeconds:
                                description: TimeoutSeconds is the time after which
                                  a probe has failed.
                                format: int64
                                maximum: 120
                                minimum: 2
                                type: integer
                              unhealthyThresholdCount:
                                description: UnhealthyThresholdCount is how many failed
                                  probes in a row make a target unhealthy.
                                format: int64
                                maximum: 10
                                minimum: 2
                                type: integer
                            type: object
                          healthCheckProtocol:
                            description: HealthCheckProtocol is how the API servers
                              are probed. The default is TCP; SSL is for classic only.
                            enum:
                            - TCP
                            - SSL
                            - HTTP
                            - HTTPS
                            - TLS
                            - UDP
                            type: string
                          ingressRules:
                            description: IngressRules replace the rule that opens
                              the API to every address.
                            items:
                              description: 'IngressRule lets traffic in from one kind
                                of source: address ranges, security groups or the
                                NAT gateways.'
                              properties:
                                cidrBlocks:
                                  description: CidrBlocks are IPv4 sources.
                                  items:
                                    type: string
                                  type: array
                                description:
                                  description: Description is stored with the rule.
                                  type: string
                                fromPort:
                                  description: FromPort is the first port of the range.
                                  format: int64
                                  type: integer
                                ipv6CidrBlocks:
                                  description: IPv6CidrBlocks are IPv6 sources.
                                  items:
                                    type: string
                                  type: array
                                natGatewaysIPsSource:
                                  description: NatGatewaysIPsSource makes the addresses
                                    of the cluster's NAT gateways the source.
                                  type: boolean
                                protocol:
                                  description: Protocol is the IP protocol; "-1" means
                                    all.
                                  enum:
                                  - "-1"
                                  - "4"
                                  - tcp
                                  - udp
                                  - icmp
                                  - "58"
                                  - "50"
                                  type: string
                                sourceSecurityGroupIds:
                                  description: SourceSecurityGroupIDs are source groups,
                                    by ID.
                                  items:
                                    type: string
                                  type: array
                                sourceSecurityGroupRoles:
                                  description: SourceSecurityGroupRoles are source
                                    groups of this cluster, by role.
                                  items:
                                    description: SecurityGroupRole is the part that
                                      a security group plays in a cluster.
                                    enum:
                                    - bastion
                                    - node
                                    - controlplane
                                    - apiserver-lb
                                    - lb
                                    - node-eks-additional
                                    type: string
                                  type: array
                                toPort:
                                  description: ToPort is the last port of the range.
                                  format: int64
                                  type: integer
                              required:
                              - description
                              - fromPort
                              - protocol
                              - toPort
                              type: object
                            type: array
                          loadBalancerType:
                            default: classic
                            description: LoadBalancerType is classic, nlb or disabled;
                              alb and elb cannot carry TCP and are refused. It cannot
                              change.
                            enum:
                            - classic
                            - elb
                            - alb
                            - nlb
                            - disabled
                            type: string
                          name:
                            description: Name replaces the generated name. An existing
                              load balancer of this name is used as it is. It cannot
                              change.
                            maxLength: 32
                            pattern: ^[A-Za-z0-9]([A-Za-z0-9]{0,31}|[-A-Za-z0-9]{0,30}[A-Za-z0-9])$
                            type: string
                          preserveClientIP:
                            description: PreserveClientIP shows the API servers the
                              client's own address. NLB only.
                            type: boolean
                          scheme:
                            default: internet-facing
                            description: Scheme says whether the internet can reach
                              it. It cannot change.
                            enum:
                            - internet-facing
                            - internal
                            type: string
                          subnets:
                            description: Subnets are the IDs of its subnets. The default
                              is one of the cluster's in each zone.
                            items:
                              type: string
                            type: array
                          targetGroupIPType:
                            description: TargetGroupIPType is the address family by
                              which the API servers are reached. NLB only. It cannot
                              change.
                            enum:
                            - ipv4
                            - ipv6
                            type: string
                        type: object
                      sshKeyName:
                        description: SSHKeyName is the EC2 key pair of machines that
                          name none. Unset means the key "default", empty means no
                          key.
                        type: string
                    type: object
                required:
                - spec
                type: object
            required:
            - template
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
