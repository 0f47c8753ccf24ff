# A cluster's resource group, network and load balancer, and three machines in it. To try it with no Azure account:
#
#   capstan up --sandbox -f examples/azure/machines.yaml
#
# For Azure itself, put in your own three IDs and client secret. The service principal must be allowed to assign roles.
# The machines only run the script below, so they do not form a Kubernetes cluster.
apiVersion: v1
kind: Secret
metadata:
  name: azure-demo-credentials
stringData:
  clientSecret: sandbox
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterIdentity
metadata:
  name: azure-demo
spec:
  type: ServicePrincipal
  tenantID: 00000000-0000-0000-0000-000000000002
  clientID: 00000000-0000-0000-0000-000000000003
  clientSecret: {name: azure-demo-credentials, namespace: default}
  allowedNamespaces: {list: [default]} # Left out, it would allow none.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: azure-demo
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: azure-demo}
---
# With no network given, Capstan makes one with two subnets, their security groups and a NAT gateway.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: azure-demo
spec:
  location: eastus
  subscriptionID: 00000000-0000-0000-0000-000000000001
  identityRef: {kind: AzureClusterIdentity, name: azure-demo}
---
# What each machine runs at first boot. A bootstrap provider would normally write this.
apiVersion: v1
kind: Secret
metadata:
  name: azure-demo-bootstrap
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
  name: azure-demo-control-plane
  labels:
    cluster.x-k8s.io/control-plane: "" # Puts the VM behind the load balancer.
spec:
  clusterName: azure-demo
  version: v1.33.0 # Selects the image.
  failureDomain: "1"
  bootstrap: {dataSecretName: azure-demo-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: azure-demo-control-plane}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: azure-demo-control-plane
spec:
  vmSize: Standard_D2s_v5
  osDisk: {osType: Linux, diskSizeGB: 128}
  dataDisks: [{nameSuffix: etcddisk, diskSizeGB: 256, lun: 0}]
  identity: SystemAssigned # With no systemAssignedIdentityRole, it is Contributor of the whole subscription.
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: azure-demo-worker-a
spec:
  clusterName: azure-demo
  version: v1.33.0
  failureDomain: "2"
  bootstrap: {dataSecretName: azure-demo-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: azure-demo-worker-a}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: azure-demo-worker-a
spec:
  vmSize: Standard_D2s_v5
  osDisk: {osType: Linux, diskSizeGB: 128}
  identity: SystemAssigned
  systemAssignedIdentityRole:
    scope: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/azure-demo
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: azure-demo-worker-b
spec:
  clusterName: azure-demo
  version: v1.33.0
  failureDomain: "3"
  bootstrap: {dataSecretName: azure-demo-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachine, name: azure-demo-worker-b}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata:
  name: azure-demo-worker-b
spec:
  vmSize: Standard_D2s_v5
  osDisk: {osType: Linux, diskSizeGB: 128}
  identity: SystemAssigned
  systemAssignedIdentityRole:
    scope: /subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/azure-demo
