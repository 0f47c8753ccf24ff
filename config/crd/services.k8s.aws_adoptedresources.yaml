---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: adoptedresources.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    kind: AdoptedResource
    listKind: AdoptedResourceList
    plural: adoptedresources
    singular: adoptedresource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="ACK.Adopted")].status
      name: Adopted
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: AdoptedResource makes an object for an AWS resource that exists
          already. It acts once; deleting it deletes nothing.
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
            description: AdoptedResourceSpec pairs a resource with the object to make
              for it.
            properties:
              aws:
                description: AWS names the resource.
                properties:
                  additionalKeys:
                    additionalProperties:
                      type: string
                    description: AdditionalKeys are spec fields with the values that
                      the resource must have. One that differs stops the adoption.
                    type: object
                  arn:
                    description: ARN can stand in for the ID. If both are given, they
                      must agree.
                    type: string
                  nameOrID:
                    description: NameOrID is the ID of an EC2 resource. Nothing else
                      is needed.
                    type: string
                type: object
              kubernetes:
                description: Kubernetes describes the object.
                properties:
                  group:
                    description: Group is its API group. Groups other than ec2.services.k8s.aws
                      are left to their own controllers.
                    type: string
                  kind:
                    description: Kind is its kind.
                    type: string
                  metadata:
                    description: Metadata is its metadata.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations are put on the object.
                        type: object
                      generateName:
                        description: GenerateName starts the name if Name is unset.
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels are put on the object.
                        type: object
                      name:
                        description: Name defaults to that of the AdoptedResource.
                        type: string
                      namespace:
                        description: Namespace defaults to that of the AdoptedResource.
                        type: string
                      ownerReferences:
                        description: OwnerReferences are put on the object.
                        items:
                          description: |-
                            OwnerReference contains enough information to let you identify an owning
                            object. An owning object must be in the same namespace as the dependent, or
                            be cluster-scoped, so there is no namespace field.
                          properties:
                            apiVersion:
                              description: API version of the referent.
                              type: string
                            blockOwnerDeletion:
                              description: |-
                                If true, AND if the owner has the "foregroundDeletion" finalizer, then
                                the owner cannot be deleted from the key-value store until this
                                reference is removed.
                                See https://kubernetes.io/docs/concepts/architecture/garbage-collection/#foreground-deletion
                                for how the garbage collector interacts with this field and enforces the foreground deletion.
                                Defaults to false.
                                To set this field, a user needs "delete" permission of the owner,
                                otherwise 422 (Unprocessable Entity) will be returned.
                              type: boolean
                            controller:
                              description: If true, this reference points to the managing
                                controller.
                              type: boolean
                            kind:
                              description: |-
                                Kind of the referent.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                              type: string
                            name:
                              description: |-
                                Name of the referent.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names#names
                              type: string
                            uid:
                              description: |-
                                UID of the referent.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names#uids
                              type: string
                          required:
                          - apiVersion
                          - kind
                          - name
                          - uid
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
                    type: object
                required:
                - group
                - kind
                type: object
            required:
            - aws
            - kubernetes
            type: object
          status:
            description: AdoptedResourceStatus says whether the adoption is done.
            properties:
              conditions:
                description: Conditions holds ACK.Adopted.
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
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
