---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: launchtemplates.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: LaunchTemplate
    listKind: LaunchTemplateList
    plural: launchtemplates
    singular: launchtemplate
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
        description: LaunchTemplate is a series of versions of the settings that instances
          are launched with.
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
            description: LaunchTemplateSpec is the wanted template. Its name cannot
              change.
            properties:
              data:
                description: Data is what the latest version holds. An edit adds a
                  version.
                properties:
                  blockDeviceMappings:
                    description: BlockDeviceMappings add to the image's devices, or
                      override them.
                    items:
                      description: LaunchTemplateDevice is a block device in a template.
                      properties:
                        deviceName:
                          description: DeviceName is the name that the instance sees,
                            such as /dev/sdf.
                          type: string
                        ebs:
                          description: EBS makes it an EBS volume.
                          properties:
                            deleteOnTermination:
                              description: DeleteOnTermination ends the volume with
                                the instance.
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
                            snapshotID:
                              description: SnapshotID is the snapshot that it starts
                                from.
                              type: string
                            throughput:
                              description: Throughput is that of a gp3 volume, in
                                MiB/s.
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
                          description: NoDevice leaves out a device of the image,
                            if it is set to the empty string.
                          type: string
                        virtualName:
                          description: VirtualName is an instance store volume, such
                            as ephemeral0.
                          type: string
                      type: object
                    type: array
                  capacityReservationSpecification:
                    description: CapacityReservationSpecification says which reserved
                      capacity to use.
                    properties:
                      capacityReservationPreference:
                        description: CapacityReservationPreference is open, none or
                          capacity-reservations-only.
                        type: string
                      capacityReservationTarget:
                        description: CapacityReservationTarget names the reservation.
                        properties:
                          capacityReservationID:
                            description: CapacityReservationID is the reservation.
                            type: string
                          capacityReservationResourceGroupARN:
                            description: CapacityReservationResourceGroupARN is the
                              group.
                            type: string
                        type: object
                    type: object
                  cpuOptions:
                    description: CPUOptions shapes the processor.
                    properties:
                      amdSevSnp:
                        description: 'AMDSevSnp encrypts memory on AMD types: enabled
                          or disabled.'
                        type: string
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
                    description: DisableAPITermination protects the instance from
                      being terminated.
                    type: boolean
                  ebsOptimized:
                    description: EBSOptimized reserves bandwidth for volumes.
                    type: boolean
                  elasticGPUSpecifications:
                    description: ElasticGPUSpecifications ask for Elastic Graphics,
                      which AWS has retired.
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
                      description: LaunchTemplateAccelerator is an Elastic Inference
                        accelerator.
                      properties:
                        count:
                          description: Count is how many to attach.
                          format: int64
                          type: integer
                        type:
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
                    description: InstanceMarketOptions asks for Spot capacity or a
                      capacity block.
                    properties:
                      marketType:
                        description: MarketType is spot or capacity-block.
                        type: string
                      spotOptions:
                        description: SpotOptions are the terms of a Spot request.
                        properties:
                          blockDurationMinutes:
                            description: BlockDurationMinutes asks for a fixed run
                              time, which AWS no longer sells.
                            format: int64
                            type: integer
                          instanceInterruptionBehavior:
                            description: InstanceInterruptionBehavior is terminate,
                              stop or hibernate.
                            type: string
                          maxPrice:
                            description: MaxPrice is the most to pay for an hour,
                              in US dollars.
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
                  instanceRequirements:
                    description: InstanceRequirements let a fleet or a group pick
                      the type, in place of InstanceType.
                    properties:
                      acceleratorCount:
                        description: AcceleratorCount bounds the number of GPUs and
                          other accelerators.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            format: int64
                            type: integer
                          min:
                            description: Min is the lower end, if any.
                            format: int64
                            type: integer
                        type: object
                      acceleratorManufacturers:
                        description: AcceleratorManufacturers are makers such as nvidia.
                        items:
                          type: string
                        type: array
                      acceleratorNames:
                        description: AcceleratorNames are models such as t4.
                        items:
                          type: string
                        type: array
                      acceleratorTotalMemoryMiB:
                        description: AcceleratorTotalMemoryMiB bounds the memory of
                          all accelerators together.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            format: int64
                            type: integer
                          min:
                            description: Min is the lower end, if any.
                            format: int64
                            type: integer
                        type: object
                      acceleratorTypes:
                        description: AcceleratorTypes are classes such as gpu.
                        items:
                          type: string
                        type: array
                      allowedInstanceTypes:
                        description: AllowedInstanceTypes are the only types to consider.
                          They may hold a *.
                        items:
                          type: string
                        type: array
                      bareMetal:
                        description: BareMetal is included, excluded or required.
                        type: string
                      baselineEBSBandwidthMbps:
                        description: BaselineEBSBandwidthMbps bounds the steady bandwidth
                          to volumes.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            format: int64
                            type: integer
                          min:
                            description: Min is the lower end, if any.
                            format: int64
                            type: integer
                        type: object
                      baselinePerformanceFactors:
                        description: BaselinePerformanceFactors leaves out types that
                          are slower than a reference.
                        properties:
                          cpu:
                            description: CPU is that of the processor.
                            properties:
                              references:
                                description: References holds the family to measure
                                  against.
                                items:
                                  description: LaunchFamily is a family of instance
                                    types.
                                  properties:
                                    instanceFamily:
                                      description: InstanceFamily is a name such as
                                        c6i.
                                      type: string
                                  type: object
                                type: array
                            type: object
                        type: object
                      burstablePerformance:
                        description: BurstablePerformance is included, excluded or
                          required.
                        type: string
                      cpuManufacturers:
                        description: CPUManufacturers are makers such as amd.
                        items:
                          type: string
                        type: array
                      excludedInstanceTypes:
                        description: ExcludedInstanceTypes are types to leave out.
                          They may hold a *.
                        items:
                          type: string
                        type: array
                      instanceGenerations:
                        description: InstanceGenerations holds current, previous or
                          both.
                        items:
                          type: string
                        type: array
                      localStorage:
                        description: LocalStorage is included, excluded or required.
                        type: string
                      localStorageTypes:
                        description: LocalStorageTypes holds hdd, ssd or both.
                        items:
                          type: string
                        type: array
                      maxSpotPriceAsPercentageOfOptimalOnDemandPrice:
                        description: MaxSpotPriceAsPercentageOfOptimalOnDemandPrice
                          caps the Spot price against the cheapest match on demand.
                        format: int64
                        type: integer
                      memoryGiBPerVCPU:
                        description: MemoryGiBPerVCPU bounds the memory for each virtual
                          CPU.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            type: number
                          min:
                            description: Min is the lower end, if any.
                            type: number
                        type: object
                      memoryMiB:
                        description: MemoryMiB bounds the memory.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            format: int64
                            type: integer
                          min:
                            description: Min is the lower end, if any.
                            format: int64
                            type: integer
                        type: object
                      networkBandwidthGbps:
                        description: NetworkBandwidthGbps bounds the steady network
                          bandwidth.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            type: number
                          min:
                            description: Min is the lower end, if any.
                            type: number
                        type: object
                      networkInterfaceCount:
                        description: NetworkInterfaceCount bounds how many interfaces
                          the type takes.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            format: int64
                            type: integer
                          min:
                            description: Min is the lower end, if any.
                            format: int64
                            type: integer
                        type: object
                      onDemandMaxPricePercentageOverLowestPrice:
                        description: OnDemandMaxPricePercentageOverLowestPrice caps
                          the on-demand price against the cheapest match.
                        format: int64
                        type: integer
                      requireHibernateSupport:
                        description: RequireHibernateSupport leaves out types that
                          cannot hibernate.
                        type: boolean
                      spotMaxPricePercentageOverLowestPrice:
                        description: SpotMaxPricePercentageOverLowestPrice caps the
                          Spot price against the cheapest Spot match.
                        format: int64
                        type: integer
                      totalLocalStorageGB:
                        description: TotalLocalStorageGB bounds the instance store.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            type: number
                          min:
                            description: Min is the lower end, if any.
                            type: number
                        type: object
                      vCPUCount:
                        description: VCPUCount bounds the number of virtual CPUs.
                        properties:
                          max:
                            description: Max is the upper end, if any.
                            format: int64
                            type: integer
                          min:
                            description: Min is the lower end, if any.
                            format: int64
                            type: integer
                        type: object
                    type: object
                  instanceType:
                    description: InstanceType is the size, such as m6i.large.
                    type: string
                  kernelID:
                    description: KernelID is the kernel of a paravirtual image.
                    type: string
                  keyName:
                    description: KeyName names the SSH key pair.
                    type: string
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
                        description: HTTPTokens is optional, or required to allow
                          IMDSv2 alone.
                        type: string
                      instanceMetadataTags:
                        description: 'InstanceMetadataTags serves the instance''s
                          tags: enabled or disabled.'
                        type: string
                    type: object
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
                      description: LaunchTemplateInterface is a network interface
                        in a template.
                      properties:
                        associateCarrierIPAddress:
                          description: AssociateCarrierIPAddress gives it a carrier
                            address in a Wavelength zone.
                          type: boolean
                        associatePublicIPAddress:
                          description: AssociatePublicIPAddress gives it a public
                            IPv4 address.
                          type: boolean
                        deleteOnTermination:
                          description: DeleteOnTermination ends the interface with
                            the instance.
                          type: boolean
                        description:
                          description: Description describes a new interface.
                          type: string
                        deviceIndex:
                          description: DeviceIndex is its position. The primary interface
                            has 0.
                          format: int64
                          type: integer
                        groups:
                          description: Groups are the IDs of its security groups.
                          items:
                            type: string
                          type: array
                        interfaceType:
                          description: InterfaceType is interface, efa or efa-only.
                          type: string
                        ipv4PrefixCount:
                          description: IPv4PrefixCount is how many IPv4 prefixes AWS
                            picks for it.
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
                          description: IPv6AddressCount is how many IPv6 addresses
                            AWS picks for it.
                          format: int64
                          type: integer
                        ipv6Addresses:
                          description: IPv6Addresses are addresses of your own choice.
                          items:
                            description: LaunchIPv6Address is an IPv6 address of an
                              interface.
                            properties:
                              ipv6Address:
                                description: IPv6Address lies in the subnet's range.
                                type: string
                            type: object
                          type: array
                        ipv6PrefixCount:
                          description: IPv6PrefixCount is how many IPv6 prefixes AWS
                            picks for it.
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
                          description: NetworkInterfaceID attaches an interface that
                            exists already.
                          type: string
                        primaryIPv6:
                          description: PrimaryIPv6 makes its first IPv6 address permanent.
                          type: boolean
                        privateIPAddress:
                          description: PrivateIPAddress is its primary IPv4 address.
                          type: string
                        privateIPAddresses:
                          description: PrivateIPAddresses are IPv4 addresses of your
                            own choice.
                          items:
                            description: LaunchPrivateAddress is an IPv4 address of
                              an interface.
                            properties:
                              primary:
                                description: Primary marks the main one.
                                type: boolean
                              privateIPAddress:
                                description: PrivateIPAddress lies in the subnet's
                                  range.
                                type: string
                            type: object
                          type: array
                        secondaryPrivateIPAddressCount:
                          description: SecondaryPrivateIPAddressCount is how many
                            further IPv4 addresses AWS picks for it.
                          format: int64
                          type: integer
                        subnetID:
                          description: SubnetID is the subnet of a new interface.
                          type: string
                      type: object
                    type: array
                  placement:
                    description: Placement says where instances run.
                    properties:
                      affinity:
                        description: Affinity is host to return to the same dedicated
                          host after a stop, or default.
                        type: string
                      availabilityZone:
                        description: AvailabilityZone is the zone's name.
                        type: string
                      groupID:
                        description: GroupID is a placement group's ID.
                        type: string
                      groupName:
                        description: GroupName names a placement group.
                        type: string
                      hostID:
                        description: HostID is a dedicated host.
                        type: string
                      hostResourceGroupARN:
                        description: HostResourceGroupARN is a group of dedicated
                          hosts.
                        type: string
                      partitionNumber:
                        description: PartitionNumber picks a partition of the placement
                          group.
                        format: int64
                        type: integer
                      spreadDomain:
                        description: SpreadDomain is passed to AWS, which has no use
                          for it yet.
                        type: string
                      tenancy:
                        description: Tenancy is default, dedicated or host.
                        type: string
                    type: object
                  privateDNSNameOptions:
                    description: PrivateDNSNameOptions shapes the host name and its
                      records.
                    properties:
                      enableResourceNameDNSAAAARecord:
                        description: EnableResourceNameDNSAAAARecord resolves the
                          name that holds the ID to the IPv6 address.
                        type: boolean
                      enableResourceNameDNSARecord:
                        description: EnableResourceNameDNSARecord resolves the name
                          that holds the ID to the IPv4 address.
                        type: boolean
                      hostnameType:
                        description: HostnameType is ip-name or resource-name.
                        type: string
                    type: object
                  ramDiskID:
                    description: RAMDiskID is the RAM disk of a paravirtual image.
                    type: string
                  securityGroupIDs:
                    description: SecurityGroupIDs are the groups of the primary interface.
                    items:
                      type: string
                    type: array
                  securityGroups:
                    description: SecurityGroups are groups by name, which works only
                      in a default VPC.
                    items:
                      type: string
                    type: array
                  tagSpecifications:
                    description: TagSpecifications tag what a launch makes.
                    items:
                      description: LaunchTemplateTags are the tags for one type of
                        resource.
                      properties:
                        resourceType:
                          description: ResourceType is instance, volume, network-interface
                            or spot-instances-request.
                          type: string
                        tags:
                          description: Tags are put on each resource of the type.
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
                    type: array
                  userData:
                    description: UserData is read by the instance when it boots. It
                      must be in base64.
                    type: string
                type: object
              defaultVersion:
                description: DefaultVersion is the version that a launch gets unless
                  it names one. If unset, it is left alone.
                format: int64
                type: integer
              name:
                description: Name is unique in the region.
                type: string
              tags:
                description: Tags are put on the template itself. Those that others
                  put there stay.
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
              versionDescription:
                description: VersionDescription describes the latest version. An edit
                  adds a version.
                type: string
            required:
            - data
            - name
            type: object
          status:
            description: LaunchTemplateStatus is the template as AWS shows it.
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
              createTime:
                description: CreateTime is when it was made.
                format: date-time
                type: string
              createdBy:
                description: CreatedBy is the principal that made it.
                type: string
              id:
                description: ID is the template's ID.
                type: string
              latestVersion:
                description: LatestVersion is the number of its newest version.
                format: int64
                type: integer
              operator:
                description: Operator tells whether a service manages it.
                properties:
                  managed:
                    description: Managed is true if there is one.
                    type: boolean
                  principal:
                    description: Principal names it.
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
