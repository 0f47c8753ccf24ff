package tree

import (
	"fmt"
	"slices"
)

// Size is the room for a drawing, in characters.
type Size struct{ Width, Height int }

var marks = map[State]string{Ready: "✓", Waiting: "○", Deleting: "×", Unused: "?"}

// Draw returns the whole tree, one node a line.
func Draw(roots []*Node) []string {
	var lines []string
	for _, root := range roots {
		lines = root.draw(lines, "", "")
	}
	return lines
}

func (n *Node) draw(lines []string, branch, indent string) []string {
	line := branch + marks[n.State] + " " + n.Name
	if n.Detail != "" {
		line += "  " + oneLine(n.Detail)
	}
	lines = append(lines, line)
	for i, child := range n.Children {
		if i < len(n.Children)-1 {
			lines = child.draw(lines, indent+"├─ ", indent+"│  ")
		} else {
			lines = child.draw(lines, indent+"└─ ", indent+"   ")
		}
	}
	return lines
}

// Fit draws the tree within size. If it is too tall, what is ready is folded away first, so that what is not stays
// in sight.
func Fit(roots []*Node, size Size) []string {
	height := max(size.Height, 1)
	lines := Draw(roots)
	if len(lines) > height {
		lines = Draw(fold(roots))
	}
	if len(lines) > height {
		lines = append(lines[:height-1], fmt.Sprintf("… %d more lines", len(lines)-height+1))
	}
	for i, line := range lines {
		if runes := []rune(line); len(runes) > size.Width {
			lines[i] = string(runes[:max(size.Width-1, 0)]) + "…"
		}
	}
	return lines
}

// fold returns a copy in which settled siblings share one line.
func fold(nodes []*Node) []*Node {
	var settled, open []*Node
	for _, node := range nodes {
		folded := *node
		if node.settled() {
			folded.Children = nil
			settled = append(settled, &folded)
		} else {
			folded.Children = fold(node.Children)
			open = append(open, &folded)
		}
	}
	if len(settled) > 1 {
		settled = []*Node{{Name: fmt.Sprintf("%s and %d more", settled[0].Name, len(settled)-1), State: Ready}}
	}
	return slices.Concat(settled, open)
}
