package plane

import (
	"context"
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	mutatingKind   = "MutatingWebhookConfiguration"
	validatingKind = "ValidatingWebhookConfiguration"
	// localLabel marks webhook configurations that point into the process that installed them.
	localLabel = "capstan.infra/in-process"
)

var webhookKinds = []string{mutatingKind, validatingKind}

// localizeWebhooks points an object's webhooks at a local port, since Services do not resolve here.
func (p *Plane) localizeWebhooks(object *unstructured.Unstructured, port int) error {
	switch object.GetKind() {
	case mutatingKind:
		return edit(object, func(config *admissionv1.MutatingWebhookConfiguration) {
			metav1.SetMetaDataLabel(&config.ObjectMeta, localLabel, "true")
			for i := range config.Webhooks {
				p.localizeAdmission(&config.Webhooks[i].ClientConfig, port)
			}
		})
	case validatingKind:
		return edit(object, func(config *admissionv1.ValidatingWebhookConfiguration) {
			metav1.SetMetaDataLabel(&config.ObjectMeta, localLabel, "true")
			for i := range config.Webhooks {
				p.localizeAdmission(&config.Webhooks[i].ClientConfig, port)
			}
		})
	case crdKind:
		return edit(object, func(crd *apiextensionsv1.CustomResourceDefinition) {
			if conversion := crd.Spec.Conversion; conversion != nil && conversion.Webhook != nil {
				crd.Spec.Conversion = p.localConversion(port)
			}
		})
	}
	return nil
}

func (p *Plane) localizeAdmission(config *admissionv1.WebhookClientConfig, port int) {
	if config.Service != nil {
		url := "https://" + address(port) + ptr.Deref(config.Service.Path, "")
		*config = admissionv1.WebhookClientConfig{URL: &url, CABundle: p.authority.Cert}
	}
}

// localConversion names the path at which controller-runtime serves every conversion.
func (p *Plane) localConversion(port int) *apiextensionsv1.CustomResourceConversion {
	url := "https://" + address(port) + "/convert"
	return &apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: &url, CABundle: p.authority.Cert},
			ConversionReviewVersions: []string{"v1"},
		},
	}
}

// removeStaleWebhooks deletes the last run's webhook configurations, whose ports closed with it.
func (p *Plane) removeStaleWebhooks(ctx context.Context) error {
	for _, kind := range webhookKinds {
		all := &unstructured.Unstructured{}
		all.SetGroupVersionKind(admissionv1.SchemeGroupVersion.WithKind(kind))
		if err := p.client.DeleteAllOf(ctx, all, client.HasLabels{localLabel}); err != nil {
			return fmt.Errorf("cannot remove the last run's webhooks: %w", err)
		}
	}
	return nil
}

// edit changes an unstructured object through its Go type.
func edit[T any](object *unstructured.Unstructured, change func(*T)) (err error) {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return err
	}
	change(typed)
	object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	return err
}
