package aws_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/manager"
	sandbox "github.com/capstan-infra/capstan/internal/sandbox/aws"
)

const (
	settle   = time.Second
	pollTick = 100 * time.Millisecond
	// patience bounds every wait. Only a failing test should come near it, even on a busy machine.
	patience = 2 * time.Minute
	// lull is long enough for the poller's sweep, and so for anything that a manager would do unasked.
	lull = 40 * pollTick
)

// world is one test's namespace, AWS account and manager.
type world struct {
	*testing.T
	*cloud
	namespace string
	options   manager.Options
	process   atomic.Pointer[process]
	log       logBuffer
	// reports describe the test's objects when it fails.
	reports []func() string
}

// setup is what a test may change before its world starts.
type setup struct {
	cloud   sandbox.Options
	manager manager.Options
}

var worlds atomic.Int32

// newWorld makes the test parallel, and returns its world with the manager running.
func newWorld(t *testing.T, changes ...func(*setup)) *world {
	t.Parallel()
	return newSerialWorld(t, changes...)
}

func newSerialWorld(t *testing.T, changes ...func(*setup)) *world {
	s := setup{cloud: sandbox.Options{StockPolicy: true}, manager: silentOptions()}
	s.manager.Settle, s.manager.PollTick = settle, pollTick
	for _, change := range changes {
		change(&s)
	}
	return settleIn(t, newCloud(t, s.cloud), s.manager)
}

// neighbour returns another namespace, with a manager of its own, in the same AWS account.
func (w *world) neighbour() *world { return settleIn(w.T, w.cloud, w.options) }

func settleIn(t *testing.T, c *cloud, options manager.Options) *world {
	w := &world{T: t, cloud: c, namespace: fmt.Sprintf("test-%04d", worlds.Add(1)), options: options}
	w.options.Namespace = w.namespace
	w.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}})
	t.Cleanup(func() {
		w.stop()
		if t.Failed() && len(w.reports) > 0 {
			w.explain()
		}
	})
	w.start()
	return w
}

func (w *world) explain() {
	for _, report := range w.reports {
		w.Log(report())
	}
	w.Logf("The manager's last words:\n%s", strings.Join(last(15, w.log.all()), "\n"))
	var calls []string
	for _, c := range w.account.Calls() {
		if c.Write || c.ErrorCode != "" {
			calls = append(calls, fmt.Sprintf("%s %.160s %s", c.Action, c.Params.Encode(), c.ErrorCode))
		}
	}
	w.Logf("The last writes and failed calls:\n%s", strings.Join(last(15, calls), "\n"))
}

func last(n int, lines []string) []string { return lines[max(0, len(lines)-n):] }

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// poll reports whether something came to hold in time. Meanwhile it restarts a crashed manager, as a kubelet would.
func (w *world) poll(holds func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(2 * pollTick) {
		if p := w.process.Load(); p != nil && p.cut.Load() {
			w.restart()
		}
		if holds() {
			return true
		}
	}
	return false
}

func (w *world) eventually(what string, holds func() bool) {
	w.Helper()
	if !w.poll(holds) {
		w.Fatalf("gave up waiting until %s", what)
	}
}

// asSets compares lists of strings in any order, and takes empty for nil.
var asSets = cmp.Options{cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)}

func equal[V any](w *world, what string, got, want V) {
	w.Helper()
	if !cmp.Equal(want, got, asSets) {
		w.Errorf("%s (-want +got):\n%s", what, diff(want, got))
	}
}

// diff shows lines in full, where cmp would cut them short.
func diff[V any](want, got V) string {
	if wantLines, ok := any(want).([]string); ok {
		gotLines := any(got).([]string)
		if missing, extra := engine.Without(wantLines, gotLines), engine.Without(gotLines, wantLines); len(missing)+len(extra) > 0 {
			return "- " + strings.Join(missing, "\n- ") + "\n+ " + strings.Join(extra, "\n+ ")
		}
	}
	return cmp.Diff(want, got, asSets)
}

func eventuallyEqual[V any](w *world, what string, get func() V, want V) {
	w.Helper()
	if !w.poll(func() bool { return cmp.Equal(want, get(), asSets) }) {
		w.Fatalf("gave up waiting for %s (-want +got):\n%s", what, diff(want, get()))
	}
}

func (w *world) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.namespace, Name: name}
}

func (w *world) create(obj client.Object) {
	w.Helper()
	w.check(kube.Create(w.Context(), obj))
}

// patch applies a merge patch, written in YAML.
func (w *world) patch(obj client.Object, patch string) {
	w.Helper()
	w.check(kube.Patch(w.Context(), obj, w.mergePatch(patch)))
}

func (w *world) patchStatus(obj client.Object, status string) {
	w.Helper()
	w.check(kube.Status().Patch(w.Context(), obj, w.mergePatch("status: "+status)))
}

func (w *world) mergePatch(text string) client.Patch {
	w.Helper()
	patch, err := yaml.YAMLToJSON(untab(text))
	w.check(err)
	return client.RawPatch(types.MergePatchType, patch)
}

// overlay sets the fields that a piece of YAML names, and leaves the others.
func overlay[S any](w *world, spec *S, text string) {
	w.Helper()
	if text != "" {
		w.check(yaml.UnmarshalStrict(untab(text), spec))
	}
}

// untab lets YAML be indented like the Go around it.
func untab(text string) []byte { return []byte(strings.ReplaceAll(text, "\t", "  ")) }
