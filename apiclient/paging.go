package apiclient

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The limits of one listing.
const (
	MaxPages        = 2000
	MaxListingBytes = 64 << 20
)

// Locator finds a place in a JSON document.
type Locator interface {
	Get(document any) (any, bool)
	Text(document any) string
	String() string
}

// Paging says how a collection is divided. A Link header is followed in any case.
type Paging struct {
	// Items finds a page's array. With OmitsEmpty an empty page may lack it.
	Items      Locator
	OmitsEmpty bool

	// At most one of PageParam, OffsetParam and Cursor is set. Without CursorParam, Cursor finds a link.
	PageParam   string
	FirstPage   int
	OffsetParam string
	CursorParam string
	Cursor      Locator

	LimitParam string
	Limit      int
	// NoRetry is for a listing that the caller can do without.
	NoRetry bool
}

// Pager walks a collection one page at a time. It is not safe for concurrent use.
type Pager struct {
	client *Client
	paging Paging
	// path has the first page's path and query, without the paging parameters.
	path string
	// next is the next page's URL, and empty after the last.
	next string

	pages, entries, bytes, largest int
	linked                         bool
	visited                        map[string]bool
	// heads has the first entry of every page so far, and repeats counts old ones in a row.
	heads   map[[sha256.Size]byte]bool
	repeats int
}

// Pages starts a listing. It makes no request yet.
func (c *Client) Pages(path string, paging Paging) *Pager {
	if paging.LimitParam != "" && paging.Limit > 0 {
		path = WithQuery(path, paging.LimitParam, strconv.Itoa(paging.Limit))
	}
	p := &Pager{
		client: c, paging: paging, path: path, next: c.resolve(path),
		visited: map[string]bool{}, heads: map[[sha256.Size]byte]bool{},
	}
	if paging.PageParam != "" {
		p.next = p.with(paging.PageParam, strconv.Itoa(paging.FirstPage))
	}
	return p
}

// WithQuery adds a parameter to a path that may have a query already.
func WithQuery(path, name, value string) string {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	return path + separator + url.QueryEscape(name) + "=" + url.QueryEscape(value)
}

func (p *Pager) with(name, value string) string {
	return p.client.resolve(WithQuery(p.path, name, value))
}

// Done reports that there is no further page, or that one has failed.
func (p *Pager) Done() bool { return p.next == "" }

var errPagingLoop = errors.New("the paging does not advance: the API gave the same page again")

// Next fetches a page, and returns its entries with the reply that held them.
func (p *Pager) Next(ctx context.Context) ([]any, *Response, error) {
	address := p.next
	p.next, p.visited[address] = "", true
	reply, err := p.client.send(ctx, Request{Method: http.MethodGet, Effect: Reads, NoRetry: p.paging.NoRetry}, address)
	if StatusOf(err) == http.StatusNotFound && p.pages > 0 && p.paging.PageParam != "" && !p.linked {
		return nil, nil, nil // some APIs answer so past the last page
	}
	if err != nil {
		return nil, nil, err
	}
	document, err := reply.JSON(ctx)
	if err != nil {
		return nil, nil, err
	}
	entries, err := p.entriesOf(reply, document)
	if err == nil {
		err = p.advance(ctx, reply, document, entries)
	}
	if err != nil {
		p.next = ""
		return nil, nil, reply.Reject(ctx, err)
	}
	return entries, reply, nil
}

// entriesOf never takes a reply of another shape for an empty page: "no such object" leads to a create.
func (p *Pager) entriesOf(reply *Response, document any) ([]any, error) {
	found, present := p.paging.Items.Get(document)
	entries, isArray := found.([]any)
	_, inObject := document.(map[string]any)
	// Servers in Go write an empty array as null.
	saysNone := reply.Status == http.StatusNoContent || present && document == nil && bytes.Contains(reply.Body, []byte("null"))
	switch {
	case isArray, saysNone, inObject && found == nil && (present || p.paging.OmitsEmpty):
		return entries, nil
	case p.paging.Items.String() == "":
		return nil, errors.New("the reply is not an array")
	}
	return nil, fmt.Errorf("the reply has no array at %q", p.paging.Items)
}

