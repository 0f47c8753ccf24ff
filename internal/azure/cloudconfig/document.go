package cloudconfig

import (
	"bytes"
	"cmp"
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	infrav1 "github.com/capstan-infra/capstan/api/azure/v1beta1"
	"github.com/capstan-infra/capstan/internal/azure/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// login is how a node's cloud provider gets its tokens. It must never be printed.
type login struct {
	TenantID       string `json:"tenantId"`
	SubscriptionID string `json:"subscriptionId"`
	ClientID       string `json:"aadClientId,omitempty"`
	ClientSecret   string `json:"aadClientSecret,omitempty"`
	// Managed means that the VM's own identity serves. ManagedID is its client ID, if it is user-assigned.
	Managed   bool   `json:"useManagedIdentityExtension"`
	ManagedID string `json:"userAssignedIdentityID,omitempty"`
}

// settings are those fields of cloud-provider-azure's configuration that have fixed names.
type settings struct {
	login
	rateLimit
	backOff

	Cloud                string `json:"cloud"`
	ResourceGroup        string `json:"resourceGroup"`
	Location             string `json:"location"`
	ExtendedLocationType string `json:"extendedLocationType,omitempty"`
	ExtendedLocationName string `json:"extendedLocationName,omitempty"`

	VnetName                   string `json:"vnetName"`
	VnetResourceGroup          string `json:"vnetResourceGroup"`
	SubnetName                 string `json:"subnetName"`
	SecurityGroupName          string `json:"securityGroupName"`
	SecurityGroupResourceGroup string `json:"securityGroupResourceGroup"`
	RouteTableName             string `json:"routeTableName"`

	LoadBalancerName             string `json:"loadBalancerName"`
	LoadBalancerSKU              string `json:"loadBalancerSku"`
	MaximumLoadBalancerRuleCount int    `json:"maximumLoadBalancerRuleCount"`

	VMType              string `json:"vmType"`
	UseInstanceMetadata bool   `json:"useInstanceMetadata"`
	EnableVmssFlexNodes bool   `json:"enableVmssFlexNodes"`
}

type rateLimit struct {
	Limited     bool    `json:"cloudProviderRateLimit,omitempty"`
	QPS         float32 `json:"cloudProviderRateLimitQPS,omitempty"`
	Bucket      int     `json:"cloudProviderRateLimitBucket,omitempty"`
	QPSWrite    float32 `json:"cloudProviderRateLimitQPSWrite,omitempty"`
	BucketWrite int     `json:"cloudProviderRateLimitBucketWrite,omitempty"`
}

type backOff struct {
	BacksOff bool    `json:"cloudProviderBackoff,omitempty"`
	Retries  int     `json:"cloudProviderBackoffRetries,omitempty"`
	Exponent float32 `json:"cloudProviderBackoffExponent,omitempty"`
	Duration int     `json:"cloudProviderBackoffDuration,omitempty"`
	Jitter   float32 `json:"cloudProviderBackoffJitter,omitempty"`
}

// document is an azure.json, field by field.
type document map[string]json.RawMessage

// render returns the azure.json of a cluster's nodes.
func render(cluster *infrav1.AzureClusterSpec, as login) ([]byte, error) {
	fixed, overrides := settingsOf(cluster, as), client.Value(cluster.CloudProviderConfigOverrides)
	b := overrides.BackOffs
	fixed.backOff = backOff{b.CloudProviderBackoff, b.CloudProviderBackoffRetries, number(b.CloudProviderBackoffExponent),
		b.CloudProviderBackoffDuration, number(b.CloudProviderBackoffJitter)}
	all := document{}
	for _, entry := range overrides.RateLimits {
		c := entry.Config
		limit := rateLimit{c.CloudProviderRateLimit, number(c.CloudProviderRateLimitQPS), c.CloudProviderRateLimitBucket,
			number(c.CloudProviderRateLimitQPSWrite), c.CloudProviderRateLimitBucketWrite}
		if entry.Name == infrav1.DefaultRateLimit {
			fixed.rateLimit = limit
		} else {
			all[entry.Name] = engine.JSON(limit)
		}
	}
	if err := json.Unmarshal(engine.JSON(fixed), &all); err != nil {
		return nil, err
	}
	return json.MarshalIndent(all, "", "    ")
}

// says reports whether a stored text is a rendered one but for spacing and the order of its fields.
func says(stored, rendered []byte) bool {
	var have, want any
	return bytes.Equal(stored, rendered) ||
		json.Unmarshal(stored, &have) == nil && json.Unmarshal(rendered, &want) == nil && equality.Semantic.DeepEqual(have, want)
}

func settingsOf(cluster *infrav1.AzureClusterSpec, as login) settings {
	network, edge := &cluster.NetworkSpec, client.Value(cluster.ExtendedLocation)
	subnet := lists.First(network.Subnets, holdsNodes)
	networkGroup := cmp.Or(network.Vnet.ResourceGroup, cluster.ResourceGroup)
	return settings{
		login: as, Cloud: cmp.Or(cluster.AzureEnvironment, client.PublicCloud), ResourceGroup: cluster.ResourceGroup,
		Location: cluster.Location, ExtendedLocationType: edge.Type, ExtendedLocationName: edge.Name,
		VnetName: network.Vnet.Name, VnetResourceGroup: networkGroup, SubnetName: subnet.Name, RouteTableName: subnet.RouteTable.Name,
		SecurityGroupName: subnet.SecurityGroup.Name, SecurityGroupResourceGroup: networkGroup,
		LoadBalancerName: client.Value(network.NodeOutboundLB).Name, LoadBalancerSKU: "Standard", MaximumLoadBalancerRuleCount: 250,
		VMType: "vmss", UseInstanceMetadata: true, EnableVmssFlexNodes: true,
	}
}

func holdsNodes(s infrav1.SubnetSpec) bool {
	return s.Role == infrav1.SubnetNode || s.Role == infrav1.SubnetCluster
}

// number has the precision that the cloud provider reads, which also hides the error of the approximation.
func number(q *resource.Quantity) float32 {
	if q == nil {
		return 0
	}
	const most = 1e9 // A quantity can be infinite as a float, and JSON cannot.
	return float32(max(-most, min(most, q.AsApproximateFloat64())))
}
