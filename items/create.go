package items

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// suffixLength is the number of random characters that complete a prefix: 50 bits.
const suffixLength = 10

// Create makes an object, so that applying again after any failure never leaves two and never takes
// somebody else's. The state is null only if it is sure that nothing was made.
func (c *Collection) Create(ctx context.Context, planned, config tftypes.Value) (Result, error) {
	ctx = c.masking(ctx, planned, config)
	n := &creation{Collection: c, planned: planned, config: config}
	if name := schema.Get(planned, c.Unique); !name.IsKnown() && schema.Known(schema.Get(planned, c.Unique+PrefixSuffix)) {
		// Only now: a value drawn at plan time would be drawn again when apply repeats the plan.
		prefix := schema.Text(schema.Get(planned, c.Unique+PrefixSuffix))
		n.planned = schema.With(planned, c.Unique, schema.String(prefix+strings.ToLower(rand.Text()[:suffixLength])))
		n.checked = true
		return n.send(ctx)
	}

	if key := c.rivalryKey(planned); key != "" {
		defer c.lock(key)()
	}
	existing, err := c.lookUpFirst(ctx, planned)
	if n.checked = err == nil; !n.checked && !errors.Is(err, errNoLookup) {
		return n.nothing(err)
	}
	if existing != nil {
		if result, err := n.meet(ctx, existing); !errors.Is(err, errAbsent) {
			return result, err
		}
	}
	return n.send(ctx)
}

// errAbsent is no failure: the object that a step was about does not exist, and the create goes on.
var errAbsent = errors.New("there is no such object")

// rivalryKey is the same for two creates that ask for the same object.
func (k *Kind) rivalryKey(planned tftypes.Value) string {
	address := k.addressOf(planned)
	if name := schema.Text(schema.Get(planned, k.Unique)); name != "" {
		return fmt.Sprintf("name %q %q", k.nameKey(name), address.only(k.Create.Path.Placeholders()))
	}
	if id := k.id(address); id != "" {
		return "address " + id
	}
	return ""
}

// creation is one create on its way.
type creation struct {
	*Collection
	planned, config tftypes.Value
	// checked says that the name was free before the first request, so an object that has it later
	// can be ours.
	checked bool
}

func (n *creation) nothing(err error) (Result, error) {
	return Result{Object: Object{State: n.Resource.Null()}}, n.failed("create", err)
}

// send posts the object. When the outcome is unknown it looks, and only then may post again.
func (n *creation) send(ctx context.Context) (Result, error) {
	operation := n.Kind.Create
	body := n.Resource.Encode(schema.Write{Planned: n.planned, Config: n.config, InPath: operation.Path.Placeholders()})
	request, err := n.request(operation, n.addressOf(n.planned), body)
	if err != nil {
		return n.nothing(err)
	}
	// Random, not derived from the content: the two halves of a replacement can have the same content.
	request.Header.Set("Idempotency-Key", rand.Text())

	for attempt := 0; ; attempt++ {
		reply, failure := n.client.Do(ctx, request)
		if failure == nil {
			return n.accepted(ctx, reply)
		}
		if attempt == 0 && apiclient.OutcomeOf(failure) == apiclient.NotDone {
			return n.refused(ctx, failure)
		}
		if result, err := n.search(ctx, failure); !errors.Is(err, errAbsent) {
			return result, err
		}
		if !n.surelyAbsent(failure) {
			return n.unknown(failure, nil)
		}
		if attempt >= n.client.MaxRetries() || apiclient.OutcomeOf(failure) == apiclient.NotDone {
			return n.nothing(failure)
		}
	}
}

// refused handles a certain refusal. Somebody may have taken the name since it was looked up.
func (n *creation) refused(ctx context.Context, refusal error) (Result, error) {
	conflict := slices.Contains([]int{http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity}, apiclient.StatusOf(refusal))
	if conflict && n.checked {
		if existing, err := n.find(ctx, n.planned); err == nil && existing != nil {
			if result, err := n.meet(ctx, existing); !errors.Is(err, errAbsent) {
				return result, err
			}
		}
	}
	return n.nothing(refusal)
}

// accepted goes on from a 2xx. From the moment that the id is known, every result has it.
func (n *creation) accepted(ctx context.Context, reply *apiclient.Response) (Result, error) {
	document, unreadable := reply.JSON(ctx) // without a body there may still be a Location
	address := n.addressFrom(ctx, reply, document)

	if n.Wait != nil && n.Wait.Path != "" {
		task, err := n.awaitTask(ctx, "create", n.planned, address, reply)
		if n.Wait.IDField != nil && n.Wait.IDField.Text(task) != "" {
			address[AttrID] = n.Wait.IDField.Text(task)
		}
		_, taskFailed := errors.AsType[*failedWrite](err)
		switch {
		case taskFailed && (!n.serverAddressed() || !n.located(address)):
			// It may have failed because somebody else's object is there, which a state would destroy.
			return n.nothing(err)
		case err != nil && n.located(address):
			return n.incomplete(address, err)
		case err != nil:
			return n.unknown(err, nil)
		}
	}

	if n.located(address) {
		return n.finish(ctx, address, document)
	}
	noID := unreadable
	if noID == nil {
		noID = reply.Reject(ctx, fmt.Errorf("the reply has no id at %q, and no Location", n.CreateIDField))
	}
	if result, err := n.search(ctx, noID); !errors.Is(err, errAbsent) {
		return result, err
	}
	return n.unknown(noID, nil)
}

