package standalone

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// adoption is a user's wish to take over a resource.
type adoption struct {
	policy, id string
	// keys are fields with the values that the resource must have.
	keys map[string]string
}

func isAdopted(obj Object) bool { return isOn(obj, services.AdoptedAnnotation) }

func isOn(obj Object, annotation string) bool {
	return strings.EqualFold(obj.GetAnnotations()[annotation], "true")
}

// askedAdoption reads an object's annotations. The policy is empty if they ask for none.
func askedAdoption(obj Object, idField string) (adoption, error) {
	a := adoption{policy: obj.GetAnnotations()[services.AdoptionPolicyAnnotation]}
	if a.policy == "" {
		return a, nil
	}
	if a.policy != services.AdoptPolicy && a.policy != services.AdoptOrCreatePolicy {
		return a, invalid("annotation %s is %q; use %s or %s", services.AdoptionPolicyAnnotation, a.policy, services.AdoptPolicy, services.AdoptOrCreatePolicy)
	}
	// ACK makes a new resource when it cannot parse the fields, which turns a typo into a duplicate.
	if fields := strings.TrimSpace(obj.GetAnnotations()[services.AdoptionFieldsAnnotation]); fields != "" {
		if err := json.Unmarshal([]byte(fields), &a.keys); err != nil {
			return a, invalid("annotation %s must be a JSON object of strings, such as {%q: \"<ID>\"}: %w", services.AdoptionFieldsAnnotation, idField, err)
		}
	}
	a.id = strings.TrimSpace(a.keys[idField])
	delete(a.keys, idField)
	return a, nil
}

// awaitsAdoption reports whether an object's annotations have yet to be acted on.
func (k Kind[O, T]) awaitsAdoption(obj O) bool {
	policy := obj.GetAnnotations()[services.AdoptionPolicyAnnotation]
	held := controllerutil.ContainsFinalizer(obj, k.finalizer())
	switch {
	case policy == "":
		return false
	case isAdopted(obj):
		return !held && policy == services.AdoptPolicy && !readOnly(obj) && !hasSpec(obj)
	case held: // A create may have been refused, as over a name that is taken.
		ledger, _ := controller.LedgerOf(k.Name, obj)
		return ledger != nil && !k.built(obj)
	default:
		return true
	}
}

func hasSpec(obj Object) bool { return len(treeOf(obj).Spec) > 0 }

// adopt acts on the annotations, if that is due. The edits that it makes are stored together with the claim.
func (j *job[O, T]) adopt(ctx context.Context) error {
	if !j.kind.awaitsAdoption(j.obj) {
		return j.checkUnclaimed(ctx)
	}
	a, err := askedAdoption(j.obj, j.kind.IDField)
	if err != nil {
		return err
	}
	if held := cmp.Or(j.record().ID, *j.obj.Common().ID); held != "" || j.record().Open {
		// The object has been replaced, which took its annotations and left its status.
		switch {
		case a.policy == services.AdoptOrCreatePolicy && a.id != held:
			return nil
		case a.id != "" && a.id != held:
			return invalid("annotation %s names %s, but the object stands for %s; put that ID back, and adopt with another object", services.AdoptionFieldsAnnotation, a.id, held)
		case hasSpec(j.obj):
			controller.SetAnnotation(j.obj, services.AdoptedAnnotation, "true")
			return j.checkUnclaimed(ctx)
		}
		a.id = held
	}
	if err := j.identify(ctx, &a); err != nil || a.id == "" {
		return err
	}
	if a.policy == services.AdoptPolicy {
		err = j.takeSpec(ctx, a)
	} else if err = j.keepSpec(ctx, a); engine.HasReason(err, ReasonNotFound) {
		return nil
	}
	if err == nil {
		j.adopting = a.id
		markAdopted(j.obj, j.kind.IDField, a.id)
	}
	return err
}

// markAdopted also notes an ID that was looked up, so that it is not lost if the pass ends before its claim.
func markAdopted(obj Object, idField, id string) {
	controller.SetAnnotation(obj, services.AdoptedAnnotation, "true")
	if asked, _ := askedAdoption(obj, idField); asked.id == "" {
		controller.SetAnnotation(obj, services.AdoptionFieldsAnnotation, adoptionFields(idField, id))
	}
}

func adoptionFields(idField, id string) string {
	return string(engine.JSON(map[string]string{idField: id}))
}

