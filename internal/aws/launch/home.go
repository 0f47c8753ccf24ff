// Package launch holds what machines and pools share: their cluster, and how a spec becomes an image, subnets, security
// groups, volumes and user data.
package launch

import (
	"cmp"
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/cluster"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/identity"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Home is the cluster that a machine or a pool lives in.
type Home struct {
	controller.Home
	Name convention.Cluster
	// Infra is never nil. It is empty if the AWSCluster is gone, which only a deletion gets past.
	Infra *infrav1.AWSCluster
	// Account is set by Connect.
	Account *client.Account

	accounts identity.Accounts
}

// FindHome reads a cluster's objects. For a cluster that is not self-managed AWS it returns a controller.Unserved.
func FindHome(ctx context.Context, accounts identity.Accounts, namespace, name string, ledger *engine.Ledger) (*Home, error) {
	home, err := controller.Homes{Kube: accounts.Kube, Secrets: accounts.Secrets, InfraKind: "AWSCluster"}.Find(ctx, namespace, name, ledger)
	if err := cmp.Or(cluster.CheckServed(home.Core), err); err != nil {
		return nil, err
	}
	infra, err := cluster.Find(ctx, accounts.Kube, namespace, home.ClusterName)
	return &Home{Home: home, Name: convention.Cluster(home.ClusterName), Infra: cmp.Or(infra, &infrav1.AWSCluster{}), accounts: accounts}, err
}

// Connect opens the cluster's account.
func (h *Home) Connect(ctx context.Context, launched, deleting bool) (engine.Place, error) {
	place, err := h.PlaceFor(h.Infra, identity.PlaceOf(string(h.Name), &h.Infra.Spec), launched, deleting)
	if err != nil {
		return place, err
	}
	holder := h.Ledger.Holder()
	if holder == "" {
		holder = cluster.HolderOf(h.Infra) // It parses a long ledger.
	}
	h.Account, err = h.accounts.Open(ctx, h.Namespace, &place, holder)
	return place, err
}

// UsersTags lays an object's additional tags over the cluster's.
func (h *Home) UsersTags(own infrav1.Tags) client.Tags {
	return client.Tags(h.Infra.Spec.AdditionalTags).With(client.Tags(own))
}

// WatchHome wakes a kind's objects when something that they take from their cluster changes.
func WatchHome(b *builder.Builder, c kube.Reader, newList func() kube.ObjectList) *builder.Builder {
	return controller.WatchCluster(b, c, newList).
		Watches(&infrav1.AWSCluster{}, controller.WakeMembers(c, newList, cluster.NameOf), controller.When(func(c *infrav1.AWSCluster) string {
			groups := map[infrav1.SecurityGroupRole]string{}
			for role, group := range c.Status.Network.SecurityGroups {
				groups[role] = group.ID
			}
			return fmt.Sprint(c.Generation, groups, c.Status.Ready)
		}))
}
