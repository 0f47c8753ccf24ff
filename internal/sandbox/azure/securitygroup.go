package azure

import (
	"cmp"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v4"
)

const (
	securityGroups kind[armnetwork.SecurityGroup] = "Microsoft.Network/networkSecurityGroups"
	securityRules  kind[armnetwork.SecurityRule]  = "Microsoft.Network/networkSecurityGroups/securityRules"

	longestRuleDescription = 140
)

var serviceTag = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.]+$`)

func init() {
	securityGroups.declare(rules[armnetwork.SecurityGroup]{
		traits: networkTraits,
		write: func(c *call, id resourceID, next, _ *armnetwork.SecurityGroup) error {
			p := ensure(&next.Properties)
			p.ResourceGUID, p.DefaultSecurityRules, p.FlowLogs, p.NetworkInterfaces, p.Subnets = c.resourceGUID(id), nil, nil, nil, nil
			return nil
		},
		show: func(c *call, id resourceID, body *armnetwork.SecurityGroup) {
			body.Properties.Subnets = linksTo[armnetwork.Subnet](usersOfKind(c, subnets, id))
			body.Properties.NetworkInterfaces = linksTo[armnetwork.Interface](usersOfKind(c, networkInterfaces, id))
			body.Properties.DefaultSecurityRules = defaultSecurityRules(id)
		},
		blocks: blockedByUsers[armnetwork.SecurityGroup]("InUseNetworkSecurityGroupCannotBeDeleted"),
	})
	securityRules.declare(rules[armnetwork.SecurityRule]{traits: heldIn("securityRules"), write: writeSecurityRule})
}

func writeSecurityRule(c *call, id resourceID, next, _ *armnetwork.SecurityRule) error {
	p := ensure(&next.Properties)
	for _, list := range []*[]*string{&p.SourceAddressPrefixes, &p.DestinationAddressPrefixes, &p.SourcePortRanges, &p.DestinationPortRanges} {
		orEmpty(list)
	}
	if len(value(p.Description)) > longestRuleDescription {
		return invalid("SecurityRuleDescriptionTooLong", "The description of security rule %s is longer than %d characters.", id, longestRuleDescription)
	}
	return cmp.Or(
		mustBeOneOf("access", p.Access, armnetwork.PossibleSecurityRuleAccessValues()),
		mustBeOneOf("direction", p.Direction, armnetwork.PossibleSecurityRuleDirectionValues()),
		mustBeOneOf("protocol", p.Protocol, armnetwork.PossibleSecurityRuleProtocolValues()),
		between("SecurityRuleInvalidPriority", "priority", p.Priority, 100, 4096),
		checkRuleValues(id, "PortRange", p.SourcePortRange, p.SourcePortRanges, isPortRange),
		checkRuleValues(id, "PortRange", p.DestinationPortRange, p.DestinationPortRanges, isPortRange),
		checkRuleAddresses(id, p.SourceAddressPrefix, p.SourceAddressPrefixes, p.SourceApplicationSecurityGroups),
		checkRuleAddresses(id, p.DestinationAddressPrefix, p.DestinationAddressPrefixes, p.DestinationApplicationSecurityGroups),
		checkPriorityIsFree(c, id, p),
	)
}

func checkRuleAddresses(id resourceID, one *string, many []*string, groups []*armnetwork.ApplicationSecurityGroup) error {
	if len(groups) > 0 && value(one) == "" && len(many) == 0 || serviceTag.MatchString(value(one)) && len(many) == 0 {
		return nil
	}
	return checkRuleValues(id, "AddressPrefix", one, many, isAddressOrPrefix)
}

// checkRuleValues checks a property that has a singular and a plural form. Only the singular takes "*".
func checkRuleValues(id resourceID, what string, one *string, many []*string, valid func(string) bool) error {
	switch single := value(one); {
	case single == "" && len(many) == 0:
		return invalid("SecurityRuleParametersMissing", "Security rule %s needs a source and a destination %s.", id, what)
	case single != "" && len(many) > 0:
		return invalid("SecurityRuleParameterContainsUnsupportedValue", "Security rule %s has both the singular and the plural form of a %s.", id, what)
	case single == "*":
		return nil
	case single != "":
		many = []*string{one}
	}
	for _, text := range many {
		if !valid(*text) {
			return invalid("SecurityRuleInvalid"+what, "Security rule %s has the invalid %s '%s'.", id, what, *text)
		}
	}
	return nil
}

func isPortRange(text string) bool {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	low, lowErr := strconv.ParseUint(from, 10, 16)
	high, highErr := strconv.ParseUint(to, 10, 16)
	return lowErr == nil && highErr == nil && low <= high
}

func isAddressOrPrefix(text string) bool {
	_, addressErr := netip.ParseAddr(text)
	_, prefixErr := netip.ParsePrefix(text)
	return addressErr == nil || prefixErr == nil
}

func checkPriorityIsFree(c *call, id resourceID, p *armnetwork.SecurityRulePropertiesFormat) error {
	for _, other := range securityRules.under(c, id.parent()) {
		o := value(other.Properties)
		if !idOf(other.ID).is(id) && value(o.Priority) == value(p.Priority) && strings.EqualFold(string(value(o.Direction)), string(value(p.Direction))) {
			return invalid("SecurityRuleConflict", "Security rule %s conflicts with rule %s. Rules cannot have the same Priority and Direction.", id.name(), *other.Name)
		}
	}
	return nil
}

func defaultSecurityRules(group resourceID) []*armnetwork.SecurityRule {
	rule := func(name string, priority int32, way armnetwork.SecurityRuleDirection, access armnetwork.SecurityRuleAccess, from, to string) *armnetwork.SecurityRule {
		return &armnetwork.SecurityRule{ID: group.child("defaultSecurityRules", name).ptr(), Name: &name, Properties: &armnetwork.SecurityRulePropertiesFormat{
			Priority: &priority, Direction: &way, Access: &access, Protocol: new(armnetwork.SecurityRuleProtocolAsterisk),
			SourceAddressPrefix: &from, DestinationAddressPrefix: &to, SourcePortRange: new("*"), DestinationPortRange: new("*"),
		}}
	}
	const (
		in, out     = armnetwork.SecurityRuleDirectionInbound, armnetwork.SecurityRuleDirectionOutbound
		allow, deny = armnetwork.SecurityRuleAccessAllow, armnetwork.SecurityRuleAccessDeny
	)
	return []*armnetwork.SecurityRule{
		rule("AllowVnetInBound", 65000, in, allow, "VirtualNetwork", "VirtualNetwork"),
		rule("AllowAzureLoadBalancerInBound", 65001, in, allow, "AzureLoadBalancer", "*"),
		rule("DenyAllInBound", 65500, in, deny, "*", "*"),
		rule("AllowVnetOutBound", 65000, out, allow, "VirtualNetwork", "VirtualNetwork"),
		rule("AllowInternetOutBound", 65001, out, allow, "*", "Internet"),
		rule("DenyAllOutBound", 65500, out, deny, "*", "*"),
	}
}
