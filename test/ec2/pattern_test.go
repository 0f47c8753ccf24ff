package ec2_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/capstan-infra/capstan/test/harness"
)

// mismatches has a line for each way in which a JSON value fails a pattern:
//
//   - A map needs only the keys that it names. The SDK's keys are the names of its Go fields.
//   - A list needs exactly as many entries, in any order.
//   - null, and an empty list, stand for whatever is absent or empty. So do false, 0 and "" for what is absent.
//   - "*" stands for anything that is not empty. Within a text, * stands for any characters.
func mismatches(at string, pattern, got any) (lines []string) {
	switch pattern := pattern.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(pattern)) {
			lines = append(lines, mismatches(at+"."+key, pattern[key], object[key])...)
		}
		return lines
	case []any:
		if list, isList := got.([]any); (isList || got == nil) && pairUp(pattern, list) {
			return nil
		}
	default:
		if matchesLeaf(pattern, got) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %s, and should be %s", at, show(got), show(pattern))}
}

// pairUp reports whether each pattern can be given an entry of its own, with none left over.
func pairUp(patterns, list []any) bool {
	if len(patterns) != len(list) {
		return false
	}
	for i, entry := range list {
		if mismatches("", patterns[0], entry) == nil && pairUp(patterns[1:], slices.Delete(slices.Clone(list), i, i+1)) {
			return true
		}
	}
	return len(list) == 0
}

func matchesLeaf(pattern, got any) bool {
	empty := slices.Contains([]string{"null", `""`, "[]", "{}"}, show(got))
	want := fmt.Sprint(pattern)
	switch {
	case pattern == nil:
		return empty
	case want == "*":
		return !empty
	case got == nil:
		return want == "" || want == "false" || want == "0"
	}
	// To path.Match, a slash would end a star's reach, and brackets would make a class.
	literal := strings.NewReplacer("/", "\x00", "[", "\x01", "?", "\x02", `\`, "\x03")
	matched, _ := path.Match(literal.Replace(want), literal.Replace(fmt.Sprint(got)))
	return matched
}

func show(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// plain returns a value as maps, lists and leaves. Numbers keep their digits.
func plain(t testing.TB, document []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v in %s", err, document)
	}
	return value
}

// mismatches compares a Go value with a pattern that may have placeholders. An empty pattern matches everything.
func (w *world) mismatches(what, pattern string, got any) []string {
	w.Helper()
	if pattern == "" {
		return nil
	}
	return mismatches(what, plain(w, w.toJSON(pattern)), plain(w, []byte(show(got))))
}

// awaitMatch waits until what get returns matches a pattern.
func (w *world) awaitMatch(what, pattern string, get func() any) {
	w.Helper()
	var lines []string
	if !w.Poll(func() bool { lines = w.mismatches(what, pattern, get()); return lines == nil }) {
		w.Fatalf("gave up waiting, since\n%s", strings.Join(lines, "\n"))
	}
}

func TestPatterns(t *testing.T) {
	const value = `{"ID": "rtb-1/a", "Count": 12345678901, "None": null, "Empty": [], "Routes": [{"To": "a", "Via": "x"}, {"To": "b", "Via": "x"}]}`
	for pattern, matches := range map[string]bool{
		`{ID: rtb-*, Count: 12345678901}`:       true,
		`{None: false, Empty: null, Other: []}`: true,
		`Routes: [{Via: x}, {To: a}]`:           true,
		`Routes: [{To: a}, {To: a}]`:            false,
		`Routes: [{To: a}]`:                     false,
		`Routes: null`:                          false,
		`ID: rtb-1`:                             false,
		`ID: []`:                                false,
		`Empty: "*"`:                            false,
		`None: {Deeper: true}`:                  false,
	} {
		document, err := yaml.YAMLToJSON([]byte(pattern))
		harness.Equal(t, "the error", err, nil)
		harness.Equal(t, pattern+" matches", mismatches("", plain(t, document), plain(t, []byte(value))) == nil, matches)
	}
}
