package plane

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/capstan-infra/capstan/internal/plane/pki"
)

// Names in the folder. A certificate is <name>.crt, beside its key <name>.key.
const (
	kubeconfigFile    = "kubeconfig"
	planeCA           = "pki/ca"
	etcdCA            = "pki/etcd-ca"
	etcdCert          = "pki/etcd"
	apiServerCert     = "pki/apiserver"
	webhookCertDir    = "pki/webhook"
	serviceAccountKey = "pki/service-account.key"
)

// issueCredentials writes every certificate afresh, which mends whatever a crash left half done. Only the
// authorities last, so that copies of the kubeconfig stay valid.
func (p *Plane) issueCredentials() (err error) {
	if p.authority, err = p.loadAuthority(planeCA); err != nil {
		return err
	}
	// etcd has an authority of its own, so that a kubeconfig does not open it.
	etcd, err := p.loadAuthority(etcdCA)
	if err != nil {
		return err
	}
	return errors.Join(
		p.issue(etcd, etcdCert, x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth),
		p.issue(p.authority, apiServerCert, x509.ExtKeyUsageServerAuth),
		p.issue(p.authority, webhookCertDir+"/tls", x509.ExtKeyUsageServerAuth),
		p.ensureServiceAccountKey(),
	)
}

// loadAuthority returns the stored authority, or a new one if there is none or it nears expiry.
func (p *Plane) loadAuthority(name string) (*pki.Authority, error) {
	path := p.folder.Path(name + ".pem")
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var authority *pki.Authority
	if err == nil {
		if authority, err = pki.ParseAuthority(stored); err != nil {
			return nil, fmt.Errorf("%s is damaged (%w); delete it to get a new one", path, err)
		}
	}
	if now := time.Now(); authority == nil || authority.NeedsRenewal(now) {
		if authority, err = pki.NewAuthority("capstan "+name, now); err != nil {
			return nil, err
		}
		if err := p.folder.Write(name+".pem", authority.PEM()); err != nil {
			return nil, err
		}
	}
	return authority, p.folder.Write(name+".crt", authority.Cert)
}

func (p *Plane) issue(authority *pki.Authority, name string, usages ...x509.ExtKeyUsage) error {
	pair, err := authority.Issue(pkix.Name{CommonName: name}, usages...)
	if err != nil {
		return err
	}
	return errors.Join(p.folder.Write(name+".crt", pair.Cert), p.folder.Write(name+".key", pair.Key))
}

func (p *Plane) ensureServiceAccountKey() error {
	if _, err := os.Stat(p.folder.Path(serviceAccountKey)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	return p.folder.Write(serviceAccountKey, key)
}

// writeKubeconfig stores an administrator's credentials for server, and sets Config to the same.
func (p *Plane) writeKubeconfig(server string) error {
	const name = "capstan"
	admin, err := p.authority.Issue(
		pkix.Name{CommonName: "capstan-admin", Organization: []string{user.SystemPrivilegedGroup}},
		x509.ExtKeyUsageClientAuth)
	if err != nil {
		return err
	}
	data, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: server, CertificateAuthorityData: p.authority.Cert}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: admin.Cert, ClientKeyData: admin.Key}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
	if err != nil {
		return err
	}
	if p.Config, err = clientcmd.RESTConfigFromKubeConfig(data); err != nil {
		return err
	}
	p.Config.QPS = -1 // The server is ours alone, so a client-side limit only slows things down.
	return p.folder.Write(kubeconfigFile, data)
}
