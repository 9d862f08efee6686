package items

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"terraform-provider-custom/apiclient"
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
	if name != "" && list.Filter != "" {
		path = apiclient.WithQuery(path, list.Filter, name)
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

// nextPage returns the objects of one page, without those that are marked as deleted.
func (c *Collection) nextPage(ctx context.Context, pager *apiclient.Pager, scope Address) ([]entry, error) {
	documents, reply, err := pager.Next(ctx)
	if err != nil {
		return nil, err
	}
	page := make([]entry, 0, len(documents))
	for _, document := range documents {
		fields, isObject := document.(map[string]any)
		if !isObject {
			return nil, reply.Reject(ctx, errors.New("an entry of the list is not a JSON object"))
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

func (c *Collection) fetchAt(ctx context.Context, address Address) (*remote, error) {
	stub, err := c.stub(address)
	if err != nil {
		return nil, err
	}
	return c.fetch(ctx, stub)
}
