---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: instances.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: Instance
    listKind: InstanceList
    plural: instances
    singular: instance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.instanceID
      name: ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Instance is one virtual machine.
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
            description: InstanceSpec is the wanted instance. It is never stopped
              or replaced for a change.
            properties:
              blockDeviceMappings:
                description: BlockDeviceMappings add to the image's devices, or override
                  them.
                items:
                  description: InstanceDevice is a block device of an instance.
                  properties:
                    deviceName:
                      description: DeviceName is the name that the instance sees,
                        such as /dev/sdf.
                      type: string
                    ebs:
                      description: EBS makes it an EBS volume.
                      properties:
                        deleteOnTermination:
                          description: DeleteOnTermination ends the volume with the
                            instance.
                          type: boolean
                        encrypted:
                          description: Encrypted encrypts it.
                          type: boolean
                        iops:
                          description: IOPS is the provisioned rate of operations.
                          format: int64
                          type: integer
                        kmsKeyID:
                          description: KMSKeyID is the key that encrypts it.
                          type: string
                        outpostARN:
                          description: OutpostARN is the Outpost that holds the snapshot.
                          type: string
                        snapshotID:
                          description: SnapshotID is the snapshot that it starts from.
                          type: string
                        throughput:
                          description: Throughput is that of a gp3 volume, in MiB/s.
                          format: int64
                          type: integer
                        volumeSize:
                          description: VolumeSize is in GiB.
                          format: int64
                          type: integer
                        volumeType:
                          description: VolumeType is a type such as gp3.
                          type: string
                      type: object
                    noDevice:
                      description: NoDevice leaves out a device of the image, if it
                        is set to the empty string.
                      type: string
                    virtualName:
                      description: VirtualName is an instance store volume, such as
                        ephemeral0.
                      type: string
                  type: object
                type: array
              capacityReservationSpecification:
                description: CapacityReservationSpecification says which reserved
                  capacity to use.
                properties:
                  capacityReservationPreference:
                    description: CapacityReservationPreference is open, none or capacity-reservations-only.
                    type: string
                  capacityReservationTarget:
                    description: CapacityReservationTarget names the reservation.
                    properties:
                      capacityReservationID:
                        description: CapacityReservationID is the reservation.
                        type: string
                      capacityReservationResourceGroupARN:
                        description: CapacityReservationResourceGroupARN is the group.
                        type: string
                    type: object
                type: object
              cpuOptions:
                description: CPUOptions shapes the processor.
                properties:
                  coreCount:
                    description: CoreCount is the number of cores.
                    format: int64
                    type: integer
                  nestedVirtualization:
                    description: NestedVirtualization is enabled or disabled.
                    type: string
                  threadsPerCore:
                    description: ThreadsPerCore is 1 to turn multithreading off.
                    format: int64
                    type: integer
                type: object
              creditSpecification:
                description: CreditSpecification applies to burstable types.
                properties:
                  cpuCredits:
                    description: CPUCredits is standard or unlimited.
                    type: string
                type: object
              disableAPIStop:
                description: DisableAPIStop protects the instance from being stopped.
                type: boolean
              disableAPITermination:
                description: DisableAPITermination protects the instance from being
                  terminated.
                type: boolean
              ebsOptimized:
                description: EBSOptimized reserves bandwidth for volumes.
                type: boolean
              elasticGPUSpecification:
                description: ElasticGPUSpecification asks for Elastic Graphics, which
                  AWS has retired.
                items:
                  description: LaunchElasticGPU is an Elastic Graphics accelerator,
                    which AWS has retired.
                  properties:
                    type:
                      description: Type is its size.
                      type: string
                  type: object
                type: array
              elasticInferenceAccelerators:
                description: ElasticInferenceAccelerators ask for Elastic Inference,
                  which AWS has retired.
                items:
                  description: InstanceAccelerator is an Elastic Inference accelerator.
                  properties:
                    count:
                      description: Count is how many to attach.
                      format: int64
                      type: integer
                    type_:
                      description: Type is their size.
                      type: string
                  type: object
                type: array
              enclaveOptions:
                description: EnclaveOptions turns Nitro Enclaves on.
                properties:
                  enabled:
                    description: Enabled turns it on.
                    type: boolean
                type: object
              hibernationOptions:
                description: HibernationOptions prepares the instance for hibernation.
                properties:
                  configured:
                    description: Configured allows it.
                    type: boolean
                type: object
              iamInstanceProfile:
                description: IAMInstanceProfile gives the instance a role.
                properties:
                  arn:
                    description: ARN is the profile's ARN.
                    type: string
                  name:
                    description: Name is the profile's name.
                    type: string
                type: object
              imageID:
                description: ImageID is the AMI to boot.
                type: string
              instanceInitiatedShutdownBehavior:
                description: 'InstanceInitiatedShutdownBehavior is what a shutdown
                  from within does: stop or terminate.'
                type: string
              instanceMarketOptions:
                description: InstanceMarketOptions asks for Spot capacity or a capacity
                  block.
                properties:
                  marketType:
                    description: MarketType is spot or capacity-block.
                    type: string
                  spotOptions:
                    description: SpotOptions are the terms of a Spot request.
                    properties:
                      blockDurationMinutes:
                        description: BlockDurationMinutes asks for a fixed run time,
                          which AWS no longer sells.
                        format: int64
                        type: integer
                      instanceInterruptionBehavior:
                        description: InstanceInterruptionBehavior is terminate, stop
                          or hibernate.
                        type: string
                      maxPrice:
                        description: MaxPrice is the most to pay for an hour, in US
                          dollars.
                        type: string
                      spotInstanceType:
                        description: SpotInstanceType is one-time or persistent.
                        type: string
                      validUntil:
                        description: ValidUntil ends a persistent request.
                        format: date-time
                        type: string
                    type: object
                type: object
              instanceType:
                description: InstanceType is the size, such as m6i.large.
                type: string
              ipv6AddressCount:
                description: IPv6AddressCount is how many IPv6 addresses AWS picks
                  for the primary interface.
                format: int64
                type: integer
              ipv6Addresses:
                description: IPv6Addresses are addresses of your own choice for the
                  primary interface.
                items:
                  description: LaunchIPv6Address is an IPv6 address of an interface.
                  properties:
                    ipv6Address:
                      description: IPv6Address lies in the subnet's range.
                      type: string
                  type: object
                type: array
              kernelID:
                description: KernelID is the kernel of a paravirtual image.
                type: string
              keyName:
                description: KeyName names the SSH key pair.
                type: string
              launchTemplate:
                description: LaunchTemplate supplies the settings that this spec leaves
                  out.
                properties:
                  launchTemplateID:
                    description: LaunchTemplateID is the template's ID.
                    type: string
                  launchTemplateName:
                    description: LaunchTemplateName is the template's name in AWS.
                    type: string
                  launchTemplateRef:
                    description: LaunchTemplateRef names a LaunchTemplate object.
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
                  version:
                    description: Version is a number, $Latest or $Default, which is
                      the default.
                    type: string
                type: object
              licenseSpecifications:
                description: LicenseSpecifications are the licences that the instance
                  counts against.
                items:
                  description: LaunchLicense is a configuration in License Manager.
                  properties:
                    licenseConfigurationARN:
                      description: LicenseConfigurationARN is its ARN.
                      type: string
                  type: object
                type: array
              maintenanceOptions:
                description: MaintenanceOptions says what follows a hardware fault.
                properties:
                  autoRecovery:
                    description: AutoRecovery is default or disabled.
                    type: string
                type: object
              maxCount:
                description: 'MaxCount has no effect: an object is one instance.'
                format: int64
                type: integer
              metadataOptions:
                description: MetadataOptions configures the metadata service.
                properties:
                  httpEndpoint:
                    description: HTTPEndpoint is enabled or disabled.
                    type: string
                  httpProtocolIPv6:
                    description: 'HTTPProtocolIPv6 serves it over IPv6 too: enabled
                      or disabled.'
                    type: string
                  httpPutResponseHopLimit:
                    description: HTTPPutResponseHopLimit is how many hops a token
                      may travel, from 1 to 64.
                    format: int64
                    type: integer
                  httpTokens:
                    description: HTTPTokens is optional, or required to allow IMDSv2
                      alone.
                    type: string
                  instanceMetadataTags:
                    description: 'InstanceMetadataTags serves the instance''s tags:
                      enabled or disabled.'
                    type: string
                type: object
              minCount:
                description: 'MinCount has no effect: an object is one instance.'
                format: int64
                type: integer
              monitoring:
                description: Monitoring turns on metrics for every minute.
                properties:
                  enabled:
                    description: Enabled turns it on.
                    type: boolean
                type: object
              networkInterfaces:
                description: NetworkInterfaces are the interfaces to start with.
                items:
                  description: LaunchInterface is a network interface that an instance
                    starts with.
                  properties:
                    associateCarrierIPAddress:
                      description: AssociateCarrierIPAddress gives it a carrier address
                        in a Wavelength zone.
                      type: boolean
                    associatePublicIPAddress:
                      description: AssociatePublicIPAddress gives it a public IPv4
                        address.
                      type: boolean
                    deleteOnTermination:
                      description: DeleteOnTermination ends the interface with the
                        instance.
                      type: boolean
                    description:
                      description: Description describes a new interface.
                      type: string
                    deviceIndex:
                      description: DeviceIndex is its position. The primary interface
                        has 0.
                      format: int64
                      type: integer
                    interfaceType:
                      description: InterfaceType is interface, efa or efa-only.
                      type: string
                    ipv4PrefixCount:
                      description: IPv4PrefixCount is how many IPv4 prefixes AWS picks
                        for it.
                      format: int64
                      type: integer
                    ipv4Prefixes:
                      description: IPv4Prefixes are prefixes of your own choice.
                      items:
                        description: LaunchIPv4Prefix is a range that is delegated
                          to an interface.
                        properties:
                          ipv4Prefix:
                            description: IPv4Prefix is a /28.
                            type: string
                        type: object
                      type: array
                    ipv6AddressCount:
                      description: IPv6AddressCount is how many IPv6 addresses AWS
                        picks for it.
                      format: int64
                      type: integer
                    ipv6Addresses:
                      description: IPv6Addresses are addresses of your own choice.
                      items:
                        description: LaunchIPv6Address is an IPv6 address of an interface.
                        properties:
                          ipv6Address:
                            description: IPv6Address lies in the subnet's range.
                            type: string
                        type: object
                      type: array
                    ipv6PrefixCount:
                      description: IPv6PrefixCount is how many IPv6 prefixes AWS picks
                        for it.
                      format: int64
                      type: integer
                    ipv6Prefixes:
                      description: IPv6Prefixes are prefixes of your own choice.
                      items:
                        description: LaunchIPv6Prefix is a range that is delegated
                          to an interface.
                        properties:
                          ipv6Prefix:
                            description: IPv6Prefix is a /80.
                            type: string
                        type: object
                      type: array
                    networkCardIndex:
                      description: NetworkCardIndex picks the card, on types that
                        have several.
                      format: int64
                      type: integer
                    networkInterfaceID:
                      description: NetworkInterfaceID attaches an interface that exists
                        already.
                      type: string
                    privateIPAddress:
                      description: PrivateIPAddress is its primary IPv4 address.
                      type: string
                    privateIPAddresses:
                      description: PrivateIPAddresses are IPv4 addresses of your own
                        choice.
                      items:
                        description: LaunchPrivateAddress is an IPv4 address of an
                          interface.
                        properties:
                          primary:
                            description: Primary marks the main one.
                            type: boolean
                          privateIPAddress:
                            description: PrivateIPAddress lies in the subnet's range.
                            type: string
                        type: object
                      type: array
                    secondaryPrivateIPAddressCount:
                      description: SecondaryPrivateIPAddressCount is how many further
                        IPv4 addresses AWS picks for it.
                      format: int64
                      type: integer
                    subnetID:
                      description: SubnetID is the subnet of a new interface.
                      type: string
                  type: object
                type: array
              placement:
                description: Placement says where the instance runs.
                properties:
                  affinity:
                    description: Affinity is host to return to the same dedicated
                      host after a stop, or default.
                    type: string
                  availabilityZone:
                    description: AvailabilityZone is the zone's name.
                    type: string
                  groupName:
                    description: GroupName names a placement group.
                    type: string
                  hostID:
                    description: HostID is a dedicated host.
                    type: string
                  hostResourceGroupARN:
                    description: HostResourceGroupARN is a group of dedicated hosts.
                    type: string
                  partitionNumber:
                    description: PartitionNumber picks a partition of the placement
                      group.
                    format: int64
                    type: integer
                  spreadDomain:
                    description: SpreadDomain is passed to AWS, which has no use for
                      it yet.
                    type: string
                  tenancy:
                    description: Tenancy is default, dedicated or host.
                    type: string
                type: object
              privateDNSNameOptions:
                description: PrivateDNSNameOptions shapes the host name and its records.
                properties:
                  enableResourceNameDNSAAAARecord:
                    description: EnableResourceNameDNSAAAARecord resolves the name
                      that holds the ID to the IPv6 address.
                    type: boolean
                  enableResourceNameDNSARecord:
                    description: EnableResourceNameDNSARecord resolves the name that
                      holds the ID to the IPv4 address.
                    type: boolean
                  hostnameType:
                    description: HostnameType is ip-name or resource-name.
                    type: string
                type: object
              privateIPAddress:
                description: PrivateIPAddress is the primary IPv4 address.
                type: string
              ramDiskID:
                description: RAMDiskID is the RAM disk of a paravirtual image.
                type: string
              securityGroupIDs:
                description: SecurityGroupIDs are the groups of the primary interface.
                items:
                  type: string
                type: array
              securityGroups:
                description: SecurityGroups are groups by name, which works only in
                  a default VPC.
                items:
                  type: string
                type: array
              sourceDestCheckEnabled:
                description: SourceDestCheckEnabled is false for an instance that
                  forwards the traffic of others.
                type: boolean
              subnetID:
                description: SubnetID is the subnet of the primary interface.
                type: string
              subnetRef:
                description: SubnetRef names a Subnet object, in place of SubnetID.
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
              tags:
                description: Tags are put on the instance. Those that others put there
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
              userData:
                description: UserData is read by the instance when it boots. It must
                  be in base64.
                type: string
            type: object
          status:
            description: InstanceStatus is the instance as AWS shows it.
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
              amiLaunchIndex:
                description: AMILaunchIndex is its position among those that were
                  launched together.
                format: int64
                type: integer
              architecture:
                description: Architecture is that of its processor.
                type: string
              bootMode:
                description: BootMode is the one that its image asks for.
                type: string
              capacityReservationID:
                description: CapacityReservationID is the reservation that it fills.
                type: string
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
              elasticGPUAssociations:
                description: ElasticGPUAssociations are its Elastic Graphics accelerators.
                items:
                  description: InstanceGPUAssociation ties an Elastic Graphics accelerator
                    to an instance.
                  properties:
                    elasticGPUAssociationID:
                      description: ElasticGPUAssociationID is the tie's ID.
                      type: string
                    elasticGPUAssociationState:
                      description: ElasticGPUAssociationState is the tie's state.
                      type: string
                    elasticGPUAssociationTime:
                      description: ElasticGPUAssociationTime is when it was made.
                      type: string
                    elasticGPUID:
                      description: ElasticGPUID is the accelerator.
                      type: string
                  type: object
                type: array
              elasticInferenceAcceleratorAssociations:
                description: ElasticInferenceAcceleratorAssociations are its Elastic
                  Inference accelerators.
                items:
                  description: InstanceAcceleratorAssociation ties an Elastic Inference
                    accelerator to an instance.
                  properties:
                    elasticInferenceAcceleratorARN:
                      description: ElasticInferenceAcceleratorARN is the accelerator.
                      type: string
                    elasticInferenceAcceleratorAssociationID:
                      description: ElasticInferenceAcceleratorAssociationID is the
                        tie's ID.
                      type: string
                    elasticInferenceAcceleratorAssociationState:
                      description: ElasticInferenceAcceleratorAssociationState is
                        the tie's state.
                      type: string
                    elasticInferenceAcceleratorAssociationTime:
                      description: ElasticInferenceAcceleratorAssociationTime is when
                        it was made.
                      format: date-time
                      type: string
                  type: object
                type: array
              enaSupport:
                description: ENASupport tells whether it uses the Elastic Network
                  Adapter.
                type: boolean
              hypervisor:
                description: Hypervisor is the type of its hypervisor.
                type: string
              instanceID:
                description: InstanceID is the instance's ID.
                type: string
              instanceLifecycle:
                description: InstanceLifecycle is empty for an on-demand instance.
                type: string
              ipv6Address:
                description: IPv6Address is its primary IPv6 address.
                type: string
              launchTime:
                description: LaunchTime is when it last started.
                format: date-time
                type: string
              licenses:
                description: Licenses are those that it counts against.
                items:
                  description: LaunchLicense is a configuration in License Manager.
                  properties:
                    licenseConfigurationARN:
                      description: LicenseConfigurationARN is its ARN.
                      type: string
                  type: object
                type: array
              outpostARN:
                description: OutpostARN is the Outpost that it runs on.
                type: string
              platform:
                description: Platform is windows, or empty.
                type: string
              platformDetails:
                description: PlatformDetails names the system that is billed.
                type: string
              privateDNSName:
                description: PrivateDNSName is its name within the VPC.
                type: string
              productCodes:
                description: ProductCodes are those of its image.
                items:
                  description: InstanceProductCode is a paid product in an image.
                  properties:
                    productCodeID:
                      description: ProductCodeID is the code.
                      type: string
                    productCodeType:
                      description: ProductCodeType is marketplace or devpay.
                      type: string
                  type: object
                type: array
              publicDNSName:
                description: PublicDNSName is its name on the internet.
                type: string
              publicIPAddress:
                description: PublicIPAddress is its public IPv4 address.
                type: string
              rootDeviceName:
                description: RootDeviceName is the device that it boots from.
                type: string
              rootDeviceType:
                description: RootDeviceType is ebs or instance-store.
                type: string
              sourceDestCheck:
                description: SourceDestCheck is false if it may forward traffic.
                type: boolean
              spotInstanceRequestID:
                description: SpotInstanceRequestID is the request behind a Spot instance.
                type: string
              sriovNetSupport:
                description: SriovNetSupport tells whether it uses the Intel 82599
                  interface.
                type: string
              state:
                description: State is where it is in its life.
                properties:
                  code:
                    description: Code is the state as a number.
                    format: int64
                    type: integer
                  name:
                    description: Name is a word such as running or stopped.
                    type: string
                type: object
              stateReason:
                description: StateReason explains the last change of state.
                properties:
                  code:
                    description: Code is AWS's name for the cause.
                    type: string
                  message:
                    description: Message is the cause in words.
                    type: string
                type: object
              stateTransitionReason:
                description: StateTransitionReason says who or what caused that change.
                type: string
              tpmSupport:
                description: TPMSupport is the version of its NitroTPM.
                type: string
              usageOperation:
                description: UsageOperation is the code that it is billed under.
                type: string
              usageOperationUpdateTime:
                description: UsageOperationUpdateTime is when that code last changed.
                format: date-time
                type: string
              virtualizationType:
                description: VirtualizationType is hvm or paravirtual.
                type: string
              vpcID:
                description: VPCID is its VPC.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
