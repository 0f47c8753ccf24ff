# A cluster in a VPC that you bring, with a machine that finds its subnet and a security group by filters.
#
# You bring:
#   - a VPC with a public and a private subnet; put their IDs in the AWSCluster below;
#   - the tag tier=app on the private subnet;
#   - a security group named monitoring in that VPC.
#
# Capstan adds security groups and a load balancer, and tags the subnets for discovery. It never deletes what you brought.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: own-vpc
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: own-vpc}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: own-vpc
spec:
  region: us-east-1
  sshKeyName: ""
  network:
    vpc:
      id: vpc-0123456789abcdef0
    subnets: # Their route tables tell which is public.
      - id: subnet-0aaaaaaaaaaaaaaaa
      - id: subnet-0bbbbbbbbbbbbbbbb
  controlPlaneLoadBalancer:
    loadBalancerType: nlb
---
# What the machine runs at first boot. A bootstrap provider would normally write this.
apiVersion: v1
kind: Secret
metadata:
  name: own-vpc-bootstrap
stringData:
  format: cloud-config
  value: |
    #cloud-config
    runcmd:
      - echo "Hello from Capstan"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: own-vpc-worker
spec:
  clusterName: own-vpc
  version: v1.33.0
  bootstrap: {dataSecretName: own-vpc-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: own-vpc-worker}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  name: own-vpc-worker
spec:
  instanceType: t3.medium
  iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
  # These are EC2's own filters. If one matches nothing, the machine's conditions say so and quote it.
  subnet:
    filters:
      - {name: "tag:tier", values: [app]}
  additionalSecurityGroups:
    - filters:
        - {name: group-name, values: [monitoring]}
