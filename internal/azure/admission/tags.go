package admission

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/admit"
)

const (
	// These are Azure's limits.
	maxTags, maxTagKey, maxTagValue = 50, 512, 256
	notInTagKeys                    = `<>%&\?/`

	builtInTagPrefix = "sigs.k8s.io_cluster-api-provider-azure_"
)

func checkTags(r *admit.Report, path *field.Path, tags infrav1.Tags) {
	if len(tags) > maxTags {
		r.Add(field.TooMany(path, len(tags), maxTags))
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if key == "" || utf8.RuneCountInString(key) > maxTagKey || strings.ContainsAny(key, notInTagKeys) {
			r.Add(field.Invalid(path.Key(key), key, fmt.Sprintf("a key must have 1 to %d characters, and none of %s", maxTagKey, notInTagKeys)))
		}
		if utf8.RuneCountInString(tags[key]) > maxTagValue {
			r.Add(field.Invalid(path.Key(key), tags[key], fmt.Sprintf("a value can have at most %d characters", maxTagValue)))
		}
		r.WarnIf(strings.HasPrefix(key, builtInTagPrefix), path.Key(key), "is an owner or role tag; the ones that Capstan sets cannot be replaced")
	}
}

// ownership is what a stored AzureCluster tells of its virtual network.
type ownership int

const (
	undecided ownership = iota
	owned
	brought
)

// networkOwnership reads the ID and the tags that the controller copies from Azure.
func networkOwnership(cluster *infrav1.AzureCluster) ownership {
	name := cmp.Or(cluster.Labels[clusterv1.ClusterNameLabel], cluster.Name)
	for _, owner := range cluster.OwnerReferences {
		if owner.Kind == clusterv1.ClusterKind {
			name = owner.Name
		}
	}
	switch vnet := cluster.Spec.NetworkSpec.Vnet; {
	case vnet.ID == "":
		return undecided
	case vnet.Tags[builtInTagPrefix+"cluster_"+name] == infrav1.OwnedLabelValue:
		return owned
	default:
		return brought
	}
}
