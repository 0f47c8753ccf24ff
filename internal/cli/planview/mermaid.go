package planview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capstan-infra/capstan/internal/cli/display"
	"github.com/capstan-infra/capstan/internal/forecast"
	"github.com/capstan-infra/capstan/internal/lists"
	"github.com/capstan-infra/capstan/internal/plan"
)

// mermaidClasses colour the nodes. They are named after the verbs.
const mermaidClasses = `  classDef create fill:#d4f4dd,stroke:#1a7f37,color:#000
  classDef update fill:#fff3c4,stroke:#9a6700,color:#000
  classDef abandon fill:#eaeef2,stroke:#57606a,color:#000
  classDef delete fill:#ffd8d3,stroke:#cf222e,color:#000
`

// Mermaid draws a box for each object and a node for each resource. An arrow leads to what builds on its start.
func Mermaid(made plan.Plan) string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	boxes := map[plan.Ref]string{}
	for i, obj := range made.Objects {
		boxes[obj.Ref] = fmt.Sprint("o", i)
		fmt.Fprintf(&out, "  subgraph o%d[\"%s%s\"]\n", i, mermaidText(obj.Kind, obj.Namespace+"/"+obj.Name), remarkOn(made, obj))
		drawResources(&out, boxes[obj.Ref], obj.Resources)
		out.WriteString("  end\n")
	}
	for _, obj := range made.Objects {
		for _, need := range obj.Needs {
			if box, drawn := boxes[need]; drawn {
				fmt.Fprintf(&out, "  %s --> %s\n", box, boxes[obj.Ref])
			}
		}
	}
	for _, fate := range made.Machines {
		if fate.Action == forecast.Replace && boxes[fate.Old.Infrastructure] != "" && boxes[fate.New.Infrastructure] != "" {
			fmt.Fprintf(&out, "  %s -. replaced by .-> %s\n", boxes[fate.Old.Infrastructure], boxes[fate.New.Infrastructure])
		}
	}
	return out.String() + mermaidClasses
}

func remarkOn(made plan.Plan, obj plan.Object) string {
	switch {
	case obj.Incomplete:
		return ", not planned in full"
	case slices.ContainsFunc(made.Rolls, func(roll plan.Roll) bool { return roll.Pool == obj.Ref }):
		return ", instances replaced"
	case obj.Paused:
		return ", paused"
	default:
		return ""
	}
}

func drawResources(out *strings.Builder, box string, resources []plan.Resource) {
	nodes := map[string]string{}
	for i, r := range resources {
		nodes[r.Key] = fmt.Sprint(box, "r", i)
		if verb := r.Verb(); verb == "" {
			fmt.Fprintf(out, "    %s[\"%s\"]\n", nodes[r.Key], mermaidText(r.Key))
		} else {
			fmt.Fprintf(out, "    %s[\"%s\"]:::%s\n", nodes[r.Key], mermaidText(string(verb), r.Key), verb)
		}
	}
	// An arrow that a longer path implies would only clutter the picture.
	upstream := map[string][]string{}
	for _, r := range resources {
		var indirect []string
		for _, need := range r.Needs {
			indirect = append(indirect, upstream[need]...)
		}
		upstream[r.Key] = lists.Set(indirect, r.Needs)
		for _, need := range r.Needs {
			if !slices.Contains(indirect, need) {
				fmt.Fprintf(out, "    %s --> %s\n", nodes[need], nodes[r.Key])
			}
		}
	}
}

// mermaidText joins words for a label. Every character that could mean something to Mermaid, Markdown or HTML is written
// as its code, even a space: Mermaid finds "direction TB" inside quotes.
func mermaidText(words ...string) string {
	var label strings.Builder
	for i, word := range words {
		if i > 0 {
			label.WriteByte(' ')
		}
		for _, r := range display.OneLine(word) {
			if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-./", r) {
				label.WriteRune(r)
			} else {
				fmt.Fprintf(&label, "#%d;", r)
			}
		}
	}
	return label.String()
}
