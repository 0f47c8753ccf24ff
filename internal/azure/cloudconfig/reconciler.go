package cloudconfig

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/cluster-api/util/annotations"
	ctrl "sigs.k8s.io/controller-runtime"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/home"
	"github.com/capstan-infra/capstan/internal/azure/identity"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

const (
	// suffix turns an object's name into its Secret's.
	suffix = "-azure-json"
	action = "write azure.json"
)

// keys all hold the same text. Bootstrap configurations name one or another.
var keys = []string{"control-plane-azure.json", "worker-node-azure.json", "azure.json"}

type reconciler[O kube.Object] struct {
	controller.Options
	kind          kind[O]
	subscriptions identity.Subscriptions
	live          kube.Reader
	events        events.EventRecorder
	wake          func(ctrl.Request)
}

// Reconcile brings one object's Secret up to date. The object has no condition for that, so failures are events.
func (r *reconciler[O]) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	obj, watchKey := r.kind.new(), r.kind.name+"/"+req.String()+suffix
	r.Poller.Drop(watchKey)
	if err := r.subscriptions.Kube.Get(ctx, req.NamespacedName, obj); apierrors.IsNotFound(err) {
		return ctrl.Result{}, r.collect(ctx, req.NamespacedName)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	if !r.Selects(obj) || controller.Deleting(obj) || annotations.HasPaused(obj) || r.kind.vms(obj) == nil || controller.ClusterOf(obj) == "" {
		return ctrl.Result{}, nil
	}
	reads := &watch.Group{}
	err := r.keep(reads.Join(engine.WithCaller(ctx, strings.ToLower(r.kind.name))), obj)
	r.Poller.Watch(watchKey, reads, func() { r.wake(req) })
	_, unserved := errors.AsType[controller.Unserved](err)
	switch failure := engine.Classify(err); {
	case err == nil, unserved, ctx.Err() != nil:
		return ctrl.Result{RequeueAfter: r.SyncPeriod}, nil
	case failure.Class == engine.Throttled:
		return ctrl.Result{RequeueAfter: max(failure.After, firstRetry)}, nil
	case !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err):
		r.events.Eventf(obj, nil, corev1.EventTypeWarning, "AzureJSONFailed", action, "Secret %s%s: %.700s", obj.GetName(), suffix, err.Error())
	}
	return ctrl.Result{}, err
}

// keep needs the cluster's objects, and not its infrastructure: admission has put all names into the spec.
func (r *reconciler[O]) keep(ctx context.Context, obj O) error {
	h, err := home.Find(ctx, r.subscriptions, obj.GetNamespace(), controller.ClusterOf(obj), nil)
	if err != nil || h.Paused() || h.Infra.Name == "" {
		return err
	}
	key := kube.ObjectKey{Namespace: obj.GetNamespace(), Name: obj.GetName() + suffix}
	if _, err := r.subscriptions.Secrets.HeedAmong(ctx, key, labels.Set{string(h.Name): infrav1.OwnedLabelValue}); err != nil {
		return err
	}
	stored, err := controller.Find[corev1.Secret](ctx, r.live, key.Namespace, key.Name)
	if err != nil {
		return err
	}
	if stored != nil && stored.Labels[string(h.Name)] != infrav1.OwnedLabelValue { // Without the label it is the user's.
		_, err := r.subscriptions.Secrets.Heed(ctx, key)
		return err
	}
	as, err := loginOf(ctx, r.subscriptions, h, r.kind.vms(obj))
	if err != nil {
		return err
	}
	text, err := render(&h.Infra.Spec, as)
	if err != nil {
		return err
	}
	wrote, err := r.store(ctx, obj, string(h.Name), stored, text)
	if wrote && !as.Managed {
		r.events.Eventf(obj, nil, corev1.EventTypeWarning, "VMIdentityNone", action, "%s", as.caveat())
	}
	return err
}

func (r *reconciler[O]) store(ctx context.Context, obj O, cluster string, stored *corev1.Secret, text []byte) (wrote bool, err error) {
	next := stored.DeepCopy()
	if next == nil {
		next = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
			Namespace: obj.GetNamespace(), Name: obj.GetName() + suffix, Labels: map[string]string{cluster: infrav1.OwnedLabelValue},
		}}
	}
	fill(next, text)
	switch owner := ownerOf(next, obj.GetName()); {
	case owner == nil:
		next.OwnerReferences = append(next.OwnerReferences, metav1.OwnerReference{
			APIVersion: infrav1.GroupVersion.String(), Kind: r.kind.name, Name: obj.GetName(), UID: obj.GetUID(),
		})
	case owner.Kind == r.kind.name:
		owner.UID = obj.GetUID() // The object may have been restored from a backup.
	case !equality.Semantic.DeepEqual(stored, next):
		return false, fmt.Errorf("it belongs to the %s of the same name, and holds other settings; rename one of the two", owner.Kind)
	}
	switch {
	case stored == nil:
		err = r.subscriptions.Kube.Create(ctx, next)
	case equality.Semantic.DeepEqual(stored, next):
		return false, nil
	default:
		err = r.subscriptions.Kube.Update(ctx, next)
	}
	return err == nil, err
}

func fill(secret *corev1.Secret, text []byte) {
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for _, key := range keys {
		if !says(secret.Data[key], text) {
			secret.Data[key] = text
		}
	}
}

// ownerOf returns the Secret's reference to the Azure object that it is named after, or nil.
func ownerOf(secret *corev1.Secret, name string) *metav1.OwnerReference {
	i := slices.IndexFunc(secret.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Name == name && slices.Contains([]string{templates.name, pools.name, machines.name}, owner.Kind)
	})
	if i < 0 {
		return nil
	}
	return &secret.OwnerReferences[i]
}

// collect deletes the Secret of an object that is gone. It may hold credentials, and not every API server has a garbage
// collector beside it.
func (r *reconciler[O]) collect(ctx context.Context, gone kube.ObjectKey) error {
	if err := r.subscriptions.Kube.Get(ctx, gone, r.kind.new(), kube.UnsafeDisableDeepCopy); !apierrors.IsNotFound(err) {
		return err // A start asks about every Secret, and the cache spares the API server nearly all of that.
	}
	head := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	if err := r.subscriptions.Kube.Get(ctx, kube.ObjectKey{Namespace: gone.Namespace, Name: gone.Name + suffix}, head); err != nil {
		return kube.IgnoreNotFound(err)
	}
	secret := &corev1.Secret{ObjectMeta: head.ObjectMeta}
	owner, labelled := ownerOf(secret, gone.Name), slices.Contains(slices.Collect(maps.Values(secret.Labels)), infrav1.OwnedLabelValue)
	if owner == nil || owner.Kind != r.kind.name || len(secret.OwnerReferences) > 1 || !labelled {
		return nil
	}
	// The cache may not have seen the owner yet.
	if err := r.live.Get(ctx, gone, r.kind.new()); !apierrors.IsNotFound(err) {
		return err
	}
	err := r.subscriptions.Kube.Delete(ctx, secret, kube.Preconditions{UID: &secret.UID, ResourceVersion: &secret.ResourceVersion})
	return kube.IgnoreNotFound(err)
}
