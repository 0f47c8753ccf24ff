package plan

import (
	"cmp"
	"context"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

// put stores an object, which is the store's from then on. It gets what the API server would give it.
func (s *store) put(obj *unstructured.Unstructured) {
	ref := refOf(obj)
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.objects[ref]; old != nil {
		obj.SetUID(old.GetUID())
		obj.SetCreationTimestamp(old.GetCreationTimestamp())
		obj.SetResourceVersion(old.GetResourceVersion())
	} else {
		s.created[ref] = true
		obj.SetUID(cmp.Or(obj.GetUID(), types.UID("planned-"+engine.Digest(ref))))
		obj.SetCreationTimestamp(metav1.Now())
		obj.SetResourceVersion("1")
	}
	s.objects[ref] = obj
}

func (s *store) remove(ref Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects[ref] = nil
}

func (s *store) isCreated(ref Ref) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.created[ref]
}

// untyped returns a copy of an object of any type, as the store holds it.
func (s *store) untyped(obj client.Object) (*unstructured.Unstructured, error) {
	kind, err := s.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj.DeepCopyObject())
	copied := &unstructured.Unstructured{Object: content}
	copied.SetGroupVersionKind(kind)
	return copied, err
}

// write stores what change makes of an object and its stored state, which is nil if it has none, and reads that back.
func (s *store) write(ctx context.Context, obj client.Object, change func(given, stored *unstructured.Unstructured) (*unstructured.Unstructured, error)) error {
	given, err := s.untyped(obj)
	if err != nil {
		return err
	}
	stored, err := s.find(ctx, refOf(given), given.GroupVersionKind().Version)
	if err != nil {
		return err
	}
	if given, err = change(given, stored); err != nil {
		return err
	}
	s.put(given)
	return convert(given, obj)
}

// edit is write for an object that must exist.
func (s *store) edit(ctx context.Context, obj client.Object, change func(given, stored *unstructured.Unstructured) (*unstructured.Unstructured, error)) error {
	return s.write(ctx, obj, func(given, stored *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		if stored == nil {
			return nil, apierrors.NewNotFound(resourceOf(refOf(given)), given.GetName())
		}
		return change(given, stored)
	})
}

func (s *store) Create(ctx context.Context, obj client.Object, _ ...client.CreateOption) error {
	return s.write(ctx, obj, func(given, stored *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		if stored != nil {
			return nil, apierrors.NewAlreadyExists(resourceOf(refOf(given)), given.GetName())
		}
		return given, nil
	})
}

// Update writes the status too.
func (s *store) Update(ctx context.Context, obj client.Object, _ ...client.UpdateOption) error {
	return s.edit(ctx, obj, func(given, _ *unstructured.Unstructured) (*unstructured.Unstructured, error) { return given, nil })
}

func (s *store) Patch(ctx context.Context, obj client.Object, patch client.Patch, _ ...client.PatchOption) error {
	if patch.Type() != types.MergePatchType {
		return fmt.Errorf("a plan takes no patch of type %s", patch.Type())
	}
	return s.edit(ctx, obj, func(_, stored *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		data, err := patch.Data(obj)
		if err == nil {
			data, err = jsonpatch.MergePatch(engine.JSON(stored.Object), data)
		}
		if err != nil {
			return nil, err
		}
		patched := &unstructured.Unstructured{}
		return patched, patched.UnmarshalJSON(data)
	})
}

func (s *store) Delete(ctx context.Context, obj client.Object, _ ...client.DeleteOption) error {
	marked, err := s.untyped(obj)
	if err == nil {
		err = s.edit(ctx, marked, func(_, stored *unstructured.Unstructured) (*unstructured.Unstructured, error) {
			return deleting(stored), nil
		})
	}
	if err == nil && len(marked.GetFinalizers()) == 0 {
		s.remove(refOf(marked))
	}
	return err
}

// deleting returns a copy of an object that has been deleted, and waits for its finalizers.
func deleting(obj *unstructured.Unstructured) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	obj.SetDeletionTimestamp(cmp.Or(obj.GetDeletionTimestamp(), new(metav1.Now())))
	return obj
}

func (s *store) Status() client.SubResourceWriter { return statusWriter{store: s} }

// statusWriter writes whole objects, as the store keeps no status apart.
type statusWriter struct {
	client.SubResourceWriter
	store *store
}

func (w statusWriter) Update(ctx context.Context, obj client.Object, _ ...client.SubResourceUpdateOption) error {
	return w.store.Update(ctx, obj)
}

func (w statusWriter) Patch(ctx context.Context, obj client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
	return w.store.Patch(ctx, obj, patch)
}
