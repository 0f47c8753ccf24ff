package standalone

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// idIndex finds objects by the ID in their status or ledger.
const idIndex = "status.id"

// reserve sets a resource aside for obj, unless another object or a cluster has it.
func (k Kind[O, T]) reserve(ctx context.Context, e *env, obj O, have client.Item[T]) error {
	owner := controller.Owner(k.Name, obj)
	// The reservation comes first: it ends only once the index shows the ID.
	holder := e.adoptions.take(have.ID, owner)
	if holder == "" {
		var err error
		if holder, err = k.holder(ctx, e, owner, have); holder == "" {
			return err
		}
		e.adoptions.release(owner)
	}
	return engine.Block(engine.ReasonClaimed, "%s belongs to %s; adopt it with the annotation %s: \"true\", or have its owner release it with the deletion policy retain",
		have.ID, holder, services.ReadOnlyAnnotation)
}

// holder returns who, other than the owner, has a resource.
func (k Kind[O, T]) holder(ctx context.Context, e *env, owner string, have client.Item[T]) (holder string, _ error) {
	if have.Tags[engine.ClaimTag] != "" && have.Tags[engine.OwnerTag] == resource.OwnerTag(owner) {
		return "", nil
	}
	if holder = TaggedHolder(have.Tags); holder != "" {
		return holder, nil
	}
	// An object from ACK has its resource before the tags say so.
	list, err := e.kube.Scheme().New(ec2v1.GroupVersion.WithKind(k.Name + "List"))
	if err != nil {
		return "", err
	}
	if err := e.kube.List(ctx, list.(kube.ObjectList), kube.MatchingFields{idIndex: have.ID}); err != nil {
		return "", err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		if other := controller.Owner(k.Name, item.(O)); other != owner && !readOnly(item.(O)) {
			holder = other
		}
		return nil
	})
	return holder, err
}

// TaggedHolder returns the object or the cluster that has a resource, if its tags name one. No other can adopt it.
func TaggedHolder(tags client.Tags) string {
	if tags[engine.ClaimTag] != "" {
		return tags[engine.OwnerTag] + " (tag " + engine.ClaimTag + ")"
	}
	for _, key := range tags.Keys() {
		if cluster, ok := strings.CutPrefix(key, infrav1.NameAWSProviderOwned); ok && tags[key] == convention.Owned {
			return "the cluster " + cluster + " (tag " + key + ")"
		}
	}
	return ""
}

// reservationTime covers the way from an adoption to the ID in the object's status.
const reservationTime = 30 * time.Second

// reservations keep two objects that adopt at the same moment from both succeeding. The zero value is ready for use.
type reservations struct {
	mu   sync.Mutex
	byID map[string]reservation
}

type reservation struct {
	owner string
	until time.Time
}

// take returns the other owner who has reserved the ID, if there is one.
func (r *reservations) take(id, owner string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if held := r.byID[id]; held.owner != owner && time.Now().Before(held.until) {
		return held.owner
	}
	if r.byID == nil {
		r.byID = map[string]reservation{}
	}
	r.byID[id] = reservation{owner, time.Now().Add(reservationTime)}
	return ""
}

func (r *reservations) release(owner string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.byID, func(_ string, held reservation) bool { return held.owner == owner })
}
