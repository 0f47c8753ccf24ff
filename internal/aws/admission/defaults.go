package admission

import (
	"cmp"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

// DefaultCluster fills in the unset fields of a cluster's spec.
func DefaultCluster(spec *infrav1.AWSClusterSpec) {
	if spec.IdentityRef == nil {
		spec.IdentityRef = new(controllerIdentity)
	}
	if spec.ControlPlaneLoadBalancer == nil {
		spec.ControlPlaneLoadBalancer = &infrav1.AWSLoadBalancerSpec{}
	}
	defaultLoadBalancer(spec.ControlPlaneLoadBalancer, infrav1.LoadBalancerTypeClassic, infrav1.ELBSchemeInternetFacing)
	if secondary := spec.SecondaryControlPlaneLoadBalancer; secondary != nil {
		defaultLoadBalancer(secondary, infrav1.LoadBalancerTypeNLB, infrav1.ELBSchemeInternal)
	}
	if spec.NetworkSpec.CNI == nil {
		spec.NetworkSpec.CNI = &infrav1.CNISpec{CNIIngressRules: infrav1.CNIIngressRules{
			{Description: "bgp (calico)", Protocol: infrav1.SecurityGroupProtocolTCP, FromPort: 179, ToPort: 179},
			{Description: "IP-in-IP (calico)", Protocol: infrav1.SecurityGroupProtocolIPinIP, FromPort: -1, ToPort: 65535},
		}}
	}
	if len(spec.Bastion.AllowedCIDRBlocks) == 0 && !spec.Bastion.DisableIngressRules {
		spec.Bastion.AllowedCIDRBlocks = []string{"0.0.0.0/0", "::/0"}
	}
}

var controllerIdentity = infrav1.AWSIdentityReference{
	Kind: infrav1.ControllerIdentityKind,
	Name: infrav1.AWSClusterControllerIdentityName,
}

func defaultLoadBalancer(lb *infrav1.AWSLoadBalancerSpec, lbType infrav1.LoadBalancerType, scheme infrav1.ELBScheme) {
	lb.LoadBalancerType = cmp.Or(lb.LoadBalancerType, lbType)
	lb.Scheme = cmp.Or(lb.Scheme, &scheme)
}

// DefaultMachine fills in the unset fields of a machine's spec.
func DefaultMachine(spec *infrav1.AWSMachineSpec) {
	if ignition := spec.Ignition; ignition != nil {
		ignition.StorageType = cmp.Or(ignition.StorageType, infrav1.IgnitionStorageTypeOptionClusterObjectStore)
		if ignition.StorageType != infrav1.IgnitionStorageTypeOptionUnencryptedUserData {
			ignition.Version = cmp.Or(ignition.Version, infrav1.DefaultIgnitionVersion)
		}
	} else if cloudInit := &spec.CloudInit; !cloudInit.InsecureSkipSecretsManager {
		cloudInit.SecureSecretsBackend = cmp.Or(cloudInit.SecureSecretsBackend, infrav1.SecretBackendSecretsManager)
	}
}