// checkUnclaimed stops an adopted object that has no claim yet, such as one that was read-only, from taking another's resource.
func (j *job[O, T]) checkUnclaimed(ctx context.Context) error {
	if j.ledger != nil || readOnly(j.obj) || !isAdopted(j.obj) || j.knownID() == "" {
		return nil
	}
	items, err := j.kind.Table(j.access.Account).ByID(ctx, j.knownID())
	if len(items) == 0 {
		return err
	}
	return j.kind.reserve(ctx, j.env, j.obj, items[0])
}

// takeSpec adopts under the policy that reads the spec from AWS.
func (j *job[O, T]) takeSpec(ctx context.Context, a adoption) error {
	given := treeOf(j.obj).Spec
	if err := j.kind.adoptInto(ctx, j.env, j.access.Account, j.obj, a); err != nil {
		return err
	}
	if replaced := contradictions(given, treeOf(j.obj).Spec); len(replaced) > 0 {
		j.events.Eventf(j.obj, nil, corev1.EventTypeWarning, "SpecReplaced", "adopt", "the policy %s reads the spec from AWS, which replaced %s",
			services.AdoptPolicy, engine.Some(lists.Each(replaced, func(d difference) string { return d.path })))
	}
	return nil
}

// keepSpec adopts under the policy that applies the spec. A resource that can never match it is likely the wrong one.
func (j *job[O, T]) keepSpec(ctx context.Context, a adoption) error {
	have, err := j.kind.Read(ctx, j.access.Account, a.id)
	if err != nil {
		return err
	}
	if err := j.resolve(ctx); err != nil {
		return err
	}
	if err := j.kind.disagreement(j.resolved, have); err != nil {
		return fmt.Errorf("the adoption is stopped: %w, or check the ID", err)
	}
	_, err = j.kind.examine(ctx, j.env, j.access.Account, j.obj, a)
	return err
}

// identify finds the ID that the annotations lack. It stays empty if there is no resource and one may be made.
func (j *job[O, T]) identify(ctx context.Context, a *adoption) (err error) {
	if a.id == "" && j.kind.Find != nil && hasSpec(j.obj) {
		if err := j.resolve(ctx); err != nil {
			return err
		}
		if a.id, err = j.kind.Find(ctx, j.access.Account, j.resolved); err != nil {
			return err
		}
	}
	if a.id == "" && (a.policy == services.AdoptPolicy || len(a.keys) > 0 && j.kind.Find == nil) {
		return invalid("annotation %s lacks the ID; set it to {%q: \"<ID>\"}", services.AdoptionFieldsAnnotation, j.kind.IDField)
	}
	return nil
}

// adoptInto gives obj the spec of a resource that it may adopt.
func (k Kind[O, T]) adoptInto(ctx context.Context, e *env, account *client.Account, obj Object, a adoption) error {
	described, err := k.examine(ctx, e, account, obj.(O), a)
	if err != nil {
		return err
	}
	return copySpec(described, obj)
}

// examine returns an object with the resource's spec, if obj may adopt that resource.
func (k Kind[O, T]) examine(ctx context.Context, e *env, account *client.Account, obj O, a adoption) (none O, _ error) {
	have, err := k.Read(ctx, account, a.id)
	if err != nil {
		return none, err
	}
	described, err := k.described(ctx, account, have)
	if err != nil {
		return none, err
	}
	if err := checkKeys(described, a.keys); err != nil || readOnly(obj) {
		return described, err
	}
	return described, k.reserve(ctx, e, obj, have)
}

// checkKeys compares the keys with the fields of the spec or the status that have their names, in any case.
func checkKeys(described Object, keys map[string]string) error {
	shown := treeOf(described)
	var wrong []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		switch value, ok := shown.field(key); {
		case !ok:
			wrong = append(wrong, fmt.Sprintf("key %s is %q, but AWS shows no such field", key, keys[key]))
		case !sameText(keys[key], fmt.Sprint(value), key):
			wrong = append(wrong, fmt.Sprintf("key %s is %q, but AWS has %q", key, keys[key], fmt.Sprint(value)))
		}
	}
	if len(wrong) > 0 {
		return engine.Block(reasonKeyMismatch, "%s is not adopted: %s; check the ID, or remove the key, since the ID is enough", *described.Common().ID, strings.Join(wrong, "; "))
	}
	return nil
}
