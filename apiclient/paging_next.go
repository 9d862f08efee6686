package apiclient

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// following is the next page, or nil after the last. A sign of more pages that cannot be followed
// is an error: a part of a list that passed for the whole would make objects look absent.
func (p *Pager) following(ctx context.Context, here position, reply *Response, document any, entries []any) (*position, error) {
	if given(p.paging.More) && p.paging.More.Text(document) != "true" && p.signs.more == "" {
		return nil, nil // an API may leave out a field that is false
	}
	link := nextLink(reply.Header)
	p.linksInHeader = p.linksInHeader || link != ""
	if link == "" && !p.paging.byPosition() && !p.paging.byCursor() && len(entries) > 0 && !p.signs.last {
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

// pageSigns is what a reply says of further pages, in the words that APIs commonly use.
type pageSigns struct {
	// more, next and count name the field of each sign, and are "" without one.
	more, next, count string
	// link is the value at next, if that is a URL. last says that a field like has_more is false.
	link string
	last bool
	// total is the number of all entries, if the API counted them.
	total   int
	counted bool
}

// promise names a field which says that there are more entries than those seen, if there is one.
func (s pageSigns) promise(seen int) string {
	switch {
	case s.more != "":
		return s.more
	case s.last:
		return ""
	case s.counted && s.total > seen:
		return s.count
	case s.counted && s.link == "" && s.count != "count": // "count" may be that of this page alone
		return ""
	}
	return s.next
}

// countsMoreThanItGives reports whether a count is all that speaks of pages that are not declared.
func (p *Pager) countsMoreThanItGives(reply *Response, document any, size int) bool {
	if p.pages > 0 || size == 0 || p.paging.byPosition() || p.paging.byCursor() || given(p.paging.More) || nextLink(reply.Header) != "" {
		return false
	}
	signs := p.signsIn(reply, document)
	return signs.next == "" && signs.counted && signs.promise(size) == signs.count
}

// These are in lower case, without the punctuation that APIs put between words.
var (
	moreWords  = []string{"more", "hasmore", "hasnext", "hasnextpage", "istruncated", "truncated"}
	totalWords = []string{"count", "total", "totalcount", "totalelements", "totalitems", "totalresults", "totalsize", "odatacount"}
	nextWords  = []string{
		"next", "nexturl", "nextlink", "nextpage", "nextpageurl", "nextpagelink", "odatanextlink",
		"nextcursor", "nexttoken", "nextpagetoken", "nextmarker", "continuationtoken", "continue",
	}
	// pagingWords name the objects in which those may stand, besides the reply and the array's own object.
	pagingWords = []string{"links", "meta", "metadata", "page", "pageinfo", "pages", "pagination", "paging", "responsemetadata", "resultinfo"}
	punctuation = strings.NewReplacer("_", "", "-", "", "@", "", ".", "")
)

func (p *Pager) signsIn(reply *Response, document any) pageSigns {
	var signs pageSigns
	if total, err := strconv.Atoi(reply.Header.Get("X-Total-Count")); err == nil {
		signs.count, signs.total, signs.counted = "X-Total-Count", total, true
	}
	if object, ok := document.(map[string]any); ok && !p.paging.InObject {
		signs.collect(object, p.paging.Items.String()+"/")
	}
	if given(p.paging.More) && p.paging.More.Text(document) == "true" {
		signs.more = p.paging.More.String()
	} else if given(p.paging.More) && p.paging.More.Text(document) == "false" {
		signs.more = ""
	}
	return signs
}

func (s *pageSigns) collect(object map[string]any, arrayPath string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		word, value := punctuation.Replace(strings.ToLower(key)), object[key]
		inner, isObject := value.(map[string]any)
		number, _ := value.(json.Number)
		switch {
		case slices.Contains(moreWords, word) && value == true:
			s.more = key
		case slices.Contains(moreWords, word) && value == false:
			s.last = true
		case slices.Contains(nextWords, word):
			s.noteNext(key, value)
		case slices.Contains(totalWords, word) && number != "":
			if total, err := strconv.Atoi(number.String()); err == nil && (!s.counted || total >= s.total) {
				s.count, s.total, s.counted = key, total, true
			}
		case isObject && (slices.Contains(pagingWords, word) || strings.Contains(arrayPath, "/"+key+"/")):
			s.collect(inner, arrayPath)
		}
	}
}

func (s *pageSigns) noteNext(key string, value any) {
	if link, ok := value.(map[string]any); ok {
		s.noteNext(key, link["href"])
		s.noteNext(key, link["url"])
	}
	text, _ := value.(string)
	if number, ok := value.(json.Number); text != "" || ok && number != "0" && number != "-1" {
		s.next = key
	}
	if isURL(text) || strings.HasPrefix(text, "?") || strings.HasPrefix(text, "/") && strings.Contains(text, "?") {
		s.link = text
	}
}
