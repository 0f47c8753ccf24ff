package tree

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

// View shows a tree as it changes. Write errors are dropped: the work goes on even if nobody can watch.
type View interface {
	// Show replaces what is shown with roots.
	Show(roots []*Node)
	// Close ends the view. Other output may follow.
	Close()
}

// NewLog returns a view that prints a plain line for each change.
func NewLog(out io.Writer) View { return &log{out: out, started: time.Now()} }

type log struct {
	out      io.Writer
	started  time.Time
	statuses map[string]string
}

func (l *log) Show(roots []*Node) {
	statuses := map[string]string{}
	for path, node := range walk(roots) {
		statuses[path] = node.status()
		if statuses[path] != l.statuses[path] {
			l.print(path, statuses[path])
		}
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(l.statuses))) {
		if statuses[path] == "" {
			l.print(path, "gone")
		}
	}
	l.statuses = statuses
}

func (l *log) print(path, status string) {
	_, _ = fmt.Fprintf(l.out, "%4.0fs  %s: %s\n", time.Since(l.started).Seconds(), path, status)
}

func (*log) Close() {}

// Terminal control sequences.
const (
	cursorUp   = "\x1b[%dA"
	eraseLine  = "\x1b[2K"
	eraseBelow = "\x1b[J"
	// Wrapping is off while a frame is drawn, as a wide character could otherwise take a row that is not counted.
	wrapOff = "\x1b[?7l"
	wrapOn  = "\x1b[?7h"
)

// NewScreen returns a view that redraws the tree in place on a terminal, and leaves all of it there on Close.
func NewScreen(out io.Writer, size func() Size) View { return &screen{out: out, size: size} }

type screen struct {
	out   io.Writer
	size  func() Size
	roots []*Node
	shown []string
}

func (s *screen) Show(roots []*Node) {
	size := s.size()
	size.Height-- // The cursor rests on a row of its own.
	s.roots = roots
	if lines := Fit(roots, size); !slices.Equal(lines, s.shown) {
		_, _ = io.WriteString(s.out, wrapOff+s.frame(lines)+wrapOn)
	}
}

func (s *screen) Close() { _, _ = io.WriteString(s.out, s.frame(Draw(s.roots))) }

// frame returns the text that replaces the shown lines.
func (s *screen) frame(lines []string) string {
	var text strings.Builder
	text.WriteString("\r")
	if len(s.shown) > 0 {
		fmt.Fprintf(&text, cursorUp, len(s.shown))
	}
	for _, line := range lines {
		text.WriteString(eraseLine + line + "\n")
	}
	s.shown = lines
	return text.String() + eraseBelow
}
