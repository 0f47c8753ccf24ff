package standalone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	kube "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Resolver puts the values of a spec's references in the plain fields beside them.
type Resolver struct {
	*resolution
	required, late bool
	// joiner, if set, has it work the other way round.
	joiner joiner
}

// resolution is what became of one spec's references.
type resolution struct {
	find func(kind string, key kube.ObjectKey) (target, error)
	// namespace is the object's, and built says that it has its resource.
	namespace      string
	built          bool
	crossNamespace bool

	used    bool
	links   []Link
	crossed []string
	// faults hold up the whole object, and lateFaults only what needs the late references.
	faults, lateFaults []error
}

// resolve returns a copy of obj in which the plain fields are filled, as far as that went.
func (k Kind[O, T]) resolve(ctx context.Context, f finder, obj O) (O, *resolution) {
	r := &resolution{namespace: obj.GetNamespace(), built: *obj.Common().ID != "" || isAdopted(obj), crossNamespace: f.crossNamespace}
	r.find = func(kind string, key kube.ObjectKey) (target, error) { return f.find(ctx, kind, key) }
	obj = obj.DeepCopy()
	if k.References != nil {
		k.References(&Resolver{resolution: r}, obj)
	}
	return obj, r
}

// Required returns a resolver that wants one of the two forms.
func (r *Resolver) Required() *Resolver { return &Resolver{r.resolution, true, r.late, r.joiner} }

// Late returns a resolver for references that may form a cycle. The resource is made without them, and they need no
// more of their targets than an ID.
func (r *Resolver) Late() *Resolver { return &Resolver{r.resolution, r.required, true, r.joiner} }

// One resolves the reference at a path below spec, to an object of the kind, into plain.
func (r *Resolver) One(kind, path string, field **services.Reference, plain *string) {
	if r.joiner != nil {
		r.joiner.one(kind, field, plain)
		return
	}
	ref := *field
	if ref == nil {
		r.wantOneForm(path, *plain != "")
		return
	}
	value, ok := r.follow(kind, path, *ref)
	switch {
	case !ok:
	case *plain != "" && *plain != value: // Older releases of ACK stored the value beside the reference.
		r.faults = append(r.faults, invalid("spec.%s leads to %s, and the field beside it says %s; remove one of them", path, value, *plain))
	default:
		*plain = value
	}
}

// Many is One for a list.
func (r *Resolver) Many(kind, path string, field *[]services.Reference, plain *[]string) {
	if r.joiner != nil {
		r.joiner.many(kind, field, plain)
		return
	}
	refs := *field
	if len(refs) == 0 {
		r.wantOneForm(path, len(*plain) > 0)
		return
	}
	var values []string
	for i, ref := range refs {
		if value, ok := r.follow(kind, fmt.Sprintf("%s[%d]", path, i), ref); ok {
			values = append(values, value)
		}
	}
	switch {
	case len(values) < len(refs):
	case len(*plain) > 0 && !lists.SameSet(*plain, values):
		r.faults = append(r.faults, invalid("spec.%s lead to %s, and the field beside them says %s; remove one of them", path, engine.Some(values), engine.Some(*plain)))
	default:
		*plain = values
	}
}

func (r *Resolver) wantOneForm(path string, plainGiven bool) {
	if r.required && !plainGiven {
		r.links = append(r.links, Link{Path: "spec." + path, Unset: true})
		r.faults = append(r.faults, invalid("neither spec.%s nor the ID that it stands for is set; set one of them", path))
	}
}

func (r *Resolver) follow(kind, path string, ref services.Reference) (value string, ok bool) {
	r.used = true
	key := kube.ObjectKey{Namespace: cmp.Or(ref.From.Namespace, r.namespace), Name: ref.From.Name}
	r.links = append(r.links, Link{Path: "spec." + path, Kind: groupKindOf(kind), Key: key})
	value, err := r.valueOf(kind, key)
	if err == nil {
		return value, true
	}
	if err = fmt.Errorf("spec.%s: %s %s %w", path, kind, key, err); r.late {
		r.lateFaults = append(r.lateFaults, err)
	} else {
		r.faults = append(r.faults, err)
	}
	return "", false
}

func (r *Resolver) valueOf(kind string, key kube.ObjectKey) (string, error) {
	if key.Name == "" {
		return "", invalid("has no name; set from.name")
	}
	if key.Namespace != r.namespace {
		if !r.crossNamespace {
			return "", invalid("is in another namespace, which --enable-cross-namespace=false forbids; give its ID instead")
		}
		r.crossed = append(r.crossed, kind+" "+key.String())
	}
	t, err := r.find(kind, key)
	switch {
	case err != nil:
		return "", err
	case t.deleting && (!r.built || !r.required): // An optional tie would be made again as the target undoes it.
		return "", t.awaited("is being deleted")
	// What stands already must not lose its own repairs to a fault of the target's.
	case t.value != "" && (t.usable || r.built || r.late):
		return t.value, nil
	case t.terminal:
		return "", engine.Block(reasonTargetFailed, "has failed; see its conditions")
	default:
		return "", t.awaited("is not synced yet")
	}
}

// unresolved returns all faults as one error, or nil.
func (r *resolution) unresolved() error { return joined(slices.Concat(r.faults, r.lateFaults)) }

// joined returns one error with the class of the gravest and the words of all, or nil for none.
func joined(errs []error) error {
	if len(errs) == 0 {
		return nil
	}
	worst, messages := engine.Classify(errs[0]), []string{}
	for _, err := range errs {
		if classified := engine.Classify(err); classified.Class > worst.Class {
			worst = classified
		}
		messages = append(messages, err.Error())
	}
	worst.Err = errors.New(strings.Join(messages, "; "))
	return worst
}
