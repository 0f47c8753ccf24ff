---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: elasticipaddresses.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: ElasticIPAddress
    listKind: ElasticIPAddressList
    plural: elasticipaddresses
    singular: elasticipaddress
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.allocationID
      name: ALLOCATION-ID
      type: string
    - jsonPath: .status.publicIP
      name: PUBLIC-IP
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ElasticIPAddress is a public IPv4 address that the account keeps.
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
            description: ElasticIPAddressSpec is the wanted address. Only its tags
              can change.
            properties:
              address:
                description: 'Address asks for one address: from the account''s own
                  pool, or one that the account released.'
                type: string
              customerOwnedIPv4Pool:
                description: CustomerOwnedIPv4Pool is the ID of an Outpost's pool.
                type: string
              networkBorderGroup:
                description: NetworkBorderGroup is the group of zones that announces
                  the address. The default is the region.
                type: string
              publicIPv4Pool:
                description: PublicIPv4Pool is the ID of a pool of the account's own
                  addresses. The default is Amazon's.
                type: string
              tags:
                description: Tags are put on the address. Those that others put there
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
            description: ElasticIPAddressStatus is the address as AWS shows it.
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
              allocationID:
                description: AllocationID is the address's ID.
                type: string
              carrierIP:
                description: CarrierIP is the address on a Wavelength zone's carrier
                  network.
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
              customerOwnedIP:
                description: CustomerOwnedIP is the address from an Outpost's pool.
                type: string
              publicIP:
                description: PublicIP is the address on the internet.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
