package azure

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
)

const roleAssignments kind[armauthorization.RoleAssignment] = "Microsoft.Authorization/roleAssignments"

const maxRoleAssignments = 4000

var principalFilter = regexp.MustCompile(`^principalId eq '?\{?(` + guidPattern + `)\}?'?$`)

func init() {
	roleAssignments.declare(rules[armauthorization.RoleAssignment]{
		// Any name gets as far as the hook, which has the right code for one that is not a GUID.
		traits: traits{version: "2022-04-01", synchronous: true, bare: true, extension: true, names: regexp.MustCompile(`.`)},
		write:  writeRoleAssignment,
		lists:  listRoleAssignments,
	})
}

func writeRoleAssignment(c *call, id resourceID, next, previous *armauthorization.RoleAssignment) error {
	p := ensure(&next.Properties)
	role := idOf(p.RoleDefinitionID)
	switch {
	case !isGUID(id.name()):
		return invalid("InvalidRoleAssignmentId", "The role assignment ID '%s' is not valid. It must be a GUID.", id.name())
	case !isGUID(value(p.PrincipalID)):
		return invalid("InvalidPrincipalId", "The principal ID '%s' is not valid. It must be a GUID.", value(p.PrincipalID))
	case !isGUID(role.name()) || !strings.HasSuffix(role.key(), "/providers/microsoft.authorization/roledefinitions/"+strings.ToLower(role.name())):
		return invalid("InvalidRoleDefinitionId", "The role definition ID '%s' is not valid.", role)
	case previous != nil && !sameGrant(previous.Properties, p):
		return updateNotPermitted()
	case previous == nil && p.PrincipalType == nil && !c.replicated(strings.ToLower(*p.PrincipalID)):
		return invalid("PrincipalNotFound", "Principal %s does not exist in the directory. If it is new, set principalType.", *p.PrincipalID)
	}
	// Azure reports the role under the subscription, however it was named.
	p.RoleDefinitionID = c.subscription.scope().child("providers/Microsoft.Authorization/roleDefinitions", role.name()).ptr()
	p.Scope, p.CreatedOn, p.UpdatedOn = id.parent().ptr(), &c.now, &c.now
	if previous != nil {
		p.CreatedOn = previous.Properties.CreatedOn
	}
	fallBack(&p.PrincipalType, armauthorization.PrincipalTypeServicePrincipal)
	return cmp.Or(oneOf("principalType", p.PrincipalType, armauthorization.PossiblePrincipalTypeValues()), checkOtherAssignments(c, id, p))
}

func checkOtherAssignments(c *call, id resourceID, p *armauthorization.RoleAssignmentProperties) error {
	name := "/roleassignments/" + strings.ToLower(id.name())
	for _, s := range c.cloud.subscriptions {
		for _, r := range s.records {
			if strings.HasSuffix(r.key, name) && !r.ID.is(id) {
				return updateNotPermitted()
			}
		}
	}
	all := roleAssignments.all(c)
	for _, other := range all {
		if otherID := idOf(other.ID); !otherID.is(id) && sameGrant(other.Properties, p) && otherID.parent().is(id.parent()) {
			return conflict("RoleAssignmentExists", "The role assignment already exists.")
		}
	}
	if len(all) > maxRoleAssignments {
		return invalid("RoleAssignmentLimitExceeded", "No more role assignments can be created.")
	}
	return nil
}

func sameGrant(a, b *armauthorization.RoleAssignmentProperties) bool {
	return strings.EqualFold(*a.PrincipalID, *b.PrincipalID) && strings.EqualFold(idOf(a.RoleDefinitionID).name(), idOf(b.RoleDefinitionID).name())
}

func updateNotPermitted() error {
	return invalid("RoleAssignmentUpdateNotPermitted", "Tenant ID, application ID, principal ID, role and scope are not allowed to be updated.")
}

// listRoleAssignments lists those at, above and below a scope; atScope() leaves out those below.
func listRoleAssignments(c *call) (func(resourceID, *armauthorization.RoleAssignment) bool, error) {
	scope, filter := c.id.parent(), c.query.Get("$filter")
	principal := principalFilter.FindStringSubmatch(filter)
	if filter != "" && filter != "atScope()" && principal == nil {
		return nil, invalid("UnsupportedQuery", "The filter '%s' is not supported. Use atScope() or principalId eq '{id}'.", filter)
	}
	return func(id resourceID, a *armauthorization.RoleAssignment) bool {
		inReach := scope.within(id.parent()) || filter != "atScope()" && id.within(scope)
		return inReach && (principal == nil || strings.EqualFold(principal[1], *a.Properties.PrincipalID))
	}, nil
}
