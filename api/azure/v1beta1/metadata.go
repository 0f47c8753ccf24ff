package v1beta1

// The finalizers.
const (
	// ClusterFinalizer keeps an AzureCluster until its resources are gone. With a suffix for each cluster, it also keeps
	// an AzureClusterIdentity that is in use.
	ClusterFinalizer = "azurecluster.infrastructure.cluster.x-k8s.io"
	// MachineFinalizer keeps an AzureMachine until its VM and what belongs to it are gone.
	MachineFinalizer = "azuremachine.infrastructure.cluster.x-k8s.io"
	// MachinePoolFinalizer keeps an AzureMachinePool until its scale set is gone. CAPZ borrows Cluster API's string.
	MachinePoolFinalizer = "machinepool.cluster.x-k8s.io"
	// AzureMachinePoolMachineFinalizer keeps an AzureMachinePoolMachine until its instance is gone.
	AzureMachinePoolMachineFinalizer = "azuremachinepoolmachine.infrastructure.cluster.x-k8s.io"
)

// The annotations.
const (
	// VMTagsLastAppliedAnnotation is a JSON map of the additional tags that an AzureMachine's VM was last given.
	VMTagsLastAppliedAnnotation = "sigs.k8s.io/cluster-api-provider-azure-last-applied-tags-vm"
	// VMSSTagsLastAppliedAnnotation is the same for the scale set of an AzureMachinePool.
	VMSSTagsLastAppliedAnnotation = "sigs.k8s.io/cluster-api-provider-azure-last-applied-tags-vmss"
	// SecurityRuleLastAppliedAnnotation is a JSON map from security group to rule name to description, of the rules that
	// an AzureCluster last applied.
	SecurityRuleLastAppliedAnnotation = "sigs.k8s.io/cluster-api-provider-azure-last-applied-security-rules"
	// VMCreatedAnnotation is "true" on an AzureMachine once its VM exists.
	VMCreatedAnnotation = "cluster-api-provider-azure"
	// BlockMoveAnnotation makes clusterctl move wait. CAPZ sets it on running objects, and takes it off at a pause.
	BlockMoveAnnotation = "clusterctl.cluster.x-k8s.io/block-move"
	// WindowsServerVersionAnnotation chooses the default Windows image, in the form windows-2022.
	WindowsServerVersionAnnotation = "windowsServerVersion"
	// RuntimeAnnotation names the container runtime of the default Windows image. Only containerd exists.
	RuntimeAnnotation = "runtime"
)

// The labels.
const (
	// MachinePoolNameLabel names the AzureMachinePool of an AzureMachinePoolMachine.
	MachinePoolNameLabel = "azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool"
	// OwnedLabelValue is the value, under the Cluster's bare name as key, on the objects that are made for a cluster.
	OwnedLabelValue = "owned"
)

// The values of the role tag of Azure resources.
const (
	CommonRole               = "common"
	APIServerRole            = "apiserver"
	APIServerRoleInternal    = "apiserver-internal"
	NodeOutboundRole         = "nodeOutbound"
	ControlPlaneOutboundRole = "controlPlaneOutbound"
	BastionRole              = "Bastion"
	ControlPlane             = "control-plane"
	Node                     = "node"
)

// Tags are the tags of an Azure resource.
type Tags map[string]string
