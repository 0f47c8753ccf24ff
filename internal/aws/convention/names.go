package convention

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/crypto/blake2b"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

const maxBalancerName = 32

// BalancerName returns the name of a control-plane load balancer.
func (c Cluster) BalancerName(namespace string, lb *infrav1.AWSLoadBalancerSpec) string {
	if lb.Name != nil {
		return *lb.Name
	}
	stem := string(c)
	if !IsClassic(lb) {
		stem = namespace + "-" + stem
	}
	if name := strings.ReplaceAll(stem, ".", "-") + "-apiserver"; len(name) <= maxBalancerName {
		return name
	}
	const suffix, digits = "-k8s", "0123456789abcdefghijklmnopqrstuvwxyz"
	hash, _ := blake2b.New(maxBalancerName-len(suffix), nil) // It fails only on a bad size or key.
	hash.Write([]byte(stem))
	name := hash.Sum(nil)
	for i, b := range name {
		name[i] = digits[int(b)%len(digits)]
	}
	return string(name) + suffix
}

// IsClassic reports whether a load balancer is a classic one, as it is by default.
func IsClassic(lb *infrav1.AWSLoadBalancerSpec) bool {
	return lb.LoadBalancerType == "" || lb.LoadBalancerType == infrav1.LoadBalancerTypeClassic
}

// GroupName returns the name of the cluster's security group for a role. EC2 refuses names that start like an ID.
func (c Cluster) GroupName(role infrav1.SecurityGroupRole) string {
	name := string(c) + "-" + string(role)
	if strings.HasPrefix(name, "sg-") {
		return "@" + name
	}
	return name
}

// SubnetID returns the ID in AWS of a listed subnet, or nothing if it has yet to be made.
func SubnetID(s infrav1.SubnetSpec) string {
	if s.ResourceID == "" && IsSubnetID(s.ID) {
		return s.ID
	}
	return s.ResourceID
}

// IsSubnetID tells an ID that AWS gave from a name such as "subnet-a".
func IsSubnetID(id string) bool {
	digits, ok := strings.CutPrefix(id, "subnet-")
	return ok && len(digits) >= 8 && strings.Trim(digits, "0123456789abcdef") == ""
}

// ProviderID returns the ID by which a Node knows its instance.
func ProviderID(zone, instance string) string { return "aws:///" + zone + "/" + instance }

// InstanceID returns the instance in a provider ID.
func InstanceID(providerID string) string { return providerID[strings.LastIndex(providerID, "/")+1:] }

// Balancers returns a cluster's load balancers, the primary first. A missing spec means a classic one.
func Balancers(spec *infrav1.AWSClusterSpec) []*infrav1.AWSLoadBalancerSpec {
	primary := cmp.Or(spec.ControlPlaneLoadBalancer, &infrav1.AWSLoadBalancerSpec{})
	return slices.DeleteFunc([]*infrav1.AWSLoadBalancerSpec{primary, spec.SecondaryControlPlaneLoadBalancer}, func(lb *infrav1.AWSLoadBalancerSpec) bool {
		return lb == nil || primary.LoadBalancerType == infrav1.LoadBalancerTypeDisabled
	})
}
