---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSCluster
    listKind: AWSClusterList
    plural: awsclusters
    shortNames:
    - awsc
    singular: awscluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .spec.network.vpc.id
      name: VPC
      type: string
    - jsonPath: .spec.controlPlaneEndpoint
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .status.bastion.publicIp
      name: Bastion IP
      type: string
    - jsonPath: .status.bastion.ipv6Address
      name: Bastion IPv6
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: AWSCluster is the network, security groups and API load balancer
          of one Cluster.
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
            description: AWSClusterSpec is the infrastructure that a cluster should
              have.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: AdditionalTags go on every resource of the cluster and
                  of its machines.
                type: object
              bastion:
                description: Bastion describes an optional SSH jump host.
                properties:
                  allowedCIDRBlocks:
                    description: AllowedCIDRBlocks may reach the host over SSH. The
                      default is every address.
                    items:
                      type: string
                    type: array
                  ami:
                    description: AMI is the ID of the host's image. The default is
                      a current Ubuntu.
                    type: string
                  disableIngressRules:
                    description: DisableIngressRules leaves the host's security group
                      closed. It excludes allowedCIDRBlocks.
                    type: boolean
                  enabled:
                    description: Enabled creates the host.
                    type: boolean
                  instanceType:
                    description: InstanceType is the host's EC2 instance type.
                    type: string
                type: object
              controlPlaneEndpoint:
                description: ControlPlaneEndpoint is the API server's address. It
                  is filled in from the load balancer, unless that is disabled.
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
              controlPlaneLoadBalancer:
                description: ControlPlaneLoadBalancer fronts the API servers. The
                  default is a classic, internet-facing one.
                properties:
                  additionalListeners:
                    description: AdditionalListeners forward further ports to the
                      control-plane machines. NLB only.
                    items:
                      description: AdditionalListenerSpec forwards one more port to
                        the control-plane machines.
                      properties:
                        healthCheck:
                          description: HealthCheck says how the port is probed.
                          properties:
                            intervalSeconds:
                              description: IntervalSeconds is the time between probes.
                              format: int64
                              maximum: 300
                              minimum: 5
                              type: integer
                            path:
                              description: Path is what an HTTP or HTTPS probe asks
                                for.
                              type: string
                            port:
                              description: Port is the port to probe. The default
                                is the listener's.
                              type: string
                            protocol:
                              description: Protocol is the probe's protocol. The default
                                is the listener's.
                              enum:
                              - TCP
                              - HTTP
                              - HTTPS
                              type: string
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
                          description: TargetGroupIPType is the address family by
                            which the machines are reached.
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
                    description: AdditionalSecurityGroups are the IDs of further groups
                      to attach.
                    items:
                      type: string
                    type: array
                  crossZoneLoadBalancing:
                    description: CrossZoneLoadBalancing spreads traffic over the machines
                      of all zones.
                    type: boolean
                  disableHostsRewrite:
                    description: DisableHostsRewrite has no effect.
                    type: boolean
                  dnsResolutionCheck:
                    description: DNSResolutionCheck says whether the cluster waits
                      for the load balancer's name to resolve.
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
                        description: ThresholdCount is how many good probes in a row
                          make a target healthy.
                        format: int64
                        maximum: 10
                        minimum: 2
                        type: integer
                      timeoutSeconds:
                        description: TimeoutSeconds is the time after which a probe
                          has failed.
                        format: int64
                        maximum: 120
                        minimum: 2
                        type: integer
                      unhealthyThresholdCount:
                        description: UnhealthyThresholdCount is how many failed probes
                          in a row make a target unhealthy.
                        format: int64
                        maximum: 10
                        minimum: 2
                        type: integer
                    type: object
                  healthCheckProtocol:
                    description: HealthCheckProtocol is how the API servers are probed.
                      The default is TCP; SSL is for classic only.
                    enum:
                    - TCP
                    - SSL
                    - HTTP
                    - HTTPS
                    - TLS
                    - UDP
                    type: string
                  ingressRules:
                    description: IngressRules replace the rule that opens the API
                      to every address.
                    items:
                      description: 'IngressRule lets traffic in from one kind of source:
                        address ranges, security groups or the NAT gateways.'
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
                          description: NatGatewaysIPsSource makes the addresses of
                            the cluster's NAT gateways the source.
                          type: boolean
                        protocol:
                          description: Protocol is the IP protocol; "-1" means all.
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
                          description: SourceSecurityGroupIDs are source groups, by
                            ID.
                          items:
                            type: string
                          type: array
                        sourceSecurityGroupRoles:
                          description: SourceSecurityGroupRoles are source groups
                            of this cluster, by role.
                          items:
                            description: SecurityGroupRole is the part that a security
                              group plays in a cluster.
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
                    description: LoadBalancerType is classic, nlb or disabled; alb
                      and elb cannot carry TCP and are refused. It cannot change.
                    enum:
                    - classic
                    - elb
                    - alb
                    - nlb
                    - disabled
                    type: string
                  name:
                    description: Name replaces the generated name. An existing load
                      balancer of this name is used as it is. It cannot change.
                    maxLength: 32
                    pattern: ^[A-Za-z0-9]([A-Za-z0-9]{0,31}|[-A-Za-z0-9]{0,30}[A-Za-z0-9])$
                    type: string
                  preserveClientIP:
                    description: PreserveClientIP shows the API servers the client's
                      own address. NLB only.
                    type: boolean
                  scheme:
                    default: internet-facing
                    description: Scheme says whether the internet can reach it. It
                      cannot change.
                    enum:
                    - internet-facing
                    - internal
                    type: string
                  subnets:
                    description: Subnets are the IDs of its subnets. The default is
                      one of the cluster's in each zone.
                    items:
                      type: string
                    type: array
                  targetGroupIPType:
                    description: TargetGroupIPType is the address family by which
                      the API servers are reached. NLB only. It cannot change.
                    enum:
                    - ipv4
                    - ipv6
                    type: string
                type: object
              identityRef:
                description: IdentityRef selects the credentials for the cluster and
                  its machines. The default is the controller's own.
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
                description: ImageLookupBaseOS is the imageLookupBaseOS of machines
                  that set none.
                type: string
              imageLookupFormat:
                description: ImageLookupFormat is the imageLookupFormat of machines
                  that set none.
                type: string
              imageLookupOrg:
                description: ImageLookupOrg is the imageLookupOrg of machines that
                  set none.
                type: string
              imageLookupTags:
                additionalProperties:
                  type: string
                description: ImageLookupTags is the imageLookupTags of machines that
                  set none.
                type: object
              network:
                description: NetworkSpec describes the VPC, its subnets and the security
                  group rules.
                properties:
                  additionalControlPlaneIngressRules:
                    description: AdditionalControlPlaneIngressRules are added to the
                      control plane's group.
                    items:
                      description: 'IngressRule lets traffic in from one kind of source:
                        address ranges, security groups or the NAT gateways.'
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
                          description: NatGatewaysIPsSource makes the addresses of
                            the cluster's NAT gateways the source.
                          type: boolean
                        protocol:
                          description: Protocol is the IP protocol; "-1" means all.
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
                          description: SourceSecurityGroupIDs are source groups, by
                            ID.
                          items:
                            type: string
                          type: array
                        sourceSecurityGroupRoles:
                          description: SourceSecurityGroupRoles are source groups
                            of this cluster, by role.
                          items:
                            description: SecurityGroupRole is the part that a security
                              group plays in a cluster.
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
                    description: AdditionalNodeIngressRules are added to the nodes'
                      group.
                    items:
                      description: 'IngressRule lets traffic in from one kind of source:
                        address ranges, security groups or the NAT gateways.'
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
                          description: NatGatewaysIPsSource makes the addresses of
                            the cluster's NAT gateways the source.
                          type: boolean
                        protocol:
                          description: Protocol is the IP protocol; "-1" means all.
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
                          description: SourceSecurityGroupIDs are source groups, by
                            ID.
                          items:
                            type: string
                          type: array
                        sourceSecurityGroupRoles:
                          description: SourceSecurityGroupRoles are source groups
                            of this cluster, by role.
                          items:
                            description: SecurityGroupRole is the part that a security
                              group plays in a cluster.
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
                    description: CNI holds the rules that the pod network needs. Absent
                      means Calico's, and an empty object means none.
                    properties:
                      cniIngressRules:
                        description: CNIIngressRules open ports between all machines
                          of the cluster.
                        items:
                          description: CNIIngressRule opens a range of ports between
                            a cluster's machines.
                          properties:
                            description:
                              description: Description is stored with the rule.
                              type: string
                            fromPort:
                              description: FromPort is the first port of the range.
                              format: int64
                              type: integer
                            protocol:
                              description: Protocol is the IP protocol; "-1" means
                                all.
                              type: string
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
                    description: SecurityGroupOverrides gives, by role, the IDs of
                      existing groups to use as they are.
                    type: object
                  subnets:
                    description: Subnets to create or to use. In a new VPC the default
                      is a public and a private one in each zone.
                    items:
                      description: SubnetSpec is a subnet to create, or an existing
                        one.
                      properties:
                        availabilityZone:
                          description: AvailabilityZone is the name of the subnet's
                            zone.
                          type: string
                        cidrBlock:
                          description: CidrBlock is the IPv4 range.
                          type: string
                        id:
                          description: ID is the AWS ID of an existing subnet, or
                            a name for one to create.
                          type: string
                        ipv6CidrBlock:
                          description: IPv6CidrBlock is the IPv6 range.
                          type: string
                        isIpv6:
                          description: IsIPv6 gives the subnet an IPv6 range.
                          type: boolean
                        isPublic:
                          description: IsPublic means that the subnet routes to an
                            internet gateway. For an existing subnet it is read from
                            AWS.
                          type: boolean
                        natGatewayId:
                          description: NatGatewayID is filled in on a public subnet
                            that hosts a NAT gateway.
                          type: string
                        parentZoneName:
                          description: ParentZoneName is the availability zone to
                            which an edge zone belongs.
                          type: string
                        resourceID:
                          description: ResourceID is filled in with the subnet's AWS
                            ID.
                          type: string
                        routeTableId:
                          description: RouteTableID is filled in with the ID of the
                            subnet's route table.
                          type: string
                        tags:
                          additionalProperties:
                            type: string
                          description: Tags go on this subnet alone.
                          type: object
                        zoneType:
                          description: ZoneType is the type of the subnet's zone.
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
                        description: AvailabilityZoneSelection picks the zones when
                          the region has more than the limit.
                        enum:
                        - Ordered
                        - Random
                        type: string
                      availabilityZoneUsageLimit:
                        default: 3
                        description: AvailabilityZoneUsageLimit is the most zones
                          that the default subnets span.
                        minimum: 1
                        type: integer
                      carrierGatewayId:
                        description: CarrierGatewayID is filled in with the ID of
                          the gateway for Wavelength zones.
                        type: string
                      cidrBlock:
                        description: CidrBlock is the IPv4 range. The default for
                          a new VPC is 10.0.0.0/16.
                        type: string
                      elasticIpPool:
                        description: ElasticIPPool supplies the public addresses of
                          NAT gateways and load balancers.
                        properties:
                          publicIpv4Pool:
                            description: PublicIpv4Pool is the pool's ID.
                            maxLength: 30
                            type: string
                          publicIpv4PoolFallbackOrder:
                            description: PublicIpv4PoolFallBackOrder says where addresses
                              come from once the pool is used up.
                            enum:
                            - amazon-pool
                            - none
                            type: string
                        type: object
                      emptyRoutesDefaultVPCSecurityGroup:
                        description: EmptyRoutesDefaultVPCSecurityGroup removes the
                          stock rules from the VPC's default security group.
                        type: boolean
                      id:
                        description: ID names an existing VPC. Otherwise one is created
                          and its ID is filled in.
                        type: string
                      internetGatewayId:
                        description: InternetGatewayID is filled in with the ID of
                          the internet gateway.
                        type: string
                      ipamPool:
                        description: IPAMPool supplies the IPv4 range, in place of
                          cidrBlock.
                        properties:
                          id:
                            description: ID is the pool's ID.
                            type: string
                          name:
                            description: Name is the pool's Name tag.
                            type: string
                          netmaskLength:
                            description: NetmaskLength is the prefix length to ask
                              for. The default is 16 for IPv4 and 56 for IPv6.
                            format: int64
                            type: integer
                        type: object
                      ipv6:
                        description: IPv6 turns IPv6 on, even when it is empty.
                        properties:
                          cidrBlock:
                            description: CidrBlock is a range within poolId, or is
                              filled in with the assigned range.
                            type: string
                          egressOnlyInternetGatewayId:
                            description: EgressOnlyInternetGatewayID is filled in
                              with the ID of the private subnets' IPv6 gateway.
                            type: string
                          ipamPool:
                            description: IPAMPool supplies the range, in place of
                              cidrBlock and poolId.
                            properties:
                              id:
                                description: ID is the pool's ID.
                                type: string
                              name:
                                description: Name is the pool's Name tag.
                                type: string
                              netmaskLength:
                                description: NetmaskLength is the prefix length to
                                  ask for. The default is 16 for IPv4 and 56 for IPv6.
                                format: int64
                                type: integer
                            type: object
                          poolId:
                            description: PoolID is the address pool that holds cidrBlock.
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
                        description: PrivateDNSHostnameTypeOnLaunch is the form of
                          host names in new subnets.
                        enum:
                        - ip-name
                        - resource-name
                        type: string
                      secondaryCidrBlocks:
                        description: SecondaryCidrBlocks are further IPv4 ranges to
                          associate.
                        items:
                          description: VpcCidrBlock is a secondary range of a VPC.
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
                        description: SubnetSchema says whether the private or the
                          public default subnets get the larger ranges.
                        enum:
                        - PreferPrivate
                        - PreferPublic
                        type: string
                      tags:
                        additionalProperties:
                          type: string
                        description: Tags is filled in with the VPC's tags. To set
                          tags, use additionalTags.
                        type: object
                    type: object
                type: object
              partition:
                description: 'Partition has no effect: the partition follows from
                  the region.'
                type: string
              region:
                description: Region is the AWS region of the cluster. It cannot change.
                type: string
              s3Bucket:
                description: S3Bucket holds the bootstrap data of machines that use
                  Ignition.
                properties:
                  bestEffortDeleteObjects:
                    description: BestEffortDeleteObjects lets deletion go on when
                      access to an object is denied.
                    type: boolean
                  controlPlaneIAMInstanceProfile:
                    description: ControlPlaneIAMInstanceProfile may read the data
                      of control-plane machines.
                    type: string
                  name:
                    description: Name is the bucket's name.
                    maxLength: 63
                    minLength: 3
                    pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                    type: string
                  nodesIAMInstanceProfiles:
                    description: NodesIAMInstanceProfiles may read the data of workers.
                    items:
                      type: string
                    type: array
                  presignedURLDuration:
                    description: PresignedURLDuration gives machines a signed URL
                      of this lifetime, so that they need no instance profile.
                    type: string
                required:
                - name
                type: object
              secondaryControlPlaneLoadBalancer:
                description: 'SecondaryControlPlaneLoadBalancer is a second way to
                  the API servers: an NLB with the other scheme.'
                properties:
                  additionalListeners:
                    description: AdditionalListeners forward further ports to the
                      control-plane machines. NLB only.
                    items:
                      description: AdditionalListenerSpec forwards one more port to
                        the control-plane machines.
                      properties:
                        healthCheck:
                          description: HealthCheck says how the port is probed.
                          properties:
                            intervalSeconds:
                              description: IntervalSeconds is the time between probes.
                              format: int64
                              maximum: 300
                              minimum: 5
                              type: integer
                            path:
                              description: Path is what an HTTP or HTTPS probe asks
                                for.
                              type: string
                            port:
                              description: Port is the port to probe. The default
                                is the listener's.
                              type: string
                            protocol:
                              description: Protocol is the probe's protocol. The default
                                is the listener's.
                              enum:
                              - TCP
                              - HTTP
                              - HTTPS
                              type: string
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
                          description: TargetGroupIPType is the address family by
                            which the machines are reached.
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
                    description: AdditionalSecurityGroups are the IDs of further groups
                      to attach.
                    items:
                      type: string
                    type: array
                  crossZoneLoadBalancing:
                    description: CrossZoneLoadBalancing spreads traffic over the machines
                      of all zones.
                    type: boolean
                  disableHostsRewrite:
                    description: DisableHostsRewrite has no effect.
                    type: boolean
                  dnsResolutionCheck:
                    description: DNSResolutionCheck says whether the cluster waits
                      for the load balancer's name to resolve.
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
                        description: ThresholdCount is how many good probes in a row
                          make a target healthy.
                        format: int64
                        maximum: 10
                        minimum: 2
                        type: integer
                      timeoutSeconds:
                        description: TimeoutSeconds is the time after which a probe
                          has failed.
                        format: int64
                        maximum: 120
                        minimum: 2
                        type: integer
                      unhealthyThresholdCount:
                        description: UnhealthyThresholdCount is how many failed probes
                          in a row make a target unhealthy.
                        format: int64
                        maximum: 10
                        minimum: 2
                        type: integer
                    type: object
                  healthCheckProtocol:
                    description: HealthCheckProtocol is how the API servers are probed.
                      The default is TCP; SSL is for classic only.
                    enum:
                    - TCP
                    - SSL
                    - HTTP
                    - HTTPS
                    - TLS
                    - UDP
                    type: string
                  ingressRules:
                    description: IngressRules replace the rule that opens the API
                      to every address.
                    items:
                      description: 'IngressRule lets traffic in from one kind of source:
                        address ranges, security groups or the NAT gateways.'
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
                          description: NatGatewaysIPsSource makes the addresses of
                            the cluster's NAT gateways the source.
                          type: boolean
                        protocol:
                          description: Protocol is the IP protocol; "-1" means all.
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
                          description: SourceSecurityGroupIDs are source groups, by
                            ID.
                          items:
                            type: string
                          type: array
                        sourceSecurityGroupRoles:
                          description: SourceSecurityGroupRoles are source groups
                            of this cluster, by role.
                          items:
                            description: SecurityGroupRole is the part that a security
                              group plays in a cluster.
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
                    description: LoadBalancerType is classic, nlb or disabled; alb
                      and elb cannot carry TCP and are refused. It cannot change.
                    enum:
                    - classic
                    - elb
                    - alb
                    - nlb
                    - disabled
                    type: string
                  name:
                    description: Name replaces the generated name. An existing load
                      balancer of this name is used as it is. It cannot change.
                    maxLength: 32
                    pattern: ^[A-Za-z0-9]([A-Za-z0-9]{0,31}|[-A-Za-z0-9]{0,30}[A-Za-z0-9])$
                    type: string
                  preserveClientIP:
                    description: PreserveClientIP shows the API servers the client's
                      own address. NLB only.
                    type: boolean
                  scheme:
                    default: internet-facing
                    description: Scheme says whether the internet can reach it. It
                      cannot change.
                    enum:
                    - internet-facing
                    - internal
                    type: string
                  subnets:
                    description: Subnets are the IDs of its subnets. The default is
                      one of the cluster's in each zone.
                    items:
                      type: string
                    type: array
                  targetGroupIPType:
                    description: TargetGroupIPType is the address family by which
                      the API servers are reached. NLB only. It cannot change.
                    enum:
                    - ipv4
                    - ipv6
                    type: string
                type: object
              sshKeyName:
                description: SSHKeyName is the EC2 key pair of machines that name
                  none. Unset means the key "default", empty means no key.
                type: string
            type: object
          status:
            description: AWSClusterStatus is what was last seen of a cluster's infrastructure.
            properties:
              bastion:
                description: Bastion is the jump host, if there is one.
                properties:
                  addresses:
                    description: Addresses are its names and IP addresses.
                    items:
                      description: MachineAddress contains information for the node's
                        address.
                      properties:
                        address:
                          description: address is the machine address.
                          maxLength: 256
                          minLength: 1
                          type: string
                        type:
                          description: type is the machine address type, one of Hostname,
                            ExternalIP, InternalIP, ExternalDNS or InternalDNS.
                          enum:
                          - Hostname
                          - ExternalIP
                          - InternalIP
                          - ExternalDNS
                          - InternalDNS
                          type: string
                      required:
                      - address
                      - type
                      type: object
                    type: array
                  assignPrimaryIPv6:
                    description: AssignPrimaryIPv6 tells whether it has a primary
                      IPv6 address.
                    type: string
                  availabilityZone:
                    description: AvailabilityZone is its zone.
                    type: string
                  capacityReservationId:
                    description: CapacityReservationID is the capacity reservation
                      that it uses.
                    type: string
                  capacityReservationPreference:
                    description: CapacityReservationPreference is its use of reserved
                      capacity.
                    type: string
                  cpuOptions:
                    description: CPUOptions are its processor features.
                    properties:
                      confidentialCompute:
                        description: ConfidentialCompute selects memory encryption
                          with AMD SEV-SNP.
                        enum:
                        - Disabled
                        - AMDEncryptedVirtualizationNestedPaging
                        type: string
                      nestedVirtualization:
                        description: NestedVirtualization lets the instance run virtual
                          machines.
                        enum:
                        - enabled
                        - disabled
                        type: string
                    type: object
                  dynamicHostAllocation:
                    description: DynamicHostAllocation describes the host that was
                      allocated for it.
                    properties:
                      tags:
                        additionalProperties:
                          type: string
                        description: Tags go on the host.
                        type: object
                    type: object
                  ebsOptimized:
                    description: EBSOptimized tells whether it has bandwidth set aside
                      for EBS.
                    type: boolean
                  enaSupport:
                    description: ENASupport tells whether it has enhanced networking.
                    type: boolean
                  hostAffinity:
                    description: HostAffinity tells whether it is tied to its dedicated
                      host.
                    enum:
                    - default
                    - host
                    type: string
                  hostID:
                    description: HostID is its dedicated host.
                    type: string
                  iamProfile:
                    description: IAMProfile is the name of its instance profile.
                    type: string
                  id:
                    description: ID is the instance's ID.
                    type: string
                  imageId:
                    description: ImageID is the image that it was launched from.
                    type: string
                  instanceMetadataOptions:
                    description: InstanceMetadataOptions are the settings of its metadata
                      service.
                    properties:
                      httpEndpoint:
                        default: enabled
                        description: HTTPEndpoint turns the service on or off.
                        enum:
                        - enabled
                        - disabled
                        type: string
                      httpProtocolIpv6:
                        default: disabled
                        description: HTTPProtocolIPv6 turns its IPv6 address on or
                          off.
                        enum:
                        - enabled
                        - disabled
                        type: string
                      httpPutResponseHopLimit:
                        default: 1
                        description: HTTPPutResponseHopLimit is how many network hops
                          a session token may travel.
                        format: int64
                        maximum: 64
                        minimum: 1
                        type: integer
                      httpTokens:
                        default: optional
                        description: HTTPTokens set to required allows IMDSv2 only.
                        enum:
                        - optional
                        - required
                        type: string
                      instanceMetadataTags:
                        default: disabled
                        description: InstanceMetadataTags shows the instance's tags
                          in its metadata. EC2 then refuses tag keys that hold a "/".
                        enum:
                        - enabled
                        - disabled
                        type: string
                    type: object
                  instanceState:
                    description: State is the state that EC2 reports.
                    type: string
                  ipv6Address:
                    description: IPv6Address is its IPv6 address.
                    type: string
                  marketType:
                    description: MarketType is how it was bought.
                    enum:
                    - OnDemand
                    - Spot
                    - CapacityBlock
                    type: string
                  networkInterfaceType:
                    description: NetworkInterfaceType is the type of its primary interface.
                    type: string
                  networkInterfaces:
                    description: NetworkInterfaces are the IDs of its interfaces.
                    items:
                      type: string
                    type: array
                  nonRootVolumes:
                    description: NonRootVolumes are its other volumes.
                    items:
                      description: Volume is an EBS volume.
                      properties:
                        deviceName:
                          description: DeviceName is where the volume is attached,
                            such as /dev/sdb. A root volume takes its name from the
                            image.
                          type: string
                        encrypted:
                          description: Encrypted says whether the volume is encrypted.
                          type: boolean
                        encryptionKey:
                          description: EncryptionKey is the ID or ARN of a KMS key.
                            It implies encryption.
                          type: string
                        iops:
                          description: IOPS is the provisioned rate of operations.
                            The types io1 and io2 need it.
                          format: int64
                          type: integer
                        size:
                          description: Size is in GiB. A root volume must be at least
                            as large as the image's.
                          format: int64
                          minimum: 8
                          type: integer
                        throughput:
                          description: Throughput is in MiB/s, for gp3 only.
                          format: int64
                          type: integer
                        type:
                          description: Type is the EBS volume type, such as gp3.
                          type: string
                      required:
                      - size
                      type: object
                    type: array
                  placementGroupName:
                    description: PlacementGroupName is its placement group.
                    type: string
                  placementGroupPartition:
                    description: PlacementGroupPartition is its partition within the
                      placement group.
                    format: int64
                    maximum: 7
                    minimum: 1
                    type: integer
                  privateDnsName:
                    description: PrivateDNSName holds the settings of its host name.
                    properties:
                      enableResourceNameDnsAAAARecord:
                        description: EnableResourceNameDNSAAAARecord makes the resource
                          name resolve to the IPv6 address. It can change.
                        type: boolean
                      enableResourceNameDnsARecord:
                        description: EnableResourceNameDNSARecord makes the resource
                          name resolve to the IPv4 address. It can change.
                        type: boolean
                      hostnameType:
                        description: HostnameType derives the host name from the IP
                          address or from the instance ID.
                        enum:
                        - ip-name
                        - resource-name
                        type: string
                    type: object
                  privateIp:
                    description: PrivateIP is its private IPv4 address.
                    type: string
                  publicIPOnLaunch:
                    description: PublicIPOnLaunch tells whether it was launched with
                      a public address.
                    type: boolean
                  publicIp:
                    description: PublicIP is its public IPv4 address.
                    type: string
                  rootVolume:
                    description: RootVolume is its root volume.
                    properties:
                      deviceName:
                        description: DeviceName is where the volume is attached, such
                          as /dev/sdb. A root volume takes its name from the image.
                        type: string
                      encrypted:
                        description: Encrypted says whether the volume is encrypted.
                        type: boolean
                      encryptionKey:
                        description: EncryptionKey is the ID or ARN of a KMS key.
                          It implies encryption.
                        type: string
                      iops:
                        description: IOPS is the provisioned rate of operations. The
                          types io1 and io2 need it.
                        format: int64
                        type: integer
                      size:
                        description: Size is in GiB. A root volume must be at least
                          as large as the image's.
                        format: int64
                        minimum: 8
                        type: integer
                      throughput:
                        description: Throughput is in MiB/s, for gp3 only.
                        format: int64
                        type: integer
                      type:
                        description: Type is the EBS volume type, such as gp3.
                        type: string
                    required:
                    - size
                    type: object
                  securityGroupIds:
                    description: SecurityGroupIDs are its security groups.
                    items:
                      type: string
                    type: array
                  spotMarketOptions:
                    description: SpotMarketOptions are the terms of its Spot request.
                    properties:
                      maxPrice:
                        description: MaxPrice is the most to pay, in dollars an hour.
                          The default is the on-demand price.
                        type: string
                    type: object
                  sshKeyName:
                    description: SSHKeyName is its key pair.
                    type: string
                  subnetId:
                    description: SubnetID is its subnet.
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: Tags are its tags.
                    type: object
                  tenancy:
                    description: Tenancy tells whether its hardware is shared with
                      other accounts.
                    type: string
                  type:
                    description: Type is the instance type.
                    type: string
                  userData:
                    description: UserData is its user data, in base64.
                    type: string
                  volumeIDs:
                    description: VolumeIDs are the IDs of its volumes.
                    items:
                      type: string
                    type: array
                required:
                - id
                type: object
              conditions:
                description: Conditions tell the state of each part of the infrastructure.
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
              networkStatus:
                description: Network reports the security groups, load balancers and
                  NAT addresses.
                properties:
                  apiServerElb:
                    description: APIServerELB is the control plane's load balancer.
                    properties:
                      arn:
                        description: ARN identifies the load balancer. A classic one
                          has none.
                        type: string
                      attributes:
                        description: ClassicElbAttributes are the attributes of a
                          classic one.
                        properties:
                          crossZoneLoadBalancing:
                            description: CrossZoneLoadBalancing tells whether traffic
                              is spread over all zones.
                            type: boolean
                          idleTimeout:
                            description: IdleTimeout is how long a silent connection
                              stays open, in nanoseconds.
                            format: int64
                            type: integer
                        type: object
                      availabilityZones:
                        description: AvailabilityZones are the zones that it covers.
                        items:
                          type: string
                        type: array
                      dnsName:
                        description: DNSName is the name at which it answers.
                        type: string
                      elbAttributes:
                        additionalProperties:
                          type: string
                        description: ELBAttributes are the attributes of an NLB.
                        type: object
                      elbListeners:
                        description: ELBListeners are the listeners of an NLB.
                        items:
                          description: Listener is a port that an NLB forwards.
                          properties:
                            port:
                              description: Port is where clients connect.
                              format: int64
                              type: integer
                            protocol:
                              description: Protocol is what clients speak.
                              type: string
                            targetGroup:
                              description: TargetGroup receives the traffic.
                              properties:
                                ipType:
                                  description: IPType is the targets' address family.
                                  type: string
                                name:
                                  description: Name is the group's name.
                                  maxLength: 32
                                  type: string
                                port:
                                  description: Port is where the targets listen.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: Protocol is what the targets speak.
                                  enum:
                                  - tcp
                                  - tls
                                  - udp
                                  - TCP
                                  - TLS
                                  - UDP
                                  type: string
                                targetGroupHealthCheck:
                                  description: HealthCheck is how the targets are
                                    probed.
                                  properties:
                                    intervalSeconds:
                                      description: IntervalSeconds is the time between
                                        probes.
                                      format: int64
                                      type: integer
                                    path:
                                      description: Path is what an HTTP or HTTPS probe
                                        asks for.
                                      type: string
                                    port:
                                      description: Port is the port that is probed.
                                      type: string
                                    protocol:
                                      description: Protocol is the probe's protocol.
                                      type: string
                                    thresholdCount:
                                      description: ThresholdCount is how many good
                                        probes in a row make a target healthy.
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      description: TimeoutSeconds is the time after
                                        which a probe has failed.
                                      format: int64
                                      type: integer
                                    unhealthyThresholdCount:
                                      description: UnhealthyThresholdCount is how
                                        many failed probes in a row make a target
                                        unhealthy.
                                      format: int64
                                      type: integer
                                  type: object
                                vpcId:
                                  description: VpcID is the targets' VPC.
                                  type: string
                              required:
                              - name
                              - port
                              - protocol
                              - vpcId
                              type: object
                          required:
                          - port
                          - protocol
                          - targetGroup
                          type: object
                        type: array
                      healthChecks:
                        description: HealthCheck is the health check of a classic
                          one.
                        properties:
                          healthyThreshold:
                            description: HealthyThreshold is how many good probes
                              in a row make an instance healthy.
                            format: int64
                            type: integer
                          interval:
                            description: Interval is the time between probes, in nanoseconds.
                            format: int64
                            type: integer
                          target:
                            description: Target is the protocol, port and path, such
                              as "TCP:6443".
                            type: string
                          timeout:
                            description: Timeout is the time after which a probe has
                              failed, in nanoseconds.
                            format: int64
                            type: integer
                          unhealthyThreshold:
                            description: UnhealthyThreshold is how many failed probes
                              in a row make an instance unhealthy.
                            format: int64
                            type: integer
                        required:
                        - healthyThreshold
                        - interval
                        - target
                        - timeout
                        - unhealthyThreshold
                        type: object
                      listeners:
                        description: ClassicELBListeners are the listeners of a classic
                          one.
                        items:
                          description: ClassicELBListener is a port that a classic
                            load balancer forwards.
                          properties:
                            instancePort:
                              description: InstancePort is where the instances listen.
                              format: int64
                              type: integer
                            instanceProtocol:
                              description: InstanceProtocol is what the instances
                                speak.
                              type: string
                            port:
                              description: Port is where clients connect.
                              format: int64
                              type: integer
                            protocol:
                              description: Protocol is what clients speak.
                              type: string
                          required:
                          - instancePort
                          - instanceProtocol
                          - port
                          - protocol
                          type: object
                        type: array
                      loadBalancerIPAddressType:
                        description: LoadBalancerIPAddressType gives the address families
                          that it answers on.
                        enum:
                        - ipv4
                        - dualstack
                        - dualstack-without-public-ipv4
                        type: string
                      loadBalancerType:
                        description: LoadBalancerType is its type.
                        enum:
                        - classic
                        - elb
                        - alb
                        - nlb
                        type: string
                      name:
                        description: Name is its name.
                        type: string
                      scheme:
                        description: Scheme says whether the internet can reach it.
                        type: string
                      securityGroupIds:
                        description: SecurityGroupIDs are its security groups.
                        items:
                          type: string
                        type: array
                      subnetIds:
                        description: SubnetIDs are its subnets.
                        items:
                          type: string
                        type: array
                      tags:
                        additionalProperties:
                          type: string
                        description: Tags are its tags.
                        type: object
                    type: object
                  natGatewaysIPs:
                    description: NatGatewaysIPs are the public addresses of the NAT
                      gateways.
                    items:
                      type: string
                    type: array
                  secondaryAPIServerELB:
                    description: SecondaryAPIServerELB is the control plane's second
                      load balancer.
                    properties:
                      arn:
                        description: ARN identifies the load balancer. A classic one
                          has none.
                        type: string
                      attributes:
                        description: ClassicElbAttributes are the attributes of a
                          classic one.
                        properties:
                          crossZoneLoadBalancing:
                            description: CrossZoneLoadBalancing tells whether traffic
                              is spread over all zones.
                            type: boolean
                          idleTimeout:
                            description: IdleTimeout is how long a silent connection
                              stays open, in nanoseconds.
                            format: int64
                            type: integer
                        type: object
                      availabilityZones:
                        description: AvailabilityZones are the zones that it covers.
                        items:
                          type: string
                        type: array
                      dnsName:
                        description: DNSName is the name at which it answers.
                        type: string
                      elbAttributes:
                        additionalProperties:
                          type: string
                        description: ELBAttributes are the attributes of an NLB.
                        type: object
                      elbListeners:
                        description: ELBListeners are the listeners of an NLB.
                        items:
                          description: Listener is a port that an NLB forwards.
                          properties:
                            port:
                              description: Port is where clients connect.
                              format: int64
                              type: integer
                            protocol:
                              description: Protocol is what clients speak.
                              type: string
                            targetGroup:
                              description: TargetGroup receives the traffic.
                              properties:
                                ipType:
                                  description: IPType is the targets' address family.
                                  type: string
                                name:
                                  description: Name is the group's name.
                                  maxLength: 32
                                  type: string
                                port:
                                  description: Port is where the targets listen.
                                  format: int64
                                  type: integer
                                protocol:
                                  description: Protocol is what the targets speak.
                                  enum:
                                  - tcp
                                  - tls
                                  - udp
                                  - TCP
                                  - TLS
                                  - UDP
                                  type: string
                                targetGroupHealthCheck:
                                  description: HealthCheck is how the targets are
                                    probed.
                                  properties:
                                    intervalSeconds:
                                      description: IntervalSeconds is the time between
                                        probes.
                                      format: int64
                                      type: integer
                                    path:
                                      description: Path is what an HTTP or HTTPS probe
                                        asks for.
                                      type: string
                                    port:
                                      description: Port is the port that is probed.
                                      type: string
                                    protocol:
                                      description: Protocol is the probe's protocol.
                                      type: string
                                    thresholdCount:
                                      description: ThresholdCount is how many good
                                        probes in a row make a target healthy.
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      description: TimeoutSeconds is the time after
                                        which a probe has failed.
                                      format: int64
                                      type: integer
                                    unhealthyThresholdCount:
                                      description: UnhealthyThresholdCount is how
                                        many failed probes in a row make a target
                                        unhealthy.
                                      format: int64
                                      type: integer
                                  type: object
                                vpcId:
                                  description: VpcID is the targets' VPC.
                                  type: string
                              required:
                              - name
                              - port
                              - protocol
                              - vpcId
                              type: object
                          required:
                          - port
                          - protocol
                          - targetGroup
                          type: object
                        type: array
                      healthChecks:
                        description: HealthCheck is the health check of a classic
                          one.
                        properties:
                          healthyThreshold:
                            description: HealthyThreshold is how many good probes
                              in a row make an instance healthy.
                            format: int64
                            type: integer
                          interval:
                            description: Interval is the time between probes, in nanoseconds.
                            format: int64
                            type: integer
                          target:
                            description: Target is the protocol, port and path, such
                              as "TCP:6443".
                            type: string
                          timeout:
                            description: Timeout is the time after which a probe has
                              failed, in nanoseconds.
                            format: int64
                            type: integer
                          unhealthyThreshold:
                            description: UnhealthyThreshold is how many failed probes
                              in a row make an instance unhealthy.
                            format: int64
                            type: integer
                        required:
                        - healthyThreshold
                        - interval
                        - target
                        - timeout
                        - unhealthyThreshold
                        type: object
                      listeners:
                        description: ClassicELBListeners are the listeners of a classic
                          one.
                        items:
                          description: ClassicELBListener is a port that a classic
                            load balancer forwards.
                          properties:
                            instancePort:
                              description: InstancePort is where the instances listen.
                              format: int64
                              type: integer
                            instanceProtocol:
                              description: InstanceProtocol is what the instances
                                speak.
                              type: string
                            port:
                              description: Port is where clients connect.
                              format: int64
                              type: integer
                            protocol:
                              description: Protocol is what clients speak.
                              type: string
                          required:
                          - instancePort
                          - instanceProtocol
                          - port
                          - protocol
                          type: object
                        type: array
                      loadBalancerIPAddressType:
                        description: LoadBalancerIPAddressType gives the address families
                          that it answers on.
                        enum:
                        - ipv4
                        - dualstack
                        - dualstack-without-public-ipv4
                        type: string
                      loadBalancerType:
                        description: LoadBalancerType is its type.
                        enum:
                        - classic
                        - elb
                        - alb
                        - nlb
                        type: string
                      name:
                        description: Name is its name.
                        type: string
                      scheme:
                        description: Scheme says whether the internet can reach it.
                        type: string
                      securityGroupIds:
                        description: SecurityGroupIDs are its security groups.
                        items:
                          type: string
                        type: array
                      subnetIds:
                        description: SubnetIDs are its subnets.
                        items:
                          type: string
                        type: array
                      tags:
                        additionalProperties:
                          type: string
                        description: Tags are its tags.
                        type: object
                    type: object
                  securityGroups:
                    additionalProperties:
                      description: SecurityGroup is what was last seen of a security
                        group.
                      properties:
                        id:
                          description: ID is the group's ID.
                          type: string
                        ingressRule:
                          description: IngressRules are the group's inbound rules.
                          items:
                            description: 'IngressRule lets traffic in from one kind
                              of source: address ranges, security groups or the NAT
                              gateways.'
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
                                description: SourceSecurityGroupRoles are source groups
                                  of this cluster, by role.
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
                        name:
                          description: Name is the group's name.
                          type: string
                        tags:
                          additionalProperties:
                            type: string
                          description: Tags are the group's tags.
                          type: object
                      required:
                      - id
                      - name
                      type: object
                    description: SecurityGroups are the cluster's groups, by role.
                    type: object
                type: object
              ready:
                default: false
                description: Ready is true once machines can be launched.
                type: boolean
            required:
            - ready
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
