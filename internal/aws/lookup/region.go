package lookup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// What Zones, InstanceType or Architecture, and CustomDomain need.
var (
	ZonePermissions         = engine.Allow("ec2:DescribeAvailabilityZones")
	InstanceTypePermissions = engine.Allow("ec2:DescribeInstanceTypes")
	DomainPermissions       = engine.Allow("ec2:DescribeVpcs", "ec2:DescribeDhcpOptions")
)

// Zones returns the region's zones that the account can use, edge zones included.
func Zones(ctx context.Context, a *client.Account) ([]types.AvailabilityZone, error) {
	zones, err := a.Zones.Get(ctx, "", func(ctx context.Context) ([]types.AvailabilityZone, error) {
		out, err := client.OrEmpty(a.EC2.DescribeAvailabilityZones(ctx, &ec2.DescribeAvailabilityZonesInput{}))
		return out.AvailabilityZones, err
	})
	if err == nil {
		resolved(ctx, "availability zones", a.Region, OrdinaryZones(zones)...)
	}
	return zones, err
}

// OrdinaryZones returns the sorted names of the zones that a cluster may get by default.
func OrdinaryZones(zones []types.AvailabilityZone) []string {
	ordinary := lists.Where(zones, func(z types.AvailabilityZone) bool {
		return z.State == types.AvailabilityZoneStateAvailable && (z.OptInStatus == "" || z.OptInStatus == types.AvailabilityZoneOptInStatusOptInNotRequired)
	})
	return slices.Sorted(slices.Values(lists.Each(ordinary, func(z types.AvailabilityZone) string { return aws.ToString(z.ZoneName) })))
}

// InstanceType describes an instance type.
func InstanceType(ctx context.Context, a *client.Account, name string) (types.InstanceTypeInfo, error) {
	return a.InstanceTypes.Get(ctx, name, func(ctx context.Context) (types.InstanceTypeInfo, error) {
		out, err := a.EC2.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(name)}})
		switch {
		case err != nil:
			return types.InstanceTypeInfo{}, fmt.Errorf("instanceType %s: %w", name, err)
		case len(out.InstanceTypes) == 0:
			return types.InstanceTypeInfo{}, engine.Block(ReasonNoMatch, "instanceType: %s has no type %s", a.Region, name)
		}
		return out.InstanceTypes[0], nil
	})
}

// Architecture returns what images an instance type runs. Older policies do not allow the question, and mean x86_64.
func Architecture(ctx context.Context, a *client.Account, instanceType string) (types.ArchitectureType, error) {
	if instanceType == "" {
		return types.ArchitectureTypeX8664, nil
	}
	info, err := InstanceType(ctx, a, instanceType)
	switch {
	case engine.HasReason(err, engine.ReasonPermission):
		return types.ArchitectureTypeX8664, nil
	case err != nil:
		return "", err
	}
	if info.ProcessorInfo != nil {
		for _, arch := range info.ProcessorInfo.SupportedArchitectures {
			if arch == types.ArchitectureTypeX8664 || arch == types.ArchitectureTypeArm64 {
				resolved(ctx, "architecture", instanceType, string(arch))
				return arch, nil
			}
		}
	}
	return "", engine.Block(ReasonNoMatch, "instanceType: %s is neither x86_64 nor arm64; choose another, or set ami.id", instanceType)
}

// CustomDomain returns the DNS domain that a VPC's DHCP options give its instances, or nothing if that is the region's own.
func CustomDomain(ctx context.Context, a *client.Account, vpc string) (string, error) {
	if vpc == "" { // In a dry run, an instance that has yet to be made is in none.
		return "", nil
	}
	domain, err := a.Domains.Get(ctx, vpc, func(ctx context.Context) (string, error) {
		vpcs, err := a.VPCs.ByID(ctx, vpc)
		if err != nil || len(vpcs) == 0 {
			return "", err
		}
		return domainOfSet(ctx, a, aws.ToString(vpcs[0].AWS.DhcpOptionsId))
	})
	if domain != "" {
		resolved(ctx, "DNS domain", vpc, domain)
	}
	return domain, err
}

// domainIn returns the first domain: the option may list several.
func domainIn(sets []types.DhcpOptions) string {
	for _, set := range sets {
		for _, option := range set.DhcpConfigurations {
			if aws.ToString(option.Key) == "domain-name" && len(option.Values) > 0 {
				domain, _, _ := strings.Cut(aws.ToString(option.Values[0].Value), " ")
				return domain
			}
		}
	}
	return ""
}

// domainOfSet asks once for all the VPCs that share a set of DHCP options.
func domainOfSet(ctx context.Context, a *client.Account, set string) (string, error) {
	if !strings.HasPrefix(set, "dopt-") {
		return "", nil
	}
	return a.Domains.Get(ctx, set, func(ctx context.Context) (string, error) {
		out, err := a.EC2.DescribeDhcpOptions(ctx, &ec2.DescribeDhcpOptionsInput{DhcpOptionsIds: []string{set}})
		if client.IsNotFound(err) || engine.HasReason(err, engine.ReasonPermission) {
			return "", nil // The options of a shared VPC belong to its owner.
		}
		if err != nil {
			return "", err
		}
		if domain := domainIn(out.DhcpOptions); domain != "ec2.internal" && domain != a.Region+".compute.internal" {
			return domain, nil
		}
		return "", nil
	})
}
