package ec2_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ec2v1 "github.com/capstan-infra/capstan/api/ec2/v1alpha1"
	services "github.com/capstan-infra/capstan/api/services/v1alpha1"
	"github.com/capstan-infra/capstan/internal/engine"
	"github.com/capstan-infra/capstan/test/harness"
	"github.com/capstan-infra/capstan/test/harness/awscloud"
)

// The test is not parallel, since the others would starve its manager, whose batches are closed by the clock.
func TestResyncingAThousandObjectsTakesFewCalls(t *testing.T) {
	const count, budget = 1000, 40
	w := newSerialWorld(t)
	w.serve("Subnet", "RouteTable", "SecurityGroup")
	molds := []mold{subnetMold(w), tableMold(w), groupMold(w)}
	var all []*object
	for _, m := range molds {
		all = append(all, w.synced(m.kind, m.objectName(0), m.spec(0)))
	}
	for i, o := range all {
		o.settle()
		molds[i].first, molds[i].tags = o, w.Item(o.id()).Tags
	}
	w.Stop()
	for i := len(molds); i < count; i++ {
		all = append(all, molds[i%len(molds)].cast(i))
	}
	var creates errgroup.Group
	creates.SetLimit(8)
	for _, o := range all[len(molds):] {
		creates.Go(o.tryCreate)
	}
	w.Check(creates.Wait())

	// The poller's sweeps are a cost of time, not of the restart.
	w.Options.PollTick = time.Hour
	since := w.Record()
	w.Start()
	w.Eventually("each object has had a pass", func() bool {
		return !slices.ContainsFunc(all, func(o *object) bool { return !w.PassedSince(o.Obj.GetName(), time.Time{}) })
	})
	w.Stop()
	calls := map[string]int{}
	for _, c := range since() {
		calls[c.Action]++
	}
	t.Logf("%d calls: %v", len(since()), calls)
	if len(since()) > budget {
		t.Errorf("that is more than %d", budget)
	}
	harness.Equal(w, "writes", since().Writes(), nil)
	harness.Equal(w, "synced objects", w.countSynced(molds), count)
}

// mold makes many objects of a kind. The manager makes the first. It would take minutes over the others, within AWS's
// rate limits, so they are copies of that one, with resources that the SDK makes.
type mold struct {
	kind string
	spec func(i int) string
	make func(i int) (id string)

	first *object
	// tags are those of the first resource.
	tags map[string]string
}

func (m mold) objectName(i int) string { return fmt.Sprintf("%s-%d", strings.ToLower(m.kind), i) }

// cast returns the draft of an object that has claimed a new resource.
func (m mold) cast(i int) *object {
	first, w, id := m.first, m.first.w, m.make(i)
	o := w.draft(m.kind, m.objectName(i), m.spec(i))
	ledger, err := engine.ParseLedger(first.Obj.GetAnnotations()[engine.LedgerAnnotation])
	w.Check(err)
	rename := strings.NewReplacer(first.id(), id, first.Obj.GetName(), o.Obj.GetName(), ledger.Claim, fmt.Sprint(ledger.Claim, i))
	tags := maps.Clone(m.tags)
	for _, key := range []string{engine.OwnerTag, engine.ClaimTag} {
		tags[key] = rename.Replace(tags[key])
	}
	w.Tag(id, tags)
	o.Obj.SetFinalizers(first.Obj.GetFinalizers())
	return o.annotated(engine.LedgerAnnotation, rename.Replace(ledger.String()))
}

func subnetMold(w *world) mold {
	cidr := func(i int) string { return fmt.Sprintf("10.0.%d.%d/28", i/16, i%16*16) }
	return mold{
		kind: "Subnet",
		spec: func(i int) string { return `{vpcID: ${vpc}, cidrBlock: ` + cidr(i) + `}` },
		make: func(i int) string { return w.stockSubnet(zoneA, cidr(i)) },
	}
}

func tableMold(w *world) mold {
	return mold{
		kind: "RouteTable",
		spec: func(int) string { return `vpcID: ${vpc}` },
		make: func(int) string { return w.stock("table") },
	}
}

func groupMold(w *world) mold {
	return mold{
		kind: "SecurityGroup",
		spec: func(i int) string {
			return fmt.Sprintf(`{vpcID: ${vpc}, name: g%d, description: g, egressRules: [{ipProtocol: "-1", ipRanges: [{cidrIP: 0.0.0.0/0}]}]}`, i)
		},
		make: func(i int) string {
			in := ec2.CreateSecurityGroupInput{VpcId: new(w.id("vpc")), GroupName: new(fmt.Sprint("g", i)), Description: new("g")}
			return *awscloud.Call(w, w.EC2.CreateSecurityGroup, in).GroupId
		},
	}
}

func (w *world) countSynced(molds []mold) (count int) {
	for _, m := range molds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(ec2v1.GroupVersion.WithKind(m.kind + "List"))
		w.Check(harness.Kube.List(w.Context(), list, client.InNamespace(w.Namespace)))
		o := w.draft(m.kind, "", "")
		for i := range list.Items {
			if o.Obj = &list.Items[i]; o.condition(services.SyncedCondition).Status == corev1.ConditionTrue {
				count++
			}
		}
	}
	return count
}
