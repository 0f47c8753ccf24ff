package input

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	yamlA = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    é\n    ---\n"
	yamlB = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: b, generation: 9007199254740993}\n"
	jsonA = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"text": "é\n---\n"}}`
	jsonB = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b", "generation": 9007199254740993}}`
	both  = yamlA + "---\n" + yamlB
)

func read(t *testing.T, content string) ([]Document, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("in.yaml", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read([]string{"in.yaml"}, nil)
}

func TestEverySpellingGivesTheSameObjects(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(both)
	if err != nil {
		t.Fatal(err)
	}
	want := []map[string]any{
		{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "a"}, "data": map[string]any{"text": "é\n---\n"}},
		{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "b", "generation": int64(9007199254740993)}},
	}
	for name, content := range map[string]string{
		"plain":           both,
		"CRLF":            strings.ReplaceAll(both, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(both, "\n", "\r"),
		"BOM":             "\ufeff---\n" + both,
		"UTF-16":          utf16,
		"empty documents": "---\n# note\n---\n" + yamlA + "--- # note\n\n---\n" + yamlB + "---\n",
		"JSON stream":     "\ufeff" + jsonA + "\r\n" + jsonB,
		"JSON in YAML":    jsonA + "\n---\n" + jsonB,
		"List":            `{"apiVersion": "v1", "kind": "List", "items": [` + jsonA + "," + jsonB + "]}",
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := read(t, content)
			if err != nil {
				t.Fatal(err)
			}
			var got []map[string]any
			for _, document := range documents {
				got = append(got, document.Object.Object)
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for name, test := range map[string]struct{ content, place, cause string }{
		"empty":             {"# nothing\n", "in.yaml", "no objects"},
		"syntax":            {yamlA + "---\nkind: a\n\tb: c\n", "in.yaml, document 2", "line 1"},
		"missing ---":       {yamlA + yamlB, "document 1", `line 9: mapping key "apiVersion" already defined`},
		"repeated JSON key": {strings.Replace(jsonA, `"a"`, `"a", "name": "b"`, 1), "document 1", "metadata.name"},
		"not an object":     {yamlA + "---\n- a\n", "document 2", "not a Kubernetes object"},
		"no apiVersion":     {"kind: A", "document 1", "apiVersion is missing"},
		"no kind":           {"apiVersion: v1\nKind: A", "document 1", "kind is missing"},
		"no name":           {"{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: A}]}", "document 1, item 1", "metadata.name is missing"},
		"numeric name":      {"apiVersion: v1\nkind: A\nmetadata: {name: 1}", "document 1", "metadata.name"},
		"same object twice": {both + "---\n" + yamlA, "document 3 (ConfigMap a)", "repeats in.yaml, document 1"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(t, test.content)
			if err == nil || !strings.Contains(err.Error(), test.place) || !strings.Contains(err.Error(), test.cause) {
				t.Errorf("got %v, want %q and %q", err, test.place, test.cause)
			}
		})
	}
}

func TestStandardInputAndMissingFiles(t *testing.T) {
	documents, err := Read([]string{"-"}, strings.NewReader(yamlA))
	if err != nil || documents[0].String() != "standard input, document 1 (ConfigMap a)" {
		t.Errorf("got %v, %v", documents, err)
	}
	missing := filepath.Join(t.TempDir(), "missing.yaml")
	if _, err := Read([]string{missing}, nil); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("got %v", err)
	}
}
