package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/lists"
)

// standing is what a resource's description, apart from its tags, tells of whose it is.
type standing struct {
	// owner is an account, if AWS names one.
	owner string
	// service, if set, is the one of AWS's that manages the resource.
	service string
	// stock, if set, names a resource that AWS makes by itself, and altered means that someone has set it up since.
	stock   string
	altered bool
}

func operatedBy(operator *types.OperatorResponse) standing {
	if operator == nil || !aws.ToBool(operator.Managed) {
		return standing{}
	}
	return standing{service: cmp.Or(aws.ToString(operator.Principal), "an operator")}
}

func endpointStanding(e client.VPCEndpoint) standing {
	s := ownedBy(e.AWS.OwnerId)
	if aws.ToBool(e.AWS.RequesterManaged) {
		s.service = cmp.Or(aws.ToString(e.AWS.ServiceName), "its requester")
	}
	return s
}

func tableStanding(t client.RouteTable) standing {
	s := ownedBy(t.AWS.OwnerId)
	if slices.ContainsFunc(t.AWS.Associations, func(a types.RouteTableAssociation) bool { return aws.ToBool(a.Main) }) {
		s.stock, s.altered = "the VPC's main route table", len(t.AWS.Associations) > 1 || len(resource.ChosenRoutes(t)) > 0
	}
	return s
}

func aclStanding(acl client.NetworkACL) standing {
	s := ownedBy(acl.AWS.OwnerId)
	if aws.ToBool(acl.AWS.IsDefault) {
		entries := resource.ACLEntriesOf(acl)
		s.stock = "the VPC's default network ACL"
		s.altered = len(entries) < 2 || slices.ContainsFunc(entries, func(e resource.ACLEntry) bool {
			return e.Action != "allow" || e.Protocol != "-1" || !strings.HasSuffix(e.CIDR, "/0")
		})
	}
	return s
}

func groupStanding(g client.SecurityGroup) standing {
	s := ownedBy(g.AWS.OwnerId)
	if aws.ToString(g.AWS.GroupName) == "default" {
		allOutIPv6 := resource.Rule{Protocol: "-1", Source: "::/0", Outbound: true}
		rules := lists.Where(resource.RulesOf(g), func(r resource.Rule) bool { return r != allOutIPv6 })
		s.stock, s.altered = "the VPC's default security group", len(rules) > len(resource.StockRules(g))
	}
	return s
}

func dhcpStanding(set client.DHCPOptions) standing {
	s := ownedBy(set.AWS.OwnerId)
	if resource.LooksLikeDefault(set.AWS) && len(set.Tags) == 0 {
		s.stock = "the region's default set of DHCP options"
	}
	return s
}

// managerTags are those by which other tools mark what they manage. They stay on what the tool has let go of.
var managerTags = []struct{ key, manager string }{
	{"aws:cloudformation:stack-name", "the CloudFormation stack"},
	{"aws:eks:cluster-name", "the EKS cluster"},
	{"karpenter.sh/nodepool", "the Karpenter node pool"},
	{"elbv2.k8s.aws/cluster", "the load balancer controller of the cluster"},
	{"aws:ec2spot:fleet-request-id", "the Spot fleet"},
	{"aws:ec2:fleet-id", "the fleet"},
	{"crossplane-providerconfig", "Crossplane, with the configuration"},
	{"services.k8s.aws/namespace", "an object of ACK's or Capstan's in the namespace"},
	{"services.k8s.aws/controller-version", "ACK or Capstan, release"},
}

// managerOf returns who else may manage a resource, if its tags tell.
func managerOf(tags client.Tags) string {
	for _, mark := range managerTags {
		if value, marked := tags[mark.key]; marked {
			return mark.manager + " " + value + " (tag " + mark.key + ")"
		}
	}
	for _, key := range tags.Keys() {
		if cluster, ok := strings.CutPrefix(key, infrav1.NameKubernetesAWSCloudProviderPrefix); ok && tags[key] == convention.Owned {
			return "the cluster " + cluster + " (tag " + key + ")"
		}
	}
	return ""
}
