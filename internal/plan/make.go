package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/forecast"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/manager"
	"github.com/capstan-infra/capstan/internal/validate"
)

// Document is an object from a user's file.
type Document struct {
	Object *unstructured.Unstructured
	File   string
	// Line finds a field in the file, and Redact hides what came from the environment in a message about it.
	Line   func(field string) int
	Redact func(message string) string
}

// Request asks for a plan.
type Request struct {
	Documents []Document
	// Destroy plans the deletion of the documents' objects.
	Destroy bool
	// Namespace is that of the documents which name none.
	Namespace string
	// AllNamespaces looks for affected objects beyond the documents' namespaces.
	AllNamespaces bool

	// Cluster is the management cluster. It is nil if there is none.
	Cluster client.Reader
	// Assumed are objects to take for granted, if they are neither in the cluster nor among the documents.
	Assumed []client.Object
	// Managers are the options of those that would act. The first that serves an object plans it.
	Managers []manager.Options
	Admitter *validate.Admitter
	// Progress is told of each step.
	Progress func(step string)
}

// planner makes one plan.
type planner struct {
	Request
	plan  Plan
	store *store
	// given has the documents by their objects, and refs has those in the documents' order.
	given    map[Ref]Document
	refs     []Ref
	scope    scope
	managers []*controller.Previews
	passes   []*pass
}

// Make returns the plan. Whatever goes wrong is among its Errors.
func Make(ctx context.Context, request Request) Plan {
	ctx = ctrl.LoggerInto(ctx, logr.Discard())
	p := newPlanner(request)
	err := p.prepare(ctx)
	if err == nil && request.Destroy {
		err = p.destroy(ctx)
	} else if err == nil {
		err = p.apply(ctx)
	}
	p.report()
	if err != nil {
		p.plan.Errors = append(p.plan.Errors, Problem{Message: err.Error()})
	}
	p.plan.summarize()
	return p.plan
}

func newPlanner(request Request) *planner {
	p := &planner{Request: request, given: map[Ref]Document{}, plan: Empty(request.Destroy)}
	var namespaces []string
	for _, document := range request.Documents {
		document.Object = p.asSent(document.Object)
		ref := refOf(document.Object)
		p.given[ref], p.refs = document, append(p.refs, ref)
		namespace := ref.Namespace
		if ref.GroupKind() == namespaceKind {
			namespace = ref.Name
		}
		if namespace != "" && !slices.Contains(namespaces, namespace) {
			namespaces = append(namespaces, namespace)
		}
	}
	if request.AllNamespaces || len(namespaces) == 0 {
		namespaces = []string{""}
	}
	p.store = newStore(request.Cluster, namespaces, request.Admitter.Namespaced)
	return p
}

func (p *planner) prepare(ctx context.Context) error {
	for _, opts := range p.Managers {
		previews, err := manager.PreviewOn(ctx, p.store, opts)
		if err != nil {
			return err
		}
		p.managers = append(p.managers, previews)
	}
	p.Progress("Reading the management cluster")
	needed := p.relevantKinds()
	for _, cloud := range []string{"AWS", "Azure"} {
		if slices.ContainsFunc(p.refs, func(ref Ref) bool { return strings.HasPrefix(ref.Kind, cloud) }) {
			continue
		}
		// A team that uses one cloud may have no right to the other's kinds.
		others := slices.DeleteFunc(slices.Clone(needed), func(kind schema.GroupVersionKind) bool { return strings.HasPrefix(kind.Kind, cloud) })
		if err := p.store.preload(ctx, lists.Without(needed, others)); apierrors.IsForbidden(err) {
			p.note(Ref{}, "you may not list the %s kinds, so their objects are not planned", cloud)
			needed = others
		}
	}
	return p.store.preload(ctx, needed)
}

// apply follows the order in which things come about: what clusters may be built on, the clusters, and their machines.
func (p *planner) apply(ctx context.Context) error {
	p.Progress("Checking the objects")
	if err := p.admitAll(ctx); err != nil || len(p.plan.Errors) > 0 {
		return err
	}
	p.findScope()
	if err := p.foresee(ctx, forecast.Clusters); err != nil {
		return err
	}
	if err := p.previewStandalone(ctx); err != nil {
		return err
	}
	if err := p.previewKinds(ctx, clusterKinds); err != nil {
		return err
	}
	if err := p.foresee(ctx, forecast.Machines); err != nil {
		return err
	}
	return p.previewKinds(ctx, machineKinds)
}

// foresee has the store undergo a step of Cluster API's work.
func (p *planner) foresee(ctx context.Context, step func(context.Context, client.Client, forecast.Admit) (forecast.Result, error)) error {
	if len(p.scope.clusters) == 0 {
		return nil
	}
	p.Progress("Following Cluster API")
	result, err := step(ctx, p.store, func(ctx context.Context, old, obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
		admitted, problems := p.Admitter.Admit(ctx, p.store, old, obj)
		return admitted, problems.Err()
	})
	p.plan.Machines = append(p.plan.Machines, result.Fates...)
	for _, caveat := range result.Caveats {
		if caveat.Stuck {
			p.fail(Problem{Object: caveat.Object, Message: caveat.Text})
		} else {
			p.note(caveat.Object, "%s", caveat.Text)
		}
	}
	return err
}

func (p *planner) note(about Ref, format string, args ...any) {
	if note := (Problem{Object: about, Message: fmt.Sprintf(format, args...)}); !slices.Contains(p.plan.Notes, note) {
		p.plan.Notes = append(p.plan.Notes, note)
	}
}

// placed returns the problem with its place in the files, if it has one.
func (p *planner) placed(problem Problem) Problem {
	if document, ok := p.given[problem.Object]; ok {
		problem.File, problem.Line = document.File, document.Line(problem.Field)
	}
	return problem
}

func (p *planner) fail(problem Problem) {
	if problem = p.placed(problem); !slices.Contains(p.plan.Errors, problem) {
		p.plan.Errors = append(p.plan.Errors, problem)
	}
}

func (p *planner) willWrite(ref Ref, verb engine.Verb) {
	p.plan.Manifests = append(p.plan.Manifests, Manifest{Ref: ref, Verb: verb})
}
