// Package standalone serves the ACK EC2 kinds, whose objects each stand for one resource. It holds all that they share:
// references, adoption, read-only and retained resources, tags, conditions and admission. Package kinds has the rest.
package standalone

import (
	"context"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Object is an object of any of the kinds.
type Object interface {
	controller.Object
	Common() ec2v1.Common
}

// Typed is a pointer to the root type of one kind.
type Typed[O any] interface {
	Object
	DeepCopy() O
}

// Kind maps one Kubernetes kind onto a resource. T is the SDK's description of that resource.
type Kind[O Typed[O], T any] struct {
	Name string
	// IDField is the name of the ID in the status, and so its key in the adoption-fields annotation.
	IDField string
	// Sort is the resource's key in the graph.
	Sort  string
	Table func(*client.Account) *client.Table[T]
	// Phase reads the resource's state. It is nil if there are no states.
	Phase func(T) (engine.Phase, string)
	// Life, if set, takes the place of Phase in deciding whether an object without an ID gets what bears its name.
	Life func(T) (engine.Phase, string)

	// Mutable lists the spec fields that AWS can change, as dotted JSON paths without indexes. Tags always can. An
	// edit to any other field is refused once the resource exists, and a value that disagrees with Spec's is reported.
	Mutable []string
	// Exact lists the other fields that AWS shows whenever they are set. A value is reported even if AWS has none.
	Exact []string
	// Rules, if set, judge a spec at admission, and again before its resource is made.
	Rules func(*admit.Report, O)
	// ChangeRules, if set, judge an edit to the mutable fields of a resource that exists.
	ChangeRules func(r *admit.Report, old, obj O)
	// References, if set, shows the resolver each reference in the spec.
	References func(*Resolver, O)
	// Referred, if set, returns what a reference to the object stands for. Otherwise that is the ID.
	Referred func(O) string

	// Graph adds the resource with Add, and its parts, if any, with AddPart. The object's references are resolved, but
	// during a deletion they may be missing, and so may the whole spec.
	Graph func(Plan, O) *engine.Node[client.Item[T]]
	// Find, if set, looks for a resource that has the spec's unique name, for adoption without an ID.
	Find func(context.Context, *client.Account, O) (id string, err error)

	// Spec sets the spec, but for the tags, to one that the resource matches as it is.
	Spec func(O, client.Item[T])
	// MoreSpec, if set, adds the fields that take further reads. It runs only for an adoption.
	MoreSpec func(context.Context, *client.Account, O, client.Item[T]) error
	// Status sets the status fields other than the ID and the conditions. ACKResourceMetadata is there for the ARN.
	Status func(O, client.Item[T])
	// MoreStatus, if set, adds the fields that take further reads. It runs in every pass, so they must be batched.
	MoreStatus func(context.Context, *client.Account, O, client.Item[T]) error
}

// Plan is an object's graph in the making.
type Plan struct {
	// Base has the account, the known ID and the tags of the object's resource.
	Base resource.Base
	// Late holds back whatever needs the references that Resolver.Late resolves: engine.Known(value).After(plan.Late).
	Late engine.Dependency
	// Inherited means that Capstan did not make the resource.
	Inherited bool

	Graph  *engine.Graph
	Ledger *engine.Ledger
	sort   string
}

// Add puts the object's own resource in the graph.
func Add[T any](p Plan, r engine.Resource[T]) *engine.Node[T] { return AddPart(p, p.sort, r) }

// AddPart puts in the graph something that belongs to the object's resource. The key is stored, so it never changes.
func AddPart[T any](p Plan, key string, r engine.Resource[T]) *engine.Node[T] {
	return engine.Add(p.Graph, key, "", r)
}
