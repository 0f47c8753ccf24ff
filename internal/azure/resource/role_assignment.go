package resource

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v5"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// AssignRoles is the action that gives roles away.
const AssignRoles = "Microsoft.Authorization/roleAssignments/write"

// RoleAssignment gives a role to the system-assigned identity of a VM or a scale set. It has no tags: its name makes it
// the object's, unless it serves another VM or scale set.
type RoleAssignment struct {
	Subscription *client.Subscription
	// Name is a GUID. If it is empty, one is derived from the claim.
	Name, Scope, Definition string
	// Principal is empty while there is none, and once it is gone.
	Principal engine.Ref[string]
	// Unwanted asks for the assignment to be deleted.
	Unwanted bool
}

// Grant is a role assignment as Azure shows it. It is zero if it cannot be read.
type Grant struct {
	Principal, Definition string
	// Borrowed means that an assignment of another name grants the same, and Azure takes no second one.
	Borrowed bool
}

func grantOf(assignment armauthorization.RoleAssignment) Grant {
	p := client.Value(assignment.Properties)
	return Grant{Principal: client.Value(p.PrincipalID), Definition: client.Value(p.RoleDefinitionID)}
}

// Needs returns the principal.
func (r RoleAssignment) Needs() []engine.Dependency { return []engine.Dependency{r.Principal} }

// Traits let an inherited assignment keep its role until the spec's is edited.
func (r RoleAssignment) Traits() engine.Traits {
	return engine.Traits{Part: true, Unwanted: r.Unwanted, Memo: engine.Digest(roleOf(r.Definition))}
}

// Permissions includes the look for another holder of the assignment.
func (r RoleAssignment) Permissions() []engine.Permission {
	s := r.Subscription
	return slices.Concat(
		s.Allow(r.Scope, "Microsoft.Authorization/roleAssignments/read", AssignRoles, "Microsoft.Authorization/roleAssignments/delete"),
		AllowReading(s, r.holders()...))
}

// holders returns the collections of all that can have a system-assigned identity of ours.
func (r RoleAssignment) holders() []string {
	s := r.Subscription
	return []string{s.VMs.In("/subscriptions/" + s.ID), s.ScaleSets.In("/subscriptions/" + s.ID)}
}

// Describe shows what is granted, and where.
func (r RoleAssignment) Describe() []engine.Field {
	return []engine.Field{setting("role", roleOf(r.Definition)), setting("scope", r.Scope)}
}

// roleOf returns a role's GUID, as Azure writes what comes before it in its own way.
func roleOf(definition string) string { return strings.ToLower(client.NameOf(definition)) }

func (r RoleAssignment) collection() string {
	return r.Subscription.RoleAssignments.In("/" + strings.Trim(r.Scope, "/"))
}

func (r RoleAssignment) id(self engine.Self) string {
	sum := sha256.Sum256([]byte(self.Claim + "/" + self.Key))
	derived := fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	return r.collection() + "/" + cmp.Or(r.Name, derived)
}

// Observe shows an assignment that it may not read as stalled, so that the missing right cannot hold up a deletion.
func (r RoleAssignment) Observe(ctx context.Context, self engine.Self) ([]engine.Found[Grant], error) {
	for _, id := range slices.CompactFunc([]string{cmp.Or(self.ID, r.id(self)), r.id(self)}, client.Same) {
		grant, err := r.read(ctx, id)
		switch {
		case engine.HasReason(err, engine.ReasonPermission):
			return []engine.Found[Grant]{{ID: id, Phase: engine.Stalled, State: "out of reach: " + err.Error()}}, nil
		case err != nil:
			return nil, err
		case grant == nil:
			continue
		}
		if err := r.checkHolder(ctx, self, id, *grant); err != nil {
			return nil, err
		}
		return []engine.Found[Grant]{{ID: id, Value: *grant, Inherited: !Made(self.Record)}}, nil
	}
	return nil, nil
}

// read returns the assignment with an ID, or else one that makes it needless, or nil.
func (r RoleAssignment) read(ctx context.Context, id string) (*Grant, error) {
	table := r.Subscription.RoleAssignments
	item, err := table.Get(ctx, id)
	if item != nil {
		return new(grantOf(item.Model)), err
	}
	if err != nil || r.Principal.Get() == "" {
		return nil, err
	}
	same, err := table.Select(ctx, r.collection(), func(h client.Head) bool {
		if !client.Same(h.ID, r.collection()+"/"+h.Name) || client.Same(h.Name, client.NameOf(id)) {
			return false
		}
		other, _ := client.Decode[armauthorization.RoleAssignment](h) // One that is damaged grants nothing.
		grant := grantOf(other.Model)
		return client.Same(grant.Principal, r.Principal.Get()) && roleOf(grant.Definition) == roleOf(r.Definition)
	})
	if len(same) == 0 {
		return nil, err
	}
	return &Grant{Principal: r.Principal.Get(), Definition: r.Definition, Borrowed: true}, nil
}

