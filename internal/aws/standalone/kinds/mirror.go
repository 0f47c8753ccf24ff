package kinds

import (
	"bytes"
	"encoding/json"
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/capstan-infra/capstan/internal/admit"
	"github.com/capstan-infra/capstan/internal/engine"
)

// The large specs mirror the SDK's structs by name, and encoding/json matches names without case. From the SDK to the
// API, resource.Recast is enough.

// toSDK converts an API struct to the SDK's. A field that has no place there is an error, so that none is dropped.
func toSDK[SDK, API any](from API) (to SDK, _ error) {
	// Upstream has one name with a trailing underscore. Inside a JSON string, its quotes would be escaped.
	decoder := json.NewDecoder(bytes.NewReader(bytes.ReplaceAll(engine.JSON(from), []byte(`"type_":`), []byte(`"type":`))))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&to)
	return to, err
}

// checkMirrored refuses what toSDK could not convert.
func checkMirrored(r *admit.Report, path *field.Path, err error) {
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		r.ForbidIf(true, path, misfit.Field+" is beyond what AWS takes; use a number that fits in 32 bits")
	} else if err != nil {
		r.ForbidIf(true, path, "cannot be passed to AWS: "+err.Error())
	}
}

// unlessFailed is a dependency that holds a resource back if its spec could not be converted. A deletion goes ahead.
func unlessFailed(g *engine.Graph, err error) engine.Dependency {
	if err == nil {
		return engine.Known(0)
	}
	return engine.Lookup(g, "spec", "", engine.Failing[struct{}](engine.Block("", "the spec cannot be passed to AWS: %w", err)))
}
