package tfprotov6server

import (
	"context"
	"sync"
	"sync/atomic"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/items"
	"terraform-provider-custom/schema"
)

// run is what ConfigureProvider starts: one plan or one apply against one API. Under -debug a process
// serves many, and what one has learnt about the API must not reach the next.
type run struct {
	client      *apiclient.Client
	collections map[*items.Kind]*items.Collection
	// unready says why there is no client.
	unready error

	stopped context.Context
	stop    context.CancelCauseFunc
	// actions is held for reading by each action, until its last event is on the wire.
	actions sync.RWMutex
}

type runs struct{ atomic.Pointer[run] }

func (r *runs) start(kinds map[string]*items.Kind, client *apiclient.Client, unready error) {
	next := &run{client: client, unready: unready, collections: map[*items.Kind]*items.Collection{}}
	next.stopped, next.stop = context.WithCancelCause(context.Background())
	for _, kind := range kinds {
		next.collections[kind] = items.NewCollection(kind, client)
	}
	r.Store(next)
}

// use calls work, which may make requests, with a context that StopProvider ends.
//
// tf6server ends only the contexts of the RPCs that are under way. One that arrives a moment later
// gets a fresh context, and would start a write after Ctrl-C.
func (r *runs) use(ctx context.Context, work func(context.Context, *run) error) error {
	current := r.Load()
	switch {
	case current == nil:
		return &schema.Problem{Summary: "The provider is not configured", Detail: "ConfigureProvider must come before any call that needs the API."}
	case current.unready != nil:
		return current.unready
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(current.stopped, func() { cancel(interrupted{}) })()
	if current.stopped.Err() != nil { // AfterFunc would get there too, but in its own time
		cancel(interrupted{})
	}
	return work(ctx, current)
}

// interrupted is context.Canceled in the user's terms.
type interrupted struct{}

func (interrupted) Error() string { return "Terraform was interrupted" }

func (interrupted) Unwrap() error { return context.Canceled }