func (p *Pager) advance(ctx context.Context, reply *Response, document any, entries []any) (err error) {
	p.pages++
	p.entries += len(entries)
	p.bytes += len(reply.Body)
	// An object created meanwhile can push the same entry to the head of a page once, but not twice.
	if len(entries) > 0 {
		head := sha256.Sum256([]byte(compactJSON(entries[0], false)))
		if p.heads[head] {
			p.repeats++
		} else {
			p.repeats = 0
		}
		p.heads[head] = true
	}

	p.next, err = p.following(ctx, reply, document, len(entries))
	switch {
	case err != nil:
		return err
	case p.repeats > 1 || p.visited[p.next]:
		return errPagingLoop
	case p.bytes > MaxListingBytes:
		return &LimitError{"the listing is larger than 64 MiB"}
	case p.pages >= MaxPages && !p.Done():
		return &LimitError{"the listing has more than 2,000 pages"}
	}
	return nil
}

// following is the next page's URL, if there can be one.
func (p *Pager) following(ctx context.Context, reply *Response, document any, size int) (string, error) {
	if link := nextLink(reply.Header); link != "" {
		p.linked = true
		return p.follow(ctx, reply, link)
	}
	// A page shorter than the limit need not be the last, since an API may have a lower limit of
	// its own. One shorter than an earlier page is.
	p.largest = max(p.largest, size)
	more := size > 0 && size == p.largest

	switch {
	case p.linked:
	case p.paging.Cursor != nil && p.paging.Cursor.String() != "":
		cursor := p.paging.Cursor.Text(document)
		if cursor == "" {
			return "", nil
		}
		if p.paging.CursorParam == "" || strings.HasPrefix(cursor, "http://") || strings.HasPrefix(cursor, "https://") {
			return p.follow(ctx, reply, cursor)
		}
		return p.with(p.paging.CursorParam, cursor), nil
	case p.paging.PageParam != "" && more:
		return p.with(p.paging.PageParam, strconv.Itoa(p.paging.FirstPage+p.pages)), nil
	case p.paging.OffsetParam != "" && more:
		return p.with(p.paging.OffsetParam, strconv.Itoa(p.entries)), nil
	}
	return "", nil
}

// follow keeps to our origin. A server behind a proxy often links to itself under another name, or
// without the proxy's prefix: if the path is that of this page, its query is all that we need.
func (p *Pager) follow(ctx context.Context, reply *Response, link string) (string, error) {
	target, err := reply.url.Parse(link)
	switch {
	case err == nil && target.Path != "" && strings.HasSuffix(reply.url.Path, target.Path):
		here := *reply.url
		here.RawQuery = target.RawQuery
		return here.String(), nil
	case err == nil && p.client.sameOrigin(target):
		return target.String(), nil
	}
	return "", reply.notFollowed(ctx, link)
}

const quotedString = `"(?:[^"\\]|\\.)*"`

var (
	linkValue     = regexp.MustCompile(`<([^>]*)>((?:` + quotedString + `|[^"<])*)`)
	linkParameter = regexp.MustCompile(`;\s*([^\s=;,]+)\s*=\s*(` + quotedString + `|[^\s;,]*)`)
)

// nextLink reads RFC 8288's Link header.
func nextLink(header http.Header) string {
	for _, link := range linkValue.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		for _, parameter := range linkParameter.FindAllStringSubmatch(link[2], -1) {
			relations := strings.Fields(strings.ToLower(strings.Trim(parameter[2], `"'`)))
			if strings.EqualFold(parameter[1], "rel") && slices.Contains(relations, "next") {
				return link[1]
			}
		}
	}
	return ""
}
