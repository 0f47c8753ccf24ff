package controller

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

// Allowance is the namespaces that may use an identity. With neither a list nor a selector, all may.
type Allowance struct {
	Names    []string
	Selector *metav1.LabelSelector
}

// Covers reports whether a namespace is among them.
func (a Allowance) Covers(ctx context.Context, c client.Reader, namespace string) (bool, error) {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(a.Selector, &metav1.LabelSelector{}))
	switch {
	case err != nil:
		return false, engine.Block("", "the identity's allowedNamespaces.selector: %w", err)
	case slices.Contains(a.Names, namespace):
		return true, nil
	case selector.Empty():
		return a.Names == nil, nil
	}
	found, err := Find[corev1.Namespace](ctx, c, "", namespace)
	return found != nil && selector.Matches(labels.Set(found.Labels)), Transient("get the namespace", err)
}
