package history_test

import (
	"bytes"
	"crypto/rand"
	"flag"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/capstan-infra/capstan/internal/manager"
)

var (
	count     = flag.Uint64("histories", 120, "how many histories to run")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first")
	only      = flag.String("only", "", "skip the seeds that draw another file of testdata than this")
	story     = flag.Bool("story", false, "print all that happened in a history that fails")
	shrinks   = flag.Int("shrink", 3, "how many of the histories that fail to shrink")
)

func TestMain(m *testing.M) {
	silent := logr.New(ctrllog.NullLogSink{})
	ctrllog.SetLogger(silent)
	klog.SetLogger(silent)
	utilruntime.ErrorHandlers = nil // One of them sleeps by a clock that all simulated times would share.
	debug.SetGCPercent(400)
	debug.SetTraceback("all")
	m.Run()
}

func TestThePromisesHold(t *testing.T) {
	var next, failures atomic.Uint64
	for worker := range runtime.GOMAXPROCS(0) {
		t.Run(fmt.Sprint(worker), func(t *testing.T) {
			t.Parallel()
			for n := next.Add(1); n <= *count; n = next.Add(1) {
				h := draw(*firstSeed + n - 1)
				if *only != "" && h.subject.file != *only {
					continue
				}
				r := judge(t, h, sabotage{})
				if r.broken == nil {
					continue
				}
				if failures.Add(1) <= uint64(*shrinks) {
					r = shrunk(t, r)
				}
				t.Errorf("%s\n%s\n%s\nTo see it again: go test ./test/history -run Promises -seed %d -histories 1 -story",
					strings.Join(r.story, "\n"), r.history, r.broken, r.seed)
			}
		})
	}
}

// shrunk returns the run of the shortest history that was seen to break the same promise.
func shrunk(t *testing.T, failed *run) *run {
	failed.shrink(func(h history) bool {
		r := judge(t, h, failed.sabotage)
		same := r.broken != nil && r.broken.promise == failed.broken.promise
		if same {
			failed = r
		}
		return same
	})
	return failed
}

// sabotage takes one of the product's safeguards away, from outside.
type sabotage struct {
	options        func(*manager.Options)
	request, reply func(body []byte) []byte
}

var clientToken = regexp.MustCompile(`ClientToken=[^&]*`)

func TestTheHistoriesCatchAMissingSafeguard(t *testing.T) {
	for name, c := range map[string]struct {
		sabotage
		promise string
	}{
		// Without ours, the SDK sends a random one.
		"the client token":  {sabotage{request: func(body []byte) []byte { return clientToken.ReplaceAll(body, []byte("ClientToken="+rand.Text())) }}, exactlyOne},
		"the settling time": {sabotage{options: func(o *manager.Options) { o.Settle = time.Millisecond }}, exactlyOne},
		// The check cannot refuse a claim that it does not see.
		"the ownership check": {sabotage{reply: func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(foreignClaim), nil) }}, onlyOurs},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(300) {
				if r := judge(t, draw(seed+1), c.sabotage); r.broken != nil && r.broken.promise == c.promise {
					r = shrunk(t, r)
					t.Logf("%s\n%s", r.history, r.broken)
					if sound := judge(t, r.history, sabotage{}); sound.broken != nil {
						t.Errorf("the history fails with the safeguard too: %s", sound.broken)
					}
					return
				}
			}
			t.Error("no history caught it")
		})
	}
}
