package items

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-custom/apiclient"
	"terraform-provider-custom/schema"
)

// entry is an object as a list shows it. It is not decoded: most entries are passed over, and one
// that is malformed must not stand in the way of the others.
type entry struct {
	address Address
	fields  map[string]any
}

// pager starts a listing. The name, if there is one, goes into the kind's filter, if it has one.
func (c *Collection) pager(scope Address, name string, noRetry bool) (*apiclient.Pager, error) {
	list := c.List
	path, err := scope.fill(list.Path)
	if err != nil {
		return nil, err
	}
	if value := c.filterValue(name); value != "" {
		path = apiclient.WithQuery(path, list.Filter, value)
	}
	paging := apiclient.Paging{
		Items: list.Items, OmitsEmpty: list.OmitsEmpty, NoRetry: noRetry,
		PageParam: list.PageParam, FirstPage: 1, OffsetParam: list.OffsetParam,
		CursorParam: list.CursorParam, Cursor: list.CursorField, LimitParam: list.LimitParam, Limit: list.Limit,
	}
	if list.ZeroBased {
		paging.FirstPage = 0
	}
	return c.client.Pages(path, paging), nil
}

// plainWords mean nothing in any API's filter language.
var plainWords = regexp.MustCompile(`^[\pL\pN_.@-]+( [\pL\pN_.@-]+)*$`)

// filterValue selects a name, or is "" if the whole list must be searched. Each filter language has
// its own escapes, so a name that might need one stays out of an expression.
func (k *Kind) filterValue(name string) string {
	switch {
	case k.List.Filter == "":
		return ""
	case k.List.FilterValue == "":
		return name
	case !plainWords.MatchString(name):
		return ""
	}
	return strings.ReplaceAll(string(k.List.FilterValue), "{"+k.Unique+"}", name)
}

// nextPage returns the objects of one page, without those that are marked as deleted.
func (c *Collection) nextPage(ctx context.Context, pager *apiclient.Pager, scope Address) ([]entry, error) {
	documents, reply, err := pager.Next(ctx)
	if err != nil {
		return nil, err
	}
	page := make([]entry, 0, len(documents))
	for _, document := range documents {
		fields, err := c.entryFields(document)
		if err != nil {
			return nil, reply.Reject(ctx, err)
		}
		address := c.addressIn(fields, scope)
		if !c.located(address) {
			return nil, reply.Reject(ctx, fmt.Errorf("an entry of the list does not give its %s", strings.Join(c.Identity, " and ")))
		}
		if !c.markedGone(fields) {
			page = append(page, entry{address, fields})
		}
	}
	return page, nil
}

// entryFields takes the object out of an entry. Some lists have only the ids, or only the names
// that end the addresses.
func (k *Kind) entryFields(document any) (map[string]any, error) {
	inner, _ := k.List.Envelope.Get(document)
	if fields, isObject := inner.(map[string]any); isObject {
		return fields, nil
	}
	if len(k.List.Envelope) > 0 {
		return nil, fmt.Errorf("an entry of the list has no object at %q", k.List.Envelope)
	}
	field := k.IDField
	if !k.serverAddressed() && len(k.Identity) > 0 {
		field = k.Resource.Attribute(k.Identity[len(k.Identity)-1]).ReadField
	}
	// Without its name in the entry, an object would be missed by the look-up before a create.
	hidesName := k.Unique != "" && !slices.Contains(k.Identity, k.Unique)
	if (schema.Field{}).Text(inner) == "" || k.List.Whole || hidesName {
		return nil, errors.New("an entry of the list is not a JSON object")
	}
	fields := map[string]any{}
	field.Set(fields, inner)
	return fields, nil
}

// entries streams a listing, and fetches a page only when it is reached. An error ends it. An
// object that moves from one page to the next meanwhile comes once.
func (c *Collection) entries(ctx context.Context, scope Address, name string) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		pager, err := c.pager(scope, name, false)
		seen := map[string]bool{}
		for err == nil && !pager.Done() {
			var page []entry
			page, err = c.nextPage(ctx, pager, scope)
			for _, listed := range page {
				key := c.importID(listed.address)
				if !seen[key] && !yield(listed, nil) {
					return
				}
				seen[key] = true
			}
		}
		if err != nil {
			yield(entry{}, err)
		}
	}
}

// complete returns a listed object as a read would give it, or nil if it has gone since.
func (c *Collection) complete(ctx context.Context, listed entry) (*remote, error) {
	if !c.List.Whole {
		return c.fetchAt(ctx, listed.address)
	}
	value, err := c.Resource.Decode(listed.fields)
	return &remote{listed.address, listed.fields, value}, err
}

// fetchListed is the read of a kind whose API has only the list. That may be gone with its parent.
func (c *Collection) fetchListed(ctx context.Context, address Address) (*remote, error) {
	for listed, err := range c.entries(ctx, address.only(c.List.Path.Placeholders()), "") {
		if err != nil && apiclient.StatusOf(err) == http.StatusNotFound && len(c.List.Path.Placeholders()) > 0 {
			return nil, c.unlessGone(ctx, address, err)
		} else if err != nil {
			return nil, err
		}
		if c.importID(listed.address) == c.importID(address) {
			listed.address = address
			return c.complete(ctx, listed)
		}
	}
	return nil, nil
}

func (c *Collection) fetchAt(ctx context.Context, address Address) (*remote, error) {
	stub, err := c.stub(address)
	if err != nil {
		return nil, err
	}
	return c.fetch(ctx, stub)
}
