package apiclient

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// following is the next page, or nil after the last. A sign of more pages that cannot be followed
// is an error: a part of a list that passed for the whole would make objects look absent.
func (p *Pager) following(ctx context.Context, here position, reply *Response, document any, entries []any) (*position, error) {
	if p.saysNoMore(document) {
		return nil, nil
	}
	link := nextLink(reply.Header)
	p.linksInHeader = p.linksInHeader || link != ""
	lacksCursor := p.lacksItsCursor(document)
	if link == "" && !p.paging.byPosition() && (!p.paging.byCursor() || lacksCursor) && len(entries) > 0 && !p.signs.last {
		link = p.signs.link
	}
	switch {
	case link != "":
		return p.byLink(ctx, reply, link)
	case p.linksInHeader: // which outrank all else, and this is the last
	case p.paging.byCursor():
		if next, err := p.byCursor(ctx, here, reply, document, entries); next != nil || err != nil {
			return next, err
		}
		if lacksCursor && len(entries) > 0 && p.signs.next != "" && p.signs.promise(p.entries) != "" {
			return nil, fmt.Errorf("the reply has no cursor at %q, and shows at %q that the list has more pages. Check the cursor_field of the kind's list block",
				p.paging.Cursor, p.signs.next)
		}
	case p.paging.byPosition():
		if next := p.byPosition(len(entries)); next != nil {
			return next, nil
		}
	case len(entries) > 0 && p.signs.promise(p.entries) != "":
		return nil, unfollowed(p.signs.promise(p.entries))
	}
	if p.signs.more != "" {
		return nil, unfollowed(p.signs.more)
	}
	return nil, nil
}

// saysNoMore reads the declared More. An API may leave out a field that is false. But if the very
// first page lacks it, its name may be wrong, and a declared way of paging has the last word.
func (p *Pager) saysNoMore(document any) bool {
	if !given(p.paging.More) {
		return false
	}
	_, present := p.paging.More.Get(document)
	p.hadMore = p.hadMore || present
	return p.signs.more == "" && (p.hadMore || !p.paging.byPosition() && !p.paging.byCursor())
}

// lacksItsCursor reports that no page has had the declared cursor's field, not even as null.
func (p *Pager) lacksItsCursor(document any) bool {
	if !given(p.paging.Cursor) {
		return false
	}
	_, present := p.paging.Cursor.Get(document)
	p.hadCursor = p.hadCursor || present
	return !p.hadCursor
}

func unfollowed(field string) error {
	return fmt.Errorf("the reply shows at %q that the list has more pages, and the kind's list block does not say how to get them. "+
		"Declare page_param, offset_param, or cursor_field or cursor_from_last with cursor_param; or, if that field means something else, more_field", field)
}

func (p *Pager) byLink(ctx context.Context, reply *Response, link string) (*position, error) {
	p.linked = true
	address, err := p.follow(ctx, reply, link)
	return &position{link: address}, err
}

func (p *Pager) byCursor(ctx context.Context, here position, reply *Response, document any, entries []any) (*position, error) {
	field, holder := p.paging.Cursor, document
	if given(p.paging.CursorFromLast) {
		if len(entries) == 0 {
			return nil, nil
		}
		field, holder = p.paging.CursorFromLast, entries[len(entries)-1]
	}
	cursor, _ := field.Get(holder)
	text := field.Text(holder)
	members, _ := cursor.(map[string]any)
	elements, _ := cursor.([]any)
	switch {
	case p.source.TakesCursor && len(members)+len(elements) > 0:
		return &position{cursor: cursor}, nil
	case text == "" && given(p.paging.CursorFromLast):
		return nil, fmt.Errorf("the last entry of the page has no cursor at %q", field)
	case text == "", cursor == false:
		return nil, nil
	case given(p.paging.CursorFromLast) && len(entries) == 1 && here.cursor != nil && text == here.value:
		return nil, nil // an API that starts a page with the cursor's own entry has no more
	case p.source.TakesCursor || given(p.paging.CursorFromLast) || p.paging.CursorParam != "" && !isURL(text):
		return &position{param: p.paging.CursorParam, value: text, cursor: cursor}, nil
	}
	return p.byLink(ctx, reply, text)
}

// byPosition goes on until a page is empty, or shorter than an earlier one and says nothing of more.
// One that is only shorter than the limit need not be the last: an API may have a lower limit of its own.
func (p *Pager) byPosition(size int) *position {
	p.largest = max(p.largest, size)
	switch {
	case size == 0, size < p.largest && p.signs.promise(p.entries) == "":
		return nil
	case p.paging.PageParam != "":
		return &position{param: p.paging.PageParam, value: strconv.Itoa(p.paging.FirstPage + p.pages)}
	}
	return &position{param: p.paging.OffsetParam, value: strconv.Itoa(p.entries)}
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// countsMoreThanItGives reports whether a count is all that speaks of pages that are not declared.
func (p *Pager) countsMoreThanItGives(reply *Response, document any, size int) bool {
	if p.pages > 0 || size == 0 || p.paging.byPosition() || p.paging.byCursor() || given(p.paging.More) || nextLink(reply.Header) != "" {
		return false
	}
	signs := p.paging.signsIn(reply, document, 1)
	return signs.next == "" && signs.counted && signs.promise(size) == signs.count
}
