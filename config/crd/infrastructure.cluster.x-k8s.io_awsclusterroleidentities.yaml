---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  labels:
    cluster.x-k8s.io/provider: infrastructure-aws
    cluster.x-k8s.io/v1beta1: v1beta2
    clusterctl.cluster.x-k8s.io/move-hierarchy: ""
  name: awsclusterroleidentities.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: AWSClusterRoleIdentity
    listKind: AWSClusterRoleIdentityList
    plural: awsclusterroleidentities
    shortNames:
    - awsri
    singular: awsclusterroleidentity
  scope: Cluster
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: AWSClusterRoleIdentity supplies the credentials of an IAM role,
          which another identity assumes.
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
            description: AWSClusterRoleIdentitySpec says which role to assume, how,
              and for whom.
            properties:
              allowedNamespaces:
                description: AllowedNamespaces may use the identity. Absent means
                  none, and an empty object means all.
                nullable: true
                properties:
                  list:
                    description: NamespaceList names namespaces. An empty list, unlike
                      an absent one, allows none by itself.
                    items:
                      type: string
                    nullable: true
                    type: array
                  selector:
                    description: Selector matches the labels of namespaces. An empty
                      one counts as absent.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              durationSeconds:
                description: 'DurationSeconds is how long a session lasts: 900 if
                  unset, and at most 3600 when a role assumes the role.'
                format: int32
                maximum: 43200
                minimum: 900
                type: integer
              externalID:
                description: ExternalID is the value that the role's trust policy
                  asks of a third party.
                type: string
              inlinePolicy:
                description: InlinePolicy is an IAM policy, in JSON, that narrows
                  what a session may do.
                type: string
              policyARNs:
                description: PolicyARNs are managed policies, in the role's account,
                  that narrow what a session may do.
                items:
                  type: string
                type: array
              roleARN:
                description: RoleArn is the ARN of the role.
                type: string
              sessionName:
                description: SessionName names the sessions, as CloudTrail shows them.
                type: string
              sourceIdentityRef:
                description: SourceIdentityRef is the identity that assumes the role.
                  It may be another role.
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
            required:
            - roleARN
            type: object
        type: object
    served: true
    storage: true
