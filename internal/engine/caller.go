package engine

import "context"

type callerKey struct{}

// WithCaller names the controller that cloud calls under ctx are counted for.
func WithCaller(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

// Caller returns the name that WithCaller set, or "poller".
func Caller(ctx context.Context) string {
	if name, ok := ctx.Value(callerKey{}).(string); ok {
		return name
	}
	return "poller"
}
