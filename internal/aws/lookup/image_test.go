package lookup

import (
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/aws/client"
)

func TestImageQueries(t *testing.T) {
	const rest = "architecture=arm64 state=available virtualization-type=hvm]"
	tags := client.Tags{"k8s": "{{.K8sVersion}}"}
	for name, c := range map[string]struct {
		own, cluster ImageSearch
		want         string
	}{
		"defaults":                    {want: "[owner-id=819546954734 name=capa-ami-ubuntu-24.04-?1.21.8-fips.0-* " + rest},
		"field by field from cluster": {ImageSearch{BaseOS: "rhel"}, ImageSearch{Format: "my-{{.BaseOS}}", BaseOS: "other", Owner: "1"}, "[owner-id=1 name=my-rhel " + rest},
		"tags keep the plus, at home": {own: ImageSearch{Tags: tags}, want: "[tag:k8s=1.21.8+fips.0 " + rest + " among the account's own images"},
		"tags with a name and owner":  {ImageSearch{Format: "x-*", Owner: "1"}, ImageSearch{Tags: tags}, "[owner-id=1 name=x-* tag:k8s=1.21.8+fips.0 " + rest},
	} {
		q, err := c.own.Or(c.cluster).Query("v1.21.8+fips.0", "arm64")
		if err != nil || q.String() != c.want || q.Unique != strings.Contains(c.want, "tag:") {
			t.Errorf("%s: got %s (unique %t), %v", name, q, q.Unique, err)
		}
	}
}
