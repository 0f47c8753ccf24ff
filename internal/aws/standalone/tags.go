package standalone

import (
	"strings"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// DefaultTags are ACK's.
var DefaultTags = []string{
	"services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%",
	"services.k8s.aws/namespace=%K8S_NAMESPACE%",
}

// ackVersion is the release whose API is served. Capstan's own would have every upgrade tag every resource again.
const ackVersion = "v1.20.0"

// reserved reports whether a tag is AWS's or Capstan's, and so no spec's.
func reserved(key string) bool {
	return strings.HasPrefix(key, "aws:") || key == engine.OwnerTag || key == engine.ClaimTag
}

// stamped reports whether a tag is one that ACK adds by itself. Some of its releases wrote those into the spec.
func stamped(key string) bool {
	return key == "services.k8s.aws/controller-version" || key == "services.k8s.aws/namespace"
}

// clusters reports whether a tag is a cluster's, which comes and goes with that cluster.
func clusters(key string) bool {
	return strings.HasPrefix(key, infrav1.NameKubernetesAWSCloudProviderPrefix) || strings.HasPrefix(key, infrav1.NameAWSProviderPrefix)
}

// tags returns the wanted tags. The default ones go only on what Capstan makes.
func (j *job[O, T]) tags() resource.Tags {
	inherited, own := j.inherited(), client.Tags{}
	for _, tag := range *j.obj.Common().Tags {
		if !reserved(tag.Key) && (!inherited || !stamped(tag.Key)) {
			own[tag.Key] = tag.Value
		}
	}
	if inherited {
		return resource.Tags{All: own, Removable: own.Keys()}
	}
	return resource.Tags{All: defaultTags(j.Tags, j.kind.Name, j.obj).With(own), Removable: own.Keys()}
}

func defaultTags(patterns []string, kind string, obj Object) client.Tags {
	placeholders := strings.NewReplacer(
		"%CONTROLLER_SERVICE%", "ec2", "%CONTROLLER_VERSION%", ackVersion,
		"%K8S_NAMESPACE%", obj.GetNamespace(), "%K8S_RESOURCE_NAME%", obj.GetName(), "%K8S_RESOURCE_KIND%", kind,
		"%MANAGED_BY%", obj.GetLabels()["app.kubernetes.io/managed-by"], "%KRO_VERSION%", obj.GetLabels()["kro.run/kro-version"],
	)
	tags := client.Tags{}
	for _, pattern := range patterns {
		key, value, _ := strings.Cut(pattern, "=")
		if key, value = strings.TrimSpace(key), placeholders.Replace(strings.TrimSpace(value)); key != "" && value != "" {
			tags[key] = value
		}
	}
	return tags
}

// specTags returns the tags that an adoption puts in the spec.
func specTags(have client.Tags) []ec2v1.Tag {
	keys := lists.Where(have.Keys(), func(key string) bool { return !reserved(key) && !stamped(key) && !clusters(key) })
	return lists.Each(keys, func(key string) ec2v1.Tag { return ec2v1.Tag{Key: key, Value: have[key]} })
}
