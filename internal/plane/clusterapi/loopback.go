package clusterapi

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/cluster-api/util/secret"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// loopbackKubeconfigs withholds kubeconfig Secrets that lead off this machine. Cluster API has no hook for dialling,
// but it learns every workload cluster's address through this reader.
type loopbackKubeconfigs struct{ client.Reader }

func (r loopbackKubeconfigs) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if err := r.Reader.Get(ctx, key, object, opts...); err != nil {
		return err
	}
	if stored, ok := object.(*corev1.Secret); ok && !staysOnLoopback(stored.Data[secret.KubeconfigDataName]) {
		return fmt.Errorf("the kubeconfig in Secret %s is not used: a sandbox reaches only loopback addresses", key)
	}
	return nil
}

func staysOnLoopback(kubeconfig []byte) bool {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil {
		return false
	}
	for _, cluster := range config.Clusters {
		server, err := url.Parse(cluster.Server)
		if err != nil || cluster.ProxyURL != "" {
			return false
		}
		if address, err := netip.ParseAddr(server.Hostname()); err != nil || !address.IsLoopback() {
			return false
		}
	}
	return true
}
