---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: fieldexports.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    kind: FieldExport
    listKind: FieldExportList
    plural: fieldexports
    singular: fieldexport
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FieldExport keeps one key of a ConfigMap or a Secret equal to
          a field of another object. Deleting it leaves the key.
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
            description: FieldExportSpec pairs a field with a key.
            properties:
              from:
                description: From is the field to read.
                properties:
                  path:
                    description: Path is a jq expression, such as .status.vpcID. Its
                      first result must be a string, a boolean or an integer.
                    type: string
                  resource:
                    description: Resource is the object. It is in the export's namespace,
                      and is read only while it is synced.
                    properties:
                      group:
                        description: Group is its API group. Groups other than ec2.services.k8s.aws
                          are left to their own controllers.
                        type: string
                      kind:
                        description: Kind is its kind.
                        type: string
                      name:
                        description: Name is its name.
                        type: string
                    required:
                    - group
                    - kind
                    - name
                    type: object
                required:
                - path
                - resource
                type: object
              to:
                description: To is the key to write.
                properties:
                  key:
                    description: Key defaults to the export's namespace and name,
                      joined by a dot.
                    type: string
                  kind:
                    description: Kind is configmap or secret.
                    enum:
                    - configmap
                    - secret
                    type: string
                  name:
                    description: Name is the object's name.
                    type: string
                  namespace:
                    description: Namespace defaults to that of the export.
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - from
            - to
            type: object
          status:
            description: FieldExportStatus says what keeps the key from being written.
            properties:
              conditions:
                description: Conditions has ACK.Recoverable or ACK.Terminal after
                  a failure, and neither after a success.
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
            required:
            - conditions
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
