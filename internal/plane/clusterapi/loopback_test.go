package clusterapi

import "testing"

func TestStaysOnLoopback(t *testing.T) {
	for cluster, want := range map[string]bool{
		"server: 'https://127.3.2.1:6443'":                                true,
		"server: 'https://[::1]:6443'":                                    true,
		"server: 'https://192.0.2.1:6443'":                                false,
		"server: 'https://127.0.0.1.example.com'":                         false,
		"server: 'https://127.0.0.1', proxy-url: 'http://192.0.2.1:3128'": false,
		"server: [": false,
	} {
		if got := staysOnLoopback([]byte("clusters: [{name: c, cluster: {" + cluster + "}}]")); got != want {
			t.Errorf("%s: got %t", cluster, got)
		}
	}
}
