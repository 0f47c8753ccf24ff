package fieldexport

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrl "sigs.k8s.io/controller-runtime"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// target is the key that an export writes, with the defaults filled in.
type target struct {
	kind   services.ExportTargetKind
	object kube.ObjectKey
	key    string
}

func targetOf(export *services.FieldExport) target {
	to := export.Spec.To
	return target{
		kind:   to.Kind,
		object: kube.ObjectKey{Namespace: cmp.Or(to.Namespace, export.Namespace), Name: to.Name},
		key:    cmp.Or(to.Key, export.Namespace+"."+export.Name),
	}
}

func (t target) String() string { return fmt.Sprintf("key %s of %s %s", t.key, t.kind, t.object) }

func (t target) check() error {
	for _, field := range []struct {
		name   string
		faults []string
	}{
		{"name", validation.IsDNS1123Subdomain(t.object.Name)},
		{"namespace", validation.IsDNS1123Label(t.object.Namespace)},
		{"key", validation.IsConfigMapKey(t.key)},
	} {
		if len(field.faults) > 0 {
			return engine.Block(reasonInvalid, "spec.to.%s: %s", field.name, strings.Join(field.faults, "; "))
		}
	}
	return nil
}

// edit is what it takes to give the key a value.
type edit struct {
	object  kube.Object
	patch   []byte
	current bool
}

// data is a merge patch that touches only the keys in it.
type data[V string | []byte] struct {
	Data map[string]V `json:"data"`
}

func setKey[V string | []byte](object kube.Object, have map[string]V, key, value string) edit {
	old, present := have[key]
	return edit{object: object, patch: engine.JSON(data[V]{map[string]V{key: V(value)}}), current: present && string(old) == value}
}

// read goes to the API server, since no cache holds ConfigMaps or Secrets.
func (t target) read(ctx context.Context, live kube.Reader, value string) (edit, error) {
	if t.kind == services.ExportToSecret {
		secret := &corev1.Secret{}
		err := live.Get(ctx, t.object, secret)
		return setKey(secret, secret.Data, t.key, value), err
	}
	config := &corev1.ConfigMap{}
	err := live.Get(ctx, t.object, config)
	return setKey(config, config.Data, t.key, value), err
}

// write gives the key the value, unless it has it.
func (e *exporter) write(ctx context.Context, to target, value string) error {
	var change edit
	_, err := e.targets[to.kind].Heed(ctx, to.object)
	if err == nil {
		change, err = to.read(ctx, e.live, value)
	}
	if apierrors.IsNotFound(err) {
		return engine.Wait("there is no %s %s; create it", to.kind, to.object).Because(reasonNoTarget)
	}
	if err != nil || change.current {
		return controller.Transient("read "+to.String(), err)
	}
	if err := e.client.Patch(ctx, change.object, kube.RawPatch(types.MergePatchType, change.patch)); err != nil {
		// The error's text may be a webhook's, and quote the value.
		return engine.Block(reasonNotWritten, "cannot write %s (%s); check that it is not immutable or full, and that the manager may patch it",
			to, cmp.Or(string(apierrors.ReasonForError(err)), "no answer"))
	}
	ctrl.LoggerFrom(ctx).Info("Exported a field", "target", to.String())
	return nil
}
