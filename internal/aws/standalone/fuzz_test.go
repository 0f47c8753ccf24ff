package standalone

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/engine"
)

func FuzzAdoptionFields(f *testing.F) {
	for _, fields := range []string{`{"vpcID": " vpc-1 "}`, `{"vpcID":"vpc-1","cidrBlock":"10.0.0.0/16"}`, `{"vpcID":1}`, `{vpcID: vpc-1}`, `null`, " "} {
		f.Add(fields)
	}
	const idField = "vpcID"
	ask := func(fields string) (adoption, error) {
		obj := &ec2v1.VPC{}
		obj.Annotations = map[string]string{services.AdoptionPolicyAnnotation: services.AdoptOrCreatePolicy, services.AdoptionFieldsAnnotation: fields}
		return askedAdoption(obj, idField)
	}
	f.Fuzz(func(t *testing.T, fields string) {
		asked, err := ask(fields)
		if err != nil {
			if !engine.HasReason(err, reasonInvalid) {
				t.Fatalf("not reported as the object's fault: %v", err)
			}
			return
		}
		if text := strings.TrimSpace(fields); text != "" && !json.Valid([]byte(text)) {
			t.Fatal("a typo is accepted, and would make a second resource")
		}
		written := map[string]string{idField: asked.id}
		maps.Copy(written, asked.keys)
		if again, err := ask(string(engine.JSON(written))); err != nil || again.id != asked.id || !maps.Equal(again.keys, asked.keys) {
			t.Fatalf("%+v is read back as %+v, %v", asked, again, err)
		}
	})
}
