---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: managedprefixlists.ec2.services.k8s.aws
spec:
  group: ec2.services.k8s.aws
  names:
    kind: ManagedPrefixList
    listKind: ManagedPrefixListList
    plural: managedprefixlists
    singular: managedprefixlist
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.id
      name: ID
      type: string
    - jsonPath: .status.state
      name: STATE
      type: string
    - jsonPath: .status.version
      name: VERSION
      type: integer
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ManagedPrefixList is a named set of CIDR blocks that routes and
          security group rules can refer to.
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
            description: ManagedPrefixListSpec is the wanted list.
            properties:
              addressFamily:
                description: AddressFamily is IPv4 or IPv6. It cannot change.
                type: string
              entries:
                description: Entries are all that the list holds. Others are removed.
                items:
                  description: PrefixListEntry is one block in a prefix list.
                  properties:
                    cidr:
                      description: CIDR is the block.
                      type: string
                    description:
                      description: Description is free text.
                      type: string
                  type: object
                type: array
              maxEntries:
                description: MaxEntries is the list's size, which counts against the
                  quota of whatever refers to the list.
                format: int64
                type: integer
              name:
                description: Name need not be unique, and cannot start with com.amazonaws.
                type: string
              tags:
                description: Tags are put on the list. Those that others put there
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
            description: ManagedPrefixListStatus is the list as AWS shows it.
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
              id:
                description: ID is the list's ID.
                type: string
              ownerID:
                description: OwnerID is the account that owns it.
                type: string
              state:
                description: State is how the last operation went, such as create-complete
                  or modify-failed.
                type: string
              stateMessage:
                description: StateMessage says why that failed.
                type: string
              version:
                description: Version grows with each change to the entries.
                format: int64
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