// addressFrom completes the planned address with what the API chose.
func (n *creation) addressFrom(ctx context.Context, reply *apiclient.Response, document any) Address {
	address := n.addressOf(n.planned)
	learn := func(from Address) {
		for name, text := range from {
			if address[name] == "" {
				address[name] = text
			}
		}
	}
	fields := n.unwrap(document)
	if n.Wait == nil || !slices.Equal(n.Wait.TaskField, n.CreateIDField) { // else it is the task's id
		learn(Address{AttrID: n.CreateIDField.Text(fields)})
		learn(Address{AttrID: n.CreateIDField.Text(document)})
	}
	chosen := n.addressIn(fields, Address{})
	delete(chosen, AttrID)
	learn(chosen)

	if location, err := url.Parse(reply.Header.Get("Location")); err == nil && location.Path != "" {
		if parts, ok := n.ObjectPath.Match(location.RequestURI()); ok {
			learn(parts)
		} else if reply.Status == http.StatusCreated {
			learn(Address{AttrID: path.Base(location.Path)})
		}
	}
	if bare := (schema.Field{}).Text(document); bare != "" && !n.located(address) {
		// The whole reply may be the id, or just "ok".
		if address[AttrID] = bare; !n.exists(ctx, address) {
			address[AttrID] = ""
		}
	}
	return address
}

func (n *creation) exists(ctx context.Context, address Address) bool {
	stub, err := n.stub(address)
	if err != nil {
		return false
	}
	found, _ := patiently(ctx, stub, n.fetch)
	return found != nil
}

// finish turns an object that exists into a state. written is the create's reply.
func (n *creation) finish(ctx context.Context, address Address, written any) (Result, error) {
	planned, err := n.identified(address)
	if err != nil {
		return n.unknown(err, nil)
	}
	stored, err := n.objectIn(written, planned)
	switch {
	case n.Wait != nil && n.Wait.Path == "":
		stored, err = n.awaitObject(ctx, "create", planned)
	case err != nil || n.Wait != nil || !n.Resource.Covers(stored.fields, planned):
		stored, err = n.readBack(ctx, planned, stored, err == nil)
	}
	if err == nil {
		stored, err = n.withShownOnce(stored, written)
	}
	if err != nil {
		return n.incomplete(address, err)
	}
	result := n.settle(planned, stored, schema.Memory{})
	result.Private.Created = time.Now().Unix()
	return result, nil
}

// readBack reads an object whose create answered with less than all of it. A server that may lack
// the computed fields has nothing more to tell, so its reply stands in for a read that fails.
func (n *creation) readBack(ctx context.Context, planned tftypes.Value, reply *remote, usable bool) (*remote, error) {
	stored, err := patiently(ctx, planned, n.fetch)
	switch {
	case stored != nil:
		return stored, nil
	case err != nil && !errors.As(err, new(*apiclient.RequestError)): // such as an id that no path can hold
	case usable && n.Partial && n.Resource.Covers(reply.fields, n.Resource.NullUnknowns(planned)):
		return reply, nil
	}
	return nil, cmp.Or(err, errors.New("the API accepted it, but then answered that it does not exist"))
}

// identified is the plan with the new object's address. The run takes note of the object.
func (n *creation) identified(address Address) (tftypes.Value, error) {
	planned, err := n.withAddress(n.Resource, n.planned, address)
	if err == nil {
		n.record(address, created)
		n.noteName(planned)
	}
	return planned, err
}

// withShownOnce adds what only a write's reply has.
func (k *Kind) withShownOnce(stored *remote, written any) (*remote, error) {
	k.Resource.CarryOver(k.unwrap(written), stored.fields)
	value, err := k.Resource.Decode(stored.fields)
	return &remote{stored.address, stored.fields, value}, err
}

// incomplete saves an object that exists, although something failed after it was made.
func (n *creation) incomplete(address Address, cause error) (Result, error) {
	planned, err := n.identified(address)
	if err != nil {
		return n.unknown(cause, nil)
	}
	saved := Object{n.Resource.NullUnknowns(planned), Private{Created: time.Now().Unix()}}
	return Result{Object: saved}, &schema.Problem{
		Summary: fmt.Sprintf("The %s was created, but could not be confirmed", n.Name),
		Cause:   cause,
		Detail: fmt.Sprintf("It is in the state with the id %q, marked as tainted, so the next apply replaces it. "+
			"If it turns out well, keep it with `terraform untaint`.", n.id(address)),
	}
}
