// Package pki makes the certificates with which the parts of a plane trust each other.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"slices"
	"time"
)

const (
	year     = 365 * 24 * time.Hour
	lifetime = 10 * year
	// renewBefore is also how long a plane can run, at the least, without a restart.
	renewBefore = 2 * year
	// clockSlack keeps a new certificate valid when the clock is set back a little.
	clockSlack = 24 * time.Hour
)

// Pair is a certificate and its private key, in PEM.
type Pair struct{ Cert, Key []byte }

// PEM returns both in one file, which can be replaced in one step.
func (p Pair) PEM() []byte { return slices.Concat(p.Cert, p.Key) }

// Authority signs certificates.
type Authority struct {
	Pair
	cert   *x509.Certificate
	signer crypto.PrivateKey
}

// NewAuthority makes a self-signed authority.
func NewAuthority(name string, now time.Time) (*Authority, error) {
	pair, err := sign(&x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             now.Add(-clockSlack),
		NotAfter:              now.Add(lifetime),
		KeyUsage:              x509.KeyUsageCertSign,
		IsCA:                  true,
		BasicConstraintsValid: true,
	}, nil)
	if err != nil {
		return nil, err
	}
	return ParseAuthority(pair.PEM())
}

// ParseAuthority reads what an authority's PEM method returned.
func ParseAuthority(data []byte) (*Authority, error) {
	parsed, err := tls.X509KeyPair(data, data)
	if err != nil {
		return nil, err
	}
	pair, err := encode(parsed.Leaf.Raw, parsed.PrivateKey)
	if err != nil {
		return nil, err
	}
	return &Authority{Pair: pair, cert: parsed.Leaf, signer: parsed.PrivateKey}, nil
}

// NeedsRenewal reports whether the authority is near its expiry, or not valid at all.
func (a *Authority) NeedsRenewal(now time.Time) bool {
	return now.Before(a.cert.NotBefore) || now.Add(renewBefore).After(a.cert.NotAfter)
}

// Issue makes a certificate for the loopback address that lasts as long as the authority.
func (a *Authority) Issue(subject pkix.Name, usages ...x509.ExtKeyUsage) (Pair, error) {
	return sign(&x509.Certificate{
		Subject:     subject,
		NotBefore:   a.cert.NotBefore,
		NotAfter:    a.cert.NotAfter,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: usages,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		DNSNames:    []string{"localhost"},
	}, a)
}

// sign certifies a new key. With no issuer, the key certifies itself.
func sign(template *x509.Certificate, issuer *Authority) (Pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Pair{}, err
	}
	if issuer == nil {
		issuer = &Authority{cert: template, signer: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.cert, key.Public(), issuer.signer)
	if err != nil {
		return Pair{}, err
	}
	return encode(der, key)
}

func encode(cert []byte, key crypto.PrivateKey) (Pair, error) {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return Pair{}, err
	}
	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}),
	}, nil
}
