package aws

import "net/netip"

// The IDs of the resources that AddSamples makes.
const (
	SampleVPC   = "vpc-00000000000000001"
	SampleGroup = "sg-00000000000000001"
)

// AddSamples gives a region a VPC and a security group with fixed IDs, unless it has that VPC, so that there is something
// to adopt. Like a real account's default VPC they are nobody's doing, and so are in no inventory.
func (a *Account) AddSamples(region string) {
	a.provide(region, func(c *call) {
		if _, known := c.region.byID[SampleVPC]; known {
			return
		}
		v := vpcs.add(c, &vpc{
			meta: meta{ID: SampleVPC, Origin: byAWS}, CIDR: netip.MustParsePrefix("172.31.0.0/16"),
			Tenancy: "default", DHCPOptionsID: defaultDHCPOptions(c).ID, DNSSupport: true, DNSHostnames: true,
		}, tags{"Name": "sample"})
		addDefaultGroup(c, v)
		addMainRouteTable(c, v)
		g := newSecurityGroup(v, "web", "Made by hand")
		g.ID, g.Origin = SampleGroup, byAWS
		g.Ingress = []rule{{traffic: traffic{Protocol: "tcp", FromPort: 443, ToPort: 443}, CIDR: "0.0.0.0/0"}}
		securityGroups.add(c, g, tags{"team": "shop"})
	})
}
