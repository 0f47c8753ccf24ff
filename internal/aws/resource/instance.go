package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/capstan-infra/capstan/internal/aws/client"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/internal/lists"
)

// Instance is an EC2 instance, with the volumes and the interface that it was launched with.
type Instance struct {
	Base
	// Launch is what lookups chose. It counts only until an attempt has stored its own.
	Launch engine.Ref[Launch]
	// Request returns the rest of the launch. For one Launch it must return the same each time.
	Request func(context.Context, Launch) (*ec2.RunInstancesInput, error)
	// Outline tells of Request without I/O.
	Outline Outline
	// Metadata and DNSNames are kept in step after the launch. Their unset fields are left alone.
	Metadata types.InstanceMetadataOptionsRequest
	DNSNames types.PrivateDnsNameOptionsRequest
}

// Launch is the part of a launch that could come out differently on a retry. A token holds within one zone only, so a
// retry in another subnet could make a second instance.
type Launch struct {
	Image       string   `json:"image"`
	RootDevice  string   `json:"rootDevice,omitempty"`
	Subnet      string   `json:"subnet,omitempty"`
	Zone        string   `json:"zone,omitempty"`
	Host        string   `json:"host,omitempty"`
	Groups      []string `json:"groups,omitempty"`
	PrimaryIPv6 bool     `json:"primaryIPv6,omitempty"`
	// Stored is where the instance fetches its bootstrap data, unless that is the user data itself.
	Stored Location `json:"stored,omitzero"`
	// Signed is the time that a presigned URL is made for. The URL itself is a credential, and is never stored.
	Signed time.Time `json:"signed,omitzero"`
}

// InstanceStatus returns an instance's phase, and why it ended if it did.
func InstanceStatus(i types.Instance) (engine.Phase, string) {
	if i.State == nil {
		return engine.Pending, "pending"
	}
	phase, state := phaseOf(i.State.Name)
	if phase != engine.Ready && phase != engine.Pending && i.StateReason != nil && aws.ToString(i.StateReason.Message) != "" {
		state += " (" + *i.StateReason.Message + ")"
	}
	return phase, state
}

func (r Instance) Needs() []engine.Dependency { return []engine.Dependency{r.Launch} }

func (r Instance) Traits() engine.Traits {
	traits := r.withToken()
	traits.Choice = engine.JSON(r.Launch.Get())
	return traits
}

func (r Instance) Permissions() []engine.Permission {
	return slices.Concat(
		r.allowEC2("ec2:RunInstances", "ec2:TerminateInstances", "ec2:DescribeInstances"),
		allowIf(engine.Optional(r.Metadata) != nil, "ec2:ModifyInstanceMetadataOptions"),
		allowIf(cmp.Or(r.DNSNames.EnableResourceNameDnsARecord, r.DNSNames.EnableResourceNameDnsAAAARecord) != nil, "ec2:ModifyPrivateDnsNameOptions"),
		only(r.makes(), r.Outline.permissions()),
	)
}

func (r Instance) Observe(ctx context.Context, self engine.Self) ([]engine.Found[client.Instance], error) {
	items, err := candidates(ctx, r.Account.Instances, self, self.ID)
	if err != nil {
		return nil, err
	}
	// "Launch more like this" copies an instance's tags. Only our token shows that a second one is ours to end.
	return claimed(self, lists.Where(items, func(i client.Instance) bool {
		return i.ID == self.ID || self.ID == "" && len(items) == 1 || launchedUnder(self.Claim, i)
	}), InstanceStatus)
}

// launchedUnder reports whether an instance came from one of the claim's tokens, which cannot be copied like tags.
func launchedUnder(claim string, i client.Instance) bool {
	return strings.HasPrefix(aws.ToString(i.AWS.ClientToken), claim)
}

func (r Instance) Describe() []engine.Field {
	return r.describe(r.Launch.Get())
}

func (r Instance) describe(launch Launch) []engine.Field {
	return []engine.Field{
		field("instanceType", r.Outline.Type), field("image", launch.Image), field("subnet", launch.Subnet), field("availabilityZone", launch.Zone),
		listed("securityGroups", launch.Groups), field("iamInstanceProfile", r.Outline.Profile), unlessZero("spot", r.Outline.Spot),
	}
}

