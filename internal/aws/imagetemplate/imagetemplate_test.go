package imagetemplate_test

import (
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/aws/imagetemplate"
)

var vars = imagetemplate.Vars{BaseOS: "rhel-9", K8sVersion: "1.21.8+fips.0"}

func TestHarmlessTemplatesRender(t *testing.T) {
	for text, want := range map[string]string{
		``:                                                        "",
		`my-ami-{{.BaseOS}}-?{{.K8sVersion}}-*`:                   "my-ami-rhel-9-?1.21.8+fips.0-*",
		`{{ .K8sVersion | printf "v%s-*" }}`:                      "v1.21.8+fips.0-*",
		`{{ slice .K8sVersion 0 4 }}{{/* x */}}`:                  "1.21",
		`{{ printf "%03d" (len .BaseOS) }}`:                       "006",
		`{{ $os := $.BaseOS }}{{ $os }}`:                          "rhel-9",
		`{{ with .BaseOS }}{{ . }}-{{ end }}k8s`:                  "rhel-9-k8s",
		`{{ if eq .BaseOS "a" }}a{{ else if .BaseOS }}b{{ end }}`: "b",
	} {
		if got, err := imagetemplate.Render(text, vars); got != want || err != nil {
			t.Errorf("Render(%q) = %q, %v; want %q", text, got, err, want)
		}
		if err := imagetemplate.Check(text); err != nil {
			t.Errorf("Check(%q) = %v", text, err)
		}
	}
}

func TestBadTemplatesAreRefused(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{`{{.BaseOS`, "unclosed action"},
		{`{{ lower .BaseOS }}`, `"lower" not defined`},
		{`{{.Arch}}`, "unknown variable .Arch"},
		{`{{if false}}{{$.Arch}}{{end}}`, "unknown variable .Arch"},
		{`{{with 1}}{{else}}{{print (.BaseOS.Major)}}{{end}}`, "unknown variable .BaseOS.Major"},
		{`{{(.).Arch}}`, "not allowed"},
		{`{{range 1000000000000}}{{end}}`, "range is not allowed"},
		{`{{define "a"}}{{template "a"}}{{end}}`, "define and block"},
		{`{{block "a" .}}x{{end}}`, "define and block"},
		{`{{template "image" .}}`, "not allowed"},
		{`{{if false}}{{printf "%999999d" 1}}{{end}}`, "too wide"},
		{`{{printf "%.*f" 999999 1.0}}`, "too wide"},
		{`{{printf (print "%99" "9999d") 1}}`, "too wide"},
		{`{{printf "%999d" 1}}{{printf "%999d" 1}}`, "grows beyond"},
		{`{{$a := .BaseOS}}` + strings.Repeat(`{{$a = print $a $a}}`, 45), "grows beyond"},
		{`{{.BaseOS` + strings.Repeat(`|printf "%[1]s%[1]s"`, 45) + `|len}}`, "grows beyond"},
		{`{{"\\"` + strings.Repeat(`|js`, 60) + `|len}}`, "grows beyond"},
		{strings.Repeat("a", 1025), "shorten it"},
	} {
		_, renderErr := imagetemplate.Render(c.text, vars)
		for _, err := range []error{renderErr, imagetemplate.Check(c.text)} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%.60q: got %v, want an error with %q", c.text, err, c.want)
			}
		}
	}
}
