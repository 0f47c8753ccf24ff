# A cluster's network, and a pool of three machines in it. To try it with no AWS account:
#
#   capstan up --sandbox -f examples/aws/pool.yaml
#
# The machines only run the script below, so they do not form a Kubernetes cluster.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: pooled
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: pooled}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: pooled
spec:
  region: us-east-1
  controlPlaneLoadBalancer:
    loadBalancerType: nlb
---
# What each machine runs at first boot. A bootstrap provider would normally write this.
apiVersion: v1
kind: Secret
metadata:
  name: pooled-bootstrap
stringData:
  format: cloud-config
  value: |
    #cloud-config
    runcmd:
      - echo "Hello from Capstan"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: pooled-workers
spec:
  clusterName: pooled
  replicas: 3
  template:
    spec:
      clusterName: pooled
      version: v1.33.0 # Selects the image.
      bootstrap: {dataSecretName: pooled-bootstrap}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: pooled-workers}
---
# With no subnets or zones given, the pool spreads over the cluster's private subnets.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata:
  name: pooled-workers
spec:
  minSize: 1
  maxSize: 10
  awsLaunchTemplate: # A change here replaces the machines, a few at a time.
    instanceType: t3.medium
    iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
