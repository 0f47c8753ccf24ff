package harness

import (
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
)

// passLevel is the verbosity at which controller-runtime tells of the start and the end of each pass.
const passLevel = 5

// logBuffer holds what a world's managers logged while they were alive.
type logBuffer struct {
	mu    sync.Mutex
	lines []string
}

// Logged returns the messages of the world's managers.
func (w *World) Logged() []string {
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	return w.log.lines
}

func (w *World) logger(p *process) logr.Logger {
	text := funcr.New(func(_, line string) {
		w.log.mu.Lock()
		defer w.log.mu.Unlock()
		if !p.cut.Load() {
			w.log.lines = append(w.log.lines, line)
		}
	}, funcr.Options{RenderValuesHook: func([]any) []any { return nil }})
	return logr.New(passSink{LogSink: text.GetSink(), passes: &p.passes})
}

// Pass is a manager's latest pass over an object.
type Pass struct {
	// Ended is zero while the pass is under way, and before the first.
	Ended time.Time
	// Next is how much later it asked for another. It is zero if it asked for none, or failed.
	Next time.Duration
}

// passLog holds a Pass for each object's name.
type passLog struct{ sync.Map }

// LastPass returns the running manager's latest pass over an object of that name, whatever its kind.
func (w *World) LastPass(name string) Pass {
	if p := w.process.Load(); p != nil {
		if pass, ok := p.passes.Load(name); ok {
			return pass.(Pass)
		}
	}
	return Pass{}
}

// passSink follows passes through the log, since a pass that changes nothing shows nowhere else.
type passSink struct {
	logr.LogSink
	passes *passLog
	object string
}

func (s passSink) Enabled(level int) bool { return level == 0 || level == passLevel }

func (s passSink) WithName(name string) logr.LogSink {
	s.LogSink = s.LogSink.WithName(name)
	return s
}

func (s passSink) WithValues(pairs ...any) logr.LogSink {
	for i := 0; i+1 < len(pairs); i += 2 {
		if name, ok := pairs[i+1].(string); ok && pairs[i] == "name" {
			s.object = name
		}
	}
	s.LogSink = s.LogSink.WithValues(pairs...)
	return s
}

func (s passSink) Info(level int, message string, pairs ...any) {
	delay, requeued := strings.CutPrefix(message, "Reconcile done, requeueing after ")
	switch {
	case level == 0:
		s.LogSink.Info(level, message, pairs...)
	case message == "Reconciling":
		s.passes.Store(s.object, Pass{})
	case requeued, message == "Reconcile successful":
		next, _ := time.ParseDuration(delay)
		s.passes.Store(s.object, Pass{Ended: time.Now(), Next: next})
	}
}
