package convention

import (
	"slices"
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

// Tags are removed by the keys in this annotation, so damage must not make one up.
func FuzzAppliedTags(f *testing.F) {
	for _, value := range []string{`{"team":"shop","Team":""}`, `{"a":1,"b":null,"\u00e9":"x"}`, `{"a":"b"`, `["a"]`, `null`, ``} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		keys, tags := AppliedTags(value), client.Tags{}
		for _, key := range keys {
			if spelt := strings.Contains(value, `\`) || strings.Contains(string([]rune(value)), `"`+key+`"`); !spelt {
				t.Fatalf("the key %q is not in the annotation", key)
			}
			tags[key] = value
		}
		if again := AppliedTags(string(engine.JSON(tags))); !slices.Equal(again, keys) {
			t.Fatalf("%q is read back as %q", keys, again)
		}
	})
}
