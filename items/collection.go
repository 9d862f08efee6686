package items

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// Collection is a kind's objects at one API, for one run of Terraform. It is safe for concurrent use.
type Collection struct {
	*Kind
	client *apiclient.Client

	// locks keeps two operations from deciding about one name or object at the same time.
	locks table[*sync.Mutex]
	// written has what this run did to an object, by import id.
	written table[deed]
	// names and pages are by the path of the list.
	names table[*nameIndex]
	pages table[*pageCache]
	// listWorks and listBroken are what look-ups have shown of a server that may have no list.
	listWorks, listBroken atomic.Bool

	// answers has been set once the collection has shown that a 404 in HTML is the API's own.
	probe   sync.Mutex
	answers bool
}

// deed is a write of this run's.
type deed int

const (
	changed deed = iota + 1
	created
	adopted
)

// NewCollection starts a run. What a run remembers must not outlive it.
func NewCollection(kind *Kind, client *apiclient.Client) *Collection {
	return &Collection{Kind: kind, client: client}
}

func (c *Collection) lock(key string) (unlock func()) {
	mu := c.locks.obtain(key, func() *sync.Mutex { return &sync.Mutex{} })
	mu.Lock()
	return mu.Unlock
}

func (c *Collection) record(address Address, what deed) {
	c.written.update(c.importID(address), func(before deed) deed { return max(before, what) })
}

// masking keeps the secrets in the values out of the errors of the operation that it starts.
func (c *Collection) masking(ctx context.Context, values ...tftypes.Value) context.Context {
	return apiclient.WithSecrets(ctx, func() apiclient.Secrets {
		return apiclient.Secrets{Values: c.Resource.Secrets(values...), Fields: c.Resource.SecretFields()}
	})
}

// request is an operation on the object at an address. The body may be nil.
func (c *Collection) request(o Operation, address Address, body map[string]any) (apiclient.Request, error) {
	path, err := address.fill(o.Path)
	request := apiclient.Request{Method: o.Method, Path: path, Header: http.Header{}}
	if err != nil || body == nil {
		return request, err
	}
	if len(c.RequestEnvelope) > 0 {
		inner := body
		body = map[string]any{}
		c.RequestEnvelope.Set(body, inner)
	}
	if o.ContentType != "" {
		request.Header.Set("Content-Type", o.ContentType)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return request, fmt.Errorf("a value has no JSON form: %w", err)
	}
	request.Body = bytes.TrimSpace(text.Bytes())
	return request, nil
}

// repeatable is the effect of an update or a delete. Both name their end result, so a second one
// changes nothing, unless it starts a second task.
func (c *Collection) repeatable() apiclient.Effect {
	if c.Wait != nil {
		return apiclient.Once
	}
	return apiclient.Idempotent
}

// remote is an object as the API holds it.
type remote struct {
	address Address
	fields  map[string]any
	value   tftypes.Value
}

// lagWaits are the pauses, three seconds in all, in which an API's replicas may catch up with a create.
var lagWaits = []time.Duration{100 * time.Millisecond, 200 * time.Millisecond, 400 * time.Millisecond, 800 * time.Millisecond, 1600 * time.Millisecond}

// patiently looks for an object that may have just been created, until it is there.
func patiently(ctx context.Context, held tftypes.Value, look func(context.Context, tftypes.Value) (*remote, error)) (*remote, error) {
	found, err := look(ctx, held)
	for _, wait := range lagWaits {
		if found != nil || err != nil && apiclient.StatusOf(err) != http.StatusNotFound { // one in HTML is an error
			break
		}
		if err = apiclient.Sleep(ctx, wait); err == nil {
			found, err = look(ctx, held)
		}
	}
	return found, err
}

// settle is the result of a write that the API has carried out.
func (c *Collection) settle(planned tftypes.Value, stored *remote, before schema.Memory) Result {
	settled := c.Resource.Settle(planned, stored.value, before)
	return Result{Object{settled.State, Private{Memory: settled.Memory}}, settled.Warnings}
}

// table is a map that many workers share.
type table[V any] struct {
	mu      sync.Mutex
	entries map[string]V
}

func (t *table[V]) get(key string) V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries[key]
}

func (t *table[V]) update(key string, change func(V) V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries == nil {
		t.entries = map[string]V{}
	}
	t.entries[key] = change(t.entries[key])
}

// obtain returns the entry, and makes it first if there is none.
func (t *table[V]) obtain(key string, create func() V) V {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, present := t.entries[key]; !present {
		if t.entries == nil {
			t.entries = map[string]V{}
		}
		t.entries[key] = create()
	}
	return t.entries[key]
}
