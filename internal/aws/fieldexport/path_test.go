package fieldexport

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestPaths(t *testing.T) {
	t.Setenv("PRIVATE", "hush")
	source := &corev1.ConfigMap{Data: map[string]string{"word": "hush", "empty": ""}, Immutable: new(true)}
	source.Generation = 4200000000
	for path, want := range map[string]struct{ value, fault string }{
		".data.word":              {value: "hush"},
		".data.empty":             {},
		".immutable":              {value: "true"},
		".metadata.generation":    {value: "4200000000"},
		".data | length":          {value: "2"},
		".data | keys[]":          {value: "empty"},
		".data.other":             {fault: "finds nothing"},
		"empty":                   {fault: "finds nothing"},
		"env.PRIVATE":             {fault: "finds nothing"},
		"$ENV.PRIVATE":            {fault: "finds nothing"},
		".data":                   {fault: "type object"},
		"1.5":                     {fault: "no string, boolean or integer"},
		".data.word.deeper":       {fault: "fails on the source"},
		"error(.data.word)":       {fault: "fails on the source"},
		"until(false; .)":         {fault: "did not end"},
		".data[":                  {fault: "write a jq expression"},
		"input":                   {fault: "write a jq expression"},
		`import "a" as a; a::b`:   {fault: "write a jq expression"},
		".data.word | halt_error": {fault: "fails on the source"},
	} {
		var value string
		code, err := compile(path)
		if err == nil {
			value, err = evaluate(t.Context(), code, source)
		}
		if value != want.value || (err == nil) != (want.fault == "") {
			t.Errorf("%s: got %q and %v, want %+v", path, value, err, want)
		} else if err != nil && (!strings.Contains(err.Error(), want.fault) || strings.Contains(err.Error(), "hush")) {
			t.Errorf("%s: got %q, want %q and no value", path, err, want.fault)
		}
	}
}
