package identity

import (
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kube "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/controller"
	"github.com/capstan-infra/capstan/internal/engine/batch"
	"github.com/capstan-infra/capstan/internal/engine/watch"
)

// secrets reads the Secrets of static identities. It watches only metadata, and fetches a Secret's data once for each version.
type secrets struct {
	namespace string
	// live goes to the API server, and metadata to a cache.
	live     kube.Client
	metadata kube.Reader
	changes  *watch.Signals
	versions batch.Cache[map[string][]byte]
}

func secretMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: secretKind}}
}

func (s *secrets) keys(ctx context.Context, owner *infrav1.AWSClusterStaticIdentity) (*client.Keys, error) {
	name, head := kube.ObjectKey{Namespace: s.namespace, Name: owner.Spec.SecretRef}, secretMetadata()
	s.changes.Heed(ctx, signalOf(secretKind, name.Name))
	var data map[string][]byte
	err := s.metadata.Get(ctx, name, head)
	if err == nil {
		data, err = s.versions.Get(ctx, string(owner.UID)+"@"+head.ResourceVersion, func(ctx context.Context) (map[string][]byte, error) {
			return s.fetch(ctx, name, owner)
		})
	}
	switch {
	case apierrors.IsNotFound(err):
		return nil, unusable("AWSClusterStaticIdentity %s: there is no Secret %s; create it in that namespace, which is the controller's", owner.Name, name)
	case err != nil:
		return nil, controller.Transient("read and adopt Secret "+name.String(), err)
	}
	return parseKeys(name, data)
}

// fetch also makes the identity an owner of the Secret, so that clusterctl move carries both.
func (s *secrets) fetch(ctx context.Context, name kube.ObjectKey, owner *infrav1.AWSClusterStaticIdentity) (map[string][]byte, error) {
	secret := &corev1.Secret{}
	if err := s.live.Get(ctx, name, secret); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(secret.OwnerReferences, func(ref metav1.OwnerReference) bool { return ref.UID == owner.UID }) {
		return secret.Data, nil
	}
	patch := kube.MergeFromWithOptions(secret.DeepCopy(), kube.MergeFromWithOptimisticLock{})
	if err := controllerutil.SetOwnerReference(owner, secret, s.live.Scheme()); err != nil {
		return nil, err
	}
	err := s.live.Patch(ctx, secret, patch)
	return secret.Data, err
}

var keyCharacters = regexp.MustCompile(`^[!-~]*$`)

// parseKeys forgives white space around a value, as echo and editors leave it. Its errors quote no value.
func parseKeys(secret kube.ObjectKey, data map[string][]byte) (*client.Keys, error) {
	keys := &client.Keys{}
	for _, entry := range []struct {
		name     string
		value    *string
		optional bool
	}{{"AccessKeyID", &keys.AccessKeyID, false}, {"SecretAccessKey", &keys.SecretAccessKey, false}, {"SessionToken", &keys.SessionToken, true}} {
		*entry.value = strings.TrimSpace(string(data[entry.name]))
		switch {
		case *entry.value == "" && !entry.optional:
			return nil, unusable("Secret %s has no %s; add it", secret, entry.name)
		case !keyCharacters.MatchString(*entry.value):
			return nil, unusable("the %s of Secret %s holds a space, a line break or a character outside ASCII; correct it", entry.name, secret)
		}
	}
	return keys, nil
}
