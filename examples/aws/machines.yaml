# A cluster's network and load balancer, and three machines in it. To try it with no AWS account:
#
#   capstan up --sandbox -f examples/aws/machines.yaml
#
# The machines only run the script below, so they do not form a Kubernetes cluster.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: demo
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: demo}
---
# With no network given, Capstan makes a VPC with subnets, gateways and security groups.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: demo
spec:
  region: us-east-1
  sshKeyName: "" # No SSH key. Left out, it would be the key pair named "default".
  controlPlaneLoadBalancer:
    loadBalancerType: nlb
---
# What each machine runs at first boot. A bootstrap provider would normally write this.
apiVersion: v1
kind: Secret
metadata:
  name: demo-bootstrap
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
  name: demo-control-plane
  labels:
    cluster.x-k8s.io/control-plane: "" # Puts the instance behind the load balancer.
spec:
  clusterName: demo
  version: v1.33.0 # Selects the image.
  bootstrap: {dataSecretName: demo-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: demo-control-plane}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  name: demo-control-plane
spec:
  instanceType: t3.large
  iamInstanceProfile: control-plane.cluster-api-provider-aws.sigs.k8s.io
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: demo-worker-a
spec:
  clusterName: demo
  version: v1.33.0
  bootstrap: {dataSecretName: demo-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: demo-worker-a}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  name: demo-worker-a
spec:
  instanceType: t3.medium
  iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: demo-worker-b
spec:
  clusterName: demo
  version: v1.33.0
  bootstrap: {dataSecretName: demo-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: demo-worker-b}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  name: demo-worker-b
spec:
  instanceType: t3.medium
  iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
