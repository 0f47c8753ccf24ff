package standalone

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// fixed returns the differences in fields that AWS cannot change.
func (k Kind[O, T]) fixed(all []difference) []difference {
	return lists.Where(all, func(d difference) bool { return !d.below(k.Mutable) && !d.below([]string{"tags"}) })
}

// disagreement returns an error if the spec wants a value that the resource lacks and cannot be given.
func (k Kind[O, T]) disagreement(obj O, have client.Item[T]) error {
	described := k.blank().(O)
	k.Spec(described, have)
	want, shown := treeOf(obj).Spec, treeOf(described).Spec
	inexact := lists.Where(k.fixed(contradictions(want, shown)), func(d difference) bool { return !d.below(k.Exact) })
	exact := lists.Where(edits(want, shown), func(d difference) bool { return d.below(k.Exact) && d.a != nil })
	faults := lists.Each(append(inexact, exact...), func(d difference) string {
		if d.b == nil {
			return fmt.Sprintf("%s is %s, but AWS has none", d.path, engine.JSON(d.a))
		}
		return fmt.Sprintf("%s is %s, but AWS has %s", d.path, engine.JSON(d.a), engine.JSON(d.b))
	})
	if len(faults) == 0 {
		return nil
	}
	return engine.Block(engine.ReasonImmutable, "%s: %s. AWS cannot change that, and nothing is replaced; put AWS's value in the spec", have.ID, strings.Join(faults, "; "))
}

// built reports whether an object has a resource, or may have.
func (k Kind[O, T]) built(obj O) bool {
	return *obj.Common().ID != "" || k.recordIn(obj).MayExist()
}

// recordIn returns what an object's stored ledger says of its resource.
func (k Kind[O, T]) recordIn(obj O) engine.Record {
	if ledger, _ := controller.LedgerOf(k.Name, obj); ledger != nil {
		return ledger.Resources[k.Sort]
	}
	return engine.Record{}
}

// frozen reports whether an update has to leave alone what AWS cannot change.
func (k Kind[O, T]) frozen(old, obj O) bool {
	adopts := func(obj O) bool {
		return !hasSpec(obj) && k.awaitsAdoption(obj) && obj.GetAnnotations()[services.AdoptionPolicyAnnotation] == services.AdoptPolicy
	}
	return k.built(old) && !adopts(old) && !adopts(obj) && !equality.Semantic.DeepEqual(treeOf(old).Spec, treeOf(obj).Spec)
}

// disputed reports whether the object's condition asks for a field to be corrected.
func disputed(obj Object, path string) bool {
	c := obj.Common().Status.Conditions.Get(services.TerminalCondition)
	name, _, _ := strings.Cut(path[strings.LastIndex(path, ".")+1:], "[")
	return c.Reason == engine.ReasonImmutable && (strings.Contains(c.Message, path+" is ") || strings.Contains(c.Message, " "+name+" is ") || strings.Contains(c.Message, name+"[0] is "))
}

// forbiddenEdits refuses edits to what AWS cannot change. An ID may become a reference to the same resource, and back.
func (k Kind[O, T]) forbiddenEdits(ctx context.Context, f finder, old, obj O) (errs field.ErrorList) {
	if len(k.fixed(edits(treeOf(old).Spec, treeOf(obj).Spec))) == 0 {
		return nil
	}
	before, hadResolved := k.resolve(ctx, f, old)
	after, resolved := k.resolve(ctx, f, obj)
	// Where the old reference leads nowhere there is nothing to compare with. The controller compares with AWS.
	blind := hadResolved.unresolved() != nil
	// A spec that ACK or an adoption filled in may be replaced by a shorter one.
	filledIn := (isAdopted(old) || k.recordIn(old).Inherited) && hasSpec(obj) && resolved.unresolved() == nil
	var references, values []string
	for _, d := range k.fixed(edits(treeOf(before).Spec, treeOf(after).Spec)) {
		if reference, _, ok := strings.Cut(d.path, ".from."); ok || strings.HasSuffix(d.path, "Refs") {
			references = append(references, reference)
		} else if !disputed(old, d.path) && (!blind || d.a != nil) && (!filledIn || d.b != nil) {
			values = append(values, d.path)
		}
	}
	if len(values) == 0 && (blind || resolved.unresolved() == nil) {
		return nil
	}
	why := fmt.Sprintf("AWS cannot change this once the %s exists; put the old value back, or make a new object and delete this one", k.Name)
	for _, path := range append(references, values...) {
		errs = append(errs, field.Forbidden(field.NewPath(path), why))
	}
	return errs
}
