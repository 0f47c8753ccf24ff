package aws

import (
	"cmp"
	"slices"
)

type dhcpOptions struct {
	meta    `json:"_meta"`
	Options []dhcpOption
}

type dhcpOption struct {
	Key   string
	Value []string
}

var dhcpOptionSets = newKind[dhcpOptions](kindInfo{name: "dhcp-options", prefix: "dopt", notFound: "InvalidDhcpOptionID.NotFound"})

var dhcpOptionsActions = actions{
	"CreateDhcpOptions":    write(createDHCPOptions),
	"AssociateDhcpOptions": write(associateDHCPOptions),
	"DeleteDhcpOptions":    write(deleteDHCPOptions),
	"DescribeDhcpOptions": read(func(c *call, in struct {
		listing
		DhcpOptionsID []string
	}) (reply, error) {
		return dhcpOptionsLister.describe(c, in.DhcpOptionsID, in.listing)
	}),
}

var dhcpOptionsLister = lister[*dhcpOptions]{dhcpOptionSets, "dhcpOptionsSet", 1000, filters[*dhcpOptions]{
	"dhcp-options-id": is(idOf[*dhcpOptions]),
	"owner-id":        ownerOf[*dhcpOptions],
	"key": func(_ *call, d *dhcpOptions) []string {
		return each(d.Options, func(o dhcpOption) string { return o.Key })
	},
	"value": func(_ *call, d *dhcpOptions) []string {
		return slices.Concat(each(d.Options, func(o dhcpOption) []string { return o.Value })...)
	},
}, (*dhcpOptions).view}

func (d *dhcpOptions) label() string { return d.Alias }

func (d *dhcpOptions) view(c *call) reply {
	return reply{
		"dhcpOptionsId": d.ID, "ownerId": c.account.id, "tagSet": d.Tags.set(),
		"dhcpConfigurationSet": items(each(d.Options, func(o dhcpOption) reply {
			return reply{"key": o.Key, "valueSet": items(each(o.Value, func(value string) reply { return reply{"value": value} }))}
		})),
	}
}

// internalDomain ends the private host names of a region.
func (r *region) internalDomain() string {
	if r.name == "us-east-1" {
		return "ec2.internal"
	}
	return r.name + ".compute.internal"
}

// defaultDHCPOptions returns the set that new VPCs get, making it on first use.
func defaultDHCPOptions(c *call) *dhcpOptions {
	if set, ok := dhcpOptionSets.named(c, "default"); ok {
		return set
	}
	set := dhcpOptionSets.add(c, &dhcpOptions{meta{Alias: "default", Origin: byAWS}, []dhcpOption{
		{"domain-name", []string{c.region.internalDomain()}},
		{"domain-name-servers", []string{"AmazonProvidedDNS"}},
	}}, nil)
	set.VisibleAt = c.now // in AWS it is as old as the account
	return set
}

func createDHCPOptions(c *call, in struct {
	tagged
	DhcpConfiguration []dhcpOption
}) (reply, error) {
	err := c.required("DhcpConfiguration", len(in.DhcpConfiguration) > 0)
	for _, option := range in.DhcpConfiguration {
		err = cmp.Or(err, c.required("DhcpConfiguration.Key", option.Key != ""), c.oneOf("DhcpConfiguration.Key", option.Key,
			"domain-name", "domain-name-servers", "ntp-servers", "netbios-name-servers", "netbios-node-type", "ipv6-address-preferred-lease-time"))
	}
	set := &dhcpOptions{Options: in.DhcpConfiguration}
	if err := cmp.Or(err, dhcpOptionSets.create(c, set, in.tagged)); err != nil {
		return nil, err
	}
	return reply{"dhcpOptions": set.view(c)}, nil
}

func associateDHCPOptions(c *call, in struct{ DhcpOptionsID, VpcID string }) (reply, error) {
	v, err := vpcs.find(c, in.VpcID)
	if err == nil && in.DhcpOptionsID != "default" { // which means no options at all
		_, err = dhcpOptionSets.find(c, in.DhcpOptionsID)
	}
	if err != nil {
		return nil, err
	}
	v.DHCPOptionsID = in.DhcpOptionsID
	return done, nil
}

func deleteDHCPOptions(c *call, in struct{ DhcpOptionsID string }) (reply, error) {
	set, err := dhcpOptionSets.find(c, in.DhcpOptionsID)
	if err != nil {
		return nil, err
	}
	return done, c.retireUnused(set, "DependencyViolation")
}
