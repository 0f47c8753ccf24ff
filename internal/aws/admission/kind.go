package admission

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Object is a pointer to one of the API's root types.
type Object[T any] interface {
	metav1.Object
	runtime.Object
	DeepCopy() T
}

// Kind holds the defaults and rules of one kind.
type Kind[T Object[T]] struct {
	name string
	// defaults fills in obj. On creation old is nil.
	defaults func(old, obj T)
	// rules judge an object by itself.
	rules func(r *report, obj T)
	// changeRules judge the step from one version of an object to the next.
	changeRules func(r *report, old, obj T)
	// storedRules, if set, judge an object that passed the others against what is stored. Only the webhook runs them.
	storedRules func(ctx context.Context, old, obj T) field.ErrorList
}

// Default fills in the unset fields of a new object.
func (k Kind[T]) Default(obj T) {
	var none T
	k.defaults(none, obj)
}

// ValidateCreate returns the errors and warnings of a new object, which it leaves unchanged.
func (k Kind[T]) ValidateCreate(obj T) (field.ErrorList, []string) {
	obj = obj.DeepCopy()
	k.Default(obj)
	var r report
	k.rules(&r, obj)
	return r.errors, r.warnings
}

// ValidateUpdate returns the errors and warnings that an update brings in. It changes neither object.
func (k Kind[T]) ValidateUpdate(old, obj T) (field.ErrorList, []string) {
	return k.validateUpdate(old, obj, true)
}

func (k Kind[T]) validateUpdate(old, obj T, withChangeRules bool) (field.ErrorList, []string) {
	old, obj = old.DeepCopy(), obj.DeepCopy()
	k.Default(old)
	k.defaults(old, obj)

	before, after := report{update: true}, report{update: true}
	k.rules(&before, old)
	k.rules(&after, obj)
	after.subtract(before)
	if withChangeRules {
		k.changeRules(&after, old, obj)
	}
	return after.errors, after.warnings
}

var (
	specPath         = field.NewPath("spec")
	templatePath     = specPath.Child("template")
	templateSpecPath = templatePath.Child("spec")
	annotationsPath  = field.NewPath("metadata", "annotations")
)
