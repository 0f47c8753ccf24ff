// Package tree arranges clusters, machines, standalone objects and their cloud resources as a tree, and shows it as it changes.
package tree

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// State is how far a node has come.
type State string

// The states of a node.
const (
	Waiting  State = "waiting"
	Ready    State = "ready"
	Deleting State = "deleting"
	// Unused is an infrastructure object that no Cluster or Machine refers to, or another controller's adoption.
	// Nothing waits for it.
	Unused State = "unused"
)

// Node is a Kubernetes object or a cloud resource.
type Node struct {
	// Name is an object's kind and name, or a resource's key in its object's ledger.
	Name  string
	State State
	// Detail is a resource's ID, or why an object is not ready.
	Detail   string
	Children []*Node
	// Object is nil for a cloud resource.
	Object *unstructured.Unstructured
}

// Provisioned reports whether every Cluster and Machine has its infrastructure, and every standalone object is synced.
func Provisioned(roots []*Node) bool {
	for _, node := range walk(roots) {
		if node.Object != nil && node.blocks() {
			return false
		}
	}
	return true
}

// Blockers names each object that is not ready and why, and the cloud resources that it waits for.
func Blockers(roots []*Node) []string {
	var lines []string
	for path, node := range walk(roots) {
		if node.blocks() && (node.Object == nil || node.Detail != "" || len(node.Children) == 0) {
			lines = append(lines, path+": "+node.status())
		}
	}
	return lines
}

func (n *Node) blocks() bool { return n.State == Waiting || n.State == Deleting }

// settled reports whether the node and all below it are ready.
func (n *Node) settled() bool {
	return n.State == Ready && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.settled() })
}

func (n *Node) status() string {
	if n.Detail == "" {
		return string(n.State)
	}
	return string(n.State) + " (" + oneLine(n.Detail) + ")"
}

// oneLine keeps a message from the cloud or an annotation from moving the cursor.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// walk yields each node, parents first, with a name that is unique in the tree.
func walk(roots []*Node) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		var visit func(parent string, nodes []*Node) bool
		visit = func(parent string, nodes []*Node) bool {
			for _, node := range nodes {
				path := node.Name
				if node.Object == nil {
					path = parent + " " + node.Name
				}
				if !yield(path, node) || !visit(path, node.Children) {
					return false
				}
			}
			return true
		}
		visit("", roots)
	}
}
