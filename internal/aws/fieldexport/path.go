package fieldexport

import (
	"context"
	"encoding/json"
	"regexp"
	"time"

	"github.com/itchyny/gojq"
	kube "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

// pathTimeout ends an expression that loops. One that picks a field takes microseconds.
const pathTimeout = time.Second

var booleanOrInteger = regexp.MustCompile(`^(true|false|-?[0-9]+)$`)

// compile gives the expression no environment, no modules and no further input.
func compile(path string) (*gojq.Code, error) {
	var code *gojq.Code
	query, err := gojq.Parse(path)
	if err == nil {
		code, err = gojq.Compile(query)
	}
	if err != nil {
		return nil, engine.Block(reasonInvalid, "spec.from.path: %w; write a jq expression such as .status.vpcID", err)
	}
	return code, nil
}

// evaluate returns the expression's first result as text. Its errors leave out jq's own, which quote values.
func evaluate(ctx context.Context, code *gojq.Code, source kube.Object) (string, error) {
	var document any
	if err := json.Unmarshal(engine.JSON(source), &document); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, pathTimeout)
	defer cancel()
	first, _ := code.RunWithContext(ctx, document).Next()
	switch first := first.(type) {
	case string:
		return first, nil
	case nil:
		return "", engine.Block(reasonNoValue, "spec.from.path finds nothing in the source; correct it, or wait until the field is set")
	case error:
		if ctx.Err() != nil {
			return "", engine.Block(reasonNoValue, "spec.from.path did not end within %s; simplify it", pathTimeout)
		}
		return "", engine.Block(reasonNoValue, "spec.from.path fails on the source; try it with jq on the output of kubectl get -o json")
	case []any, map[string]any:
	default:
		if text, err := gojq.Marshal(first); err == nil && booleanOrInteger.Match(text) {
			return string(text), nil
		}
	}
	return "", engine.Block(reasonNoValue, "spec.from.path gives a value of type %s that is no string, boolean or integer; pick one part of it, or add | tojson",
		gojq.TypeOf(first))
}