func (r Instance) Create(ctx context.Context, self engine.Self) (none engine.Found[client.Instance], err error) {
	launch, err := engine.Chosen[Launch](self.Record)
	if err != nil {
		return none, err
	}
	in, err := r.Request(ctx, launch)
	if err != nil {
		return none, err
	}
	in.ImageId = &launch.Image
	in.MetadataOptions = engine.Optional(r.Metadata)
	in.PrivateDnsNameOptions = engine.Optional(r.DNSNames)
	tagged := []types.ResourceType{types.ResourceTypeInstance, types.ResourceTypeVolume}
	if slices.ContainsFunc(in.NetworkInterfaces, func(n types.InstanceNetworkInterfaceSpecification) bool { return n.NetworkInterfaceId == nil }) {
		tagged = append(tagged, types.ResourceTypeNetworkInterface)
	}
	in.TagSpecifications = r.tags(self).On(tagged...)
	return r.run(ctx, self, in, fmt.Sprintf("%s in %s in %s", in.InstanceType, launch.Subnet, launch.Zone))
}

// run launches one instance under the attempt's token. What it is and where it goes is for a refusal's message.
func (r Instance) run(ctx context.Context, self engine.Self, in *ec2.RunInstancesInput, what string) (none engine.Found[client.Instance], err error) {
	in.ClientToken, in.MinCount, in.MaxCount = aws.String(self.Token()), aws.Int32(1), aws.Int32(1)
	out, err := r.Account.EC2.RunInstances(ctx, in)
	if client.HasCode(err, "IdempotentParameterMismatch") {
		// The request has changed, as a presigned URL does with new credentials. The token still leads to the instance,
		// even to one that has ended unseen.
		if earlier, _ := r.Account.Instances.List(ctx, client.Filter("client-token", self.Token())); len(earlier) > 0 {
			return found(earlier[0], InstanceStatus), nil
		}
	}
	if err != nil {
		return none, noRoom(err, strings.TrimSuffix(what, " in "))
	}
	return made(r.Account.Instances, &out.Instances[0], InstanceStatus, nil)
}

// noRoom says what a refusal for lack of capacity was about, which AWS's own words often leave out.
func noRoom(err error, what string) error {
	if engine.HasReason(err, engine.ReasonNoCapacity) {
		return fmt.Errorf("no room for %s: %w", what, err)
	}
	return err
}

func (r Instance) Diff(self engine.Self, have engine.Found[client.Instance]) []engine.Change {
	return append(r.optionChanges(have), r.retag(self, have.Value.Tags, r.Account.EC2Tagger(withOwnParts(have.Value.AWS)...))...)
}

// withOwnParts returns the IDs of an instance and of the volumes and the interface that end with it. What a CSI driver
// or a CNI attached is theirs.
func withOwnParts(i types.Instance) []string {
	ids := append(OwnVolumes(i), aws.ToString(i.InstanceId))
	if primary, ok := primaryInterface(i); ok && aws.ToBool(primary.Attachment.DeleteOnTermination) {
		ids = append(ids, aws.ToString(primary.NetworkInterfaceId))
	}
	return ids
}

// OwnVolumes returns the IDs of the volumes that end with an instance.
func OwnVolumes(i types.Instance) []string {
	var ids []string
	for _, device := range i.BlockDeviceMappings {
		if device.Ebs != nil && aws.ToBool(device.Ebs.DeleteOnTermination) {
			ids = append(ids, aws.ToString(device.Ebs.VolumeId))
		}
	}
	return ids
}

func primaryInterface(i types.Instance) (types.InstanceNetworkInterface, bool) {
	for _, n := range i.NetworkInterfaces {
		if n.Attachment != nil && aws.ToInt32(n.Attachment.DeviceIndex) == 0 {
			return n, true
		}
	}
	return types.InstanceNetworkInterface{}, false
}

// differs reports whether two values are both set and unequal.
func differs[V comparable](want, have V) bool {
	var unset V
	return want != unset && have != unset && want != have
}

func (r Instance) Delete(ctx context.Context, _ engine.Self, have engine.Found[client.Instance]) error {
	return going(have.ID, r.Account.Terminate(ctx, have.ID))
}
