# Takes over resources that exist already, by their IDs alone. See docs/adoption.md.
#
#   capstan up --sandbox -f examples/ec2/adoption.yaml --exit-when-ready
#
# The sandbox starts with these two resources. For a real account, put in IDs of your own.

# Makes the SecurityGroup "web", with the name, rules and tags that AWS shows.
apiVersion: services.k8s.aws/v1alpha1
kind: AdoptedResource
metadata:
  name: web
spec:
  aws:
    nameOrID: sg-00000000000000001
  kubernetes:
    group: ec2.services.k8s.aws
    kind: SecurityGroup
    metadata:
      name: web
      annotations:
        # Without this, deleting the SecurityGroup object deletes the group.
        services.k8s.aws/deletion-policy: retain
---
# The same with annotations. This VPC is only read: others can refer to it, and nothing is written to it.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: shared
  annotations:
    services.k8s.aws/adoption-policy: adopt
    services.k8s.aws/adoption-fields: '{"vpcID": "vpc-00000000000000001"}'
    services.k8s.aws/read-only: "true"
