package items

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// Update changes an object. After a failure the state is the prior one, so the next plan shows the
// change again.
func (c *Collection) Update(ctx context.Context, prior Object, planned, config tftypes.Value) (Result, error) {
	prior.Private.Refusal = ""
	if !c.Resource.NeedsWrite(prior.State, planned) {
		return Result{Object: Object{c.Resource.NullUnknowns(planned), prior.Private}}, nil
	}
	ctx = c.masking(ctx, prior.State, planned, config)
	stored, err := (&update{Collection: c, prior: prior, planned: planned, config: config}).run(ctx)
	if err != nil {
		return Result{Object: prior}, c.failed("update", err)
	}
	result := c.settle(planned, stored, prior.Private.Memory)
	c.noteName(result.State)
	return result, nil
}

// update is one update on its way.
type update struct {
	*Collection
	prior           Object
	planned, config tftypes.Value
	allSecrets      bool

	// current is the last read, if there was one, and revision is what If-Match says.
	current  *remote
	revision string
	// uncertain says that an attempt may have been carried out.
	uncertain bool
}

var errGone = errors.New("it no longer exists. Plan again, and it will be created anew")

// maxRevisionRetries bounds the race with something that keeps raising the revision.
const maxRevisionRetries = 5

// run writes, and returns the object as the API then holds it.
func (u *update) run(ctx context.Context) (_ *remote, err error) {
	u.record(u.addressOf(u.prior.State), changed)
	u.revision = schema.Text(schema.Get(u.prior.State, u.Revision))
	if u.SendID || !u.DropUndeclared && (!u.merges() || u.Resource.SendsContainers()) {
		if u.current, err = u.fetchExisting(ctx); err != nil {
			return nil, err
		}
	}
	for attempt := 0; ; attempt++ {
		written, failure := u.send(ctx)
		if failure == nil {
			return u.finish(ctx, written)
		}
		landed, err := u.reconsider(ctx, failure)
		switch {
		case err != nil:
			return nil, err
		case landed && u.Wait != nil:
			return u.awaitObject(ctx, "update", u.planned)
		case landed:
			return u.current, nil
		case attempt == maxRevisionRetries:
			return nil, failure
		}
	}
}

func (u *update) merges() bool { return u.Kind.Update.Method != http.MethodPut }

func (u *update) fetchExisting(ctx context.Context) (*remote, error) {
	found, err := u.fetch(ctx, u.prior.State)
	if found == nil && err == nil {
		err = errGone
	}
	return found, err
}

func (u *update) send(ctx context.Context) (*apiclient.Response, error) {
	operation := u.Kind.Update
	request, err := u.request(operation, u.addressOf(u.prior.State), u.body(operation))
	if err != nil {
		return nil, err
	}
	request.Effect = u.repeatable()
	if strings.HasSuffix(u.revision, `"`) { // an entity tag already
		request.Header.Set("If-Match", u.revision)
	} else if u.revision != "" {
		request.Header.Set("If-Match", `"`+u.revision+`"`)
	}
	reply, err := u.client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	if reply.IsHTML() {
		return nil, reply.Reject(ctx, errWebPage)
	}
	document, _ := reply.JSON(ctx) // less than an object is followed by a read
	if _, err := u.objectIn(document, u.planned); errors.Is(err, errOtherObject) && u.Wait == nil {
		return nil, reply.Reject(ctx, err)
	}
	return reply, nil
}

var errWebPage = errors.New("the reply is a web page, which may be a proxy's")

func (u *update) body(operation Operation) map[string]any {
	write := schema.Write{
		Prior: u.prior.State, Planned: u.planned, Config: u.config,
		Merges: u.merges(), InPath: operation.Path.Placeholders(), AllSecrets: u.allSecrets,
	}
	if u.current != nil && !u.DropUndeclared {
		write.Current = u.current.fields
		if u.serverAddressed() && !u.NoIDField {
			write.Omit = u.IDField
		}
	}
	body := u.Resource.Encode(write)
	if u.SendID && u.NoIDField {
		u.IDField.Set(body, u.current.address[AttrID])
	} else if u.SendID { // as the API gave it: a number stays a number
		id, _ := u.IDField.Get(u.current.fields)
		u.IDField.Set(body, id)
	}
	return body
}

// reconsider reads the object after a stale revision or an unknown outcome. Either the update has
// landed, or it may be sent again with the new revision, or there is an error.
func (u *update) reconsider(ctx context.Context, failure error) (landed bool, _ error) {
	stale := u.revision != "" && apiclient.StatusOf(failure) == http.StatusPreconditionFailed
	u.uncertain = u.uncertain || apiclient.OutcomeOf(failure) != apiclient.NotDone
	if !stale && !u.uncertain {
		return false, failure
	}
	before := u.current
	now, err := u.fetchExisting(ctx)
	if err != nil {
		return false, fmt.Errorf("%w; reading it afterwards failed too: %v", failure, err) //nolint:errorlint // the first is the cause
	}
	u.current = now

	memory := u.prior.Private.Memory
	asBefore := u.Resource.Agrees(u.prior.State, now.value, memory)
	asPlanned := u.Resource.Agrees(u.planned, now.value, memory) ||
		u.uncertain && u.Resource.Reflects(u.prior.State, u.planned, now.value, memory)
	// No read can confirm a secret or a task, nor a write after which the object looks the same.
	unmoved := asBefore || !stale && before != nil && schema.Equal(before.value, now.value)
	confirmable := !u.allSecrets && !u.Resource.WritesUnseen(u.prior.State, u.planned) && (u.Wait == nil || u.Wait.Path == "")
	switch {
	case asPlanned && !unmoved && confirmable:
		return true, nil
	case !stale:
		return false, failure
	case !asBefore && !asPlanned:
		return false, u.conflict(now)
	}
	u.revision = schema.Text(schema.Get(now.value, u.Revision))
	return false, nil
}

func (u *update) conflict(now *remote) error {
	return &schema.Problem{
		Summary: fmt.Sprintf("The %s was changed by somebody else", u.Name),
		Detail: fmt.Sprintf("Since it was last read, %s has changed at the API. That edit has been kept, and this update has not been made.\n\n"+
			"Plan again to see both, and decide.", strings.Join(u.Resource.Disagreements(u.prior.State, now.value, u.prior.Private.Memory), " and ")),
	}
}

// finish waits for the write, and reads the object if the reply is less than all of it.
func (u *update) finish(ctx context.Context, reply *apiclient.Response) (*remote, error) {
	written, _ := reply.JSON(ctx)
	stored, err := u.objectIn(written, u.planned)
	switch {
	case u.Wait != nil && u.Wait.Path == "":
		stored, err = u.awaitObject(ctx, "update", u.planned)
	case u.Wait != nil:
		if _, err = u.awaitTask(ctx, "update", u.planned, u.addressOf(u.planned), reply); err == nil {
			stored, err = u.fetchExisting(ctx)
		}
	case err != nil || !u.Resource.Covers(stored.fields, u.planned):
		stored, err = u.fetchExisting(ctx)
	}
	if err != nil {
		return nil, err
	}
	return u.withShownOnce(stored, written)
}
