package aws

import (
	"cmp"
	"regexp"
	"strings"
)

const maxGroupsPerInterface = 5

var groupText = regexp.MustCompile(`^[a-zA-Z0-9 ._\-:/()#,@\[\]+=&;{}!$*]{0,255}$`)

type securityGroup struct {
	meta                     `json:"_meta"`
	VpcID, Name, Description string
	Ingress, Egress          []rule
}

var securityGroups = newKind[securityGroup](kindInfo{name: "security-group", prefix: "sg", notFound: "InvalidGroup.NotFound"})

var securityGroupActions = actions{
	"CreateSecurityGroup":                        write(createSecurityGroup),
	"DeleteSecurityGroup":                        write(deleteSecurityGroup),
	"AuthorizeSecurityGroupIngress":              write(ingress.authorize),
	"AuthorizeSecurityGroupEgress":               write(egress.authorize),
	"RevokeSecurityGroupIngress":                 write(ingress.revoke),
	"RevokeSecurityGroupEgress":                  write(egress.revoke),
	"UpdateSecurityGroupRuleDescriptionsIngress": write(ingress.redescribe),
	"UpdateSecurityGroupRuleDescriptionsEgress":  write(egress.redescribe),
	"DescribeSecurityGroupRules":                 read(describeGroupRules),
	"DescribeSecurityGroups": read(func(c *call, in struct {
		listing
		GroupID []string
	}) (reply, error) {
		return securityGroupLister.describe(c, in.GroupID, in.listing)
	}),
}

var securityGroupLister = lister[*securityGroup]{securityGroups, "securityGroupInfo", 1000, filters[*securityGroup]{
	"group-id":                      is(idOf[*securityGroup]),
	"group-name":                    is(func(g *securityGroup) string { return g.Name }),
	"description":                   is(func(g *securityGroup) string { return g.Description }),
	"vpc-id":                        is(func(g *securityGroup) string { return g.VpcID }),
	"owner-id":                      ownerOf[*securityGroup],
	"ip-permission.group-id":        ingress.values(func(r rule) string { return r.GroupID }),
	"ip-permission.cidr":            ingress.values(func(r rule) string { return r.CIDR }),
	"ip-permission.protocol":        ingress.values(func(r rule) string { return r.Protocol }),
	"egress.ip-permission.group-id": egress.values(func(r rule) string { return r.GroupID }),
	"egress.ip-permission.cidr":     egress.values(func(r rule) string { return r.CIDR }),
}, (*securityGroup).view}

func (g *securityGroup) label() string { return g.Name }

func (g *securityGroup) uses() []string {
	peer := func(r rule) string { return r.GroupID + r.PrefixListID }
	used := append(each(g.Ingress, peer), each(g.Egress, peer)...)
	if g.Origin != withVPC {
		used = append(used, g.VpcID)
	}
	return used
}

func (g *securityGroup) view(c *call) reply {
	return reply{
		"groupId": g.ID, "groupName": g.Name, "groupDescription": g.Description, "vpcId": g.VpcID,
		"securityGroupArn": c.arn("ec2", "security-group/"+g.ID), "ownerId": c.account.id, "tagSet": g.Tags.set(),
		"ipPermissions": items(permissionsOf(c, g.Ingress)), "ipPermissionsEgress": items(permissionsOf(c, g.Egress)),
	}
}

func groupAlias(vpcID, name string) string { return vpcID + "/" + strings.ToLower(name) }

// The outbound rules that a group starts with.
var (
	allIPv4 = rule{traffic: traffic{Protocol: allProtocols}, CIDR: "0.0.0.0/0"}
	allIPv6 = rule{traffic: traffic{Protocol: allProtocols}, IPv6CIDR: "::/0"}
)

func newSecurityGroup(v *vpc, name, description string) *securityGroup {
	g := &securityGroup{
		meta: meta{Alias: groupAlias(v.ID, name)}, VpcID: v.ID, Name: name, Description: description, Egress: []rule{allIPv4},
	}
	if v.hasIPv6() {
		g.Egress = append(g.Egress, allIPv6)
	}
	return g
}

func addDefaultGroup(c *call, v *vpc) {
	g := securityGroups.add(c, newSecurityGroup(v, "default", "default VPC security group"), nil)
	g.Origin, g.Ingress = withVPC, []rule{{traffic: traffic{Protocol: allProtocols}, GroupID: g.ID}}
}

func defaultGroup(c *call, vpcID string) *securityGroup {
	g, _ := securityGroups.named(c, groupAlias(vpcID, "default"))
	return g
}

// groupsFor checks the groups for an interface in a VPC. None means the default group.
func groupsFor(c *call, vpcID string, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return []string{defaultGroup(c, vpcID).ID}, nil
	}
	groups, err := findEach(c, ids, securityGroups.find)
	for _, g := range groups {
		err = cmp.Or(err, check(g.VpcID == vpcID, "InvalidParameter", "Security group %s and the subnet belong to different networks", g.ID))
	}
	return each(groups, idOf), cmp.Or(err, check(len(groups) <= maxGroupsPerInterface,
		"SecurityGroupsPerInterfaceLimitExceeded", "An interface can have at most %d security groups", maxGroupsPerInterface))
}

func groupNames(c *call, ids []string) []string {
	return each(ids, func(id string) string {
		if g, ok := securityGroups.get(c, id); ok {
			return g.Name
		}
		return ""
	})
}

// groupSet lists the groups of an interface or instance.
func groupSet(c *call, ids []string) reply {
	var set []reply
	for i, name := range groupNames(c, ids) {
		set = append(set, reply{"groupId": ids[i], "groupName": name})
	}
	return items(set)
}

func createSecurityGroup(c *call, in struct {
	tagged
	VpcID, GroupName, GroupDescription string
}) (reply, error) {
	v, err := vpcs.find(c, in.VpcID)
	if err != nil {
		return nil, err
	}
	g := newSecurityGroup(v, in.GroupName, in.GroupDescription)
	_, taken := securityGroups.named(c, g.Alias)
	if err := cmp.Or(
		c.required("GroupName", in.GroupName != ""),
		c.required("GroupDescription", in.GroupDescription != ""),
		checkGroupText(c, "GroupName", in.GroupName),
		checkGroupText(c, "GroupDescription", in.GroupDescription),
		c.valid(!strings.HasPrefix(in.GroupName, "sg-"), "Group names may not be in the format sg-*"),
		check(!taken, "InvalidGroup.Duplicate", "The security group '%s' already exists for VPC '%s'", in.GroupName, in.VpcID),
	); err != nil {
		return nil, err
	}
	if err := securityGroups.create(c, g, in.tagged); err != nil {
		return nil, err
	}
	return reply{"return": true, "groupId": g.ID, "securityGroupArn": c.arn("ec2", "security-group/"+g.ID), "tagSet": g.Tags.set()}, nil
}

func checkGroupText(c *call, name, text string) error {
	return c.valid(groupText.MatchString(text), "%s takes up to 255 letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*", name)
}

func deleteSecurityGroup(c *call, in struct{ GroupID string }) (reply, error) {
	g, err := securityGroups.find(c, in.GroupID)
	if err != nil {
		return nil, err
	}
	if g.Origin == withVPC {
		return nil, refuse("CannotDelete", "The default group %s cannot be deleted by a user", g.ID)
	}
	return done, c.retireUnused(g, "DependencyViolation")
}
