package harness

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/capstan-infra/capstan/internal/manager"
)

const (
	// Settle is how long a world's manager doubts a create whose outcome it does not know.
	Settle = time.Second
	// PollTick is that of a world's manager.
	PollTick = 100 * time.Millisecond
	// Lull is long enough for the poller's sweep, and so for anything that a manager would do unasked.
	Lull = 40 * PollTick
	// Patience bounds every wait. Only a failing test should come near it, even on a busy machine.
	Patience = 2 * time.Minute
)

var patience = flag.Duration("patience", Patience, "how long a test waits for anything before it fails")

// Cloud is what a world needs of a simulated cloud.
type Cloud interface {
	// Connect points one manager's options at the cloud, through a transport that wrap has wrapped. Disconnect waits
	// for the calls that are under way.
	Connect(options *manager.Options, wrap func(http.RoundTripper) http.RoundTripper) (disconnect func())
	// Story has a line for each call that may explain a failure.
	Story() []string
}

// World is one test's namespace and manager.
type World struct {
	*testing.T
	Namespace string
	// Options are those of the next manager to start.
	Options manager.Options
	// Reports describe the test's objects when it fails.
	Reports []func() string

	cloud   Cloud
	process atomic.Pointer[process]
	log     logBuffer
}

// QuickOptions are those of a manager that listens on nothing and waits for little.
func QuickOptions() manager.Options {
	options := SilentOptions()
	options.Settle, options.PollTick = Settle, PollTick
	return options
}

var worlds atomic.Int32

// NewWorld makes a namespace, whose manager is down until Start.
func NewWorld(t *testing.T, cloud Cloud, options manager.Options) *World {
	w := &World{T: t, cloud: cloud, Namespace: fmt.Sprintf("test-%04d", worlds.Add(1)), Options: options}
	w.Options.Namespace = w.Namespace
	w.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}})
	t.Cleanup(func() {
		w.Stop()
		if t.Failed() && len(w.Reports) > 0 {
			w.explain()
		}
	})
	return w
}

func (w *World) explain() {
	for _, report := range w.Reports {
		w.Log(report())
	}
	w.Logf("The manager's last words:\n%s", strings.Join(last(15, w.Logged()), "\n"))
	w.Logf("The last writes and failed calls:\n%s", strings.Join(last(15, w.cloud.Story()), "\n"))
}

func last(n int, lines []string) []string { return lines[max(0, len(lines)-n):] }

// Check ends the test on an error.
func (w *World) Check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// Poll reports whether something came to hold in time. Meanwhile it restarts a crashed manager, as a kubelet would.
func (w *World) Poll(holds func() bool) bool {
	for deadline := time.Now().Add(*patience); time.Now().Before(deadline); time.Sleep(2 * PollTick) {
		if p := w.process.Load(); p != nil && p.cut.Load() {
			w.Restart()
		}
		if holds() {
			return true
		}
	}
	return false
}

// Eventually ends the test unless something comes to hold.
func (w *World) Eventually(what string, holds func() bool) {
	w.Helper()
	if !w.Poll(holds) {
		w.Fatalf("gave up waiting until %s", what)
	}
}

// Meta names an object in the world's namespace.
func (w *World) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.Namespace, Name: name}
}

// Create creates an object, which must be accepted.
func (w *World) Create(obj client.Object) {
	w.Helper()
	w.Check(Kube.Create(w.Context(), obj))
}

// Patch applies a merge patch, written in YAML.
func (w *World) Patch(obj client.Object, patch string) {
	w.Helper()
	w.Check(Kube.Patch(w.Context(), obj, w.MergePatch(patch)))
}

// PatchStatus merges YAML into the status.
func (w *World) PatchStatus(obj client.Object, status string) {
	w.Helper()
	w.Check(Kube.Status().Patch(w.Context(), obj, w.MergePatch("status: "+status)))
}

// MergePatch turns YAML into a merge patch.
func (w *World) MergePatch(text string) client.Patch {
	w.Helper()
	patch, err := yaml.YAMLToJSON(Untab(text))
	w.Check(err)
	return client.RawPatch(types.MergePatchType, patch)
}

// Overlay sets the fields that a piece of YAML names, and leaves the others.
func Overlay[S any](w testing.TB, spec *S, text string) {
	w.Helper()
	if text == "" {
		return
	}
	if err := yaml.UnmarshalStrict(Untab(text), spec); err != nil {
		w.Fatal(err)
	}
}

// Untab lets YAML be indented like the Go around it.
func Untab(text string) []byte { return []byte(strings.ReplaceAll(text, "\t", "  ")) }

// Events returns those of the namespace.
func (w *World) Events() []corev1.Event {
	var events corev1.EventList
	w.Check(Kube.List(context.Background(), &events, client.InNamespace(w.Namespace)))
	return events.Items
}
