package iam

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/capstan-infra/capstan/internal/engine"
)

// MaxLength is that of a managed policy.
const MaxLength = 6144

const passRole = "iam:PassRole"

// Policy is an IAM policy document.
type Policy struct {
	Version   string
	Statement []Statement
}

// Statement allows each of its actions on each of its resources.
type Statement struct {
	Effect           string
	Action, Resource []string
	Condition        Condition `json:",omitzero"`
}

// Condition has values by their keys.
type Condition struct {
	StringEquals map[string]string `json:",omitempty"`
	StringLike   map[string]string `json:",omitempty"`
}

// conditionOf limits a permission to its service.
func conditionOf(p engine.Permission) Condition {
	switch {
	case p.Service == "":
		return Condition{}
	case p.Action == passRole:
		return Condition{StringEquals: map[string]string{"iam:PassedToService": p.Service}}
	case strings.HasPrefix(p.Action, "kms:"):
		return Condition{StringLike: map[string]string{"kms:ViaService": p.Service}}
	default:
		return Condition{StringEquals: map[string]string{"iam:AWSServiceName": p.Service}}
	}
}

// NewPolicy allows exactly the permissions. The actions of one AWS service share a statement where their limits agree.
func NewPolicy(permissions []engine.Permission) Policy {
	policy := Policy{Version: "2012-10-17"}
	places := map[string]int{}
	for _, s := range byAction(permissions) {
		prefix, _, _ := strings.Cut(s.Action[0], ":")
		limits := prefix + string(engine.JSON(s.Resource)) + string(engine.JSON(s.Condition))
		if at, shared := places[limits]; shared {
			policy.Statement[at].Action = append(policy.Statement[at].Action, s.Action...)
		} else {
			places[limits], policy.Statement = len(policy.Statement), append(policy.Statement, s)
		}
	}
	return policy
}

// byAction returns a statement for each action and condition.
func byAction(permissions []engine.Permission) (all []Statement) {
	places := map[engine.Permission]int{}
	for _, p := range engine.SortPermissions(permissions) { // One without a limit comes first.
		unlimited := engine.Permission{Action: p.Action, Service: p.Service}
		if at, met := places[unlimited]; !met {
			places[unlimited], all = len(all), append(all, Statement{"Allow", []string{p.Action}, []string{cmp.Or(p.Resource, "*")}, conditionOf(p)})
		} else if all[at].Resource[0] != "*" {
			all[at].Resource = append(all[at].Resource, p.Resource)
		}
	}
	return all
}

// Length counts characters as IAM does, without white space.
func (p Policy) Length() int { return utf8.RuneCount(engine.JSON(p)) }

// Split returns policies that each fit into a managed one, and together allow the permissions.
func Split(permissions []engine.Permission) (parts []Policy) {
	for rest := engine.SortPermissions(permissions); len(rest) > 0; {
		fitting := len(rest)
		if NewPolicy(rest).Length() > MaxLength {
			// A policy can shrink as it gains a permission, when two statements become one, so this is no binary search.
			for fitting = 1; fitting < len(rest) && NewPolicy(rest[:fitting+1]).Length() <= MaxLength; {
				fitting++
			}
		}
		parts, rest = append(parts, NewPolicy(rest[:fitting])), rest[fitting:]
	}
	return parts
}
