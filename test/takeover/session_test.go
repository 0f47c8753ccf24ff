package takeover_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/manager"
	"github.com/capstan-infra/capstan/internal/takeover"
	"github.com/capstan-infra/capstan/test/harness"
)

// session is one run of the command, seen on its way to the API server.
type session struct {
	*takeover.Installation
	site *site
	ctx  context.Context
	end  func()
	// driving has the site tick whenever the session looks for progress. With fragile, the first write ends it.
	driving, fragile bool

	mu     sync.Mutex
	writes []string
}

type wire struct {
	*session
	next http.RoundTripper
}

func (w wire) RoundTrip(r *http.Request) (*http.Response, error) {
	s, path := w.site, r.URL.Path
	if r.Method == http.MethodGet || r.URL.Query().Has("dryRun") || r.Context().Err() != nil {
		if w.driving && (strings.Contains(path, "/deployments/") && r.Method == http.MethodGet || strings.HasSuffix(path, "/azureclusters")) {
			s.tick()
		}
		return w.next.RoundTrip(r)
	}
	if r.Method == http.MethodDelete && r.GetBody != nil && isDryRun(r) {
		return w.next.RoundTrip(r)
	}
	w.mu.Lock()
	w.writes = append(w.writes, r.Method+" "+path)
	w.mu.Unlock()
	replacesCRD := strings.Contains(path, "/customresourcedefinitions/") && r.Method != http.MethodPatch
	if s.pod != nil && (replacesCRD || strings.Contains(path, "webhookconfigurations") || strings.Contains(path, ".azure.com/")) {
		s.Errorf("%s %s while a controller's pod was alive", r.Method, path)
	}
	if s.inspect != nil {
		s.inspect(r)
	}
	reply, err := w.next.RoundTrip(r)
	if !w.fragile || err != nil {
		return reply, err
	}
	w.end()
	return nil, errors.Join(reply.Body.Close(), context.Canceled)
}

// isDryRun reads a deletion's options, which are in its body.
func isDryRun(r *http.Request) bool {
	var options struct{ DryRun []string }
	body, err := r.GetBody()
	return err == nil && json.NewDecoder(body).Decode(&options) == nil && len(options.DryRun) > 0
}

func (s *site) open() *session {
	s.Helper()
	c := &session{site: s}
	c.ctx, c.end = context.WithTimeout(s.Context(), time.Minute)
	s.Cleanup(c.end)
	cluster := rest.CopyConfig(harness.APIServer)
	cluster.Wrap(func(next http.RoundTripper) http.RoundTripper { return wire{c, next} })
	found, err := takeover.Find(c.ctx, cluster, takeover.Options{Provider: s.provider, Image: image, Tick: 20 * time.Millisecond})
	s.Check(err)
	c.Installation = harness.Only(s, "installation", lists.Where(found, func(in *takeover.Installation) bool { return in.Deployment == s.deployment.Name }))
	return c
}

// action is Run or Undo.
type action func(*takeover.Installation, context.Context) error

var forward, back action = (*takeover.Installation).Run, (*takeover.Installation).Undo

func (c *session) do(act action) error {
	c.driving = true
	return act(c.Installation, c.ctx)
}

// do returns the writes.
func (s *site) do(act action) []string {
	s.Helper()
	c := s.open()
	s.Check(c.do(act))
	return c.writes
}

// doInterrupted kills each run as its first write takes effect, until one has nothing left to write.
func (s *site) doInterrupted(act action) (writes []string) {
	s.Helper()
	for range 100 {
		c := s.open()
		c.fragile = true
		if err := c.do(act); len(c.writes) == 0 {
			s.Check(err)
			return writes
		}
		writes = append(writes, c.writes...)
	}
	s.Fatalf("the runs get nowhere:\n%s", strings.Join(writes, "\n"))
	return nil
}

// report requires that making it writes nothing to Kubernetes, and that it gives no secret away.
func (s *site) report(more ...func(*manager.Options)) takeover.Report {
	s.Helper()
	c, disconnect := s.open(), func() {}
	c.Preview(c.ctx, append([]func(*manager.Options){func(o *manager.Options) { disconnect = s.cloud.Connect(o, direct) }}, more...)...)
	disconnect()
	harness.Equal(s, "a report's writes to Kubernetes", c.writes, nil)
	if text := string(engine.JSON(c.Report)); strings.Contains(text, secret) {
		s.Errorf("the report holds a secret: %s", text)
	}
	return c.Report
}

// wantRefused requires that an action writes nothing, and gives a reason with all the words.
func (s *site) wantRefused(act action, words ...string) {
	s.Helper()
	c := s.open()
	err := c.do(act)
	if _, refused := errors.AsType[takeover.Refusal](err); !refused || !harness.ContainsAll(err.Error(), words...) || len(c.writes) > 0 {
		s.Fatalf("want a refusal with %q, and got %v after the writes %q", words, err, c.writes)
	}
}

// wantFirstPass requires a whole report with writes and held differences, and returns the IDs of what is written to.
func (s *site) wantFirstPass(r takeover.Report) []string {
	s.Helper()
	p := r.FirstPass
	if !p.Complete || len(p.Writes) == 0 || len(p.Held) == 0 || len(p.Troubles)+len(r.Blockers) > 0 {
		s.Errorf("the first pass is %+v, and in the way are %q", p, r.Blockers)
	}
	return slices.Compact(slices.Sorted(slices.Values(lists.Each(p.Writes, func(f takeover.Finding) string { return strings.ToLower(f.ID) }))))
}

// installed has a line for each object of the installation, with a digest of all that a user or a takeover can set.
func (s *site) installed() (lines []string) {
	names := s.provider.Names()
	all := append(s.list("apps/v1", "Deployment", client.InNamespace(s.deployment.Namespace)), s.list("v1", "ServiceAccount", client.InNamespace(s.deployment.Namespace))...)
	for apiVersion, kinds := range map[string][]string{
		"rbac.authorization.k8s.io/v1":    {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
		"admissionregistration.k8s.io/v1": {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
		"apiextensions.k8s.io/v1":         {"CustomResourceDefinition"},
	} {
		for _, kind := range kinds {
			all = append(all, lists.Where(s.list(apiVersion, kind), func(obj object) bool {
				return strings.HasPrefix(obj.GetName(), names.Prefix) || strings.Contains(obj.GetName(), string(s.provider))
			})...)
		}
	}
	for _, obj := range append(all, s.list("cluster.x-k8s.io/v1beta2", "Cluster", client.InNamespace(s.Namespace))...) {
		head := fmt.Sprint(obj.GetKind(), " ", obj.GetName(), " ", obj.GetLabels(), obj.GetAnnotations())
		unstructured.RemoveNestedField(obj.Object, "metadata")
		unstructured.RemoveNestedField(obj.Object, "status")
		lines = append(lines, head+" "+engine.Digest(obj.Object))
	}
	return lines
}

// wantKept requires that the pod differs from the old one in nothing but what it runs.
func (s *site) wantKept(old *appsv1.Deployment, ownFlags ...string) {
	s.Helper()
	want := old.DeepCopy()
	c := &want.Spec.Template.Spec.Containers[0]
	c.Image, c.Command, c.Args = image, nil, slices.Concat([]string{"manager", "--leader-elect", "--providers=" + string(s.provider)}, ownFlags, c.Args)
	harness.Equal(s, "the Deployment", s.deployment.Spec, want.Spec)
	harness.Equal(s, "its labels", s.deployment.Labels, want.Labels)
}
