package aws

import (
	"cmp"
	"fmt"
	"strconv"
)

// networkACL has its VPC's ID as its alias if it is the default one.
type networkACL struct {
	meta    `json:"_meta"`
	VpcID   string
	Entries []aclEntry
}

// aclMembership is a subnet's side of its association.
type aclMembership struct {
	// NetworkACLID is empty for the default ACL.
	NetworkACLID string
	// ACLMoves gives each association of the subnet another ID.
	ACLMoves int `json:"_aclMoves"`
}

var networkACLs = newKind[networkACL](kindInfo{name: "network-acl", prefix: "acl", notFound: "InvalidNetworkAclID.NotFound"})

var networkACLActions = actions{
	"CreateNetworkAcl":             write(createNetworkACL),
	"DeleteNetworkAcl":             write(deleteNetworkACL),
	"CreateNetworkAclEntry":        write(createACLEntry),
	"ReplaceNetworkAclEntry":       write(replaceACLEntry),
	"DeleteNetworkAclEntry":        write(deleteACLEntry),
	"ReplaceNetworkAclAssociation": write(replaceACLAssociation),
	"DescribeNetworkAcls": read(func(c *call, in struct {
		listing
		NetworkACLID []string
	}) (reply, error) {
		return networkACLLister.describe(c, in.NetworkACLID, in.listing)
	}),
}

var networkACLLister = lister[*networkACL]{networkACLs, "networkAclSet", 1000, filters[*networkACL]{
	"network-acl-id":             is(idOf[*networkACL]),
	"vpc-id":                     is(func(a *networkACL) string { return a.VpcID }),
	"default":                    is(func(a *networkACL) string { return strconv.FormatBool(a.isDefault()) }),
	"owner-id":                   ownerOf[*networkACL],
	"association.subnet-id":      func(c *call, a *networkACL) []string { return each(a.subnets(c), idOf) },
	"association.association-id": func(c *call, a *networkACL) []string { return each(a.subnets(c), (*subnet).aclAssociationID) },
}, (*networkACL).view}

func (a *networkACL) label() string   { return a.Alias }
func (a *networkACL) isDefault() bool { return a.Origin == withVPC }

func (a *networkACL) uses() []string {
	if a.isDefault() {
		return nil
	}
	return []string{a.VpcID}
}

// key is what the ACL's subnets hold in NetworkACLID.
func (a *networkACL) key() string {
	if a.isDefault() {
		return ""
	}
	return a.ID
}

func (a *networkACL) subnets(c *call) []*subnet {
	return subnets.where(c, func(s *subnet) bool { return s.VpcID == a.VpcID && s.NetworkACLID == a.key() })
}

func (s *subnet) aclAssociationID() string {
	return derivedID("aclassoc", fmt.Sprint(s.ID, "/", s.ACLMoves))
}

func (a *networkACL) view(c *call) reply {
	return reply{
		"networkAclId": a.ID, "vpcId": a.VpcID, "default": a.isDefault(), "ownerId": c.account.id, "tagSet": a.Tags.set(),
		"entrySet": items(append(bothWays(lastACLRule, "deny"), a.Entries...)),
		"associationSet": items(each(a.subnets(c), func(s *subnet) reply {
			return reply{"networkAclAssociationId": s.aclAssociationID(), "networkAclId": a.ID, "subnetId": s.ID}
		})),
	}
}

// defaultACL returns a VPC's default ACL, and makes it if need be: an older state file has none.
func defaultACL(c *call, vpcID string) *networkACL {
	if a, ok := networkACLs.named(c, vpcID); ok {
		return a
	}
	return networkACLs.add(c, &networkACL{meta{Alias: vpcID, Origin: withVPC}, vpcID, bothWays(100, "allow")}, nil)
}

func createNetworkACL(c *call, in creationInVPC) (reply, error) {
	a, err := networkACLs.createInVPC(c, &networkACL{VpcID: in.VpcID}, in)
	if err != nil {
		return nil, err
	}
	if a.alive(c) {
		defaultACL(c, a.VpcID)
	}
	return reply{"networkAcl": a.view(c)}.optional("clientToken", in.ClientToken), nil
}

func deleteNetworkACL(c *call, in struct{ NetworkACLID string }) (reply, error) {
	a, err := networkACLs.find(c, in.NetworkACLID)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(
		c.valid(!a.isDefault(), "Cannot delete the default network ACL %s", a.ID),
		check(len(a.subnets(c)) == 0, "DependencyViolation", "The network-acl '%s' has dependencies and cannot be deleted", a.ID),
	); err != nil {
		return nil, err
	}
	c.retire(a, 0)
	return done, nil
}

func replaceACLAssociation(c *call, in struct{ AssociationID, NetworkACLID string }) (reply, error) {
	a, err := networkACLs.find(c, in.NetworkACLID)
	found := subnets.where(c, func(s *subnet) bool { return s.aclAssociationID() == in.AssociationID })
	if err := cmp.Or(err, check(len(found) > 0, "InvalidAssociationID.NotFound", "The association ID '%s' does not exist", in.AssociationID)); err != nil {
		return nil, err
	}
	s := found[0]
	if err := c.valid(s.VpcID == a.VpcID, "Network ACL %s and subnet %s belong to different networks", a.ID, s.ID); err != nil {
		return nil, err
	}
	s.aclMembership = aclMembership{a.key(), s.ACLMoves + 1}
	c.touch(s)
	return reply{"newAssociationId": s.aclAssociationID()}, nil
}
