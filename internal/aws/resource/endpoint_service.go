package resource

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// EndpointService offers load balancers to VPC endpoints.
type EndpointService struct {
	Base
	NetworkBalancers, GatewayBalancers []string
	// AddressTypes and AcceptanceRequired stay as AWS has them if they are unset.
	AddressTypes       []string
	AcceptanceRequired *bool
	PrivateDNSName     string
	// Regions are where endpoints may be, besides the service's own region.
	Regions []string
}

// EndpointServiceStatus returns a service's phase.
func EndpointServiceStatus(s types.ServiceConfiguration) (engine.Phase, string) {
	if s.ServiceState == types.ServiceStateFailed {
		return engine.Stalled, "in state Failed; check its load balancers, or delete it and make another"
	}
	return phaseOf(strings.ToLower(string(s.ServiceState)))
}

// ServiceRegions returns the regions in which a service is offered. AWS goes on listing those that were removed.
func ServiceRegions(s types.ServiceConfiguration) []string {
	open := lists.Where(s.SupportedRegions, func(r types.SupportedRegionDetail) bool {
		return !slices.Contains([]string{"deleting", "deleted", "closed"}, strings.ToLower(aws.ToString(r.ServiceState)))
	})
	return lists.Each(open, func(r types.SupportedRegionDetail) string { return aws.ToString(r.Region) })
}

// ServiceAddressTypes returns the IP versions that a service takes.
func ServiceAddressTypes(s types.ServiceConfiguration) []string {
	return lists.Each(s.SupportedIpAddressTypes, func(t types.ServiceConnectivityType) string { return string(t) })
}

func (r EndpointService) Needs() []engine.Dependency { return nil }

func (r EndpointService) Traits() engine.Traits {
	traits := r.withToken()
	traits.Memo = setsMemo(r.NetworkBalancers, r.GatewayBalancers, r.AddressTypes)
	return traits
}

func (r EndpointService) Permissions() []engine.Permission {
	return slices.Concat(
		r.allowEC2("ec2:CreateVpcEndpointServiceConfiguration", "ec2:DeleteVpcEndpointServiceConfigurations",
			"ec2:DescribeVpcEndpointServiceConfigurations", "ec2:ModifyVpcEndpointServiceConfiguration", "ec2:DescribeVpcEndpoints"),
		allowIf(len(r.Regions) > 0, "vpce:AllowMultiRegion"),
	)
}

func (r EndpointService) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.EndpointService], error) {
	return observe(ctx, r.Account.EndpointServices, self, EndpointServiceStatus)
}

func (r EndpointService) Describe() []engine.Field {
	return []engine.Field{
		listed("networkLoadBalancers", r.NetworkBalancers), listed("gatewayLoadBalancers", r.GatewayBalancers),
		field("acceptanceRequired", switchText(r.AcceptanceRequired)), field("privateDNSName", r.PrivateDNSName),
	}
}

func (r EndpointService) Create(ctx context.Context, self engine.Self) (engine.Found[client.EndpointService], error) {
	out, err := client.OrEmpty(r.Account.EC2.CreateVpcEndpointServiceConfiguration(ctx, &ec2.CreateVpcEndpointServiceConfigurationInput{
		ClientToken: aws.String(self.Token()), NetworkLoadBalancerArns: r.NetworkBalancers, GatewayLoadBalancerArns: r.GatewayBalancers,
		AcceptanceRequired: r.AcceptanceRequired, PrivateDnsName: engine.Optional(r.PrivateDNSName),
		SupportedIpAddressTypes: r.AddressTypes, SupportedRegions: r.Regions,
		TagSpecifications: r.tags(self).On(types.ResourceTypeVpcEndpointService),
	}))
	return made(r.Account.EndpointServices, out.ServiceConfiguration, EndpointServiceStatus, err)
}

