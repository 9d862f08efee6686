package items

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// Delete removes an object. It works from the state alone: the delete half of a replacement gets
// the private data of the create's plan, not the object's own.
func (c *Collection) Delete(ctx context.Context, prior Object) (Result, error) {
	ctx = c.masking(ctx, prior.State)
	kept, deleted := Result{Object: prior}, Result{Object: Object{State: c.Resource.Null()}}
	state := prior.State
	if pending(state) {
		found, otherwise, err := c.findPending(ctx, prior)
		if found == nil {
			return otherwise, err
		}
		if state, err = c.withAddress(c.Resource, state, found.address); err != nil {
			return kept, c.failed("delete", err)
		}
	}

	address := c.addressOf(state)
	defer c.lock("object " + c.importID(address))()
	switch {
	case c.written.get(c.importID(address)) == adopted:
		// An error would leave the entry in the state, for the next run to delete.
		deleted.Warnings = []*schema.Problem{{
			Summary: fmt.Sprintf("The %s was kept, because this run has adopted it", c.Name),
			Detail: fmt.Sprintf("Terraform asked to delete the id %q, which a resource has just taken over through %s. "+
				"Only the old entry has left the state. To really replace it, remove %[2]s first.", c.id(address), AttrAdopt),
		}}
		return deleted, nil
	case schema.True(schema.Get(state, AttrProtect)): // a tainted object is planned as a plain create
		return kept, c.protected("deleted")
	}
	c.record(address, changed)
	if err := c.remove(ctx, state); err != nil {
		return kept, c.failed("delete", err)
	}
	return deleted, nil
}

func (c *Collection) remove(ctx context.Context, state tftypes.Value) error {
	address := c.addressOf(state)
	request, err := c.request(c.Kind.Delete, address, nil)
	if err != nil {
		return err
	}
	request.Effect = c.repeatable()
	reply, err := c.client.Do(ctx, request)
	switch {
	case err != nil:
		failure := err
		if err = c.unlessGone(ctx, address, failure); err == nil && c.Kind.Delete.Path != c.Kind.Read.Path {
			return c.unlessAbsent(ctx, state, failure) // the path may be out of date, and the object not
		} else if apiclient.OutcomeOf(err) != apiclient.NotDone {
			return c.unlessAbsent(ctx, state, err)
		}
		return err
	case c.Wait != nil && c.Wait.Path == "":
		_, err = c.awaitObject(ctx, "delete", state)
		return err
	case reply.IsHTML():
		return c.unlessAbsent(ctx, state, reply.Reject(ctx, errWebPage))
	case c.Wait != nil:
		if _, err = c.awaitTask(ctx, "delete", state, address, reply); errors.As(err, new(*failedWrite)) {
			return c.unlessAbsent(ctx, state, err) // such as a task that found nothing to delete
		}
	}
	return err
}

// unlessAbsent returns the failure, unless a read shows that the object is gone all the same.
func (c *Collection) unlessAbsent(ctx context.Context, state tftypes.Value, failure error) error {
	if found, err := c.fetch(ctx, state); found != nil || err != nil {
		return failure
	}
	return nil
}
