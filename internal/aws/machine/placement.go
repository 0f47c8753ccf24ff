package machine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	infrav1 "github.com/capstan-infra/capstan/api/aws/v1beta2"
	"github.com/capstan-infra/capstan/internal/aws/convention"
	"github.com/capstan-infra/capstan/internal/aws/launch"
	"github.com/capstan-infra/capstan/internal/aws/lookup"
	"github.com/capstan-infra/capstan/internal/aws/resource"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// soon is the pause before a pass that has nothing to wait for.
const soon = 100 * time.Millisecond

// candidate returns the subnet whose turn it is for a resource. Only a proven refusal moves the turn on.
func (j *job) candidate(key string, subnets engine.Ref[[]launch.Subnet]) engine.Ref[launch.Subnet] {
	turn := j.ledger.Resources[key].Refusals
	return engine.Map(subnets, func(all []launch.Subnet) launch.Subnet {
		if len(all) == 0 { // The lookup has failed.
			return launch.Subnet{}
		}
		return all[turn%len(all)]
	})
}

// reportNoRoom says what follows a refusal for lack of capacity, and hurries the first round of candidates.
func (j *job) reportNoRoom(o engine.Outcome) {
	if o.Err == nil || o.Err.Reason != engine.ReasonNoCapacity || o.Key != resource.SortInstance && o.Key != sortHost {
		return
	}
	record, candidates := j.ledger.Resources[o.Key], len(j.candidates[o.Key].Get())
	switch {
	case record.MayExist():
		o.Err.Err = fmt.Errorf("%w; the machine stays there until an earlier try without an answer is ruled out", o.Err.Err)
	case candidates == 0 || record.Refusals < candidates: // A pass that repeats an attempt has not looked them up.
		o.Err.Err, o.Err.After = fmt.Errorf("%w; trying the next candidate", o.Err.Err), soon
	case candidates > 1:
		o.Err.Err = fmt.Errorf("%w; all %d candidates have refused, and are tried again in turn", o.Err.Err, candidates)
	}
}

// candidateSubnets returns the subnets that the machine may be launched in, the preferred one first.
func (j *job) candidateSubnets(ctx context.Context) ([]launch.Subnet, error) {
	if ids := j.spec.NetworkInterfaces; len(ids) > 0 {
		primary, err := j.findInterface(ctx, ids[0])
		return []launch.Subnet{{ID: aws.ToString(primary.AWS.SubnetId), Zone: aws.ToString(primary.AWS.AvailabilityZone)}}, err
	}
	subnets, err := j.matchingSubnets(ctx)
	if err != nil {
		return nil, err
	}
	if subnets, err = j.inUsableZones(subnets); err != nil {
		return nil, err
	}
	if j.spec.SubnetSelection == infrav1.SubnetSelectionSpread {
		subnets = spread(j.ledger.Claim, subnets)
	}
	return subnets, nil
}

// spread orders subnets by a hash with the claim, which is random for each machine and the same on each pass.
func spread(claim string, subnets []launch.Subnet) []launch.Subnet {
	return slices.SortedFunc(slices.Values(subnets), func(a, b launch.Subnet) int {
		return cmp.Compare(engine.Digest(claim+a.ID), engine.Digest(claim+b.ID))
	})
}

func (j *job) namesSubnet() bool {
	ref := j.spec.Subnet
	return ref != nil && (aws.ToString(ref.ID) != "" || len(ref.Filters) > 0)
}

