package v1beta2

// CloudInit says how bootstrap data reaches cloud-init.
type CloudInit struct {
	// InsecureSkipSecretsManager puts the data, keys included, into user data, which any process on the instance can read.
	InsecureSkipSecretsManager bool `json:"insecureSkipSecretsManager,omitempty"`

	// SecretCount is filled in with the number of secrets that hold the data.
	SecretCount int32 `json:"secretCount,omitempty"`

	// SecretPrefix is filled in with the start of those secrets' names.
	SecretPrefix string `json:"secretPrefix,omitempty"`

	// SecureSecretsBackend is the service that holds the data until the node has joined. The default is secrets-manager.
	SecureSecretsBackend SecretBackend `json:"secureSecretsBackend,omitempty"`
}

// SecretBackend is an AWS service that stores secrets.
// +kubebuilder:validation:Enum=secrets-manager;ssm-parameter-store
type SecretBackend string

// The values of SecretBackend.
const (
	SecretBackendSecretsManager    SecretBackend = "secrets-manager"
	SecretBackendSSMParameterStore SecretBackend = "ssm-parameter-store"
)

// DefaultIgnitionVersion is the config version that is used when a machine names none.
const DefaultIgnitionVersion = "2.3"

// Ignition says how bootstrap data reaches Ignition.
type Ignition struct {
	// Version is the Ignition config version of the user data.
	// +kubebuilder:validation:Enum="2.3";"3.0";"3.1";"3.2";"3.3";"3.4"
	Version string `json:"version,omitempty"`

	// StorageType puts the data into the cluster's bucket, or unprotected into user data.
	// +kubebuilder:default=ClusterObjectStore
	StorageType IgnitionStorageTypeOption `json:"storageType,omitempty"`

	// Proxy is used to fetch the data. It needs version 3.1 or later.
	Proxy *IgnitionProxy `json:"proxy,omitempty"`

	// TLS adds trust for fetching the data. It needs version 3.1 or later.
	TLS *IgnitionTLS `json:"tls,omitempty"`
}

// IgnitionStorageTypeOption is a place for Ignition's data.
// +kubebuilder:validation:Enum=ClusterObjectStore;UnencryptedUserData
type IgnitionStorageTypeOption string

// The values of IgnitionStorageTypeOption.
const (
	IgnitionStorageTypeOptionClusterObjectStore  IgnitionStorageTypeOption = "ClusterObjectStore"
	IgnitionStorageTypeOptionUnencryptedUserData IgnitionStorageTypeOption = "UnencryptedUserData"
)

// IgnitionProxy holds Ignition's proxy settings.
type IgnitionProxy struct {
	// HTTPProxy is the URL of the proxy for HTTP, and for HTTPS unless httpsProxy is set.
	HTTPProxy *string `json:"httpProxy,omitempty"`

	// HTTPSProxy is the URL of the proxy for HTTPS.
	HTTPSProxy *string `json:"httpsProxy,omitempty"`

	// NoProxy lists what is reached directly.
	// +kubebuilder:validation:MaxItems=64
	NoProxy []IgnitionNoProxy `json:"noProxy,omitempty"`
}

// IgnitionNoProxy is a domain, an IP address or a CIDR range, or "*" for everything.
// +kubebuilder:validation:MaxLength=2048
type IgnitionNoProxy string

// IgnitionTLS holds Ignition's TLS settings.
type IgnitionTLS struct {
	// CASources are certificate authorities to trust beside the system's.
	// +kubebuilder:validation:MaxItems=64
	CASources []IgnitionCASource `json:"certificateAuthorities,omitempty"`
}

// IgnitionCASource is the URL of a PEM bundle: http, https, tftp, s3, arn, gs, or data in base64.
// +kubebuilder:validation:MaxLength=65536
type IgnitionCASource string
