package convention

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/utils/ptr"
	capi "sigs.k8s.io/cluster-api/api/core/v1beta1"
)

// Addresses returns an instance's addresses, interface by interface. A custom domain gives each a second internal name.
func Addresses(instance types.Instance, domain string) []capi.MachineAddress {
	var all []capi.MachineAddress
	add := func(kind capi.MachineAddressType, address string) {
		if address != "" {
			all = append(all, capi.MachineAddress{Type: kind, Address: address})
		}
	}
	for _, n := range slices.SortedFunc(slices.Values(instance.NetworkInterfaces), func(a, b types.InstanceNetworkInterface) int {
		return cmp.Compare(deviceIndex(a), deviceIndex(b))
	}) {
		name := aws.ToString(n.PrivateDnsName)
		if deviceIndex(n) == 0 {
			name = cmp.Or(name, aws.ToString(instance.PrivateDnsName))
		}
		add(capi.MachineInternalDNS, name)
		if host, _, _ := strings.Cut(name, "."); host != "" && domain != "" {
			add(capi.MachineInternalDNS, host+"."+domain)
		}
		add(capi.MachineInternalIP, aws.ToString(n.PrivateIpAddress))
		if n.Association != nil {
			add(capi.MachineExternalDNS, aws.ToString(n.Association.PublicDnsName))
			add(capi.MachineExternalIP, aws.ToString(n.Association.PublicIp))
		}
		for _, v6 := range n.Ipv6Addresses {
			if address := aws.ToString(v6.Ipv6Address); !strings.HasPrefix(address, "fe80:") {
				add(capi.MachineInternalIP, address)
			}
		}
	}
	return all
}

func deviceIndex(n types.InstanceNetworkInterface) int32 {
	return aws.ToInt32(ptr.Deref(n.Attachment, types.InstanceNetworkInterfaceAttachment{}).DeviceIndex)
}
