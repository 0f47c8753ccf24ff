package kinds

import (
	"cmp"
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/aws/standalone"
	"github.com/capstan-infra/capstan/internal/engine"
)

var elasticIPKind = standalone.Kind[*ec2v1.ElasticIPAddress, types.Address]{
	Name: "ElasticIPAddress", IDField: "allocationID", Sort: resource.SortAddress,
	Table: func(a *client.Account) *client.Table[types.Address] { return a.Addresses },
	Rules: func(r *admit.Report, a *ec2v1.ElasticIPAddress) {
		ip, _ := netip.ParseAddr(a.Spec.Address) // A bad one is not IPv4.
		r.ForbidIf(a.Spec.Address != "" && !ip.Is4(), specPath.Child("address"), "write an IPv4 address, such as 203.0.113.7")
	},
	Graph: func(p standalone.Plan, a *ec2v1.ElasticIPAddress) *engine.Node[client.Address] {
		s := a.Spec
		return standalone.Add(p, resource.Address{
			Base: p.Base, IP: s.Address, Pool: s.PublicIPv4Pool, PoolOnly: true, CustomerPool: s.CustomerOwnedIPv4Pool, BorderGroup: s.NetworkBorderGroup,
		})
	},
	Exact: []string{"customerOwnedIPv4Pool"},
	Spec: func(a *ec2v1.ElasticIPAddress, have client.Address) {
		ip := have.AWS
		a.Spec = ec2v1.ElasticIPAddressSpec{
			Address: aws.ToString(cmp.Or(ip.CustomerOwnedIp, ip.CarrierIp, ip.PublicIp)), PublicIPv4Pool: aws.ToString(ip.PublicIpv4Pool),
			CustomerOwnedIPv4Pool: aws.ToString(ip.CustomerOwnedIpv4Pool), NetworkBorderGroup: aws.ToString(ip.NetworkBorderGroup),
		}
	},
	Status: func(a *ec2v1.ElasticIPAddress, have client.Address) {
		ip := have.AWS
		a.Status.PublicIP, a.Status.CarrierIP, a.Status.CustomerOwnedIP = aws.ToString(ip.PublicIp), aws.ToString(ip.CarrierIp), aws.ToString(ip.CustomerOwnedIp)
	},
}
