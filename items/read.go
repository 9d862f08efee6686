package items

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// Read refreshes an object. A null state means that it is gone, and comes only from a sure sign:
// Terraform would forget the object, and create another.
func (c *Collection) Read(ctx context.Context, prior Object) (Result, error) {
	ctx = c.masking(ctx, prior.State)
	if pending(prior.State) {
		return c.readPending(ctx, prior)
	}
	if c.confirmedByPage(ctx, prior) {
		return Result{Object: prior}, nil
	}

	var found *remote
	var err error
	if prior.Private.justCreated() {
		found, err = patiently(ctx, prior.State, c.fetch)
	} else {
		found, err = c.fetch(ctx, prior.State)
	}
	switch {
	case err != nil:
		return Result{Object: prior}, c.failed("read", err)
	case found == nil:
		return Result{Object: Object{State: c.Resource.Null()}}, nil
	}
	// The private data stays as it is: -refresh-only counts any change to it as one to apply.
	return Result{Object: Object{c.Resource.Refresh(prior.State, found.value, prior.Private.Memory), prior.Private}}, nil
}

// fetch reads the object that a state or plan addresses. It is nil if it is gone.
func (c *Collection) fetch(ctx context.Context, held tftypes.Value) (*remote, error) {
	address := c.addressOf(held)
	if c.ReadFromList {
		return c.fetchListed(ctx, address)
	}
	request, err := c.request(c.Kind.Read, address, nil)
	if err != nil {
		return nil, err
	}
	request.Effect = apiclient.Reads
	reply, err := c.client.Do(ctx, request)
	if err != nil {
		return nil, c.unlessGone(ctx, address, err)
	}
	document, err := reply.JSON(ctx)
	if err != nil || c.showsGone(document) {
		return nil, err
	}
	found, err := c.objectIn(document, held)
	if err != nil {
		return nil, reply.Reject(ctx, err)
	}
	return found, nil
}

var errOtherObject = errors.New("the reply is about another object")

// objectIn takes the object out of a reply, and makes sure that it is the one held.
func (c *Collection) objectIn(document any, held tftypes.Value) (*remote, error) {
	fields := c.unwrap(document)
	switch {
	case fields == nil && len(c.Envelope) > 0:
		return nil, fmt.Errorf("the reply has no object at %q", c.Envelope)
	case fields == nil:
		return nil, errors.New("the reply is not a JSON object")
	}
	address := c.addressOf(held)
	byID, id := c.serverAddressed() && !c.NoIDField, c.IDField.Text(fields)
	switch {
	case byID && id == "":
		return nil, fmt.Errorf("the reply has no id at %q", c.IDField)
	case !byID && !c.Resource.Recognises(fields, held):
		return nil, errors.New("the reply has none of the object's fields")
	case byID && id != address[AttrID], !byID && c.namesAnother(fields, address):
		return nil, errOtherObject
	}
	value, err := c.Resource.Decode(fields)
	return &remote{address: address, fields: fields, value: value}, err
}

func (k *Kind) unwrap(document any) map[string]any {
	inner, _ := k.Envelope.Get(document)
	fields, _ := inner.(map[string]any)
	return fields
}

// namesAnother compares the last part of an address that the client chose. Many APIs ignore its case.
func (k *Kind) namesAnother(fields map[string]any, address Address) bool {
	if len(k.Identity) == 0 {
		return false
	}
	a := k.Resource.Attribute(k.Identity[len(k.Identity)-1])
	text := a.ReadField.Text(fields)
	return a.InAddress && !a.Normalized && !a.Unreadable && text != "" && !strings.EqualFold(text, address[a.Name])
}

// showsGone reports whether a reply with a good status says that the object is deleted.
func (k *Kind) showsGone(document any) bool {
	if matches, isArray := document.([]any); isArray && len(matches) == 0 {
		return slices.Equal(k.Envelope, schema.Field{"0"}) // an API that reads by filtering its list
	}
	return k.markedGone(k.unwrap(document)) || k.markedGone(document)
}

func (k *Kind) markedGone(document any) bool {
	return k.Gone != nil && len(k.Gone.Statuses) == 0 && showsIn(k.Gone, document)
}
