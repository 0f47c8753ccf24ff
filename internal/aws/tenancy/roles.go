package tenancy

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// ownIdentity names the controller's own credentials in a ledger.
const ownIdentity = "controller"

// role is an IAM role, and what chose it. The zero role is the controller's own identity.
type role struct {
	arn, account string
	source       string
	// selected is the message of ACK.IAMRoleSelected.
	selected string
}

func newRole(name, source string) (role, error) {
	parsed, err := arn.Parse(name)
	if err != nil || parsed.Service != "iam" || parsed.AccountID == "" || !strings.HasPrefix(parsed.Resource, "role/") {
		return role{}, engine.Block(ReasonNoRole, "%s does not hold the ARN of a role; write one like arn:aws:iam::111122223333:role/name", source)
	}
	return role{arn: name, account: parsed.AccountID, source: source}, nil
}

func (r role) own() bool { return r.arn == "" }

func (r role) String() string {
	if r.own() {
		return "the controller's own identity"
	}
	return r.source
}

// site is where AWS is called.
type site struct{ region, endpoint string }

// open connects through the role that is configured. If that does not lead to a resource that exists, it looks for a way
// back to it.
func (t *Tenants) open(ctx context.Context, ten tenant) (_ Access, err error) {
	var at site
	if at.region, err = ten.region(); err != nil {
		return Access{}, err
	}
	if at.endpoint, err = ten.endpoint(); err != nil {
		return Access{}, err
	}
	wanted, err := t.configured(ctx, ten)
	resolved := err == nil
	if resolved {
		var access Access
		if access, err = t.connect(ctx, ten, wanted, at); !engine.HasReason(err, ReasonOtherAccount) {
			return access, err
		}
	}
	if ten.Account == "" || ten.Account != ten.Stated || !engine.Classify(err).Class.NeedsUser() {
		return Access{}, err
	}
	former, lookupErr := t.formerRoles(ctx, ten, wanted, resolved)
	if lookupErr != nil {
		return Access{}, fmt.Errorf("%w (and %w)", err, lookupErr)
	}
	for _, r := range former {
		if access, err := t.connect(ctx, ten, r, at); !engine.HasReason(err, ReasonOtherAccount) {
			return access, err
		}
	}
	return Access{}, err
}

// configured returns the role that the maps and the selectors agree on.
func (t *Tenants) configured(ctx context.Context, ten tenant) (role, error) {
	mapped, err := t.mapped(ctx, ten)
	if err != nil {
		return role{}, err
	}
	selected, err := t.selected(ctx, ten)
	switch {
	case err != nil:
		return role{}, err
	case selected.own():
		return mapped, nil
	case !mapped.own() && mapped.arn != selected.arn:
		return role{}, engine.Block(ReasonManyRoles, "%s names %s, but %s names %s; remove the Namespace's annotation, or narrow the selector",
			mapped, mapped.arn, selected, selected.arn)
	}
	return selected, nil
}

// formerRoles returns what else may lead to the account in the object's status. The account map serves an object for which
// nothing is configured; the rest is only so that a deletion is not stranded.
func (t *Tenants) formerRoles(ctx context.Context, ten tenant, wanted role, resolved bool) (roles []role, err error) {
	deleting := controller.Deleting(ten.Object)
	if t.opts.RoleMaps && (deleting || resolved && wanted.own()) {
		mapped, err := t.accounts.find(ctx, ten.Account)
		if err != nil {
			return nil, err
		}
		if !mapped.own() {
			roles = append(roles, mapped)
		}
	}
	if !deleting {
		return roles, nil
	}
	offered, err := t.offered(ctx, ten)
	for _, selector := range offered {
		if r, err := roleOf(selector); err == nil {
			roles = append(roles, r)
		}
	}
	// The controller's own identity never stands in for a role that is missing or in doubt.
	if resolved {
		roles = append(roles, role{})
	}
	return roles, err
}

// connect refuses a role that leads to another account than the resource's. The role need not be assumed for that.
func (t *Tenants) connect(ctx context.Context, ten tenant, r role, at site) (Access, error) {
	identity := t.identity(r, at)
	session := t.pool.Session(identity, at.region)
	number, err := session.Number(ctx, true)
	if err == nil && ten.Account != "" && number != ten.Account {
		return Access{}, engine.Block(ReasonOtherAccount, "%s leads to AWS account %s, but the resource is in account %s and cannot move; map the object to a role of account %[3]s again",
			r, number, ten.Account)
	}
	access := Access{Place: engine.Place{Region: at.region, Identity: ownIdentity, Account: number}, Selected: r.selected}
	if !r.own() {
		access.Place.Identity = r.arn
	}
	if err == nil {
		access.Account, err = session.Open(ctx)
	}
	if err != nil {
		return Access{}, fmt.Errorf("%s: %w", r, err)
	}
	return access, nil
}

// identity is named after the role and the endpoint, since the pool shares credentials and batches by name.
func (t *Tenants) identity(r role, at site) client.Identity {
	identity := client.Identity{Name: "standalone " + r.arn + " " + at.endpoint, Endpoints: client.Endpoints{}}
	if !r.own() {
		identity.Roles = []client.Role{{ARN: r.arn}}
	}
	for service, address := range map[string]string{ec2.ServiceID: at.endpoint, sts.ServiceID: t.opts.IdentityEndpointURL} {
		if address != "" {
			identity.Endpoints[service] = client.Endpoint{URL: address, SigningRegion: at.region}
		}
	}
	return identity
}
