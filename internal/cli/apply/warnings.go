package apply

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/capstan-infra/capstan/internal/cli/display"
	"github.com/capstan-infra/capstan/internal/cli/input"
	"github.com/capstan-infra/capstan/internal/lists"
)

// deprecatedVersion matches what the API server says of every object in an old version of its kind.
var deprecatedVersion = regexp.MustCompile(`^\S+/(\w+) (\w+) is deprecated; use \S+/(\w+) \w+$`)

// applyWarnings gathers admission's warnings, with all those about old API versions as one.
type applyWarnings struct {
	lines                              []string
	oldKinds, oldVersions, newVersions []string
}

func (w *applyWarnings) add(document input.Document, warnings []string) {
	for _, warning := range warnings {
		if match := deprecatedVersion.FindStringSubmatch(warning); match != nil {
			w.oldVersions = append(w.oldVersions, match[1])
			w.oldKinds = append(w.oldKinds, match[2])
			w.newVersions = append(w.newVersions, match[3])
		} else {
			w.lines = append(w.lines, fmt.Sprintf("%s: %s", document, document.Redact(warning)))
		}
	}
}

func (w *applyWarnings) print(out io.Writer) {
	list := func(names []string) string {
		return strings.Join(lists.Set(names), ", ")
	}
	if len(w.oldKinds) > 0 {
		display.Say(out, "Warning: %s is deprecated in favour of %s for %s", list(w.oldVersions), list(w.newVersions), list(w.oldKinds))
	}
	for _, line := range w.lines {
		display.Say(out, "Warning: %s", display.OneLine(line))
	}
}

type warningsKey struct{}

// warningCollector appends admission warnings to the list in the request's context.
type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	warn(ctx, text)
}

// withoutWarnings suits a side request, whose warnings would repeat those of the apply.
func withoutWarnings(ctx context.Context) context.Context {
	return context.WithValue(ctx, warningsKey{}, nil)
}

func warn(ctx context.Context, text string) {
	if list, ok := ctx.Value(warningsKey{}).(*[]string); ok {
		*list = append(*list, text)
	}
}
