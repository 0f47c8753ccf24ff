package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/capstan-infra/capstan/internal/engine"
)

const reasonNoBootstrapData = "WaitingForBootstrapData"

// Bootstrap is the content of a bootstrap Secret.
type Bootstrap struct {
	Data     []byte
	Ignition bool
}

// ReadBootstrap reads the Secret that a Machine or a MachinePool names.
func ReadBootstrap(ctx context.Context, c client.Reader, namespace string, name *string) (Bootstrap, error) {
	if name == nil {
		return Bootstrap{}, engine.Wait("waiting for bootstrap.dataSecretName").Because(reasonNoBootstrapData)
	}
	secret, err := Find[corev1.Secret](ctx, c, namespace, *name)
	switch {
	case err != nil:
		return Bootstrap{}, Transient("read the bootstrap Secret", err)
	case secret == nil || len(secret.Data["value"]) == 0:
		return Bootstrap{}, engine.Block(reasonNoBootstrapData, "bootstrap Secret %s does not exist, or has no key \"value\"", *name)
	}
	return Bootstrap{Data: secret.Data["value"], Ignition: string(secret.Data["format"]) == "ignition"}, nil
}
