package resource

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/capstan-infra/capstan/internal/lists"
)

// source is the package's declarations by name.
type source struct {
	plain   map[string]ast.Node
	methods map[string]map[string]ast.Node
}

func readSource(t *testing.T) source {
	code := source{map[string]ast.Node{}, map[string]map[string]ast.Node{}}
	paths, _ := filepath.Glob("*.go")
	for _, path := range lists.Where(paths, func(path string) bool { return !strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.TypeSpec:
				code.plain[n.Name.Name] = n.Type
			case *ast.FuncDecl:
				code.addFunc(n)
			}
		}
	}
	return code
}

func (s source) addFunc(f *ast.FuncDecl) {
	if f.Recv == nil {
		s.plain[f.Name.Name] = f
		return
	}
	for node := range ast.Preorder(f.Recv.List[0].Type) {
		if receiver, ok := node.(*ast.Ident); ok {
			if s.methods[receiver.Name] == nil {
				s.methods[receiver.Name] = map[string]ast.Node{}
			}
			s.methods[receiver.Name][f.Name.Name] = f
			return
		}
	}
}

// calls returns the actions that some methods of a type may lead to. A function is taken to be reached once it is named,
// and a method once both it and its type are.
func (s source) calls(t *testing.T, root string, methods ...string) []string {
	r := &reach{t: t, names: []string{root}, members: methods}
	for seen, count := map[ast.Node]bool{nil: true}, 0; len(seen) > count; {
		count = len(seen)
		for _, name := range r.names {
			for _, node := range append(lists.Each(r.members, func(member string) ast.Node { return s.methods[name][member] }), s.plain[name]) {
				if !seen[node] {
					seen[node] = true
					ast.Walk(r, node)
				}
			}
		}
	}
	return r.actions
}

type reach struct {
	t                       *testing.T
	names, members, actions []string
}

func note(list *[]string, items ...string) { *list = append(*list, lists.Without(items, *list)...) }

func (r *reach) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.Ident:
		note(&r.names, n.Name)
	case *ast.FuncDecl:
		ast.Walk(r, n.Type)
		ast.Walk(r, n.Body)
	case *ast.Field:
		ast.Walk(r, n.Type)
	case *ast.KeyValueExpr:
		ast.Walk(r, n.Value)
	case *ast.SelectorExpr:
		note(&r.members, n.Sel.Name)
		r.use(n.X, n.Sel.Name)
		ast.Walk(r, n.X)
	default:
		return r
	}
	return nil
}

func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func isAccount(e ast.Expr) bool {
	return slices.Contains([]string{"Account", "account", "a"}, lastName(e))
}

func (r *reach) use(from ast.Expr, member string) {
	actions, known := accountCalls[member]
	switch holder := lastName(from); {
	case holder == "api" || services[holder] != "" && isAccount(from.(*ast.SelectorExpr).X):
		// S3 alone has actions that are not named as their calls are.
		action := strings.NewReplacer("PutBucketLifecycle", "PutLifecycle", "ListObjectsV2", "ListBucket").Replace(member)
		note(&r.actions, services[holder]+":"+action)
	case known && isAccount(from):
		note(&r.actions, strings.Fields(strings.ReplaceAll(actions, "elb:", "elasticloadbalancing:"))...)
	case holder == "Account" && services[member] == "":
		r.t.Errorf("accountCalls lacks %s", member)
	}
}

// services are the names under which the SDK's clients are held.
var services = map[string]string{
	"EC2": "ec2", "api": "ec2", "ELB": "elasticloadbalancing", "Classic": "elasticloadbalancing",
	"Scaling": "autoscaling", "S3": "s3", "SSM": "ssm", "Secrets": "secretsmanager",
}

// accountCalls are what the other members of client.Account call.
var accountCalls = map[string]string{
	"Addresses": "ec2:DescribeAddresses", "AllowedPrincipals": "ec2:DescribeVpcEndpointServicePermissions",
	"CapacityReservations": "ec2:DescribeCapacityReservations", "CarrierGateways": "ec2:DescribeCarrierGateways", "DHCPOptions": "ec2:DescribeDhcpOptions",
	"EgressGateways": "ec2:DescribeEgressOnlyInternetGateways", "EndpointServices": "ec2:DescribeVpcEndpointServiceConfigurations",
	"FlowLogs": "ec2:DescribeFlowLogs", "Hosts": "ec2:DescribeHosts", "Instances": "ec2:DescribeInstances", "Interfaces": "ec2:DescribeNetworkInterfaces",
	"InternetGateways": "ec2:DescribeInternetGateways", "LaunchTemplates": "ec2:DescribeLaunchTemplates", "NATGateways": "ec2:DescribeNatGateways",
	"NetworkACLs": "ec2:DescribeNetworkAcls", "Peerings": "ec2:DescribeVpcPeeringConnections", "PrefixLists": "ec2:DescribeManagedPrefixLists",
	"PrefixListEntries": "ec2:GetManagedPrefixListEntries", "PrefixListUsers": "ec2:GetManagedPrefixListAssociations",
	"RouteTables": "ec2:DescribeRouteTables", "SecurityGroups": "ec2:DescribeSecurityGroups", "Subnets": "ec2:DescribeSubnets",
	"TemplateVersions": "ec2:DescribeLaunchTemplateVersions", "Terminate": "ec2:TerminateInstances",
	"TransitAttachments": "ec2:DescribeTransitGatewayVpcAttachments", "TransitGateways": "ec2:DescribeTransitGateways",
	"VPCEndpoints": "ec2:DescribeVpcEndpoints", "VPCs": "ec2:DescribeVpcs", "VPCsUsing": "ec2:DescribeVpcs", "EC2Tagger": "ec2:CreateTags ec2:DeleteTags",

	"Balancers": "elb:DescribeLoadBalancers elb:DescribeTags", "BalancersOf": "elb:DescribeLoadBalancers elb:DescribeTags",
	"ClassicBalancers": "elb:DescribeLoadBalancers elb:DescribeTags", "TargetGroups": "elb:DescribeTargetGroups elb:DescribeTags",
	"IsTarget": "elb:DescribeTargetHealth", "ELBTags": "elb:DescribeTags", "ELBTagger": "elb:AddTags elb:RemoveTags", "ClassicTagger": "elb:AddTags elb:RemoveTags",

	"ScalingGroups": "autoscaling:DescribeAutoScalingGroups", "Refreshes": "autoscaling:DescribeInstanceRefreshes",
	"ScalingTagger": "autoscaling:CreateOrUpdateTags autoscaling:DeleteTags", "Buckets": "s3:ListBucket",

	"Caller": "", "Owns": "", "Region": "", "Retries": "", "S3UsesTLS": "",
}
