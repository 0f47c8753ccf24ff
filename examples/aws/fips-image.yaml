# A machine that runs your own FIPS build of Kubernetes, whose image is found by name and tags.
#
# You bring an image in your account:
#   - named like fips-ubuntu-24.04-v1.33.0-fips.0-20260101;
#   - tagged kubernetes=1.33.0+fips.0 and stage=released.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: fips
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: fips}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: fips
spec:
  region: us-east-1
  sshKeyName: ""
  controlPlaneLoadBalancer:
    loadBalancerType: nlb
---
# What the machine runs at first boot. A bootstrap provider would normally write this.
apiVersion: v1
kind: Secret
metadata:
  name: fips-bootstrap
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
  name: fips-worker
spec:
  clusterName: fips
  version: v1.33.0+fips.0 # K8sVersion below is this, without the v.
  bootstrap: {dataSecretName: fips-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachine, name: fips-worker}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  name: fips-worker
spec:
  instanceType: t3.medium
  iamInstanceProfile: nodes.cluster-api-provider-aws.sigs.k8s.io
  # An image's name cannot hold a plus, so here the version's plus stands for a hyphen.
  imageLookupFormat: "fips-{{.BaseOS}}-v{{.K8sVersion}}-*"
  # In tags the plus stays. A search by tags looks in your own account, and must find exactly one image.
  imageLookupTags:
    kubernetes: "{{.K8sVersion}}"
    stage: released
