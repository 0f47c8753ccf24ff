package stage

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

const (
	// LifeLabel must be on each wanted object. One whose label changes is deleted, and made again under the same name.
	LifeLabel = "life"
	// appliedAnnotation names the manifest that was applied last.
	appliedAnnotation = "applied"
)

// Operator brings one namespace in line with a list of objects, and plays Cluster API there. An infrastructure object
// belongs to the Cluster, Machine or MachinePool of its own name.
type Operator struct {
	API       *API
	Namespace string
	// Objects are what the last Look found, by Name.
	Objects map[string]*Object

	kinds   []schema.GroupVersionKind
	applied map[string][]byte
}

// Heed adds a kind to those that it looks at. Those of wanted objects are added without it.
func (o *Operator) Heed(kind schema.GroupVersionKind) {
	if !slices.Contains(o.kinds, kind) {
		o.kinds = append(o.kinds, kind)
	}
}

// Look reads the namespace.
func (o *Operator) Look(ctx context.Context) error {
	o.Objects = map[string]*Object{}
	for _, kind := range o.kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := o.API.Client.List(ctx, list, client.InNamespace(o.Namespace)); err != nil {
			return err
		}
		for i := range list.Items {
			o.Objects[Name(&list.Items[i])] = &list.Items[i]
		}
	}
	return nil
}

// Step does what can be done now, and returns the names of the objects that have yet to come or to go.
func (o *Operator) Step(ctx context.Context, wanted []*Object) (pending []string, err error) {
	lives := map[string]string{}
	for _, want := range wanted {
		o.Heed(want.GroupVersionKind())
		lives[Name(want)] = want.GetLabels()[LifeLabel]
	}
	if err := o.Look(ctx); err != nil {
		return nil, err
	}
	var doomed []*Object
	for _, name := range slices.Sorted(maps.Keys(o.Objects)) {
		if life := o.Objects[name].GetLabels()[LifeLabel]; life != "" && (life != lives[name] || o.Objects[name].GetDeletionTimestamp() != nil) {
			doomed, pending = append(doomed, o.Objects[name]), append(pending, name)
		}
	}
	for _, obj := range doomed {
		err = errors.Join(err, o.resume(ctx, obj))
		if obj.GetDeletionTimestamp() == nil && !slices.ContainsFunc(doomed, func(other *Object) bool { return buildsOn(other, obj) }) {
			err = errors.Join(err, client.IgnoreNotFound(o.API.Client.Delete(ctx, obj)))
		}
	}
	for _, want := range wanted {
		switch have := o.Objects[Name(want)]; {
		case slices.ContainsFunc(doomed, func(old *Object) bool { return old == have || buildsOn(want, old) }):
		case have == nil:
			err, pending = errors.Join(err, o.create(ctx, want)), append(pending, Name(want))
		default:
			err = errors.Join(err, o.edit(ctx, have, want), o.own(ctx, have), o.report(ctx, have))
		}
	}
	return pending, err
}

// resume lifts the pause of an object that is to go, as its user would have to.
func (o *Operator) resume(ctx context.Context, obj *Object) error {
	if _, annotated := obj.GetAnnotations()[clusterv1.PausedAnnotation]; !annotated && !flag(obj, "spec", "paused") {
		return nil
	}
	return o.patch(ctx, obj, []byte(`{"metadata": {"annotations": {"`+clusterv1.PausedAnnotation+`": null}}, "spec": {"paused": null}}`))
}

// depth orders Cluster API's kinds and their infrastructure. It is 0 for all others.
func depth(obj *Object) int {
	kind := strings.TrimSuffix(obj.GetKind(), "Pool")
	switch {
	case kind == "Cluster":
		return 1
	case strings.HasSuffix(kind, "Cluster"):
		return 2
	case kind == "Machine":
		return 3
	case strings.HasSuffix(kind, "Machine"):
		return 4
	}
	return 0
}

func buildsOn(obj, base *Object) bool {
	return depth(base) > 0 && depth(obj) > depth(base) && (depth(base) <= 2 || obj.GetName() == base.GetName())
}

func (o *Operator) ownerOf(obj *Object) *Object {
	if depth(obj) != 2 && depth(obj) != 4 {
		return nil
	}
	return o.Objects[strings.TrimPrefix(strings.TrimPrefix(Name(obj), "AWS"), "Azure")]
}

// manifestOf returns the object to send, and remembers it.
func (o *Operator) manifestOf(want *Object) (*Object, []byte) {
	obj, digest := want.DeepCopy(), engine.Digest(want)
	obj.SetNamespace(o.Namespace)
	_ = unstructured.SetNestedField(obj.Object, digest, "metadata", "annotations", appliedAnnotation) // Admission has checked the metadata.
	if o.applied == nil {
		o.applied = map[string][]byte{}
	}
	o.applied[digest] = engine.JSON(obj)
	return obj, o.applied[digest]
}

func (o *Operator) create(ctx context.Context, want *Object) error {
	obj, _ := o.manifestOf(want)
	obj.SetOwnerReferences(referencesTo(o.ownerOf(obj)))
	o.Objects[Name(obj)] = obj
	return o.API.Client.Create(ctx, obj)
}

func (o *Operator) edit(ctx context.Context, have, want *Object) error {
	last := have.GetAnnotations()[appliedAnnotation]
	if last == engine.Digest(want) {
		return nil
	}
	_, manifest := o.manifestOf(want)
	patch, err := jsonpatch.CreateMergePatch(o.applied[last], manifest)
	if err != nil {
		return err
	}
	return o.patch(ctx, have, patch)
}

func (o *Operator) patch(ctx context.Context, obj *Object, patch []byte) error {
	return client.IgnoreNotFound(o.API.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch)))
}

func referencesTo(owner *Object) []metav1.OwnerReference {
	if owner == nil {
		return nil
	}
	return []metav1.OwnerReference{*metav1.NewControllerRef(owner, clusterv1.GroupVersion.WithKind(owner.GetKind()))}
}

func (o *Operator) own(ctx context.Context, obj *Object) error {
	owner := o.ownerOf(obj)
	if owner == nil || len(obj.GetOwnerReferences()) > 0 {
		return nil
	}
	return o.patch(ctx, obj, []byte(`{"metadata": {"ownerReferences": `+string(engine.JSON(referencesTo(owner)))+`}}`))
}

// report tells a Cluster that its infrastructure is ready, and a Machine that its Node has joined.
func (o *Operator) report(ctx context.Context, infra *Object) error {
	owner, status := o.ownerOf(infra), ""
	switch {
	case owner == nil || !flag(infra, "status", "ready") || owner.Object["status"] != nil:
		return nil
	case owner.GetKind() == "Machine":
		status = `{"nodeRef": {"name": "` + owner.GetName() + `"}}`
	default:
		status = `{"initialization": {"infrastructureProvisioned": true}}`
	}
	return o.API.Client.Status().Patch(ctx, owner, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))
}
