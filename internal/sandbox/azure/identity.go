package azure

import (
	"regexp"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
)

const userAssignedIdentities kind[armmsi.Identity] = "Microsoft.ManagedIdentity/userAssignedIdentities"

func init() {
	userAssignedIdentities.declare(rules[armmsi.Identity]{
		traits: traits{version: "2024-11-30", synchronous: true, patchable: true, names: regexp.MustCompile(`^[a-zA-Z0-9][\w-]{2,127}$`)},
		write: func(c *call, id resourceID, next, _ *armmsi.Identity) error {
			p, principal := ensure(&next.Properties), c.principalOf(id)
			p.PrincipalID, p.ClientID, p.TenantID = &principal, new(guidOf(principal)), &c.caller.Tenant
			return nil
		},
	})
}

// principalOf returns a resource's own principal, making it on first use.
func (c *call) principalOf(id resourceID) string {
	if c.record(id).Notes.Principal == "" {
		c.amend(id, func(r *record) { r.Notes.Principal, r.Notes.PrincipalAt = c.newGUID(), c.now })
	}
	return c.record(id).Notes.Principal
}

// dropPrincipal deletes a resource's own principal. Its role assignments stay.
func (c *call) dropPrincipal(id resourceID) {
	c.amend(id, func(r *record) { r.Notes.Principal, r.Notes.PrincipalAt = "", time.Time{} })
}

// replicated reports whether a principal exists, and has for long enough to be known everywhere.
func (c *call) replicated(principal string) bool {
	for _, s := range c.cloud.subscriptions {
		for _, r := range s.records {
			if r.Notes.Principal == principal {
				return c.now.Sub(r.Notes.PrincipalAt) >= c.cloud.options.Durations.Principal
			}
		}
	}
	return false
}
