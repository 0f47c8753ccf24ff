package admission

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/admit"
)

func checkBootstrap(r *admit.Report, path *field.Path, spec *infrav1.AWSMachineSpec) {
	checkCloudInit(r, path.Child("cloudInit"), spec.CloudInit)
	if spec.Ignition != nil {
		r.ForbidIf(spec.CloudInit != infrav1.CloudInit{}, path.Child("cloudInit"), "cannot be set with ignition; remove one of the two")
		checkIgnition(r, path.Child("ignition"), spec.Ignition)
	}
}

func checkCloudInit(r *admit.Report, path *field.Path, cloudInit infrav1.CloudInit) {
	hasPrefix, hasCount := cloudInit.SecretPrefix != "", cloudInit.SecretCount != 0
	if cloudInit.InsecureSkipSecretsManager {
		r.ForbidAll(path, "cannot be set with insecureSkipSecretsManager; remove one of the two", admit.FieldSet{
			"secretPrefix":         hasPrefix,
			"secretCount":          hasCount,
			"secureSecretsBackend": cloudInit.SecureSecretsBackend != "",
		})
		return
	}
	r.RequireIf(hasPrefix && !hasCount, path.Child("secretCount"), "secretPrefix and secretCount go together")
	r.RequireIf(hasCount && !hasPrefix, path.Child("secretPrefix"), "secretPrefix and secretCount go together")
}

// checkIgnition quotes no URL in its errors, since one may hold a password.
func checkIgnition(r *admit.Report, path *field.Path, ignition *infrav1.Ignition) {
	if slices.Contains([]string{"", "2.3", "3.0"}, ignition.Version) {
		r.ForbidAll(path, "needs ignition.version 3.1 or later", admit.FieldSet{"proxy": ignition.Proxy != nil, "tls": ignition.TLS != nil})
	}
	if proxy := ignition.Proxy; proxy != nil {
		r.ForbidAll(path.Child("proxy"), "must be a URL such as http://proxy.example.com:3128", admit.FieldSet{
			"httpProxy":  proxy.HTTPProxy != nil && !isAbsoluteURL(*proxy.HTTPProxy),
			"httpsProxy": proxy.HTTPSProxy != nil && !isAbsoluteURL(*proxy.HTTPSProxy),
		})
	}
	if ignition.TLS != nil {
		for i, source := range ignition.TLS.CASources {
			r.ForbidIf(!isCASource(source), path.Child("tls", "certificateAuthorities").Index(i),
				"must be an http, https, tftp, s3, arn or gs URL, or a data URL in base64")
		}
	}
}

func isAbsoluteURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Scheme != "" && u.Host != ""
}

func isCASource(source infrav1.IgnitionCASource) bool {
	u, err := url.Parse(string(source))
	if err != nil {
		return false
	}
	if u.Scheme != "data" {
		return slices.Contains([]string{"http", "https", "tftp", "s3", "arn", "gs"}, u.Scheme)
	}
	_, data, found := strings.Cut(u.Opaque, ";base64,")
	_, err = base64.StdEncoding.DecodeString(data)
	return found && err == nil
}
