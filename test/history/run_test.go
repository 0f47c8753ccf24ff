package history_test

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	azurev1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/config"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

const (
	// tick is how often the user and Cluster API look, and a dead manager is replaced.
	tick = time.Second
	// restoreTime is the least that a restore takes.
	restoreTime = 30 * time.Second
	// stuck is in real time, of which a history takes about a second.
	stuck = 3 * time.Minute
)

// run is one playing of a history.
type run struct {
	history
	sabotage sabotage
	ctx      context.Context
	began    time.Time
	weather  *weather
	cloud    cloud
	operator *stage.Operator

	wish   wish
	wanted []*stage.Object
	// pending are the objects that have yet to come or go, as of the revision.
	pending  []string
	revision int64
	leader   *process
	deposed  []*process
	backup   map[string]*stage.Object
	// struck has the IDs of what was deleted from outside.
	struck     []string
	background sync.WaitGroup

	mu        sync.Mutex
	story     []string
	lastWrite string
	broken    *violation
}

// play runs a script in simulated time, and returns the run once all of its goroutines have ended.
func play(t *testing.T, h history, sabotage sabotage, script func(*run)) *run {
	r := &run{history: h, sabotage: sabotage, weather: newWeather(h.seed)}
	defer time.AfterFunc(stuck, func() { panic(fmt.Sprint("simulated time stands still, as it does for a mutex held over a call: ", h)) }).Stop()
	synctest.Test(t, func(t *testing.T) {
		ctx, end := context.WithCancel(t.Context())
		r.ctx, r.began = ctx, time.Now()
		r.cloud = newCloud(t, h, r.weather)
		r.operator = &stage.Operator{Namespace: metav1.NamespaceDefault}
		switch r.newAPI(); h.subject.provider {
		case config.AWS:
			r.operator.Heed(infrav1.GroupVersion.WithKind("AWSMachine"))
		case config.Azure:
			r.operator.Heed(azurev1.GroupVersion.WithKind("AzureMachinePoolMachine"))
		}
		r.want(wish{})
		script(r)
		end()
		r.background.Wait()
		time.Sleep(25 * time.Hour) // The timers of the caches run out.
	})
	return r
}

func (r *run) tell(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if *story {
		r.story = append(r.story, fmt.Sprintf("%7.2f ", time.Since(r.began).Seconds())+fmt.Sprintf(format, args...))
	}
}

var passLog = regexp.MustCompile(`"msg"=(.*) "controller"=.* "controllerKind"="(\w+)".* "name"="([^"]*)" "reconcileID"="[^"]*"(.*)`)

func (r *run) logger() logr.Logger {
	if !*story {
		return logr.New(ctrllog.NullLogSink{})
	}
	return funcr.New(func(_, line string) {
		if parts := passLog.FindStringSubmatch(line); parts != nil {
			r.tell("%s %s: %s%s", parts[2], parts[3], parts[1], parts[4])
		}
	}, funcr.Options{})
}

func (r *run) must(err error) {
	if err != nil {
		r.fail("The test itself", "%v", err)
	}
}

func (r *run) newAPI() {
	api, err := stage.NewAPI(r.subject.provider)
	r.must(err)
	r.operator.API, r.revision = api, 0
}

func (r *run) want(w wish) {
	objects, err := r.subject.objects(w, r.cloud.scene())
	r.must(err)
	r.wish, r.wanted, r.revision = w, objects, 0
	r.operate()
}

// operate gives the user and Cluster API their turn, if anything is new to them.
func (r *run) operate() {
	if revision := r.operator.API.Revision(); revision != r.revision {
		var err error
		r.revision = revision
		r.pending, err = r.operator.Step(r.ctx, r.wanted)
		r.must(err)
	}
}

func (r *run) pass(d time.Duration) {
	for ; d > 0 && r.violation() == nil; d -= tick {
		if r.leader == nil || r.leader.life.Err() != nil {
			r.leader = r.startProcess()
		}
		time.Sleep(min(d, tick))
		synctest.Wait()
		r.operate()
	}
}

func (r *run) take(s step) {
	r.pass(s.wait)
	r.tell("== %s", s)
	switch s.verb {
	case backUp:
		r.backup = r.operator.Objects
	case restore:
		r.restore()
	case crash:
		r.killAll()
	case depose:
		if r.leader != nil {
			time.AfterFunc(s.lasts, r.leader.kill)
			r.leader, r.deposed = nil, append(r.deposed, r.leader)
		}
	case changeOutside:
		r.tell("changed %s", r.cloud.change(s.pick))
	case deleteOutside:
		if id := r.cloud.remove(s.pick); id != "" {
			r.tell("deleted %s", id)
			r.struck = append(r.struck, id)
		}
	default:
		if slices.Contains(spells, s.verb) {
			r.weather.begin(s)
		} else {
			r.want(r.wish.after(s))
		}
	}
}

func (r *run) killAll() {
	for _, p := range append(r.deposed, r.leader) {
		if p != nil {
			p.kill()
		}
	}
	r.deposed = nil
}

// restore loses the management cluster, and fills a new one as a backup tool does: no UIDs, owners or status. An object
// that the backup lacks, or has without its claim or marks, is taken from a backup of just now. Without either, and
// deleted before a manager has seen it, it would leave its resources behind, as it would with any controller.
func (r *run) restore() {
	r.killAll()
	time.Sleep(restoreTime)
	r.must(r.operator.Look(r.ctx))
	r.newAPI()
	for _, name := range slices.Sorted(maps.Keys(r.operator.Objects)) {
		obj := r.operator.Objects[name]
		if saved := r.backup[name]; saved != nil && saved.GetLabels()[stage.LifeLabel] == obj.GetLabels()[stage.LifeLabel] && knowsMarks(saved, obj) {
			obj = saved
		}
		obj = obj.DeepCopy()
		obj.SetResourceVersion("")
		obj.SetOwnerReferences(nil)
		r.must(r.operator.API.Client.Create(r.ctx, obj))
	}
	r.operate()
}

// knowsMarks reports whether a saved object has its claim, and knows of each tag and rule that has been set since. One
// that it does not know of, and that the spec no longer names, looks like somebody else's and rightly stays.
func knowsMarks(saved, now *stage.Object) bool {
	old, err := engine.ParseLedger(saved.GetAnnotations()[engine.LedgerAnnotation])
	if err != nil {
		return false
	}
	current, err := engine.ParseLedger(now.GetAnnotations()[engine.LedgerAnnotation])
	return err != nil || !slices.ContainsFunc(current.Keys(), func(key string) bool {
		return len(lists.Without(current.Resources[key].Marks, old.Resources[key].Marks)) > 0
	})
}