// checkHolder refuses an assignment whose principal is another's and alive, as after a manifest was copied.
func (r RoleAssignment) checkHolder(ctx context.Context, self engine.Self, id string, grant Grant) error {
	if client.Same(grant.Principal, r.Principal.Get()) {
		return nil
	}
	s := r.Subscription
	for _, collection := range r.holders() {
		holders, err := s.TableOf(collection).Select(ctx, collection, func(h client.Head) bool {
			holder, _ := client.Decode[struct {
				Identity armcompute.VirtualMachineIdentity
			}](h) // One that is damaged has none.
			return client.Same(client.Value(holder.Model.Identity.PrincipalID), grant.Principal)
		})
		if err != nil && !engine.HasReason(err, engine.ReasonPermission) {
			return err
		}
		// Its holder may live where we cannot look.
		hidden := err != nil || !strings.HasPrefix(strings.ToLower(id), "/subscriptions/"+strings.ToLower(s.ID)+"/")
		if hidden && !self.Seen && !Made(self.Record) {
			return engine.Block(engine.ReasonClaimed, "%s names another principal; delete it if that one is gone, or choose another systemAssignedIdentityRole.name", id)
		}
		if len(holders) > 0 {
			return engine.Block(engine.ReasonClaimed, "%s serves %s; each machine and pool needs a systemAssignedIdentityRole.name of its own", id, holders[0].ID)
		}
	}
	return nil
}

// Create names the principal's type, so that Azure need not find it in a directory that lags.
func (r RoleAssignment) Create(ctx context.Context, self engine.Self) (engine.Found[Grant], error) {
	grant := Grant{Principal: r.Principal.Get(), Definition: r.Definition}
	if grant.Principal == "" {
		return engine.Found[Grant]{}, engine.Wait("the system-assigned identity has no principal yet")
	}
	_, err := r.Subscription.RoleAssignments.Create(ctx, r.id(self), armauthorization.RoleAssignment{Properties: &armauthorization.RoleAssignmentProperties{
		PrincipalID: &grant.Principal, RoleDefinitionID: &grant.Definition, PrincipalType: new(armauthorization.PrincipalTypeServicePrincipal),
	}}, nil)
	return engine.Found[Grant]{ID: r.id(self), Value: grant}, err
}

// Diff replaces an assignment that differs, as Azure changes none.
func (r RoleAssignment) Diff(self engine.Self, have engine.Found[Grant]) []engine.Change {
	var (
		why    string
		fields []engine.Field
	)
	switch grant := have.Value; {
	case grant.Principal == "" || grant.Borrowed || r.Principal.Get() == "":
		return nil
	case !client.Same(grant.Principal, r.Principal.Get()):
		why, fields = "whose principal is gone", changed("principalId", grant.Principal, r.Principal.Get())
	case !client.Same(have.ID, r.id(self)):
		why, fields = "whose scope differs", changed("id", have.ID, r.id(self))
	case roleOf(grant.Definition) != roleOf(r.Definition) && self.Binds(r.Traits().Memo):
		why, fields = "whose role differs", changed("role", roleOf(grant.Definition), roleOf(r.Definition))
	default:
		return nil
	}
	return []engine.Change{engine.Updating("replace the role assignment, "+why, func(ctx context.Context) error {
		err := r.Subscription.RoleAssignments.Delete(ctx, have.ID)
		if err == nil {
			_, err = r.Create(ctx, self)
		}
		return err
	}).Toward(r.id(self) + r.Traits().Memo).Showing(fields...)}
}

// Keeps an assignment that someone else made.
func (r RoleAssignment) Keeps(_ engine.Self, have engine.Found[Grant]) bool {
	return have.Value.Borrowed
}

// Delete gives up without the right to delete, which CAPZ never needed.
func (r RoleAssignment) Delete(ctx context.Context, _ engine.Self, have engine.Found[Grant]) error {
	err := r.Subscription.RoleAssignments.Delete(ctx, have.ID)
	if engine.HasReason(err, engine.ReasonPermission) {
		return engine.Leave("%s stays, as the identity lacks Microsoft.Authorization/roleAssignments/delete; remove it by hand", have.ID)
	}
	return err
}
