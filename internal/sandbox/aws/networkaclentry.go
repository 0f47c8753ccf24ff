package aws

import (
	"cmp"
	"slices"
	"strconv"
)

// lastACLRule denies what no other rule matches, and cannot be changed.
const lastACLRule = 32767

type aclEntryKey struct {
	RuleNumber int  `xml:"ruleNumber"`
	Egress     bool `xml:"egress"`
}

type aclEntry struct {
	aclEntryKey
	Protocol      string    `xml:"protocol"`
	RuleAction    string    `xml:"ruleAction"`
	CidrBlock     string    `xml:"cidrBlock,omitempty"`
	IPv6CidrBlock string    `xml:"ipv6CidrBlock,omitempty"`
	PortRange     *aclPorts `xml:"portRange"`
	ICMP          *aclICMP  `xml:"icmpTypeCode"`
}

type aclPorts struct {
	From int `xml:"from"`
	To   int `xml:"to"`
}

type aclICMP struct {
	Type int `xml:"type"`
	Code int `xml:"code"`
}

// bothWays returns the two entries that treat all IPv4 traffic alike.
func bothWays(number int, action string) []aclEntry {
	return each([]bool{false, true}, func(egress bool) aclEntry {
		return aclEntry{aclEntryKey: aclEntryKey{number, egress}, Protocol: "-1", RuleAction: action, CidrBlock: "0.0.0.0/0"}
	})
}

// normal returns the entry as EC2 stores it: with no host bits, and only what its protocol has.
func (e aclEntry) normal(c *call) (aclEntry, error) {
	to, blockErr := destination{DestinationCidrBlock: e.CidrBlock, DestinationIPv6CidrBlock: e.IPv6CidrBlock}.normal(c)
	e.CidrBlock, e.IPv6CidrBlock = to.DestinationCidrBlock, to.DestinationIPv6CidrBlock
	protocol, protocolErr := strconv.Atoi(e.Protocol)
	hasPorts, hasTypes := protocol == 6 || protocol == 17, protocol == 1 || protocol == 58 && e.IPv6CidrBlock != ""
	if !hasPorts {
		e.PortRange = nil
	}
	if !hasTypes {
		e.ICMP = nil
	}
	ports := valueOr(e.PortRange, aclPorts{})
	return e, cmp.Or(blockErr,
		c.required("RuleAction", e.RuleAction != ""), c.oneOf("RuleAction", e.RuleAction, "allow", "deny"),
		c.valid(protocolErr == nil && -1 <= protocol && protocol <= 255, "Value (%s) for parameter Protocol is not a protocol's number", e.Protocol),
		c.required("PortRange", !hasPorts || e.PortRange != nil), c.required("Icmp", !hasTypes || e.ICMP != nil),
		c.valid(0 <= ports.From && ports.From <= ports.To && ports.To <= 65535, "The port range %d-%d is invalid", ports.From, ports.To))
}

// findACLEntry returns an ACL and the index of one of its entries, or -1.
func findACLEntry(c *call, aclID string, key aclEntryKey) (a *networkACL, at int, err error) {
	a, err = networkACLs.find(c, aclID)
	if err := cmp.Or(err, c.required("Egress", c.params.Has("Egress")),
		c.valid(1 <= key.RuleNumber && key.RuleNumber < lastACLRule, "RuleNumber must be from 1 to %d", lastACLRule-1)); err != nil {
		return nil, 0, err
	}
	return a, slices.IndexFunc(a.Entries, func(e aclEntry) bool { return e.aclEntryKey == key }), nil
}

func (k aclEntryKey) require(at int) error {
	return check(at >= 0, "InvalidNetworkAclEntry.NotFound", "The network ACL entry identified by %d does not exist", k.RuleNumber)
}

type aclEntryRequest struct {
	aclEntry
	NetworkACLID string
}

func createACLEntry(c *call, in aclEntryRequest) (reply, error) {
	a, at, err := findACLEntry(c, in.NetworkACLID, in.aclEntryKey)
	entry, entryErr := in.normal(c)
	if err := cmp.Or(err, entryErr, check(at < 0, "NetworkAclEntryAlreadyExists", "The network ACL entry identified by %d already exists", in.RuleNumber)); err != nil {
		return nil, err
	}
	a.Entries = append(a.Entries, entry)
	return done, nil
}

func replaceACLEntry(c *call, in aclEntryRequest) (reply, error) {
	a, at, err := findACLEntry(c, in.NetworkACLID, in.aclEntryKey)
	entry, entryErr := in.normal(c)
	if err := cmp.Or(err, entryErr, in.require(at)); err != nil {
		return nil, err
	}
	a.Entries[at] = entry
	return done, nil
}

func deleteACLEntry(c *call, in struct {
	aclEntryKey
	NetworkACLID string
}) (reply, error) {
	a, at, err := findACLEntry(c, in.NetworkACLID, in.aclEntryKey)
	if err := cmp.Or(err, in.require(at)); err != nil {
		return nil, err
	}
	a.Entries = slices.Delete(a.Entries, at, at+1)
	return done, nil
}
