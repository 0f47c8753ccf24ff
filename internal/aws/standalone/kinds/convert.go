package kinds

import (
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var specPath = field.NewPath("spec")

// narrow returns a spec's number as the SDK takes it. One that does not fit is clamped, so that AWS refuses it.
func narrow(n *int64) *int32 {
	if n == nil {
		return nil
	}
	return new(int32(min(max(*n, math.MinInt32), math.MaxInt32)))
}

// widen undoes narrow.
func widen(n *int32) *int64 {
	if n == nil {
		return nil
	}
	return new(int64(*n))
}

// stamp returns a time as objects store it: to the second.
func stamp(t *time.Time) *metav1.Time {
	if t == nil {
		return nil
	}
	return new(metav1.NewTime(*t).Rfc3339Copy())
}

// convert applies f to what p points at, if anything.
func convert[A, B any](p *A, f func(A) B) *B {
	if p == nil {
		return nil
	}
	return new(f(*p))
}
