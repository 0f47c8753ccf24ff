// Package identity turns an identityRef into an AWS account, if the namespace may use it.
package identity

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Accounts opens AWS accounts for objects.
type Accounts struct {
	Kube kube.Client
	Pool *client.Pool
	// CreateDefault makes the controller identity, open to all namespaces, when a cluster names it and it is missing.
	CreateDefault bool
}

// PlaceOf returns where an AWSCluster keeps its resources.
func PlaceOf(cluster string, spec *infrav1.AWSClusterSpec) engine.Place {
	ref := infrav1.AWSIdentityReference{Kind: infrav1.ControllerIdentityKind, Name: infrav1.AWSClusterControllerIdentityName}
	if spec.IdentityRef != nil {
		ref = *spec.IdentityRef
	}
	return engine.Place{Cluster: cluster, Region: spec.Region, Identity: string(ref.Kind) + "/" + ref.Name}
}

// Open returns the account at a place, for an object in the namespace.
func (a Accounts) Open(ctx context.Context, namespace string, place engine.Place) (*client.Account, error) {
	if place.Region == "" {
		return nil, engine.Block("", "the AWSCluster has no spec.region; set it")
	}
	kind, name, _ := strings.Cut(place.Identity, "/")
	if kind != string(infrav1.ControllerIdentityKind) {
		return nil, engine.Block("", "identityRef: %s is not supported yet", kind)
	}
	identity, err := a.controllerIdentity(ctx, name)
	if err != nil {
		return nil, err
	}
	allowed, err := a.allows(ctx, identity.Spec.AllowedNamespaces, namespace)
	if err != nil {
		return nil, err
	}
	if !allowed {
		return nil, engine.Block(infrav1.PrincipalUsageUnauthorizedReason, "%s does not allow namespace %s; add it to the identity's allowedNamespaces", place.Identity, namespace)
	}
	return a.Pool.Account(place.Region), nil
}

func (a Accounts) controllerIdentity(ctx context.Context, name string) (*infrav1.AWSClusterControllerIdentity, error) {
	identity, err := controller.Find[infrav1.AWSClusterControllerIdentity](ctx, a.Kube, "", name)
	if identity != nil || err != nil {
		return identity, err
	}
	if !a.CreateDefault || name != infrav1.AWSClusterControllerIdentityName {
		return nil, engine.Block("", "identityRef: there is no AWSClusterControllerIdentity %s; create it", name)
	}
	identity = &infrav1.AWSClusterControllerIdentity{ObjectMeta: metav1.ObjectMeta{Name: name}}
	identity.Spec.AllowedNamespaces = &infrav1.AllowedNamespaces{}
	if err := a.Kube.Create(ctx, identity); err != nil {
		return nil, &engine.Error{Class: engine.Transient, Err: fmt.Errorf("create the default identity: %w", err)}
	}
	return identity, nil
}

// allows follows CAPA: without the field nobody may, and with an empty one everybody.
func (a Accounts) allows(ctx context.Context, allowed *infrav1.AllowedNamespaces, namespace string) (bool, error) {
	if allowed == nil {
		return false, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(&allowed.Selector)
	switch {
	case err != nil:
		return false, engine.Block("", "the identity's allowedNamespaces.selector: %w", err)
	case slices.Contains(allowed.NamespaceList, namespace):
		return true, nil
	case selector.Empty():
		return allowed.NamespaceList == nil, nil
	}
	found, err := controller.Find[corev1.Namespace](ctx, a.Kube, "", namespace)
	return found != nil && selector.Matches(labels.Set(found.Labels)), err
}
