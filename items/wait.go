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

// glance reads a task or an object once, and returns what it saw, if anything.
type glance func(context.Context) (document any, done bool, _ error)

var errLate = errors.New("it has not finished")

// poll calls check until it is done, fails, or the operation's time is up. It only ever reads.
func (c *Collection) poll(ctx context.Context, operation string, held tftypes.Value, check glance) error {
	limit, err := waitLimit(held, operation)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errLate)
	defer cancel()
	var last any
	for wait := firstPoll; ; wait = min(wait*3/2, slowestPoll) {
		document, done, err := check(ctx)
		if document != nil {
			last = document
		}
		if err == nil && !done {
			err = apiclient.Sleep(ctx, wait)
		}
		if err != nil && errors.Is(context.Cause(ctx), errLate) {
			return fmt.Errorf("%w within %s%s. The write was not repeated; %s.%s allows more time",
				errLate, limit, c.lastSeen(ctx, last), AttrTimeouts, operation)
		}
		if err != nil || done {
			return err
		}
	}
}

// lastSeen tells a slow write from a wait block that names the wrong field or value.
func (c *Collection) lastSeen(ctx context.Context, document any) string {
	status := c.Wait.Field.Text(document)
	switch {
	case document == nil:
		return ""
	case status == "":
		return fmt.Sprintf(": the last reply had no value at %q", c.Wait.Field)
	}
	return fmt.Sprintf(": the last reply had %q at %q", c.client.Quote(ctx, status), c.Wait.Field)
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
	address = maps.Clone(address)
	if address[PlaceholderTask] = c.taskOf(ctx, written); address[PlaceholderTask] == "" {
		if written.Status != http.StatusAccepted {
			return nil, nil // this write needed none
		}
		return nil, written.Reject(ctx, fmt.Errorf("the reply has no task at %q, and no Location like %s", c.Wait.TaskField, c.Wait.Path))
	}
	path, err := address.fill(c.Wait.Path)
	if err != nil {
		return nil, err
	}
	err = c.poll(ctx, operation, held, func(ctx context.Context) (any, bool, error) {
		reply, err := c.client.Do(ctx, apiclient.Request{Method: http.MethodGet, Path: path, Effect: apiclient.Reads})
		if err != nil {
			return nil, false, err
		}
		if task, err = reply.JSON(ctx); err != nil {
			return nil, false, err
		}
		if _, present := c.Wait.Field.Get(task); !present && c.unwrap(task) != nil {
			task = c.unwrap(task)
		}
		ready, err := c.progress(ctx, task)
		return task, ready, err
	})
	return task, err
}

// taskOf finds the task in a write's reply, or else in its Location.
func (c *Collection) taskOf(ctx context.Context, written *apiclient.Response) string {
	document, _ := written.JSON(ctx)
	if task := c.Wait.TaskField.Text(document); task != "" && c.Wait.TaskField != nil {
		return task
	}
	parts, _ := c.Wait.Path.Match(written.Header.Get("Location"))
	return parts[PlaceholderTask]
}

// awaitObject polls the object until it is ready or, after a delete, gone.
func (c *Collection) awaitObject(ctx context.Context, operation string, held tftypes.Value) (found *remote, _ error) {
	seen, wasWell := false, false
	err := c.poll(ctx, operation, held, func(ctx context.Context) (_ any, _ bool, err error) {
		switch found, err = c.fetch(ctx, held); {
		case err != nil:
			return nil, false, err
		case found == nil && operation == "create" && !seen: // it may not exist until the API gets to it
			return nil, false, nil
		case found == nil && operation != "delete":
			return nil, false, errGone
		case found == nil:
			return nil, true, nil
		}
		seen = true
		ready, err := c.progress(ctx, found.fields)
		if operation != "delete" {
			return found.fields, ready, err
		}
		// An object is often deleted because it has failed, and may go on saying so for a while.
		if wasWell = wasWell || err == nil; wasWell {
			return found.fields, false, err
		}
		return found.fields, false, nil
	})
	return found, err
}