func (r EndpointService) Diff(self engine.Self, have engine.Found[client.EndpointService]) []engine.Change {
	edit := jointEdit{review: self.Review}
	in, s := ec2.ModifyVpcEndpointServiceConfigurationInput{ServiceId: &have.ID}, have.Value.AWS
	enforce, home := self.Binds(r.Traits().Memo), []string{r.Account.Region}
	in.AddNetworkLoadBalancerArns, in.RemoveNetworkLoadBalancerArns = edit.set("networkLoadBalancers", "network load balancers", r.NetworkBalancers, s.NetworkLoadBalancerArns, enforce)
	in.AddGatewayLoadBalancerArns, in.RemoveGatewayLoadBalancerArns = edit.set("gatewayLoadBalancers", "gateway load balancers", r.GatewayBalancers, s.GatewayLoadBalancerArns, enforce)
	in.AddSupportedRegions, in.RemoveSupportedRegions = edit.set("supportedRegions", "regions", lists.Without(r.Regions, home), lists.Without(ServiceRegions(s), home), true)
	if len(r.AddressTypes) > 0 {
		in.AddSupportedIpAddressTypes, in.RemoveSupportedIpAddressTypes = edit.set("supportedIPAddressTypes", "address types", r.AddressTypes, ServiceAddressTypes(s), enforce)
	}
	if edit.needs(r.AcceptanceRequired != nil && *r.AcceptanceRequired != aws.ToBool(s.AcceptanceRequired), "switch acceptance",
		flipped("acceptanceRequired", s.AcceptanceRequired, r.AcceptanceRequired)) {
		in.AcceptanceRequired = r.AcceptanceRequired
	}
	if edit.needsFor(!strings.EqualFold(r.PrivateDNSName, aws.ToString(s.PrivateDnsName)), "change the private DNS name", r.PrivateDNSName,
		engine.Becomes("privateDNSName", aws.ToString(s.PrivateDnsName), r.PrivateDNSName)) {
		in.PrivateDnsName, in.RemovePrivateDnsName = engine.Optional(r.PrivateDNSName), engine.Optional(r.PrivateDNSName == "")
	}
	modify := func(ctx context.Context) error {
		return client.Err(r.Account.EC2.ModifyVpcEndpointServiceConfiguration(ctx, &in))
	}
	return slices.Concat(edit.changes(modify), retagEC2(r.Base, self, have.Value))
}

// Delete rejects no endpoint: cutting off a service's users is for its owner to decide.
func (r EndpointService) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.EndpointService]) error {
	out, err := client.OrEmpty(r.Account.EC2.DeleteVpcEndpointServiceConfigurations(ctx,
		&ec2.DeleteVpcEndpointServiceConfigurationsInput{ServiceIds: []string{have.ID}}))
	return deleted(ctx, have.ID, client.Unsuccessful(out.Unsuccessful, err), searching(r.Account.VPCEndpoints, idOf,
		client.Filter("service-name", aws.ToString(have.Value.AWS.ServiceName)),
		client.Filter("vpc-endpoint-state", "pendingAcceptance", "pending", "available", "deleting")))
}

// ServicePrincipals are all who may make an endpoint to a service. They take a call of their own to read.
type ServicePrincipals struct {
	aspect[[]string]
	Account *client.Account
	Service engine.Ref[string]
	Want    []string
}

func (r ServicePrincipals) Needs() []engine.Dependency { return []engine.Dependency{r.Service} }

func (r ServicePrincipals) Permissions() []engine.Permission {
	return engine.Allow("ec2:DescribeVpcEndpointServicePermissions", "ec2:ModifyVpcEndpointServicePermissions")
}

func (r ServicePrincipals) Observe(ctx context.Context, _ engine.Self) ([]engine.Found[[]string], error) {
	if engine.IsUnmade(r.Service.Get()) {
		return []engine.Found[[]string]{{ID: r.Service.Get()}}, nil
	}
	have, err := r.Account.AllowedPrincipals(ctx, r.Service.Get())
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return []engine.Found[[]string]{{ID: r.Service.Get(), Value: have}}, nil
}

func (r ServicePrincipals) Diff(self engine.Self, have engine.Found[[]string]) []engine.Change {
	edit := jointEdit{review: self.Review}
	in := ec2.ModifyVpcEndpointServicePermissionsInput{ServiceId: &have.ID}
	in.AddAllowedPrincipals, in.RemoveAllowedPrincipals = edit.set("allowedPrincipals", "principals", r.Want, have.Value, true)
	return edit.changes(func(ctx context.Context) error {
		return client.Err(r.Account.EC2.ModifyVpcEndpointServicePermissions(ctx, &in))
	})
}
