package imagetemplate

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"
	"text/template/parse"
)

// boundedFuncs replace each built-in function whose result can be longer than its arguments.
var boundedFuncs = template.FuncMap{
	"html":     bound(template.HTMLEscaper),
	"js":       bound(template.JSEscaper),
	"print":    bound(fmt.Sprint),
	"println":  bound(fmt.Sprintln),
	"urlquery": bound(template.URLQueryEscaper),
	"printf": func(format string, args ...any) (string, error) {
		if err := checkFormat(format); err != nil {
			return "", err
		}
		return bounded(fmt.Sprintf(format, args...))
	},
}

func bound(f func(...any) string) func(...any) (string, error) {
	return func(args ...any) (string, error) { return bounded(f(args...)) }
}

// wideVerb finds padding that would be allocated before its length could be checked.
var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*(\*|\d{4})`)

func checkFormat(format string) error {
	if wideVerb.MatchString(format) {
		return fmt.Errorf("printf format %q is too wide; give widths and precisions as numbers below 1000", format)
	}
	return nil
}

// inspect allows only the syntax that ends in bounded time. It looks at every branch, taken or not.
func inspect(node parse.Node) error {
	switch n := node.(type) {
	case *parse.TextNode, *parse.CommentNode, *parse.DotNode, *parse.IdentifierNode,
		*parse.StringNode, *parse.NumberNode, *parse.BoolNode, *parse.NilNode:
		return nil
	case *parse.ListNode:
		if n == nil {
			return nil
		}
		return inspectAll(n.Nodes...)
	case *parse.ActionNode:
		return inspect(n.Pipe)
	case *parse.PipeNode:
		return inspectAll(n.Cmds...)
	case *parse.CommandNode:
		return inspectCommand(n)
	case *parse.IfNode:
		return inspectAll[parse.Node](n.Pipe, n.List, n.ElseList)
	case *parse.WithNode:
		return inspectAll[parse.Node](n.Pipe, n.List, n.ElseList)
	case *parse.FieldNode:
		return checkVariable(n.Ident)
	case *parse.VariableNode:
		return checkVariable(n.Ident[1:])
	case *parse.RangeNode:
		return errors.New("range is not allowed, since it could run for long")
	default:
		return fmt.Errorf("%s is not allowed; use text, variables, functions, if and with", node)
	}
}

func inspectAll[N parse.Node](nodes ...N) error {
	for _, node := range nodes {
		if err := inspect(node); err != nil {
			return err
		}
	}
	return nil
}

func inspectCommand(cmd *parse.CommandNode) error {
	if len(cmd.Args) > 1 && cmd.Args[0].String() == "printf" {
		if format, ok := cmd.Args[1].(*parse.StringNode); ok {
			if err := checkFormat(format.Text); err != nil {
				return err
			}
		}
	}
	return inspectAll(cmd.Args...)
}

func checkVariable(fields []string) error {
	switch name := strings.Join(fields, "."); name {
	case "", "BaseOS", "K8sVersion":
		return nil
	default:
		return fmt.Errorf("unknown variable .%s; use .BaseOS or .K8sVersion", name)
	}
}
