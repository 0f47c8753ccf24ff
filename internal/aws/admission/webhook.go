package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/cluster-api/util/topology"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	cradmission "sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
)

// Register serves the defaults and rules of all kinds at CAPA's paths. It reads other identities from stored.
func Register(server webhook.Server, scheme *runtime.Scheme, stored client.Reader) {
	serve(server, scheme, Cluster, mutate, validate)
	serve(server, scheme, ClusterTemplate, mutate, validate)
	serve(server, scheme, Machine, mutate, validate)
	serve(server, scheme, MachineTemplate, validate)
	serve(server, scheme, MachinePool, mutate, validate)
	serve(server, scheme, ControllerIdentity, mutate, validate)
	serve(server, scheme, StaticIdentity, mutate, validate)
	serve(server, scheme, roleIdentityAmong(stored), mutate, validate)
}

// phase is a phase of admission. Its value starts the webhook's path.
type phase string

const (
	mutate   phase = "mutate"
	validate phase = "validate"
)

func serve[T Object[T]](server webhook.Server, scheme *runtime.Scheme, kind Kind[T], phases ...phase) {
	handlers := map[phase]http.Handler{
		mutate:   cradmission.WithDefaulter[T](scheme, hook[T]{kind}),
		validate: cradmission.WithValidator[T](scheme, hook[T]{kind}),
	}
	group := strings.ReplaceAll(infrav1.GroupVersion.Group, ".", "-")
	for _, phase := range phases {
		path := fmt.Sprintf("/%s-%s-%s-%s", phase, group, infrav1.GroupVersion.Version, strings.ToLower(kind.name))
		server.Register(path, handlers[phase])
	}
}

// hook adapts a Kind to controller-runtime's Defaulter and Validator.
type hook[T Object[T]] struct{ kind Kind[T] }

// Default fills in an object's unset fields.
func (h hook[T]) Default(ctx context.Context, obj T) error {
	request, err := cradmission.RequestFromContext(ctx)
	if err != nil {
		return err
	}
	var old T
	if len(request.OldObject.Raw) > 0 {
		if err := json.Unmarshal(request.OldObject.Raw, &old); err != nil {
			return fmt.Errorf("decode the stored object: %w", err)
		}
	}
	h.kind.defaults(old, obj)
	return nil
}

// ValidateCreate judges a new object.
func (h hook[T]) ValidateCreate(ctx context.Context, obj T) (cradmission.Warnings, error) {
	var none T
	errs, warnings := h.kind.ValidateCreate(obj)
	return warnings, h.refusal(ctx, none, obj, errs)
}

// ValidateUpdate judges a change.
func (h hook[T]) ValidateUpdate(ctx context.Context, old, obj T) (cradmission.Warnings, error) {
	request, err := cradmission.RequestFromContext(ctx)
	if err != nil {
		return nil, err
	}
	// ClusterClass learns whether it has to replace a template by applying the change in a dry run.
	errs, warnings := h.kind.validateUpdate(old, obj, !topology.IsDryRunRequest(request, obj))
	return warnings, h.refusal(ctx, old, obj, errs)
}

// ValidateDelete allows every deletion.
func (hook[T]) ValidateDelete(context.Context, T) (cradmission.Warnings, error) { return nil, nil }

func (h hook[T]) refusal(ctx context.Context, old, obj T, errs field.ErrorList) error {
	if len(errs) == 0 && h.kind.storedRules != nil {
		errs = h.kind.storedRules(ctx, old, obj)
	}
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(infrav1.GroupVersion.WithKind(h.kind.name).GroupKind(), obj.GetName(), errs)
}
