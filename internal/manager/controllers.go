package manager

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
)

// addControllers registers the reconcilers of all kinds.
func addControllers(ctx context.Context, mgr ctrl.Manager, opts Options) error {
	return nil
}