// matchingSubnets returns those that suit the spec and the Machine's failure domain.
func (j *job) matchingSubnets(ctx context.Context) ([]launch.Subnet, error) {
	public, zone := aws.ToBool(j.spec.PublicIP), j.owner.zone
	ipv6 := j.wantsPrimaryIPv6(false)
	ref, explicit := j.spec.Subnet, j.namesSubnet()
	all, source := j.listedSubnets(), "the AWSCluster's subnets"
	if explicit {
		var err error
		if all, err = j.Subnets(ctx, "subnet", *ref); err != nil {
			return nil, err
		}
		source = "the matches of subnet " + string(engine.JSON(ref))
	}
	fitting := lists.Where(all, func(s launch.Subnet) bool {
		return (zone == "" || s.Zone == zone) && (s.Public == public || explicit && !public) && (s.IPv6 || !ipv6)
	})
	if len(fitting) > 0 {
		return fitting, nil
	}
	wanted := "a subnet"
	if public {
		wanted = "a public subnet that the AWSCluster lists (for publicIP)"
	} else if !explicit {
		wanted = "a private subnet"
	}
	if ipv6 {
		wanted += " with IPv6 (for assignPrimaryIPv6)"
	}
	if zone != "" {
		wanted += " in failure domain " + zone
	}
	return nil, engine.Block(lookup.ReasonNoMatch, "none of %s (%s) is %s; change subnet, publicIP or the Machine's failureDomain", source, listSubnets(all), wanted)
}

func listSubnets(subnets []launch.Subnet) string {
	return engine.Some(lists.Each(subnets, func(s launch.Subnet) string { return s.ID + " in " + s.Zone }))
}

func inZones(subnets []launch.Subnet, zones ...string) []launch.Subnet {
	return lists.Where(subnets, func(s launch.Subnet) bool { return slices.Contains(zones, s.Zone) })
}

// inUsableZones keeps a control-plane machine where its load balancers reach it. A machine stays in the zone of its first
// subnet if that is not known, or if it names a host or a reservation, which exist in one zone only.
func (j *job) inUsableZones(subnets []launch.Subnet) ([]launch.Subnet, error) {
	pinned := aws.ToString(j.spec.HostID) != "" || j.spec.CapacityReservationID != nil
	if j.owner.controlPlane {
		network := j.Infra.Status.Network
		published := []infrav1.LoadBalancer{network.APIServerELB, network.SecondaryAPIServerELB}
		for _, lb := range published[:len(convention.Balancers(&j.Infra.Spec))] {
			covered := inZones(subnets, lb.AvailabilityZones...)
			switch {
			case len(lb.AvailabilityZones) == 0:
				pinned = true
			case len(covered) == 0:
				return nil, engine.Block(lookup.ReasonNoMatch, "load balancer %s covers %s, and so would not reach a control-plane machine in %s; change subnet or the Machine's failureDomain",
					lb.Name, engine.Some(lb.AvailabilityZones), listSubnets(subnets))
			default:
				subnets = covered
			}
		}
	}
	if pinned {
		return inZones(subnets, subnets[0].Zone), nil
	}
	return subnets, nil
}

// drawPlacement returns the subnet for the next launch, and the host if one is to be allocated once all else is ready.
func (j *job) drawPlacement(ready ...engine.Dependency) (subnet engine.Ref[launch.Subnet], host engine.Ref[string]) {
	subnets := engine.Lookup(j.graph, "subnet-lookup", instanceTopic, func(ctx context.Context) ([]launch.Subnet, error) {
		candidates, err := j.candidateSubnets(ctx)
		if err == nil {
			launch.ResolvedSubnets(ctx, "candidate subnets", "", candidates)
		}
		return candidates, err
	})
	j.candidates = map[string]engine.Ref[[]launch.Subnet]{}
	if j.spec.DynamicHostAllocation != nil {
		j.candidates[sortHost] = subnets
		j.drawHost(engine.Map(j.candidate(sortHost, subnets), func(s launch.Subnet) string { return s.Zone }).After(ready...), "")
		subnets, host = j.besideHost(subnets), j.host.ID()
	}
	j.candidates[resource.SortInstance] = subnets
	return j.candidate(resource.SortInstance, subnets), host
}

// listedSubnets reaches into an edge zone only if the Machine asks for that zone.
func (j *job) listedSubnets() []launch.Subnet {
	if j.owner.zone != "" {
		return j.ListedSubnetsWithEdge()
	}
	return j.ListedSubnets()
}
