package aws_test

import (
	"fmt"
	"strings"
	"testing"
)

// livePool takes a pool through each kind of write, and returns the fingerprint from before its deletion.
func livePool(c *cluster) []string {
	w := c.w
	p := c.pool(`
		additionalTags: {team: blue}
		lifecycleHooks: [{name: first, lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING"}]
		suspendProcesses: {processes: {azRebalance: true}}`)
	p.rotate("another-token")
	p.awaitVersion(2)
	p.patch(`
		spec:
			maxSize: 6
			additionalTags: {team: null, crew: red}
			lifecycleHooks: [{name: second, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"}]
			suspendProcesses: null`)
	p.awaitRolls("Successful")
	eventuallyEqual(w, "hooks", p.hooks, []string{"second TERMINATING ABANDON 3600"})
	eventuallyEqual(w, "suspended processes", p.suspended, nil)
	p.rotate("a-third-token")
	p.awaitVersion(4)
	up := w.fingerprint()
	p.remove()
	c.leave()
	return up
}

func TestLosingTheReplyToAnyWriteOfAPoolChangesNothing(t *testing.T) {
	w := newWorld(t, withWiderPolicy)
	c := w.cluster("")
	since := w.record()
	want := livePool(c)
	w.stop()
	ofPools := where(since().writes(), func(action string) bool {
		return containsAny(action, "LaunchTemplate", "AutoScaling", "Hook", "Processes", "Refresh", "Tags")
	})
	t.Run("lagging reads", func(t *testing.T) {
		w := newWorld(t, withWiderPolicy)
		c := w.cluster("")
		w.account.SetLag(settle * 3 / 4)
		equal(w, "the cloud before the deletion", livePool(c), want)
	})
	harness.LoseEachReply(t, ofPools, func(t *testing.T, lost harness.Write) func() bool {
			w := newWorld(t, withWiderPolicy)
			c := w.cluster("")
			came := w.crashAt(lost)
			equal(w, "the cloud before the deletion", livePool(c), want)
return came
})
}

func containsAny(text string, words ...string) bool {
	return len(where(words, func(word string) bool { return strings.Contains(text, word) })) > 0
}
