---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: iamroleselectors.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    kind: IAMRoleSelector
    listKind: IAMRoleSelectorList
    plural: iamroleselectors
    singular: iamroleselector
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.arn
      name: ARN
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: IAMRoleSelector has the objects that it matches managed through
          an IAM role. No object may be matched by two.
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
            description: IAMRoleSelectorSpec is a role and the objects that it is
              for. All parts must match, and an empty part matches all.
            properties:
              arn:
                description: ARN is the role, which the controller assumes with its
                  own credentials. It cannot change.
                type: string
                x-kubernetes-validations:
                - message: the role cannot change; make another IAMRoleSelector
                  rule: self == oldSelf
              namespaceSelector:
                description: NamespaceSelector matches the object's namespace.
                properties:
                  labelSelector:
                    description: LabelSelector matches the namespace's labels.
                    properties:
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: MatchLabels must all be present, with these values.
                        type: object
                    required:
                    - matchLabels
                    type: object
                  names:
                    description: Names are the namespaces that match. An empty list
                      matches all.
                    items:
                      type: string
                    type: array
                required:
                - names
                type: object
              resourceLabelSelector:
                description: ResourceLabelSelector matches the object's labels.
                properties:
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: MatchLabels must all be present, with these values.
                    type: object
                required:
                - matchLabels
                type: object
              resourceTypeSelector:
                description: ResourceTypeSelector matches an object of any of these
                  types.
                items:
                  description: ResourceType matches a type of object.
                  properties:
                    group:
                      description: Group is its API group. An empty string matches
                        all.
                      type: string
                    kind:
                      description: Kind is its kind. An empty string matches all.
                      type: string
                    version:
                      description: Version is its API version. An empty string matches
                        all.
                      type: string
                  required:
                  - group
                  - kind
                  - version
                  type: object
                type: array
            required:
            - arn
            type: object
          status:
            description: 'IAMRoleSelectorStatus is empty: each object reports the
              role that was chosen for it.'
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
