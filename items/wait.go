package items

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
)

// failedWrite is a write that the API accepted, and later reported as failed.
type failedWrite struct{ status, reason string }

func (e *failedWrite) Error() string {
	if e.reason == "" {
		return fmt.Sprintf("the API reports it as %q", e.status)
	}
	return fmt.Sprintf("the API reports it as %q: %s", e.status, e.reason)
}

const (
	firstPoll   = 100 * time.Millisecond
	slowestPoll = 5 * time.Second
)

// poll calls check until it is done, fails, or the operation's time is up. It only ever reads.
func poll(ctx context.Context, operation string, held tftypes.Value, check func(context.Context) (done bool, _ error)) error {
	limit, err := waitLimit(held, operation)
	if err != nil {
		return err
	}
	late := fmt.Errorf("it has not finished within %s. The write was not repeated; %s.%s allows more time", limit, AttrTimeouts, operation)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, late)
	defer cancel()
	for wait := firstPoll; ; wait = min(wait*3/2, slowestPoll) {
		done, err := check(ctx)
		if err == nil && !done {
			err = apiclient.Sleep(ctx, wait)
		}
		if err != nil && errors.Is(context.Cause(ctx), late) {
			return late
		}
		if err != nil || done {
			return err
		}
	}
}

// progress reads a task or an object.
func (c *Collection) progress(ctx context.Context, document any) (ready bool, _ error) {
	status := c.Wait.Field.Text(document)
	if !slices.Contains(c.Wait.Failed, status) {
		return slices.Contains(c.Wait.Ready, status), nil
	}
	failure := &failedWrite{status: status}
	if reason, _ := c.Wait.ErrorField.Get(document); c.Wait.ErrorField != nil && reason != nil {
		text, err := json.Marshal(reason)
		if err != nil {
			return false, err
		}
		failure.reason = c.client.Quote(ctx, string(text))
	}
	return false, failure
}

// awaitTask polls the task that a write's reply names, and returns its last form.
func (c *Collection) awaitTask(ctx context.Context, operation string, held tftypes.Value, address Address, written *apiclient.Response) (task any, _ error) {
	document, _ := written.JSON(ctx)
	address = maps.Clone(address)
	if address[PlaceholderTask] = c.Wait.TaskField.Text(document); address[PlaceholderTask] == "" {
		if written.Status != http.StatusAccepted {
			return nil, nil // this write needed none
		}
		return nil, written.Reject(ctx, fmt.Errorf("the reply has no task at %q", c.Wait.TaskField))
	}
	path, err := address.fill(c.Wait.Path)
	if err != nil {
		return nil, err
	}
	err = poll(ctx, operation, held, func(ctx context.Context) (bool, error) {
		reply, err := c.client.Do(ctx, apiclient.Request{Method: http.MethodGet, Path: path, Effect: apiclient.Reads})
		if err != nil {
			return false, err
		}
		if task, err = reply.JSON(ctx); err != nil {
			return false, err
		}
		if _, present := c.Wait.Field.Get(task); !present && c.unwrap(task) != nil {
			task = c.unwrap(task)
		}
		return c.progress(ctx, task)
	})
	return task, err
}

// awaitObject polls the object until it is ready or, after a delete, gone.
func (c *Collection) awaitObject(ctx context.Context, operation string, held tftypes.Value) (found *remote, _ error) {
	seen, wasWell := false, false
	err := poll(ctx, operation, held, func(ctx context.Context) (_ bool, err error) {
		switch found, err = c.fetch(ctx, held); {
		case err != nil:
			return false, err
		case found == nil && operation == "create" && !seen: // it may not exist until the API gets to it
			return false, nil
		case found == nil && operation != "delete":
			return false, errGone
		case found == nil:
			return true, nil
		}
		seen = true
		ready, err := c.progress(ctx, found.fields)
		if operation != "delete" {
			return ready, err
		}
		// An object is often deleted because it has failed, and may go on saying so for a while.
		if wasWell = wasWell || err == nil; wasWell {
			return false, err
		}
		return false, nil
	})
	return found, err
}
