package convention

import (
	"slices"
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
)

func FuzzProviderID(f *testing.F) {
	for _, id := range []string{"aws:///us-east-1a/i-0123456789abcdef0", "aws:////i-1", "aws://us-east-1a/i-1/", "i-1", ""} {
		f.Add(id, "us-east-1a")
	}
	f.Fuzz(func(t *testing.T, providerID, zone string) {
		instance := InstanceID(providerID)
		if strings.Contains(instance, "/") || !strings.HasSuffix("/"+providerID, "/"+instance) {
			t.Fatalf("%q is not the last segment", instance)
		}
		if again := InstanceID(ProviderID(zone, instance)); again != instance {
			t.Fatalf("%q is read back as %q", instance, again)
		}
	})
}

// Tags are removed by the keys in this annotation, so damage must not make one up.
func FuzzFormerTags(f *testing.F) {
	for _, value := range []string{`{"team":"shop","Name":""}`, `{"a":1,"b":null,"\u00e9":"x"}`, `{"a":"b"`, `["a"]`, `null`, ``} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		keys, tags := FormerTags(map[string]string{LastAppliedTags: value}), client.Tags{}
		for _, key := range keys {
			if spelt := strings.Contains(value, `\`) || strings.Contains(string([]rune(value)), `"`+key+`"`); !spelt {
				t.Fatalf("the key %q is not in the annotation", key)
			}
			tags[key] = value
		}
		if again := FormerTags(map[string]string{LastAppliedTags: string(engine.JSON(tags))}); !slices.Equal(again, keys) {
			t.Fatalf("%q is read back as %q", keys, again)
		}
	})
}
