package history_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/test/harness/stage"
)

// The promises.
const (
	exactlyOne    = "Exactly one"
	onlyOurs      = "Only ours"
	nothingSilent = "Nothing silent"
	quiet         = "Quiet"
	dropIn        = "Drop-in"
)

const (
	// stillness is how long nothing must be written for a run to count as settled. It spans a sweep, and any back-off.
	stillness = 45 * time.Second
	// patience spans the five minutes for which a new resource may stay unseen, and then a resync.
	patience = 17 * time.Minute
)

type violation struct{ promise, detail string }

func (v *violation) String() string { return v.promise + ": " + v.detail }

func (r *run) fail(promise, format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken == nil {
		r.broken = &violation{promise, fmt.Sprintf(format, args...)}
	}
}

func (r *run) violation() *violation {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.broken
}

// judge plays a history, ends its faults, and checks where it leads. Then it deletes everything, and checks that.
func judge(t *testing.T, h history, sabotage sabotage) *run {
	var last wish
	for _, s := range h.steps {
		last = last.after(s)
	}
	full, empty := undisturbed(t, h.subject, last.outcome()), undisturbed(t, h.subject, wish{})
	return play(t, h, sabotage, func(r *run) {
		for _, s := range h.steps {
			r.take(s)
		}
		r.pass(5 * time.Second)
		r.tell("== the faults stop")
		r.weather.clear()
		r.wish.paused = false
		r.want(r.wish)
		r.settle(full)
		r.checkReports()
		r.checkQuiet()
		r.tell("== everything is deleted")
		r.want(wish{lives: r.wish.lives})
		r.settle(empty)
	})
}

var references sync.Map

// undisturbed returns the cloud that a wish leads to when it is the first, and nothing goes wrong.
func undisturbed(t *testing.T, s subject, w wish) []string {
	key := fmt.Sprint(s, w)
	if known, ok := references.Load(key); ok {
		return known.([]string)
	}
	var lines []string
	r := play(t, history{subject: s}, sabotage{}, func(r *run) {
		r.want(w)
		r.settle(nil)
		lines = r.cloud.fingerprint()
	})
	if r.broken != nil {
		t.Fatalf("with no faults, %s and %+v:\n%s\n%s", s, w, strings.Join(r.story, "\n"), r.broken)
	}
	references.Store(key, lines)
	return lines
}

// checkWrite holds what must be true at every moment.
func (r *run) checkWrite(c call) {
	if at := slices.IndexFunc(r.cloud.bystanders(), c.mentions); at >= 0 {
		r.fail(onlyOurs, "%s was sent for %s", c.name, r.cloud.bystanders()[at])
	}
	if twins := r.cloud.twins(); twins != "" {
		r.fail(exactlyOne, "after %s there are both %s", c.name, twins)
	}
}

// activity changes with each write of a manager's.
func (r *run) activity() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lastWrite
}

// settle waits until all is still and every object is ready, with the wanted cloud if one is given.
func (r *run) settle(want []string) {
	for deadline := time.Now().Add(patience); r.violation() == nil; {
		before := r.activity()
		r.pass(stillness)
		overdue := time.Now().After(deadline)
		if r.replaceStruck() || r.activity() != before && !overdue {
			continue
		}
		promise, detail := r.lack(want)
		if promise == "" && r.activity() != before {
			promise, detail = quiet, "the writes do not stop: "+r.activity()
		}
		if promise == "" {
			return
		}
		if overdue {
			r.fail(promise, "%s", detail)
		}
	}
}

// replaceStruck does what a condition tells the user to do about an instance that was ended from outside.
func (r *run) replaceStruck() bool {
	for _, obj := range r.operator.Objects {
		ready, trouble := stage.Ready(obj)
		at := slices.IndexFunc(r.struck, func(id string) bool { return strings.Contains(trouble, id) })
		target := slices.Index(targets[:], obj.GetName())
		if !ready && at >= 0 && target > 0 && strings.Contains(trouble, "delete the") && !slices.Contains(r.pending, stage.Name(obj)) {
			r.tell("== %s is replaced", stage.Name(obj))
			r.struck = slices.Delete(r.struck, at, at+1)
			r.want(r.wish.after(step{verb: recreate, pick: target}))
			return true
		}
	}
	return false
}

