package items

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// A create whose outcome is unknown is first looked up at once. If that settles nothing it is saved
// as pending: a tainted state with a null id and the values that were sent. Terraform then offers it
// to a read or a delete before it creates again, and those look it up.

// search looks for the object after a create that may have happened. The result is final, unless the
// error is errAbsent.
func (n *creation) search(ctx context.Context, failure error) (Result, error) {
	if !n.checked {
		return n.unknown(failure, errNoLookup)
	}
	found, err := patiently(ctx, n.planned, n.find)
	switch {
	case err != nil:
		return n.unknown(failure, err)
	case found == nil:
		return Result{}, errAbsent
	case !n.ours(n.planned, found):
		return n.nothing(n.rival(found, failure))
	case n.Wait != nil && n.Wait.Path != "" && !errors.As(failure, new(*apiclient.ReplyError)):
		return n.incomplete(found.address, failure) // the task was in the lost reply
	}
	return n.finish(ctx, found.address, nil)
}

// ours reports whether an object found under a name that was free is the one that we sent, and not
// one that somebody else made in the same moment.
func (k *Kind) ours(sent tftypes.Value, found *remote) bool {
	if address := k.addressOf(sent); !k.serverAddressed() && k.located(address) && k.id(address) != k.id(found.address) {
		return false
	}
	generated := schema.Known(schema.Get(sent, k.Unique+PrefixSuffix))
	return generated || k.Resource.Resembles(sent, found.value)
}

// surelyAbsent reports whether finding nothing after this failure proves that nothing was made.
func (n *creation) surelyAbsent(failure error) bool {
	_, redirected := errors.AsType[*apiclient.RedirectError](failure)
	renames := n.Unique != "" && n.Resource.Attribute(n.Unique).Normalized
	return apiclient.OutcomeOf(failure) != apiclient.MayStillHappen && apiclient.StatusOf(failure) != http.StatusConflict &&
		!redirected && !renames && n.Wait == nil
}

// unknown saves the create as pending.
func (n *creation) unknown(failure, lookup error) (Result, error) {
	next := "The next plan or apply looks for it, and creates it only if it is not there."
	if errors.Is(lookup, errNoLookup) || !n.checked {
		next = "The provider cannot look it up on this API, and will not risk a duplicate.\n\n" + n.byHand()
	} else if lookup != nil && !errors.Is(lookup, context.Canceled) {
		next = fmt.Sprintf("Looking for it failed too: %v\n\n%s", lookup, next)
	}
	saved := Object{n.Resource.NullUnknowns(n.planned), Private{Unchecked: !n.checked}}
	return Result{Object: saved}, &schema.Problem{
		Summary: fmt.Sprintf("It is not known whether the %s was created", n.Name),
		Cause:   failure,
		Detail:  "It is in the state without an id, marked as tainted. " + next,
	}
}

func (k *Kind) byHand() string {
	return fmt.Sprintf("Check by hand whether it exists. Remove the entry with `terraform state rm %[1]s.NAME`. "+
		"If it exists, import it with `terraform import %[1]s.NAME ID`; if not, apply again.", k.TypeName())
}

// findPending returns the object of a pending create. If there is none of ours, it returns the result
// with which the entry leaves the state.
func (c *Collection) findPending(ctx context.Context, prior Object) (_ *remote, otherwise Result, _ error) {
	if key := c.rivalryKey(prior.State); key != "" {
		defer c.lock(key)() // a create of this run may be making an object of that name
	}
	found, err := patiently(ctx, prior.State, c.find)
	kept, dropped := Result{Object: prior}, Result{Object: Object{State: c.Resource.Null()}}
	unsettled := &schema.Problem{Summary: fmt.Sprintf("It is not known whether this %s exists", c.Name)}
	switch {
	case errors.Is(err, errNoLookup):
		unsettled.Detail = "An earlier create got no clear answer, and the provider cannot look it up on this API.\n\n" + c.byHand()
	case err != nil:
		unsettled.Cause = err
		unsettled.Detail = "An earlier create got no clear answer, and looking for it has failed. Try again when the API answers.\n\nOr: " + c.byHand()
	case found == nil, c.written.get(c.importID(found.address)) >= created: // the latter is its replacement
		return nil, dropped, nil
	case !c.ours(prior.State, found):
		warning := c.rival(found, errors.New("an earlier create got no clear answer"))
		warning.Detail += "\n\nIf the entry with no id is still in the state, remove it first, with `terraform state rm`."
		dropped.Warnings = []*schema.Problem{warning}
		return nil, dropped, nil
	case prior.Private.Unchecked:
		unsettled.Summary = fmt.Sprintf("It is not known whose this %s is", c.Name)
		unsettled.Detail = fmt.Sprintf("An earlier create got no clear answer. The id %q matches it, but the API gave no list then, "+
			"so that object may have been there before.\n\n%s", c.importID(found.address), c.byHand())
	default:
		return found, kept, nil
	}
	return nil, kept, unsettled
}

func (c *Collection) readPending(ctx context.Context, prior Object) (Result, error) {
	found, otherwise, err := c.findPending(ctx, prior)
	if len(otherwise.Warnings) > 0 {
		// `terraform destroy` shows no warning of its refresh, so the entry stays for a delete to repeat it.
		otherwise.Object = prior
	}
	if found == nil {
		return otherwise, err
	}
	sent, err := c.withAddress(c.Resource, prior.State, found.address)
	if err != nil {
		return Result{Object: prior}, c.failed("read", err)
	}
	memory := c.Resource.Settle(sent, found.value, schema.Memory{}).Memory // the forms that the create would have seen
	return Result{Object{c.Resource.Refresh(sent, found.value, memory), Private{Memory: memory}}, []*schema.Problem{{
		Summary: fmt.Sprintf("The %s of an unfinished create was found", c.Name),
		Detail: fmt.Sprintf("It has the id %q. While it is tainted, Terraform plans to replace it. "+
			"To keep it instead, run `terraform untaint` on it.", c.id(found.address)),
	}}}, nil
}
