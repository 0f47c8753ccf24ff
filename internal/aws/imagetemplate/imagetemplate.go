// Package imagetemplate renders the Go templates of imageLookupFormat and imageLookupTags.
//
// Whoever can create a machine can write one, and it runs inside the shared controller. So a template has no loops or
// recursion, and its text, every value that it computes and its output are all limited in length.
package imagetemplate

import (
	"errors"
	"fmt"
	"strings"
	"text/template"
)

// maxLength is in bytes. It is generous: an image's name has at most 128 characters, and a tag's value 256.
const maxLength = 1024

var errTooLong = fmt.Errorf("the result grows beyond %d bytes; no image name or tag is that long", maxLength)

// Vars are the variables that a template may use.
type Vars struct {
	// BaseOS is the value of imageLookupBaseOS.
	BaseOS string
	// K8sVersion is the Kubernetes version, without its leading "v".
	K8sVersion string
}

// Render fills in a template. It refuses one that does not parse, names an unknown variable, loops or grows large.
func Render(text string, vars Vars) (string, error) {
	tmpl, err := compile(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	if err := tmpl.Execute(&out, vars); err != nil {
		return "", err
	}
	return bounded(out.String())
}

// Check reports why a template cannot be used, if it cannot, before its variables are known.
func Check(text string) error {
	// The samples are long so that a template which slices them stays in range.
	_, err := Render(text, Vars{BaseOS: "ubuntu-24.04-minimal-hardened", K8sVersion: "1.33.10+build.20260101"})
	return err
}

func compile(text string) (*template.Template, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the template has %d bytes; shorten it to %d or fewer", len(text), maxLength)
	}
	tmpl, err := template.New("image").Funcs(boundedFuncs).Parse(text)
	if err != nil {
		return nil, err
	}
	if len(tmpl.Templates()) > 1 {
		return nil, errors.New("define and block are not allowed, since templates could call each other without end")
	}
	return tmpl, inspect(tmpl.Root)
}

func bounded(s string) (string, error) {
	if len(s) > maxLength {
		return "", errTooLong
	}
	return s, nil
}