func standsForResources(obj *stage.Object) bool {
	return obj.GetLabels()[stage.LifeLabel] != "" && !strings.HasPrefix(obj.GetAPIVersion(), "cluster.x-k8s.io/")
}

// lack says what keeps the run from being where it should be.
func (r *run) lack(want []string) (promise, detail string) {
	var troubles []string
	for _, name := range slices.Sorted(maps.Keys(r.operator.Objects)) {
		obj := r.operator.Objects[name]
		switch ready, trouble := stage.Ready(obj); {
		case !standsForResources(obj):
		case obj.GetName() == intruder && !slices.Contains(r.pending, name):
			if ready || !strings.Contains(trouble, r.cloud.scene().Foreign) {
				return nothingSilent, fmt.Sprintf("%s does not say that its resource is another's, but: %s", name, trouble)
			}
		case !ready:
			troubles = append(troubles, name+" is not ready: "+trouble)
		}
	}
	if len(troubles)+len(r.pending) > 0 {
		return exactlyOne, fmt.Sprintf("yet to come or go: %v\n%s", r.pending, strings.Join(troubles, "\n"))
	}
	if have := r.cloud.fingerprint(); want != nil && !slices.Equal(have, want) {
		return exactlyOne, fmt.Sprintf("the cloud has %d resources, and that of an undisturbed run %d\nonly here: %s\nonly there: %s",
			len(have), len(want), difference(have, want), difference(want, have))
	}
	return "", ""
}

// difference cuts each line that the others lack down to its head, and the words that they lack.
func difference(lines, others []string) (text string) {
	known := strings.Fields(strings.Join(lists.Without(others, lines), " "))
	for _, line := range lists.Without(lines, others) {
		text += fmt.Sprintf("\n  %.100s ... %s", line, lists.Without(strings.Fields(line), known))
	}
	return text
}

var ec2ID = regexp.MustCompile(`\b(i|vpc|vpce|subnet|sg|nat|igw|rtb|acl|pl|lt|eipalloc|tgw|tgw-attach|pcx|dopt|eigw|fl|cr|vpce-svc)-[0-9a-f]{17}\b`)

// checkReports holds the objects to what Cluster API, and users' scripts, read from them.
func (r *run) checkReports() {
	for name, obj := range r.operator.Objects {
		if obj.GetName() == intruder || obj.GetAnnotations()[engine.LedgerAnnotation] == "" {
			continue
		}
		ids := ec2ID.FindAllString(fmt.Sprint(obj.Object["spec"], obj.Object["status"]), -1)
		if provided := stage.Text(obj, "spec", "providerID"); strings.HasPrefix(provided, "azure://") {
			ids = append(ids, strings.TrimPrefix(provided, "azure://"))
		}
		switch dead := slices.DeleteFunc(slices.Clone(ids), r.cloud.has); {
		case len(dead) > 0:
			r.fail(dropIn, "%s names %v, which the cloud does not have", name, dead)
		case strings.HasSuffix(obj.GetKind(), "Machine") && stage.Text(obj, "spec", "providerID") == "":
			r.fail(dropIn, "%s has no providerID", name)
		case strings.HasSuffix(obj.GetKind(), "Cluster") && stage.Text(obj, "spec", "controlPlaneEndpoint", "host") == "":
			r.fail(dropIn, "%s has no controlPlaneEndpoint", name)
		}
	}
}

// freeAddresses is the one field that wakes no pass when it changes, so that a later one may bring it up to date.
var freeAddresses = regexp.MustCompile(`"status":\{"availableIPAddressCount":\d+}`)

// noteWrite takes each request with which a manager changes something.
func (r *run) noteWrite(what string) {
	r.tell("%s", what)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !freeAddresses.MatchString(what) {
		r.lastWrite = fmt.Sprintf("at %v, %s", time.Since(r.began), what)
	}
}

func (r *run) checkQuiet() {
	r.tell("== a restart must write nothing")
	before := r.activity()
	r.killAll()
	if r.pass(stillness); r.activity() != before {
		r.fail(quiet, "a restart wrote %s", r.activity())
	}
}
