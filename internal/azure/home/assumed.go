package home

import (
	"cmp"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/azure/convention"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/controller"
)

// UnknownSubscription stands in for the ID of a subscription that nothing names.
const UnknownSubscription = "<subscription-id>"

// Assumed returns the home that an AzureCluster with its defaults would be. Graphs can be drawn in it, and not walked.
func Assumed(infra *infrav1.AzureCluster) *Home {
	name := controller.ClusterNameOf(infra)
	place := identity.PlaceOf(name, infra)
	return &Home{
		Home: controller.Home{Namespace: infra.Namespace}, Name: convention.Cluster(name), Infra: infra,
		Place: place, Subscription: client.Unconnected(cmp.Or(place.Account, UnknownSubscription)),
	}
}
