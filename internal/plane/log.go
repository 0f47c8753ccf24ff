package plane

import (
	"io"
	"log"
	"os"
	"sync"

	"gopkg.in/natefinch/lumberjack.v2"
	"k8s.io/klog/v2"
	"k8s.io/klog/v2/textlogger"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	logFile      = "plane.log"
	logMegabytes = 20
)

// processLog is the target of the process-wide loggers, which cannot safely be set twice.
var processLog = sync.OnceValue(func() *switchWriter {
	w := &switchWriter{}
	logger := textlogger.NewLogger(textlogger.NewConfig(textlogger.Output(w)))
	klog.SetLoggerWithOptions(logger, klog.ContextualLogger(true))
	ctrllog.SetLogger(logger)
	log.SetOutput(w)
	return w
})

func (p *Plane) startLog(captureStderr bool) error {
	file := &lumberjack.Logger{Filename: p.LogPath(), MaxSize: logMegabytes, MaxBackups: 1}
	// A late line would open the file again, after the folder is released.
	gate := &switchWriter{target: file}
	p.onStop(func() {
		gate.set(nil)
		_ = file.Close()
	})
	p.log = gate
	processLog().set(gate)
	if captureStderr {
		return p.captureStderr()
	}
	return nil
}

// captureStderr changes the file behind os.Stderr, not the variable, because loggers copied the pointer when their
// packages were initialised. A panic still reaches the terminal: the runtime writes to the descriptor itself.
func (p *Plane) captureStderr() error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(p.log, reader)
		_ = reader.Close()
	}()
	terminal := *os.Stderr
	*os.Stderr = *writer
	p.onStop(func() {
		*os.Stderr = terminal
		_ = writer.Close()
	})
	return nil
}

// switchWriter passes writes to a target that can change, and drops them while there is none.
type switchWriter struct {
	mu     sync.Mutex
	target io.Writer
}

func (w *switchWriter) set(target io.Writer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.target = target
}

func (w *switchWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.target == nil {
		return len(data), nil
	}
	return w.target.Write(data)
}
