// Package input reads the Kubernetes objects in a user's YAML and JSON files.
package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"
)

// Document is an object and the place that it was read from.
type Document struct {
	// Place names the file and the document, counting from 1 and skipping empty ones.
	Place  string
	Object *unstructured.Unstructured
}

// String names the document in a message.
func (d Document) String() string {
	return fmt.Sprintf("%s (%s %s)", d.Place, d.Object.GetKind(), d.Object.GetName())
}

// Read returns the objects in the files, in order. The path "-" stands for stdin.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	var all []Document
	for _, path := range paths {
		var data []byte
		var err error
		if path == "-" {
			path = "standard input"
			data, err = io.ReadAll(stdin)
		} else {
			data, err = os.ReadFile(path)
		}
		if err != nil {
			return nil, err
		}
		documents, err := parse(path, data)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, checkDistinct(all)
}

func parse(file string, data []byte) ([]Document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// YAML counts a lone carriage return as a line break, but Kubernetes' decoder would miss a "---" after one.
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	if !yaml.IsJSONBuffer(text) {
		if err := checkYAML(file, text); err != nil {
			return nil, err
		}
	}
	var documents []Document
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), len(text))
	for number := 1; ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", place(file, number), err)
		}
		if len(raw) == 0 || string(raw) == "null" {
			continue
		}
		found, err := parseObject(place(file, number), raw)
		if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
		number++
	}
	if len(documents) == 0 {
		return nil, fmt.Errorf("%s holds no objects", file)
	}
	return documents, nil
}

func place(file string, number int) string { return fmt.Sprintf("%s, document %d", file, number) }

// checkYAML finds what Kubernetes' decoder lets pass, such as the repeated keys of a forgotten "---". It also gives
// syntax errors their line in the file, where that decoder counts from the start of each document.
func checkYAML(file string, text []byte) error {
	decoder := yamlv3.NewDecoder(bytes.NewReader(text))
	for number := 1; ; {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", place(file, number), err)
		}
		if value != nil {
			number++
		}
	}
}

// header is the part of an object that is checked before an API server sees it.
type header struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	Items []json.RawMessage `json:"items"`
}

// parseObject returns one object, or the items of a List.
func parseObject(place string, raw json.RawMessage) ([]Document, error) {
	if !yaml.IsJSONBuffer(raw) {
		return nil, fmt.Errorf("%s: not a Kubernetes object; it needs the fields apiVersion, kind and metadata", place)
	}
	var head header
	if err := kjson.UnmarshalCaseSensitivePreserveInts(raw, &head); err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	switch {
	case head.APIVersion == "":
		return nil, fmt.Errorf("%s: apiVersion is missing", place)
	case head.Kind == "":
		return nil, fmt.Errorf("%s: kind is missing", place)
	case head.Kind == "List":
		return parseItems(place, head.Items)
	case head.Metadata.Name == "":
		return nil, fmt.Errorf("%s: metadata.name is missing", place)
	}
	object := &unstructured.Unstructured{}
	repeated, err := kjson.UnmarshalStrict(raw, &object.Object, kjson.DisallowDuplicateFields)
	if err := errors.Join(append(repeated, err)...); err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return []Document{{Place: place, Object: object}}, nil
}

func parseItems(place string, items []json.RawMessage) ([]Document, error) {
	var documents []Document
	for i, item := range items {
		found, err := parseObject(fmt.Sprintf("%s, item %d", place, i+1), item)
		if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
	}
	return documents, nil
}

// checkDistinct refuses an object that is given twice, since one would silently replace the other.
func checkDistinct(documents []Document) error {
	type identity struct{ group, kind, namespace, name string }
	seen := map[identity]Document{}
	for _, document := range documents {
		object, kind := document.Object, document.Object.GroupVersionKind()
		id := identity{kind.Group, kind.Kind, cmp.Or(object.GetNamespace(), metav1.NamespaceDefault), object.GetName()}
		if first, repeated := seen[id]; repeated {
			return fmt.Errorf("%s repeats %s; remove or rename one", document, first.Place)
		}
		seen[id] = document
	}
	return nil
}
