package cli

import (
	"github.com/spf13/cobra"

	"github.com/capstan-infra/capstan/config"
)

func newManifests() *cobra.Command {
	return &cobra.Command{
		Use:     "manifests",
		Short:   "Print the CRDs, RBAC, webhooks and Deployment as YAML",
		Example: "  capstan manifests | kubectl apply --server-side -f -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(config.Manifests())
			return err
		},
	}
}
